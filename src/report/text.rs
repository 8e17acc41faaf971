//! Pieces of text that several reports share.

use crate::Stopped;
use crate::analysis::Reason;
use crate::budget::ceiling_bytes;
use std::io::{self, Write};

pub use crate::pattern::log2;

/// Whether a terminal would obey `c`, or it would reorder the line, or XML forbids it.
fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn spelt_out(text: &str, is_unwanted: impl Fn(char) -> bool) -> String {
    let mut plain = String::with_capacity(text.len());
    text.chars().for_each(|c| if is_unwanted(c) { plain.extend(c.escape_default()) } else { plain.push(c) });
    plain
}

/// Spells out the active characters.
pub fn harmless(text: &str) -> String {
    spelt_out(text, is_active)
}

/// A spreadsheet takes a cell that begins with an apostrophe as text.
pub(crate) fn inert(text: &str) -> String {
    let text = harmless(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Makes a stream of UTF-8 harmless, but keeps its lines and tabs.
pub struct Harmless<W> {
    out: W,
    /// A write may end inside a character.
    unwritten: Vec<u8>,
}

impl<W> Harmless<W> {
    pub fn new(out: W) -> Self {
        Self { out, unwritten: Vec::new() }
    }
}

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unwritten.extend(bytes);
        let text = self.unwritten.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        self.out.write_all(spelt_out(text, |c| is_active(c) && !matches!(c, '\n' | '\t')).as_bytes())?;
        self.unwritten.drain(..text.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Why a computation ended, and the flag that lets it go further.
pub fn remedy(stopped: Stopped) -> String {
    format!("{stopped}{}", advice(stopped))
}

/// The end of a sentence about a limit, which names the flag to raise if there is one.
pub fn advice(stopped: Stopped) -> &'static str {
    match stopped {
        Stopped::Timeout => "; raise --timeout",
        Stopped::PopulationLimit => "; raise --max-population",
        Stopped::GenerationLimit => "; raise --max-gens",
        Stopped::OutOfMemory { limit_bytes } => match ceiling_bytes() {
            Some(ceiling) if ceiling <= limit_bytes => {
                "; the process may not have more, so raise `ulimit -v` or `-d`"
            }
            Some(_) => "; raise --memory, within what `ulimit -v` allows",
            None => "; raise --memory",
        },
        _ => "",
    }
}

/// Why a value is missing, and the flag that would help if there is one.
pub fn explained(reason: Reason) -> &'static str {
    match reason {
        Reason::Timeout => "there was no time for it; raise --timeout",
        Reason::Memory if ceiling_bytes().is_some() => {
            "it does not fit in memory; raise --memory and `ulimit -v`"
        }
        Reason::Memory => "it does not fit in memory; raise --memory",
        Reason::Interrupted => "interrupted",
        Reason::Cap => "it is past a fixed limit, which no flag raises",
        Reason::Rule => "the rule does not allow it",
    }
}

/// An apgcode that fits on a line.
pub fn shortened(code: &str) -> String {
    const LONGEST_CODE: usize = 100;
    if code.len() <= LONGEST_CODE {
        code.into()
    } else {
        format!("{}... (in full with --json)", &code[..LONGEST_CODE / 2])
    }
}

/// Rounded half up to two decimals, as LifeWiki has them, without zeros at the end.
pub fn decimals(value: f64) -> String {
    // The margin keeps an exact half, such as 1.005, from falling short in binary.
    ((value * 100.0 + 1e-7).round() / 100.0).to_string()
}

/// Such as `1 cell` or `5 cells`.
pub fn cells(count: impl std::fmt::Display) -> String {
    let count = count.to_string();
    format!("{count} cell{}", if count == "1" { "" } else { "s" })
}

/// 2^`exponent` to three figures, however large.
pub fn roughly(exponent: f64) -> String {
    let digits = exponent * std::f64::consts::LOG10_2;
    if digits < 6.0 {
        return format!("{:.0}", exponent.exp2());
    }
    // The margin keeps 9.996 from printing as 10.00.
    let power = (digits + 0.000_218).floor();
    format!("{:.2}e{power}", 10f64.powf(digits - power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(harmless("é\x1b[2J\u{202e}\r"), "é\\u{1b}[2J\\u{202e}\\r");
        let mut stream = Harmless::new(Vec::new());
        "é\t\u{202e}\x1b\n".bytes().for_each(|byte| stream.write_all(&[byte]).unwrap());
        assert_eq!(stream.out, "é\t\\u{202e}\\u{1b}\n".as_bytes());
    }

    #[test]
    fn rough_figures_have_three_digits() {
        let cases =
            [("0", "0"), ("999", "999"), ("1e9", "1.00e9"), ("9999e5", "1.00e9"), ("2^10000", "2.00e3010")];
        for (count, text) in cases {
            assert_eq!(roughly(log2(&crate::parse_count(count).unwrap())), text);
        }
    }
}
