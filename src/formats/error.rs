//! What can be wrong with a pattern file, and where.

use crate::budget::Stopped;
use crate::pattern::{MAX_LEVEL, RuleError};
use std::fmt;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{0}")]
    Io(std::io::Error),
    #[error("the gzip stream is damaged or cut short: {0}")]
    Gzip(std::io::Error),
    #[error("the text is larger than the limit of {limit_bytes} bytes")]
    TooLarge { limit_bytes: usize },
    #[error("reading it takes more than {} MiB of memory", .limit_bytes >> 20)]
    OutOfMemory { limit_bytes: u64 },
    #[error("{0} while reading it")]
    Stopped(Stopped),
    #[error("the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text")]
    NotText,
    #[error("this is a zip archive; unpack it, or give it to `lifequery library import`")]
    Zip,
    #[error("no pattern found: the file is empty or holds only comments")]
    NoData,
    #[error("this is {0}, not a supported pattern format")]
    Foreign(&'static str),
    #[error("this Xlife line includes another pattern, which is not supported; save the file as RLE")]
    XlifeInclude,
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
    #[error("{0}, and no rule table {1}.rule was found")]
    NoRuleFile(RuleError, String),
    #[error("in the rule file {0}: {1}")]
    InRuleFile(String, Box<ReadError>),
    #[error("expected a transition of {0} entries: the cell, its neighbours and its new state")]
    TransitionLength(usize),
    #[error("here the rule expands past the limit of {0} nodes")]
    TableTooLarge(u64),
    #[error("this count is wrong: the tree has {0} nodes")]
    NodeCount(usize),
    #[error("the empty background comes alive in this rule, which is not supported")]
    RestlessBackground,
    #[error("this MCell game is not supported: only Life and Generations are, or a rule that #GOLLY names")]
    McellGame,
    #[error("child {child} is not an earlier node of level {level}")]
    BadChild { child: usize, level: usize },
    #[error("the level is not between 1 and the limit of {MAX_LEVEL}")]
    BadLevel,
}

impl From<Stopped> for Problem {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::OutOfMemory { limit_bytes } => Self::OutOfMemory { limit_bytes },
            _ => Self::Stopped(stopped),
        }
    }
}

impl Problem {
    /// An error of the stream, unless a limit ended the reading.
    pub fn of_stream(error: std::io::Error, is_gzip: bool) -> Self {
        error.downcast::<Stopped>().map_or_else(if is_gzip { Self::Gzip } else { Self::Io }, Self::from)
    }

    /// Blames the start of `place`, a slice of the file's text.
    pub fn at(self, place: &str) -> Fault<'_> {
        Fault { problem: self, place: Some(place) }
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

/// A problem, with its place in the text if it has one.
pub(crate) struct Fault<'a> {
    problem: Problem,
    place: Option<&'a str>,
}

impl<T: Into<Problem>> From<T> for Fault<'_> {
    fn from(problem: T) -> Self {
        Self { problem: problem.into(), place: None }
    }
}

/// The number of line ends, each of which is LF, CRLF or CR.
pub(super) fn count_line_ends(bytes: &[u8]) -> usize {
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

/// Some lines of a file, and how many come before them.
#[derive(Clone, Copy)]
pub(crate) struct Excerpt<'a> {
    pub text: &'a str,
    pub lines_before: usize,
}

impl Excerpt<'_> {
    /// No text at all.
    pub const NONE: Self = Self { text: "", lines_before: 0 };

    /// The line on which `place` starts, if it is a slice of the text.
    pub fn line_of(self, place: &str) -> Option<usize> {
        self.locate(place).map(|location| location.line)
    }

    /// Where `place` starts, if it is a slice of the text.
    fn locate(self, place: &str) -> Option<Location> {
        const CONTEXT_CHARS: usize = 40;
        let (before, after) =
            self.text.split_at_checked(place.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?)?;
        let line = self.lines_before + count_line_ends(before.as_bytes()) + 1;
        let before = &before[memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |end| end + 1)..];
        let column = before.chars().count();
        Some(Location {
            line,
            column: column + 1,
            before: before.chars().skip(column.saturating_sub(CONTEXT_CHARS)).collect(),
            after: after.chars().take(CONTEXT_CHARS).take_while(|c| !matches!(c, '\n' | '\r')).collect(),
        })
    }
}

