//! What can be wrong with a pattern file, and where.

use crate::pattern::{MAX_LEVEL, RuleError};
use nom::Offset;
use std::fmt;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{0}")]
    Io(std::io::Error),
    #[error("the gzip stream is damaged or cut short: {0}")]
    Gzip(std::io::Error),
    #[error("the text is larger than the limit of {limit_bytes} bytes")]
    TooLarge { limit_bytes: u64 },
    #[error("reading it takes more than {} MiB of memory", .limit_bytes >> 20)]
    OutOfMemory { limit_bytes: u64 },
    #[error("the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text")]
    NotText,
    #[error("no pattern found: the file is empty or holds only comments")]
    NoData,
    #[error("this is {0}, not a supported pattern format")]
    Foreign(&'static str),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error("this rule contradicts the rule given earlier in the file")]
    TwoRules,
    #[error("there are live cells outside the bounded grid of rule {0}")]
    OutsideGrid(String),
    #[error("this apgcode {0}")]
    Apgcode(&'static str),
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("unexpected character {found:?} (U+{code:04X}); expected {expected}", code = u32::from(*.found))]
    Unexpected { found: char, expected: &'static str },
    #[error("a run count of 0")]
    ZeroCount,
    #[error("this run count takes the pattern past the limit of 2^63 cells a side")]
    CountTooLarge,
    #[error("the file is cut short: {0}")]
    CutShort(String),
    #[error("cell state {state} does not exist in the file's rule, whose highest state is {highest}")]
    NoSuchState { state: u32, highest: u8 },
    #[error("state 6 (F) is a boundary that kills its neighbours, which is not supported")]
    BoundaryState,
    #[error("child {child} is not an earlier node of level {level}")]
    BadChild { child: usize, level: usize },
    #[error("the level is not between 1 and the limit of {MAX_LEVEL}")]
    BadLevel,
}

impl Problem {
    /// Blames the start of `place`, a slice of the file's text.
    pub fn at(self, place: &str) -> Fault<'_> {
        Fault { problem: self, place }
    }

    /// Blames the first character of `place`.
    pub fn unexpected<'a>(place: &'a str, expected: &'static str) -> Fault<'a> {
        place
            .chars()
            .next()
            .map_or(Self::Expected(expected), |found| Self::Unexpected { found, expected })
            .at(place)
    }
}

pub(crate) struct Fault<'a> {
    problem: Problem,
    place: &'a str,
}

/// The line of `text`, from 1, in which its slice `place` starts.
fn line_of(text: &str, place: &str) -> usize {
    let before = &text[..text.offset(place)];
    1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
}

impl Fault<'_> {
    pub fn locate_in(self, text: &str) -> ReadError {
        const CONTEXT_CHARS: usize = 40;
        let (before, after) = text.split_at(text.offset(self.place));
        let line = line_of(text, self.place);
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let column = before.chars().count();
        let location = Location {
            line,
            column: column + 1,
            before: before.chars().skip(column.saturating_sub(CONTEXT_CHARS)).collect(),
            after: after.chars().take(CONTEXT_CHARS).take_while(|c| !matches!(c, '\n' | '\r')).collect(),
        };
        ReadError { problem: Box::new(self.problem), location: Some(location), late_header: None }
    }
}

#[derive(Debug)]
struct Location {
    line: usize,
    column: usize,
    before: String,
    after: String,
}

/// Why a pattern could not be read. It prints as the line, the column and the cause.
#[derive(Debug)]
pub struct ReadError {
    problem: Box<Problem>,
    location: Option<Location>,
    /// The line of an RLE header that other text kept from being read.
    late_header: Option<usize>,
}

impl ReadError {
    /// `header` is a slice of `text`.
    pub(super) fn with_late_header(self, text: &str, header: Option<&str>) -> Self {
        Self { late_header: header.map(|header| line_of(text, header)), ..self }
    }

    /// The line at fault, counted from 1, unless the fault lies with the whole file.
    pub fn line(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.line)
    }

    /// Whether the file may be sound, and only [`ReadOptions::memory_bytes`](crate::ReadOptions) is too low.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(*self.problem, Problem::OutOfMemory { .. })
    }

    /// The file's own text just before the fault, and from the fault on, within its line.
    /// It may hold control characters.
    pub fn excerpt(&self) -> Option<(&str, &str)> {
        self.location.as_ref().map(|location| (&*location.before, &*location.after))
    }
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self { problem: Box::new(problem), location: None, late_header: None }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { line, column, .. }) = self.location {
            write!(out, "line {line}, column {column}: ")?;
        }
        self.problem.fmt(out)?;
        self.late_header.iter().try_for_each(|line| {
            write!(out, "; line {line} has an RLE header, which must start a line and follow only `#` lines")
        })
    }
}

impl std::error::Error for ReadError {}

/// Why a pattern could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file name does not say which format to use.
    #[error("the name must end in .rle, .cells, .lif or .mc, with or without .gz")]
    UnknownFormat,
    /// The pattern is past the format's limit, which the text states. Nothing was written.
    #[error("the pattern is too large for {0}; macrocell (.mc) holds any pattern")]
    TooLarge(&'static str),
}

/// Something that did not stop a read or a write, but that the user should hear of.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// The RLE data has all its rows but no final `!`.
    #[error("the data does not end with `!`; check that the file is complete")]
    NoTerminator,
    /// More cells follow the end of the first pattern.
    #[error("a second pattern follows the first; only the first was read")]
    SecondPattern,
    /// A line such as `#r 23/36` or `#P 5 5` stands where the format has only comments.
    #[error("a `#` line seems to give a rule or a position, but where it stands it is only a comment")]
    MisplacedSetting,
    /// The pattern came from a History or Super file.
    #[error("History and Super marks are not kept; the odd states are written as live cells")]
    MarksNotKept,
    /// The format has no place for the named property.
    #[error("this format cannot hold the pattern's {0}")]
    NotKept(&'static str),
}
