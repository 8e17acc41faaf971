//! `convert`: a pattern in another format or place.

use super::meter::Meter;
use super::options::{EngineOptions, PATTERN_HELP, Timeout, timeout};
use super::outcome::{Failure, Outcome, Status};
use super::placement::{self, PlacementOptions};
use super::{console, input, output, signals};
use crate::analysis::{Cycle, Find, find_fate};
use crate::pattern::{Point, RuleSpace};
use crate::report::text::remedy;
use crate::report::{finds, line_of};
use crate::{Budget, Fate, Format, Limits, Pattern, Rule, identify};
use clap::{ArgMatches, Args, ValueEnum};
use num_traits::{ToPrimitive, Zero};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const APGCODE_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    #[arg(help = OUTPUT_HELP)]
    output: PathBuf,
    #[command(flatten, next_help_heading = "Changes, made in the order given")]
    placement: PlacementOptions,
    #[command(flatten, next_help_heading = None)]
    writing: WritingOptions,
}

pub const OUTPUT_HELP: &str = "A file whose extension gives the format (.rle, .cells, .lif, .mc, each also .gz, or .apgcode); `-` for standard output; or `apgcode` or `5s` to print that line";

#[derive(Args)]
pub struct WritingOptions {
    /// The format for standard output [default: rle]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Target>,
    /// Give up after this long [default: 60 for an apgcode, which takes a search, and else none]
    #[arg(long, value_name = "SECONDS", value_parser = timeout)]
    timeout: Option<Timeout>,
    #[command(flatten)]
    engine: EngineOptions,
}

/// Each is named by its file extension.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    Rle,
    #[value(alias = "plaintext")]
    Cells,
    #[value(alias = "life106")]
    Lif,
    #[value(alias = "macrocell")]
    Mc,
    Apgcode,
}

impl Target {
    pub fn extension(self) -> &'static str {
        ["rle", "cells", "lif", "mc", "apgcode"][self as usize]
    }

    /// `None` for an apgcode, which takes a search.
    pub fn format(self) -> Option<Format> {
        [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell].get(self as usize).copied()
    }
}

pub fn convert(options: &Options, matches: &ArgMatches) -> Outcome {
    let (path, edits) = (&options.pattern, options.placement.edits(matches));
    write(&options.output, path, &options.writing, |engine, budget| {
        placement::apply(
            &edits,
            input::load_for(Some(&options.output), path, engine, budget)?,
            path,
            engine,
            budget,
        )
    })
}

/// Writes the pattern that `make` gives to `path`. Messages call that pattern `source`.
pub fn write(
    path: &Path,
    source: &Path,
    options: &WritingOptions,
    make: impl FnOnce(&EngineOptions, &Budget) -> Result<Pattern, Failure>,
) -> Outcome {
    let is_printed = output::is_standard_output(path) || path == "apgcode" || path == "5s";
    if options.format.is_some() && !output::is_standard_output(path) {
        return Err(Failure::bad_input(
            "--format is for the output `-`; a file's extension gives its format",
        ));
    }
    let is_line = path == "apgcode" || path == "5s" || output::has_extension(path, "apgcode");
    let format = match is_printed || is_line {
        true => options.format.unwrap_or(Target::Rle).format().filter(|_| !is_line),
        false => Some(
            Format::of_path(path)
                .map_err(|error| Failure::of_file(path, format_args!("{error}, or in .apgcode")))?,
        ),
    };
    let timeout = options.timeout.unwrap_or(Timeout(format.is_none().then_some(APGCODE_TIMEOUT)));
    let budget = &options.engine.budget(timeout);
    let pattern = make(&options.engine, budget)?;
    match format {
        Some(format) if is_printed => output::print_pattern(&pattern, format, budget)?,
        Some(_) => output::save_pattern(path, &pattern, budget)?,
        None => {
            let limits = options.engine.metered(budget, Meter::for_search(timeout.0));
            let line = if path == "5s" {
                ship_line(&pattern, source, &limits)?
            } else {
                apgcode(&pattern, source, limits)? + "\n"
            };
            match is_printed {
                true => console::print(|out| out.write_all(line.as_bytes()))?,
                false => output::save(path, |file| file.write_all(line.as_bytes()))?,
            }
        }
    }
    Ok(Status::Done)
}

/// The line of the 5S collection.
fn ship_line(pattern: &Pattern, path: &Path, limits: &Limits) -> Result<String, Failure> {
    let set = RuleSpace::set_of(pattern.rule()).map_err(|error| Failure::of_file(path, error))?;
    let motion = match find_fate(pattern, limits) {
        Fate::Cycle(Cycle { start, period, dx, dy }) if start.is_zero() => {
            period.to_u64().zip(Point::from_big([&dx, &dy]))
        }
        Fate::Unknown { stopped, .. } => return Err(Failure::of_limit(path, stopped)),
        _ => None,
    };
    let (period, moved) =
        motion.ok_or(Failure::of_file(path, "it has no 5S line: it is not a spaceship or an oscillator"))?;
    let find = Find::of(pattern, RuleSpace { min: set, max: set }, period, moved, &Budget::new(limits))?;
    Ok(line_of(|out| finds::write(&find, false, false, out)) + "\n")
}

fn apgcode(pattern: &Pattern, path: &Path, limits: Limits) -> Result<String, Failure> {
    let refuse = |why: &str| Err(Failure::of_file(path, format_args!("it has no apgcode: {why}")));
    if pattern.rule().has_walls_or_marks() {
        return refuse("it has walls or marks");
    }
    let identity = signals::deferred(|| identify(pattern, &limits));
    match &identity.fate {
        Fate::Cycle(cycle) if cycle.start.is_zero() => {}
        Fate::Dies { at, .. } if at.is_zero() => {}
        Fate::Unknown { stopped, .. } => {
            let why = format!("an apgcode needs the period, and {}", remedy(*stopped));
            return Err(Failure { status: (*stopped).into(), ..Failure::of_file(path, why) });
        }
        _ => return refuse("it is not a still life, an oscillator or a spaceship"),
    }
    if identity.apgcode.is_none() && !identity.left_out.is_empty() {
        Budget::new(&limits).check().map_err(|stopped| Failure::of_limit(path, stopped))?;
    }
    let Some(code) = identity.apgcode.filter(|code| !code.starts_with("ov_")) else {
        return refuse("it is too large for one, or its rule has a bounded grid");
    };
    let rule = if *pattern.rule() == Rule::LIFE { "" } else { "the rule, " };
    console::warn(
        path,
        format_args!("an apgcode does not keep {rule}the place, phase, orientation or comments"),
    );
    Ok(code)
}