impl Fault<'_> {
    pub fn locate_in(self, excerpt: Excerpt) -> ReadError {
        ReadError { location: self.place.and_then(|place| excerpt.locate(place)), ..self.problem.into() }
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
    /// Blames a whole line, whose text is no longer at hand.
    pub(super) fn at_line(problem: Problem, line: usize) -> Self {
        let location = Location { line, column: 1, before: String::new(), after: String::new() };
        Self { location: Some(location), ..problem.into() }
    }

    /// `header` is a slice of the excerpt.
    pub(super) fn with_late_header(self, excerpt: Excerpt, header: Option<&str>) -> Self {
        Self { late_header: header.and_then(|header| Some(excerpt.locate(header)?.line)), ..self }
    }

    /// The problem of a pattern whose rule file has this error.
    pub(super) fn in_rule_file(self, path: &Path) -> Problem {
        self.stopped()
            .map_or_else(|| Problem::InRuleFile(path.display().to_string(), self.into()), Into::into)
    }

    /// Whether the pattern's rule may be a rule table that none of the
    /// [folders](crate::ReadOptions::rule_folders) has.
    pub fn lacks_rule_file(&self) -> bool {
        matches!(*self.problem, Problem::NoRuleFile(..))
    }

    /// Whether a pattern follows the text that could not be read, as in a log or a forum post.
    pub(crate) fn has_late_header(&self) -> bool {
        self.late_header.is_some()
    }

    pub(crate) fn into_problem(self) -> Problem {
        *self.problem
    }

    /// The limit that ended the reading, if the file itself may be sound.
    pub fn stopped(&self) -> Option<Stopped> {
        match *self.problem {
            Problem::OutOfMemory { limit_bytes } => Some(Stopped::OutOfMemory { limit_bytes }),
            Problem::Stopped(stopped) => Some(stopped),
            _ => None,
        }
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
        if let Problem::InRuleFile(_, error) = &*self.problem {
            return error.excerpt();
        }
        let parts = self.location.as_ref().map(|location| (&*location.before, &*location.after));
        parts.filter(|&parts| parts != ("", ""))
    }
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self { problem: Box::new(problem), location: None, late_header: None }
    }
}

impl From<Stopped> for ReadError {
    fn from(stopped: Stopped) -> Self {
        Problem::from(stopped).into()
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
    Io(std::io::Error),
    /// The file name does not say which format to use.
    #[error("the name must end in .rle, .cells, .lif or .mc, with or without .gz")]
    UnknownFormat,
    /// The pattern is past the format's limit, which the text states. Nothing was written.
    #[error("the pattern is too large for {0}; macrocell (.mc) holds any pattern")]
    TooLarge(&'static str),
    /// The format has only live and dead cells, and the pattern's rule has more states or walls. Nothing was written.
    #[error("this format has only live and dead cells; RLE (.rle) and macrocell (.mc) hold every state")]
    NoStates,
    /// The writing met a limit of its budget.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl From<std::io::Error> for WriteError {
    fn from(error: std::io::Error) -> Self {
        error.downcast().map_or_else(Self::Io, Self::Stopped)
    }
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
    /// The file has walls, and was read in a two-state rule that has none.
    #[error(
        "the walls (state 6) are left out, since the rule that was given has none; a History rule keeps them"
    )]
    WallsNotKept,
    /// A line is faulty or odd, and was read as Golly reads it.
    #[error("{}line {line}: {how}, as in Golly", .rule_file.as_ref().map_or(String::new(), |name| format!("in the rule file {name}: ")))]
    #[non_exhaustive]
    ReadAsInGolly {
        /// The rule file that has the line, unless the pattern's own file has it.
        rule_file: Option<String>,
        /// The first such line, counted from 1.
        line: usize,
        /// How the line was read.
        how: &'static str,
    },
    /// The format has no place for the named property.
    #[error("this format cannot hold the pattern's {0}")]
    NotKept(&'static str),
    /// A comment has a LifeViewer script with `PASTE` or `RANDOMIZE`.
    #[error(
        "a LifeViewer script adds cells with PASTE or RANDOMIZE; scripts are not run, so those cells are missing"
    )]
    ScriptAddsCells,
    /// The file is sound, but its coordinates or sizes do not fit 32 bits.
    #[error("Golly cannot open RLE that reaches 2^31 cells; write macrocell (.mc) for it")]
    TooLargeForGolly,
}
