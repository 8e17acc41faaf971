//! `generations`: the cells of each generation in turn.

use super::meter::Meter;
use super::options::{EngineOptions, PATTERN_HELP, TimeoutOption};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input};
use crate::report;
use crate::{BigUint, Pattern, generations, parse_count};
use clap::Args;
use std::path::PathBuf;

/// The most cells that one generation may list.
const MAX_CELLS: u32 = 1_000_000_000;

#[derive(Args)]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// The number of generations
    #[arg(value_name = "N", value_parser = parse_count)]
    count: BigUint,
    /// List the pattern itself first
    #[arg(long)]
    initial: bool,
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn list(options: &Options, json: bool) -> Outcome {
    let budget = &options.engine.budget(options.timeout.timeout);
    let pattern = input::load(&options.pattern, &options.engine, budget)?;
    let (first, last) = (pattern.generation(), pattern.generation() + &options.count);
    let limits = options.engine.metered(budget, Meter::for_run(first, first, &last));
    let print = |pattern: &Pattern| {
        if pattern.population() > MAX_CELLS.into() {
            let cause =
                "has more than the limit of 10^9 cells to list; `run --output FILE.mc` holds any pattern";
            return Err(Failure::of_file(
                &options.pattern,
                format_args!("generation {} {cause}", pattern.generation()),
            ));
        }
        Ok(console::print(|out| report::cells::write(pattern, json, out, budget))?)
    };
    if options.initial {
        print(&pattern)?;
    }
    let counts = std::iter::successors(Some(first.clone()), |count| Some(count + 1u8));
    for (_, next) in counts.take_while(|count| *count < last).zip(generations(&pattern, &limits)) {
        print(&next?)?;
    }
    Ok(Status::Done)
}
