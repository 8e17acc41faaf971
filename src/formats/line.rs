//! What a line looks like on its own. That is enough to tell where patterns begin and end.

use super::lists::Ship;
use super::text::{is_live, is_rle_header};
use super::{apgcode, macrocell, mcell};

const SIGNATURES: [&str; 3] = [macrocell::SIGNATURE, mcell::SIGNATURE, "#Life 1.0"];

/// How files begin that are no patterns of ours, and what they are.
pub(super) const FOREIGN: [(&str, &str); 2] = [("3D version", "a 3D pattern"), ("<", "an HTML page")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Blank,
    Comment,
    /// The first line of a macrocell, MCell, Life 1.05 or Life 1.06 file.
    Signature,
    RleHeader,
    /// RLE data, perhaps with a fault in it.
    Runs,
    /// A row of a plaintext picture.
    Row,
    /// A whole pattern: an apgcode, or a ship of a list.
    Entry,
    /// A row of a census that holds no pattern.
    Columns,
    Prose,
}

impl Line {
    /// `line` is trimmed.
    pub fn of(line: &str) -> Self {
        match line {
            "" => Self::Blank,
            _ if line.eq_ignore_ascii_case("code: select all") => Self::Blank,
            _ if SIGNATURES.iter().any(|signature| line.starts_with(signature)) => Self::Signature,
            _ if line.starts_with(['#', '!']) => Self::Comment,
            _ if is_rle_header(line) => Self::RleHeader,
            _ if apgcode::code_in(line).is_some() => Self::Entry,
            _ if apgcode::is_heading_row(line) => Self::Columns,
            _ if line.contains([',', ':']) && Ship::parse(line).is_some() => Self::Entry,
            _ if line.split("!Name:").next().is_some_and(is_row) => Self::Row,
            _ if is_runs(line) => Self::Runs,
            _ => Self::Prose,
        }
    }
}

/// A dblife row has counts too.
fn is_row(line: &str) -> bool {
    line.chars().all(|c| is_live(c) || c.is_ascii_digit() || matches!(c, '.' | ' '))
        && line.contains(|c| is_live(c) || c == '.')
}

/// Words such as "bob", "Boo!" and "1st!" must not pass for RLE, and damaged RLE must not pass for words.
pub(super) fn is_runs(line: &str) -> bool {
    let (data, is_ended) = line.split_once('!').map_or((line, false), |(data, _)| (data, true));
    let data = &data.as_bytes()[..data.len().min(200)];
    let count = |wanted: fn(u8) -> bool| data.iter().filter(|&&byte| wanted(byte)).count();
    let (marks, cells) =
        (count(|it| it.is_ascii_digit() || it == b'$'), count(|it| matches!(it, b'b' | b'o')));
    let (states, blanks) = (count(|it| matches!(it, b'.' | b'A'..=b'E')), count(|it| it == b' '));
    let others = data.len() - marks - cells - states - blanks;
    match (marks, cells + states) {
        (_, 0) => others == 0 && is_ended && data.contains(&b'$'),
        (0, _) => cells == data.len() && (is_ended || cells > 5),
        _ if others == 0 && states == 0 => true,
        _ => (is_ended || data.contains(&b'$') || others == 0) && 2 * (others + blanks) < data.len(),
    }
}

/// A Markdown or forum code fence that opens in a line.
pub(super) struct Fence<'a> {
    pub closing: &'static str,
    /// The rest of the line, unless that is blank or names a language.
    pub inside: Option<&'a str>,
}

const FENCES: [(&str, &str); 3] = [("```", "```"), ("~~~", "~~~"), ("[code", "[/code]")];

/// What comes before and after the first `mark` in `line`, whatever its case.
pub(super) fn split_at_mark<'a>(line: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let is_mark = |&at: &usize| line.get(at..at + mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark));
    let at = memchr::memchr_iter(mark.as_bytes()[0], line.as_bytes()).find(is_mark)?;
    Some((&line[..at], line[at + mark.len()..].trim_start_matches(['`', '~'])))
}

impl<'a> Fence<'a> {
    pub fn find(line: &'a str) -> Option<Self> {
        memchr::memchr3(b'`', b'~', b'[', line.as_bytes())?;
        let open = |&(opening, closing): &(&str, &'static str)| {
            let (before, mut rest) = split_at_mark(line, opening)?;
            let is_tag = opening != closing;
            if is_tag {
                rest = rest.split_once(']').filter(|tag| tag.0.is_empty() || tag.0.starts_with('='))?.1;
            }
            let word = rest.trim();
            let is_language =
                !is_tag && word.chars().all(|c| c.is_ascii_alphanumeric()) && !word.chars().all(is_live);
            Some((before.len(), Self { closing, inside: (!word.is_empty() && !is_language).then_some(rest) }))
        };
        FENCES.iter().filter_map(open).min_by_key(|found| found.0).map(|found| found.1)
    }
}
