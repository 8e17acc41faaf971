//! The checkpoint file: a macrocell file whose comments say what it belongs to.
//!
//! docs/long-runs.md has the format. Later versions must go on reading every version written here.

use super::checkpoint::CheckpointError;
use crate::analysis::Bookmark;
use crate::formats::{Format, WriteError};
use crate::pattern::{Notes, Pattern};
use flate2::Crc;
use std::io::Write;

const VERSION: u32 = 1;
const MAGIC: &str = "lifequery checkpoint ";
const CHECKSUM: &str = "#C crc32 ";
/// Golly's lines have a limited length.
const PRINTS_PER_LINE: usize = 32;

/// The job that a checkpoint belongs to.
#[derive(PartialEq, Eq)]
pub(super) struct Owner {
    rule: String,
    pattern: String,
}

impl Owner {
    /// The same cells, position and generation give the same owner, whatever file they came from.
    pub fn of(pattern: &Pattern) -> Self {
        let bounds = pattern.bounds().unwrap_or_default();
        let mut digest = Crc::new();
        digest.update(format!("{} {} {}", bounds.x, bounds.y, pattern.generation).as_bytes());
        let shape = pattern.tree.shape();
        let branches = shape.branches().iter().flatten().copied().chain([shape.root().quadrants]);
        let words = shape.leaves().iter().flat_map(|leaf| leaf.0).chain(branches.flatten().map(|id| id.0));
        digest.update(&words.flat_map(u32::to_le_bytes).collect::<Vec<u8>>());
        let population = pattern.population().iter_u64_digits().next().unwrap_or(0);
        Self { rule: pattern.rule.to_string(), pattern: format!("{population}-{:08x}", digest.sum()) }
    }
}

pub(super) enum Record {
    Run(Pattern),
    Search(Box<Bookmark>),
}

impl Record {
    pub fn write(&self, owner: &Owner, out: &mut impl Write) -> Result<(), WriteError> {
        let mut comments = vec![format!("{MAGIC}{VERSION}"), format!("pattern {}", owner.pattern)];
        let body = match self {
            Self::Run(pattern) => {
                comments.push("job run".into());
                pattern
            }
            Self::Search(bookmark) => {
                let Bookmark { prints, giant, scout } = &**bookmark;
                comments.push("job search".into());
                let line = |prints: &[u64]| {
                    prints.iter().fold("prints".into(), |line: String, print| line + &format!(" {print:x}"))
                };
                comments.extend(prints.chunks(PRINTS_PER_LINE).map(line));
                let mut text = Vec::new();
                giant.write(Format::Macrocell, &mut text)?;
                comments.extend(String::from_utf8_lossy(&text).lines().map(|line| format!("giant {line}")));
                scout
            }
        };
        let mut out = flate2::CrcWriter::new(out);
        let notes = Notes { comments, ..Notes::default() }.into();
        Pattern { notes, ..body.clone() }.write(Format::Macrocell, &mut out)?;
        let checksum = out.crc().sum();
        Ok(writeln!(out, "{CHECKSUM}{checksum:08x}")?)
    }

    pub fn read(text: &str, owner: &Owner) -> Result<Self, CheckpointError> {
        let comments = |key: &'static str| {
            text.lines().filter_map(move |line| line.strip_prefix("#C ")?.strip_prefix(key))
        };
        let version = comments(MAGIC).next().ok_or(CheckpointError::NotACheckpoint)?;
        if version.parse::<u32>().map_err(|_| CheckpointError::Damaged)? > VERSION {
            return Err(CheckpointError::NewerVersion);
        }
        let (content, checksum) = text.rsplit_once(CHECKSUM).ok_or(CheckpointError::Damaged)?;
        let mut crc = Crc::new();
        crc.update(content.as_bytes());
        if checksum.trim() != format!("{:08x}", crc.sum()) {
            return Err(CheckpointError::Damaged);
        }
        let parse = |text: &str| {
            let pattern: Pattern = text.parse().map_err(|_| CheckpointError::Damaged)?;
            Ok::<_, CheckpointError>(Pattern { notes: Default::default(), ..pattern })
        };
        let body = parse(content)?;
        if body.rule.to_string() != owner.rule {
            return Err(CheckpointError::OtherRule(body.rule));
        }
        if comments("pattern ").next() != Some(&owner.pattern) {
            return Err(CheckpointError::OtherPattern);
        }
        if comments("job ").next() == Some("run") {
            return Ok(Self::Run(body));
        }
        let prints = comments("prints ")
            .flat_map(str::split_whitespace)
            .map(|print| u64::from_str_radix(print, 16).ok());
        let prints = prints
            .collect::<Option<Vec<u64>>>()
            .filter(|prints| !prints.is_empty())
            .ok_or(CheckpointError::Damaged)?;
        let giant = parse(&comments("giant ").collect::<Vec<&str>>().join("\n"))?;
        Ok(Self::Search(Box::new(Bookmark { prints, giant, scout: body })))
    }
}
