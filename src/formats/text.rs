//! From bytes to the lines that hold a pattern.

use super::allowance::Allowance;
use super::error::Problem;
use flate2::read::MultiGzDecoder;
use nom::Offset;
use std::io::{self, Read};

/// The most text that a file may hold, once unpacked.
const MAX_TEXT_BYTES: u64 = 1 << 30;
const PIECE_BYTES: u64 = 1 << 20;

/// The source's text, unpacked if it is gzip.
pub(crate) fn load(source: impl Read, allowance: Allowance) -> Result<String, Problem> {
    let mut bytes = read_all(source, allowance, Problem::Io)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = inflate(&bytes, allowance.after(bytes.len()))?;
    }
    if bytes.contains(&0) {
        return Err(Problem::NotText);
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

fn read_all(
    mut source: impl Read,
    allowance: Allowance,
    blame: fn(io::Error) -> Problem,
) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    while source.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes).map_err(blame)? > 0 {
        allowance.check(bytes.len())?;
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            return Err(Problem::TooLarge { limit_bytes: MAX_TEXT_BYTES });
        }
    }
    Ok(bytes)
}

/// A stream that packs unusually well is measured before it is kept, so that a gzip bomb is refused in
/// little memory.
fn inflate(packed: &[u8], allowance: Allowance) -> Result<Vec<u8>, Problem> {
    let usual_bytes = (packed.len() as u64 * 16).max(32 << 20);
    let mut stream = MultiGzDecoder::new(packed).take(MAX_TEXT_BYTES + 1);
    let bytes = read_all(stream.by_ref().take(usual_bytes), allowance, Problem::Gzip)?;
    if io::copy(&mut stream, &mut io::sink()).map_err(Problem::Gzip)? == 0 {
        return Ok(bytes);
    }
    if stream.limit() == 0 {
        return Err(Problem::TooLarge { limit_bytes: MAX_TEXT_BYTES });
    }
    drop(bytes);
    read_all(MultiGzDecoder::new(packed), allowance, Problem::Gzip)
}

/// The lines of `text`, ended by LF, CRLF or CR, without a forum's `Code: Select all`.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    let next_line = move || {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(end))?;
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest);
        Some(line)
    };
    std::iter::from_fn(next_line).filter(|line| !line.trim().eq_ignore_ascii_case("code: select all"))
}

/// What follows a line's `#` or `!`, if it is a comment.
pub(crate) fn comment(line: &str) -> Option<&str> {
    line.trim().strip_prefix(['#', '!'])
}

/// The lines that are neither blank nor comments, trimmed.
pub(crate) fn data_lines(text: &str) -> impl Iterator<Item = &str> {
    lines(text).map(str::trim).filter(|line| !line.is_empty() && comment(line).is_none())
}

/// The first word of `text` and the rest, both trimmed.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim())
}

pub(crate) fn is_rle_header(line: &str) -> bool {
    line.trim_start().strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// The inside of a Markdown or forum code fence that comes before any RLE header, and what follows it.
/// Without one, all of `text` is inside.
pub(crate) fn unfence(text: &str) -> (&str, &str) {
    const FENCES: [(&str, &str); 3] = [("```", "```"), ("[code]", "[/code]"), ("[CODE]", "[/CODE]")];
    let lines_above = data_lines(text).take_while(|line| !is_rle_header(line));
    for line in lines_above.filter(|line| line.contains(['`', '['])) {
        let found = FENCES.iter().filter_map(|&(open, close)| Some((line.find(open)?, open, close))).min();
        let Some((at, open, close)) = found else { continue };
        let first_line = line[at + open.len()..].trim_start_matches('`');
        let mut inside = &text[text.offset(first_line)..];
        // The rest of the opening line is either the pattern's start or the name of a language.
        let word = first_line.trim();
        let is_language = open == "```" && word.chars().all(|c| c.is_ascii_alphanumeric());
        if word.is_empty() || (is_language && !word.chars().all(is_live)) {
            inside = lines(inside).nth(1).map_or(&text[text.len()..], |next| &text[text.offset(next)..]);
        }
        return inside.split_once(close).unwrap_or((inside, ""));
    }
    (text, "")
}

/// Whether `symbol` is a live cell in a picture.
pub(crate) fn is_live(symbol: char) -> bool {
    matches!(symbol, 'O' | 'o' | '*' | 'X' | 'x')
}
