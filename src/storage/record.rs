//! The checkpoint file: a macrocell file whose comments say what it belongs to.
//!
//! docs/long-runs.md has the format. Later versions must go on reading every version written here.

use super::error::CheckpointError;
use crate::analysis::SearchState;
use crate::budget::{Budget, Reservation, Stopped};
use crate::formats::{Excerpt, Problem, ReadError, Source, macrocell};
use crate::pattern::{Pattern, Rule};
use flate2::Crc;
use std::io::{self, BufWriter, Read, Write};

const VERSION: u32 = 1;
const COMMENT: &str = "#C ";
const MAGIC: &str = "lifequery checkpoint ";
const CHECKSUM: &str = "crc32 ";
/// Golly's lines have a limited length.
const PRINTS_PER_LINE: usize = 32;

/// The job that a checkpoint belongs to.
#[derive(PartialEq, Eq)]
pub(super) struct Owner {
    rule: Rule,
    pattern: String,
}

impl Owner {
    /// The same cells, position and generation give the same owner, whatever file they came from.
    pub fn of(pattern: &Pattern, budget: &Budget) -> Result<Self, Stopped> {
        let (rule, pattern, mut digest) = (pattern.rule.clone(), pattern.dots(), Crc::new());
        if !rule.is_plain() {
            digest.update(rule.signature().as_bytes());
        }
        let bounds = pattern.bounds().unwrap_or_default();
        digest.update(format!("{} {} {}", bounds.x, bounds.y, pattern.generation).as_bytes());
        let shape = pattern.tree.shape(budget)?;
        shape.leaves().iter().for_each(|leaf| digest.update(leaf.0.map(u32::to_le_bytes).as_flattened()));
        for node in shape.branches().iter().flatten().chain([&shape.root().quadrants]) {
            digest.update(node.map(|id| id.0.to_le_bytes()).as_flattened());
        }
        let population = pattern.population().iter_u64_digits().next().unwrap_or(0);
        Ok(Self { rule, pattern: format!("{population}-{:08x}", digest.sum()) })
    }
}

pub(super) enum Record {
    Run(Box<Pattern>),
    Search(Box<SearchState>),
}

impl Record {
    pub fn write(&self, owner: &Owner, out: impl Write, budget: &Budget) -> io::Result<()> {
        let (job, body) = match self {
            Self::Run(pattern) => ("run", &**pattern),
            Self::Search(saved) => ("search", &saved.furthest),
        };
        let mut out = BufWriter::with_capacity(1 << 16, flate2::CrcWriter::new(out));
        macrocell::write_heading(body, &mut out)?;
        writeln!(out, "{COMMENT}{MAGIC}{VERSION}\n{COMMENT}pattern {}\n{COMMENT}job {job}", owner.pattern)?;
        if let Self::Search(saved) = self {
            for prints in saved.prints.chunks(PRINTS_PER_LINE) {
                write!(out, "{COMMENT}prints")?;
                prints.iter().try_for_each(|print| write!(out, " {print:x}"))?;
                writeln!(out)?;
            }
            let mut giant = GiantLines { out: &mut out, is_at_start: true };
            macrocell::write_heading(&saved.giant, &mut giant)?;
            macrocell::write_cells(&saved.giant, &mut giant, budget)?;
        }
        macrocell::write_cells(body, &mut out, budget)?;
        let mut out = out.into_inner()?;
        let checksum = out.crc().sum();
        writeln!(out, "{COMMENT}{CHECKSUM}{checksum:08x}")
    }

    pub fn read(file: impl Read, owner: &Owner, budget: &Budget) -> Result<Self, CheckpointError> {
        let mut reader = RecordReader::new(owner, budget);
        let read = Source::open(file, budget).map_err(ReadError::from).and_then(|mut source| {
            while let Some(passage) = source.take_lines()? {
                passage.content().split_inclusive('\n').try_for_each(|line| reader.read_line(line))?;
            }
            Ok(())
        });
        match read {
            Err(error) if reader.version.is_none() => Err(refusal(error, CheckpointError::NotACheckpoint)),
            Err(error) if reader.version <= Some(VERSION) => Err(refusal(error, CheckpointError::Damaged)),
            _ => reader.finish(),
        }
    }
}

