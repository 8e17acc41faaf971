//! `find`: the places at which one pattern stands in another.

use super::meter::Meter;
use super::options::{EngineOptions, PATTERN_HELP, TimeoutOption};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input};
use crate::Needle;
use crate::cli::options::signed_count;
use crate::report::matches;
use clap::Args;
use num_bigint::BigInt;
use num_traits::Zero;
use std::path::PathBuf;
use std::time::Duration;

/// Without this limit, a needle that never repeats would be searched for ever.
const PHASES_TIME: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Options {
    /// The pattern to look for, given like any other
    needle: PathBuf,
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Look in generation N
    #[arg(long, value_name = "N", value_parser = signed_count, default_value = "0")]
    gens: BigInt,
    /// Look for every phase of a still life, an oscillator or a spaceship
    #[arg(long)]
    any_phase: bool,
    /// Look for all eight rotations and reflections
    #[arg(long)]
    any_orientation: bool,
    /// Print only the number of matches, however large
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn find(options: &Options, json: bool) -> Outcome {
    let Options { engine, any_orientation, .. } = options;
    if options.needle == *"-" && options.pattern == *"-" {
        return Err(Failure::bad_input("only one of the two patterns can come from standard input"));
    }
    let budget = &engine.budget(options.timeout.timeout);
    let needle = input::load(&options.needle, engine, budget)?;
    let pattern = input::load(&options.pattern, engine, budget)?;
    let needle = needle
        .try_with_rule(pattern.rule().clone())
        .map_err(|error| Failure::of_file(&options.needle, error))?;
    let needle = match options.any_phase {
        true => {
            let time = options.timeout.timeout.0.unwrap_or(PHASES_TIME);
            let limits = engine.metered(budget, Meter::for_search(Some(time))).with_timeout(time);
            Needle::in_any_phase(&needle, *any_orientation, &limits)
        }
        false => Needle::new(&needle, *any_orientation, &budget.limits()),
    };
    let needle = needle.map_err(|error| Failure::of_needle(&options.needle, error))?;
    let found = needle.find_in(&engine.advance(&pattern, &options.gens, budget)?, &budget.limits())?;
    let count = found.count();
    console::print(|out| {
        let out = &mut budget.watch(out);
        match options.count {
            true => matches::write_count(&count, json, out),
            false => found.iter().try_for_each(|place| matches::write(&place, json, out)),
        }
    })?;
    if count.is_zero() && !options.count {
        console::note("no match");
    }
    Ok(if count.is_zero() { Status::No } else { Status::Done })
}
