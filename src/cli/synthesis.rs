//! `synthesis`: the steps of a sheet of syntheses, or of a salvo.

use super::options::{EngineOptions, PATTERN_HELP, Timeout, timeout};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input, splitting};
use crate::analysis::synthesis;
use crate::report::synthesis::{write_json, write_text};
use crate::report::text::explained;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// List the ships of every step, as is done for a file of one step
    #[arg(long)]
    ships: bool,
    /// Give up after this long; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    timeout: Timeout,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn describe(Options { pattern: path, ships, timeout, engine }: &Options, json: bool) -> Outcome {
    let budget = &engine.budget(*timeout);
    let pattern = input::load(path, engine, budget)?;
    splitting::vet(path, &pattern)?;
    let found = synthesis(&pattern, budget).map_err(|reason| match budget.check() {
        Err(stopped) => Failure::of_limit(path, stopped),
        Ok(()) => Failure { status: Status::Undecided, ..Failure::of_file(path, explained(reason)) },
    })?;
    console::print(|out| match json {
        true => write_json(&found, pattern.rule(), out),
        false => write_text(&found, pattern.rule(), *ships || found.steps.len() == 1, out),
    })?;
    Ok(if found.steps.is_empty() { Status::No } else { Status::Done })
}
