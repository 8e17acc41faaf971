//! The course of a run: its rows, its plot and its checkpoints, kept in step.

use super::console;
use super::outcome::Failure;
use super::plot::Plot;
use super::rows::Rows;
use super::sampling::Sampling;
use crate::{BigUint, Budget, Checkpoint, Pattern, Simulation, Stopped};
use std::path::Path;
use std::time::Duration;

/// A checkpoint, and what its file held when the process began.
pub struct RunCheckpoint<'a> {
    path: &'a Path,
    checkpoint: Checkpoint,
    /// The saved generation. It is handed over when the run starts, so that its memory can be freed.
    pub found: Option<Pattern>,
    found_generation: BigUint,
    pub is_resumed: bool,
}

impl<'a> RunCheckpoint<'a> {
    pub fn open(
        path: &'a Path,
        interval: Duration,
        pattern: &Pattern,
        goal: &BigUint,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let checkpoint = Checkpoint::new(path, pattern, interval).within(budget);
        let found = checkpoint.resume_run().map_err(|error| Failure::of_checkpoint(path, error))?;
        if found.generation() > goal {
            let cause = format_args!(
                "the checkpoint is at generation {}, past the end of this run",
                found.generation()
            );
            return Err(Failure::of_file(path, cause));
        }
        Ok(Self {
            path,
            checkpoint,
            found_generation: found.generation().clone(),
            found: Some(found),
            is_resumed: path.exists(),
        })
    }
}

pub struct Job<'a> {
    pub sampling: Sampling,
    pub rows: Option<Rows>,
    pub plot: Option<Plot>,
    pub saving: Option<RunCheckpoint<'a>>,
}

impl Job<'_> {
    fn next_row(&self) -> Option<BigUint> {
        self.rows.as_ref().and_then(|rows| self.sampling.after(rows.last.as_ref()))
    }

    pub fn starting_point(&mut self, pattern: Pattern) -> Result<Pattern, Failure> {
        let next_row = self.next_row();
        let Some(RunCheckpoint { path, checkpoint, found, is_resumed, .. }) = &mut self.saving else {
            return Ok(pattern);
        };
        let found = found.take().unwrap_or_else(|| pattern.clone());
        if !*is_resumed {
            // From now on the rows belong to this run. It also shows at once whether saving works.
            checkpoint.save_run(&pattern).map_err(|error| Failure::of_checkpoint(path, error))?;
        } else if next_row.is_some_and(|row| row < *found.generation()) {
            console::note(
                "rows from before the checkpoint are missing, so the run starts again to write them",
            );
        } else {
            console::note(format_args!("{}: resuming at generation {}", path.display(), found.generation()));
            return Ok(found);
        }
        Ok(pattern)
    }

    /// Runs toward the next row, the plot's next sample or the goal, and says whether the job goes on after that.
    fn step(
        &mut self,
        simulation: &mut Simulation,
        row: Option<&BigUint>,
        goal: &BigUint,
    ) -> Result<bool, Stopped> {
        self.plot.iter_mut().try_for_each(|plot| plot.watch(simulation))?;
        let sample = self.plot.as_ref().and_then(|plot| plot.next.as_ref());
        let stop = row.into_iter().chain(sample).min();
        Ok(!simulation.advance_toward(stop.unwrap_or(goal))? || stop.is_some())
    }

    /// The outer error is a row that could not be written; the inner one is a limit.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        goal: &BigUint,
    ) -> Result<Result<(), Stopped>, Failure> {
        loop {
            let row = self.next_row();
            let has_arrived = match self.step(simulation, row.as_ref(), goal) {
                Ok(true) => row.is_some_and(|row| row <= simulation.generation()),
                ended => return Ok(ended.map(drop)),
            };
            let is_worth_saving = |saving: &RunCheckpoint| saving.found_generation < simulation.generation();
            let is_due = self
                .saving
                .as_ref()
                .is_some_and(|saving| saving.checkpoint.is_due() && is_worth_saving(saving));
            if !has_arrived && !is_due {
                continue;
            }
            let reached = match simulation.pattern() {
                Ok(reached) => reached,
                Err(stopped) => return Ok(Err(stopped)),
            };
            if let Some(rows) = self.rows.as_mut().filter(|_| has_arrived) {
                rows.write(&reached)?;
                self.plot.iter_mut().for_each(|plot| plot.series.add(&reached));
            }
            if is_due {
                // A save that fails costs no more than the time since the last one, so the run goes on.
                self.save(&reached).unwrap_or_else(Failure::warn);
            }
        }
    }

    pub fn save(&mut self, reached: &Pattern) -> Result<(), Failure> {
        let saving = self.saving.as_mut().filter(|saving| saving.found_generation < *reached.generation());
        let Some(RunCheckpoint { path, checkpoint, .. }) = saving else { return Ok(()) };
        self.rows.iter().for_each(Rows::sync);
        checkpoint.save_run(reached).map_err(|error| Failure::of_file(path, error))
    }
}
