//! Saving a run or a search at intervals, and resuming it.

use super::error::CheckpointError;
use super::lock::Lock;
use super::record::{Owner, Record};
use crate::analysis::{Fate, Proved, Search};
use crate::budget::{Budget, Limits, Stopped};
use crate::engine::Tuning;
use crate::formats::{WriteError, replace_file};
use crate::pattern::Pattern;
use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// The file in which one pattern's run or search is kept. Every save replaces it atomically. From its first use until it is
/// dropped, it holds a lock that keeps other jobs out.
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
    owner: OnceLock<Owner>,
    lock: OnceLock<Option<Lock>>,
    budget: Budget,
    interval: Duration,
    last_save: Instant,
    has_failed_to_save: bool,
}

impl Checkpoint {
    /// For the job that starts at `pattern`. It does not touch the file yet.
    pub fn new(path: impl Into<PathBuf>, pattern: &Pattern, interval: Duration) -> Self {
        Self {
            path: path.into(),
            pattern: pattern.clone(),
            owner: OnceLock::new(),
            lock: OnceLock::new(),
            budget: Budget::new(&Limits::default()),
            interval,
            last_save: Instant::now(),
            has_failed_to_save: false,
        }
    }

    /// Makes reading keep to `budget`. Saving keeps only to its memory, since a job saves when it has been stopped.
    pub fn within(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Whether the interval has passed since the last save.
    pub fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.interval
    }

    /// Whether the last attempt to save failed, so that the file is behind the job.
    pub fn has_failed_to_save(&self) -> bool {
        self.has_failed_to_save
    }

    /// The generation that the run had reached, or the pattern itself if there is no file yet.
    pub fn resume_run(&self) -> Result<Pattern, CheckpointError> {
        match self.load()? {
            None => Ok(self.pattern.clone()),
            Some(Record::Run(reached)) => Ok(Pattern { notes: self.pattern.notes.clone(), ..*reached }),
            Some(Record::Search(_)) => Err(CheckpointError::OtherJob),
        }
    }

    /// Saves `reached`, a later generation of the pattern.
    pub fn save_run(&mut self, reached: &Pattern) -> Result<(), CheckpointError> {
        self.save(&Record::Run(reached.clone().into()))
    }

    /// Like [`find_fate`](crate::find_fate), but it resumes from the file, and saves at intervals and
    /// when a limit stops it. A save that fails goes to `on_failed_save`, and the search goes on.
    pub fn find_fate(
        &mut self,
        limits: &Limits,
        on_failed_save: impl FnMut(CheckpointError),
    ) -> Result<Fate, CheckpointError> {
        self.prove(limits, on_failed_save).map(|proved| proved.fate)
    }

    /// Like [`find_fate`](Self::find_fate), with the result of [`prove`](crate::prove).
    pub fn prove(
        &mut self,
        limits: &Limits,
        mut on_failed_save: impl FnMut(CheckpointError),
    ) -> Result<Proved, CheckpointError> {
        self.budget = Budget::new(limits);
        let saved = match self.load()? {
            None => None,
            Some(Record::Search(saved)) => Some(*saved),
            Some(Record::Run(_)) => return Err(CheckpointError::OtherJob),
        };
        let (mut search, mut universe) =
            match Search::open(&self.pattern, &self.budget, Tuning::default(), saved) {
                Ok(opened) => opened,
                Err(unknown) => return Ok(*unknown),
            };
        loop {
            let proved = search.step_reporting(&mut universe);
            let wants_saving =
                proved.as_ref().map_or(self.is_due(), |it| matches!(it.fate, Fate::Unknown { .. }));
            if wants_saving {
                let saved =
                    search.saved(&mut universe).map_err(|stopped| CheckpointError::Write(stopped.into()));
                let saved = saved.and_then(|saved| self.save(&Record::Search(Box::new(saved))));
                (self.last_save, self.has_failed_to_save) = (Instant::now(), saved.is_err());
                saved.unwrap_or_else(&mut on_failed_save);
            }
            if let Some(proved) = proved {
                return Ok(proved);
            }
        }
    }

    fn owner(&self, budget: &Budget) -> Result<&Owner, Stopped> {
        match self.owner.get() {
            Some(owner) => Ok(owner),
            None => Owner::of(&self.pattern, budget).map(|owner| self.owner.get_or_init(|| owner)),
        }
    }

    fn take_lock(&self) -> Result<(), CheckpointError> {
        if self.lock.get().is_none() {
            _ = self.lock.set(Lock::on(&self.path)?);
        }
        Ok(())
    }

    fn load(&self) -> Result<Option<Record>, CheckpointError> {
        self.take_lock()?;
        let owner = self.owner(&self.budget)?;
        match File::open(&self.path) {
            Ok(file) => Record::read(file, owner, &self.budget).map(Some),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(CheckpointError::Read(error)),
        }
    }

    fn save(&mut self, record: &Record) -> Result<(), CheckpointError> {
        self.take_lock()?;
        let budget = &self.budget.overtime();
        let saved = replace_file(&self.path, |file| {
            Ok::<_, WriteError>(record.write(self.owner(budget)?, file, budget)?)
        });
        (self.last_save, self.has_failed_to_save) = (Instant::now(), saved.is_err());
        saved.map_err(CheckpointError::Write)
    }
}
