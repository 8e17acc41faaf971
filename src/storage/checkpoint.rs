//! Saving a run or a search at intervals, and resuming it.

use super::record::{Owner, Record};
use crate::analysis::{Fate, Search};
use crate::engine::Tuning;
use crate::formats::{WriteError, replace_file};
use crate::limits::Limits;
use crate::pattern::{Pattern, Rule};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Why a checkpoint could not be used or saved. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// It exists but could not be read.
    #[error("cannot read the checkpoint: {0}")]
    Read(std::io::Error),
    /// It could not be saved, as on a full disk.
    #[error("cannot save the checkpoint, so any earlier one is kept: {0}")]
    Write(WriteError),
    /// It is some other file.
    #[error("this file is not a lifequery checkpoint")]
    NotACheckpoint,
    /// Its checksum fails.
    #[error("the checkpoint is damaged or cut short")]
    Damaged,
    /// Its format is not known to this release.
    #[error("the checkpoint was written by a newer version of lifequery")]
    NewerVersion,
    /// It started from other cells, another position or another generation.
    #[error("the checkpoint belongs to another pattern")]
    OtherPattern,
    /// It runs in this rule, which is not the pattern's.
    #[error("the checkpoint belongs to another rule, {0}")]
    OtherRule(Rule),
    /// It is of a search where a run was wanted, or the reverse.
    #[error("the checkpoint belongs to another kind of job: a run and a search cannot share one")]
    OtherJob,
}

/// The file in which one pattern's run or search is kept. Every save replaces it atomically.
///
/// ```no_run
/// use lifequery::{Checkpoint, Limits, Pattern, Simulation, parse_count};
/// use std::time::Duration;
///
/// let (gun, goal) = (Pattern::builtin("gosper-glider-gun").unwrap(), parse_count("1e9")?);
/// let mut checkpoint = Checkpoint::new("gun.mc", &gun, Duration::from_secs(60));
/// let mut simulation = Simulation::new(&checkpoint.resume_run()?, &Limits::default())?;
/// while !simulation.advance_toward(&goal)? {
///     if checkpoint.is_due() {
///         checkpoint.save_run(&simulation.pattern()?)?;
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Checkpoint {
    path: PathBuf,
    pattern: Pattern,
    owner: Owner,
    interval: Duration,
    last_save: Instant,
}

impl Checkpoint {
    /// For the job that starts at `pattern`. It does not touch the file yet.
    pub fn new(path: impl Into<PathBuf>, pattern: &Pattern, interval: Duration) -> Self {
        Self {
            path: path.into(),
            pattern: pattern.clone(),
            owner: Owner::of(pattern),
            interval,
            last_save: Instant::now(),
        }
    }

    /// Whether the interval has passed since the last save.
    pub fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.interval
    }

    /// The generation that the run had reached, or the pattern itself if there is no file yet.
    pub fn resume_run(&self) -> Result<Pattern, CheckpointError> {
        match self.load()? {
            None => Ok(self.pattern.clone()),
            Some(Record::Run(reached)) => Ok(Pattern { notes: self.pattern.notes.clone(), ..reached }),
            Some(Record::Search(_)) => Err(CheckpointError::OtherJob),
        }
    }

    /// Saves `reached`, a later generation of the pattern.
    pub fn save_run(&mut self, reached: &Pattern) -> Result<(), CheckpointError> {
        self.save(&Record::Run(reached.clone()))
    }

    /// Like [`find_fate`](crate::find_fate), but it resumes from the file, and saves at intervals and
    /// when a limit stops it. A save that fails goes to `on_failed_save`, and the search goes on.
    pub fn find_fate(
        &mut self,
        limits: &Limits,
        mut on_failed_save: impl FnMut(CheckpointError),
    ) -> Result<Fate, CheckpointError> {
        let bookmark = match self.load()? {
            None => None,
            Some(Record::Search(bookmark)) => Some(*bookmark),
            Some(Record::Run(_)) => return Err(CheckpointError::OtherJob),
        };
        let mut search = match Search::new(&self.pattern, limits, Tuning::default(), bookmark) {
            Ok(search) => search,
            Err(fate) => return Ok(fate),
        };
        loop {
            let fate = search.step();
            let wants_saving =
                fate.as_ref().map_or(self.is_due(), |fate| matches!(fate, Fate::Unknown { .. }));
            if wants_saving {
                // Without the memory for a copy, the search is about to stop anyway.
                let saved = search.bookmark().map(|bookmark| self.save(&Record::Search(Box::new(bookmark))));
                saved.unwrap_or(Ok(())).unwrap_or_else(&mut on_failed_save);
            }
            if let Some(fate) = fate {
                return Ok(fate);
            }
        }
    }

    fn load(&self) -> Result<Option<Record>, CheckpointError> {
        match std::fs::read(&self.path) {
            Ok(bytes) => Record::read(&String::from_utf8_lossy(&bytes), &self.owner).map(Some),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(CheckpointError::Read(error)),
        }
    }

    fn save(&mut self, record: &Record) -> Result<(), CheckpointError> {
        let saved = replace_file(&self.path, |file| record.write(&self.owner, file));
        self.last_save = Instant::now();
        saved.map_err(CheckpointError::Write)
    }
}
