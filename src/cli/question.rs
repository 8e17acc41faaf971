//! `period`, `glide` and `disappear`: one search for the fate, read in three ways.

use super::meter::Meter;
use super::options::{CheckpointOptions, EngineOptions, PATTERN_HELP, Timeout, positive_count, timeout};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input, signals};
use crate::report::{self, text::harmless};
use clap::Args;
use lifequery::{Answer, BigUint, Checkpoint, Fate, Pattern, find_fate, parse_count};
use std::io::Write;
use std::path::PathBuf;

#[derive(Args)]
pub struct Options {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    /// Give up on a pattern after this long; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    timeout: Timeout,
    /// Never look past generation N
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_gens: Option<BigUint>,
    #[command(flatten)]
    saving: CheckpointOptions,
    #[command(flatten)]
    engine: EngineOptions,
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
    let has_several = options.patterns.len() > 1;
    if has_several && options.saving.checkpoint.is_some() {
        return Err(Failure::bad_input(
            "a checkpoint holds the search of one pattern, but several were given",
        ));
    }
    let mut highest = Status::Done;
    for path in &options.patterns {
        let file = path.to_string_lossy();
        let answer_for = |pattern: Pattern| {
            let fate = search(&pattern, options)?;
            let answer = question(&fate);
            let label = if has_several { format!("{}: ", harmless(&file)) } else { String::new() };
            console::print(|out| match json {
                true => report::fate::write_json(&file, pattern.rule(), answer, &fate, out),
                false => writeln!(out, "{label}{}", report::fate::sentence(answer, &fate)),
            })?;
            Ok::<Status, Failure>(answer.into())
        };
        highest = highest.max(match input::load(path, &options.engine) {
            Ok(pattern) => signals::deferred(|| answer_for(pattern))?,
            Err(failure) => {
                if json && has_several {
                    console::print(|out| report::fate::write_json_error(&file, &failure.message, out))?;
                }
                failure.report()
            }
        });
        if signals::was_received() {
            return Ok(Status::Interrupted);
        }
    }
    Ok(highest)
}

fn search(pattern: &Pattern, options: &Options) -> Result<Fate, Failure> {
    let mut limits = options.engine.limits(options.timeout, Meter::for_search(options.timeout.0));
    limits.max_generation = options.max_gens.clone();
    let Some(path) = &options.saving.checkpoint else { return Ok(find_fate(pattern, &limits)) };
    let mut checkpoint = Checkpoint::new(path, pattern, options.saving.checkpoint_every);
    checkpoint
        .find_fate(&limits, |error| console::warn(path, error))
        .map_err(|error| Failure::of_file(path, error))
}