/// `fault` is the error if the file's text is to blame.
fn refusal(error: ReadError, fault: CheckpointError) -> CheckpointError {
    match (error.stopped(), error.into_problem()) {
        (Some(stopped), _) => stopped.into(),
        (_, Problem::Io(error)) => CheckpointError::Read(error),
        _ => fault,
    }
}

/// Turns each line of a second macrocell file into a comment of the first.
struct GiantLines<W> {
    out: W,
    is_at_start: bool,
}

impl<W: Write> Write for GiantLines<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            if std::mem::replace(&mut self.is_at_start, part.ends_with(b"\n")) {
                write!(self.out, "{COMMENT}giant ")?;
            }
            self.out.write_all(part)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// What the lines so far have said.
struct RecordReader<'a> {
    owner: &'a Owner,
    version: Option<u32>,
    /// Why the file belongs to another job, if it does. Its cells are not read then, since they may have other states.
    mismatch: Option<CheckpointError>,
    has_owner: bool,
    job: String,
    prints: Vec<u64>,
    giant: macrocell::Reader,
    body: macrocell::Reader,
    digest: Crc,
    /// Whether the last line was the checksum of all before it.
    is_sealed: bool,
    print_memory: Reservation,
}

impl<'a> RecordReader<'a> {
    fn new(owner: &'a Owner, budget: &Budget) -> Self {
        Self {
            owner,
            version: None,
            mismatch: None,
            has_owner: false,
            job: String::new(),
            prints: Vec::new(),
            giant: macrocell::Reader::in_rule(&owner.rule, budget),
            body: macrocell::Reader::in_rule(&owner.rule, budget),
            digest: Crc::new(),
            is_sealed: false,
            print_memory: budget.reservation(),
        }
    }

    fn read_line(&mut self, line: &str) -> Result<(), ReadError> {
        let field = |key: &str| Some(line.strip_prefix(COMMENT)?.strip_prefix(key)?.trim_end());
        let damaged = |_| Problem::Expected("a number");
        if let Some(checksum) = field(CHECKSUM) {
            self.is_sealed = checksum == format!("{:08x}", self.digest.sum());
            return Ok(());
        }
        self.digest.update(line.as_bytes());
        self.is_sealed &= line.trim().is_empty();
        if let Some(version) = field(MAGIC) {
            // A version that is not a number is damage, and not the mark of some other file.
            self.version = Some(0);
            self.version = Some(version.parse().map_err(damaged)?);
        } else if self.mismatch.is_some() {
            return Ok(());
        } else if let Some(rule) = line.strip_prefix("#R ").map(str::trim_end) {
            let other = || {
                rule.parse()
                    .map_or_else(|_| CheckpointError::OtherTable(rule.into()), CheckpointError::OtherRule)
            };
            self.mismatch = (rule != self.owner.rule.to_string()).then(other);
        } else if let Some(pattern) = field("pattern ") {
            self.mismatch = (pattern != self.owner.pattern).then_some(CheckpointError::OtherPattern);
            self.has_owner = true;
        } else if let Some(job) = field("job ") {
            self.job = job.into();
        } else if let Some(prints) = field("prints ") {
            self.print_memory.grow(prints.len())?;
            for print in prints.split_whitespace() {
                self.prints.push(u64::from_str_radix(print, 16).map_err(damaged)?);
            }
        } else if let Some(text) = field("giant ") {
            self.giant.read(Excerpt { text, lines_before: 0 })?;
        } else {
            self.body.read(Excerpt { text: line, lines_before: 0 })?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Record, CheckpointError> {
        match self.version {
            None => return Err(CheckpointError::NotACheckpoint),
            Some(version) if version > VERSION => return Err(CheckpointError::NewerVersion),
            _ if !self.is_sealed => return Err(CheckpointError::Damaged),
            _ => self.mismatch.map_or(Ok(()), Err)?,
        }
        let finish = |reader: macrocell::Reader| {
            reader
                .finish()
                .map(|(pattern, _)| pattern)
                .map_err(|error| refusal(error, CheckpointError::Damaged))
        };
        let body = finish(self.body)?;
        match &*self.job {
            _ if !self.has_owner => Err(CheckpointError::Damaged),
            "run" => Ok(Record::Run(body.into())),
            _ if self.prints.is_empty() => Err(CheckpointError::Damaged),
            _ => Ok(Record::Search(Box::new(SearchState {
                prints: self.prints,
                giant: finish(self.giant)?,
                furthest: body,
            }))),
        }
    }
}
