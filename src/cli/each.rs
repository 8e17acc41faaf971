//! Answers for each of several patterns, past those that cannot be read.

use super::input::Unread;
use super::meter::Meter;
use super::options::{EngineOptions, PATTERN_HELP, Timeout, timeout};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input, signals};
use crate::cli::options::small_count;
use crate::report::Place;
use crate::{BigUint, Budget, Limits, Pattern, Warning, parse_count, workers};
use clap::Args;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct SearchOptions {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    pub patterns: Vec<PathBuf>,
    /// Answer for every pattern in each input, in order, and not only for the first
    #[arg(long)]
    pub all: bool,
    /// Give up on a pattern after this long; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    timeout: Timeout,
    /// Never look past generation N
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_gens: Option<BigUint>,
    /// Give up on a pattern when a generation is seen to have more than P cells
    #[arg(long, value_name = "P", value_parser = small_count)]
    max_population: Option<u64>,
    #[command(flatten)]
    engine: EngineOptions,
}

/// Searches a pattern within some limits, and writes what it found.
pub trait Answer: Fn(Place, &Pattern, &Limits, &mut Vec<u8>) -> Outcome + Sync {}

impl<T: Fn(Place, &Pattern, &Limits, &mut Vec<u8>) -> Outcome + Sync> Answer for T {}

/// All that is to be said about one pattern.
struct Reply<'a> {
    path: &'a Path,
    line: Option<usize>,
    warnings: Vec<Warning>,
    output: Vec<u8>,
    outcome: Outcome,
}

impl SearchOptions {
    pub fn has_several(&self) -> bool {
        self.all || self.patterns.len() > 1
    }

    /// Returns the highest status. `separator` is printed between two answers.
    pub fn answer_each(&self, json: bool, separator: &str, answer: impl Answer) -> Outcome {
        let (mut highest, mut before) = (Status::Done, "");
        let mut print = |Reply { path, line, warnings, output, outcome }: Reply| {
            let place = Place { file: &path.to_string_lossy(), line };
            warnings.iter().for_each(|warning| input::warn(place, warning));
            match &outcome {
                Ok(_) => {
                    let before = std::mem::replace(&mut before, separator);
                    console::print(|out| {
                        out.write_all(before.as_bytes()).and_then(|()| out.write_all(&output))
                    })?
                }
                Err(failure) if json && self.has_several() => {
                    console::print(|out| place.write_json_error(&failure.message, out))?
                }
                Err(_) => {}
            }
            highest = highest.max(outcome.unwrap_or_else(Failure::report));
            Ok::<(), Failure>(())
        };
        if self.all {
            return self.answer_all(&answer, print).map(|()| highest);
        }
        for path in &self.patterns {
            let budget = self.engine.budget(self.timeout);
            let read = input::load(path, &self.engine, &budget).map(|pattern| (pattern, Vec::new()));
            signals::deferred(|| print(self.reply(path, None, read, &budget, &answer)))?;
            if signals::was_received() {
                // A script must not take a lost checkpoint for a saved one.
                return Ok(if highest == Status::BadInput && !self.has_several() {
                    highest
                } else {
                    Status::Interrupted
                });
            }
        }
        Ok(highest)
    }

    fn reply<'a>(
        &self,
        path: &'a Path,
        line: Option<usize>,
        read: Result<(Pattern, Vec<Warning>), Failure>,
        budget: &Budget,
        answer: &impl Answer,
    ) -> Reply<'a> {
        let (mut warnings, mut output) = (Vec::new(), Vec::new());
        let outcome = read.and_then(|(pattern, heard)| {
            warnings = heard;
            let mut limits = self.engine.metered(budget, Meter::for_search(self.timeout.0));
            (limits.max_generation, limits.max_population) = (self.max_gens.clone(), self.max_population);
            answer(Place { file: &path.to_string_lossy(), line }, &pattern, &limits, &mut output)
        });
        Reply { path, line, warnings, output, outcome }
    }

    /// Each thread searches one pattern at a time, in its own share of the memory. There is nothing to save, so
    /// a signal ends the process at once.
    fn answer_all<'a>(
        &'a self,
        answer: &impl Answer,
        mut print: impl FnMut(Reply<'a>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let whole = self.engine.budget(Timeout(None)).limits();
        let (jobs, mut each) = whole.split_among_jobs();
        let reading = Budget::new(&each);
        each.timeout = self.timeout.0;
        let pieces = self
            .patterns
            .iter()
            .flat_map(|path| input::pieces(path, &self.engine, &reading).map(move |piece| (&**path, piece)));
        let work = |(path, piece): (&'a Path, Result<Unread, Failure>)| {
            let (budget, line) = (Budget::new(&each), piece.as_ref().ok().map(|unread| unread.piece.line()));
            let read = piece.and_then(|unread| unread.read(&budget));
            self.reply(path, line, read, &budget, answer)
        };
        // Once the output has failed, the searches under way are of no use.
        workers::map(pieces, jobs, work, |reply| print(reply).inspect_err(|_| signals::cancel()))
    }
}
