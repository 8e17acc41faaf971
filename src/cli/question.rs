//! `period`, `glide` and `disappear`: one search for the fate, read in three ways.

use super::meter::Meter;
use super::options::{CheckpointOptions, EngineOptions, PATTERN_HELP, Timeout, positive_count, timeout};
use super::outcome::{Failure, Outcome};
use super::{console, input};
use clap::Args;
use lifequery::report::{self, text::harmless};
use lifequery::{Answer, BigUint, Budget, Checkpoint, Fate, Limits, Pattern, find_fate, parse_count};
use std::io::Write;
use std::path::PathBuf;

#[derive(Args)]
pub struct SearchOptions {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    pub patterns: Vec<PathBuf>,
    /// Give up on a pattern after this long; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    pub timeout: Timeout,
    /// Never look past generation N
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_gens: Option<BigUint>,
    #[command(flatten)]
    pub engine: EngineOptions,
}

impl SearchOptions {
    pub fn limits(&self, budget: &Budget) -> Limits {
        let mut limits = self.engine.metered(budget, Meter::for_search(self.timeout.0));
        limits.max_generation = self.max_gens.clone();
        limits
    }
}

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    saving: CheckpointOptions,
}

#[derive(Args)]
pub struct GlideOptions {
    /// Count only a move of at most M cells along each axis [default: any distance]
    #[arg(long, value_name = "M", value_parser = positive_count)]
    pub max: Option<BigUint>,
    #[command(flatten)]
    pub search: Options,
}

pub fn ask(options: &Options, question: impl Fn(&Fate) -> Answer, json: bool) -> Outcome {
    let has_several = options.search.patterns.len() > 1;
    if has_several && options.saving.checkpoint.is_some() {
        return Err(Failure::bad_input(
            "a checkpoint holds the search of one pattern, but several were given",
        ));
    }
    input::for_each(
        &options.search.patterns,
        &options.search.engine,
        options.search.timeout,
        json,
        |file, pattern, budget| {
            let fate = search(&pattern, options, budget)?;
            let answer = question(&fate);
            let label = if has_several { format!("{}: ", harmless(file)) } else { String::new() };
            console::print(|out| match json {
                true => report::fate::write_json(file, pattern.rule(), answer, &fate, out),
                false => writeln!(out, "{label}{}", report::fate::sentence(answer, &fate)),
            })?;
            Ok(answer.into())
        },
    )
}

fn search(pattern: &Pattern, options: &Options, budget: &Budget) -> Result<Fate, Failure> {
    let limits = options.search.limits(budget);
    let Some(path) = &options.saving.checkpoint else { return Ok(find_fate(pattern, &limits)) };
    let mut checkpoint = Checkpoint::new(path, pattern, options.saving.checkpoint_every);
    checkpoint
        .find_fate(&limits, |error| console::warn(path, error))
        .map_err(|error| Failure::of_checkpoint(path, error))
}
