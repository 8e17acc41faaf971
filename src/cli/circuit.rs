//! `circuit`: the figures of a reflector, an eater or a conduit.

use super::options::{EngineOptions, PATTERN_HELP, Timeout, offset, timeout};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input, output, show};
use crate::analysis::{Circuit, CircuitError, circuits, demonstration};
use crate::budget::Budget;
use crate::formats::Format;
use crate::pattern::Pattern;
use crate::report::circuit::CircuitLine;
use crate::report::{infobox, json_line};
use clap::{ArgGroup, Args};
use num_bigint::BigInt;
use std::io::Write;
use std::path::PathBuf;

#[derive(Args)]
#[command(group(ArgGroup::new("demonstration").args(["output", "animate"])))]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Send in this ship or Herschel, in place of the file's own
    #[arg(long, value_name = "PATTERN")]
    input: Option<PathBuf>,
    /// Put the top left corner of that input here [default: where it is]
    #[arg(long, value_name = "X,Y", value_parser = offset, allow_hyphen_values = true, requires = "input")]
    at: Option<[BigInt; 2]>,
    /// Print the fields of a LifeWiki infobox
    #[arg(long, conflicts_with_all = ["json", "demonstration"])]
    infobox: bool,
    /// Write a demonstration to FILE, as a pattern or as a .gif; `-` prints RLE in place of the figures
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Play a demonstration
    #[arg(long, conflicts_with = "json")]
    animate: bool,
    /// The generations between its signals [default: the repeat time]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(i64).range(1..=10_000), requires = "demonstration")]
    spacing: Option<i64>,
    /// The number of its signals
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..=100), default_value_t = 4, requires = "demonstration")]
    signals: i64,
    /// Give up after this long; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    timeout: Timeout,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Options {
    fn failure(&self, error: CircuitError) -> Failure {
        let status = match error {
            CircuitError::Stopped(stopped) => return Failure::of_limit(&self.pattern, stopped),
            CircuitError::Rule(_)
            | CircuitError::TwoInputs(_)
            | CircuitError::NotASignal
            | CircuitError::NoTrack => Status::BadInput,
            CircuitError::TooLarge => Status::Undecided,
            _ => Status::No,
        };
        Failure { status, ..Failure::of_file(&self.pattern, error) }
    }

    fn given_input(&self, budget: &Budget) -> Result<Option<Pattern>, Failure> {
        let Some(given) =
            self.input.as_ref().map(|path| input::load(path, &self.engine, budget)).transpose()?
        else {
            return Ok(None);
        };
        let corner = given.bounds().unwrap_or_default();
        Ok(Some(self.at.as_ref().map_or(given.clone(), |[x, y]| given.offset(x - &corner.x, y - &corner.y))))
    }

    fn demonstrate(&self, circuit: &Circuit, budget: &Budget) -> Outcome {
        let spacing = self
            .spacing
            .or(circuit.repeat_time)
            .ok_or(Failure::of_file(&self.pattern, "it has no repeat time, so give --spacing"))?;
        let is_long = circuit
            .repeat_time
            .is_some_and(|time| spacing >= time && spacing.unsigned_abs() % circuit.period == 0);
        if !is_long && !circuit.overclock.contains(&spacing) {
            console::warn(&self.pattern, format_args!("a spacing of {spacing} does not work"));
        }
        let (pattern, end) =
            demonstration(circuit, spacing, self.signals, budget).map_err(|error| self.failure(error))?;
        match self.output.as_deref() {
            Some(path) if output::is_standard_output(path) => {
                output::print_pattern(&pattern, Format::Rle, budget)?
            }
            Some(path) if !output::has_extension(path, "gif") => {
                output::save_pattern(path, &pattern, budget)?
            }
            film => return show::animate::play_once(pattern, end.unsigned_abs().into(), film, budget),
        }
        Ok(Status::Done)
    }
}

pub fn describe(mut options: Options, json: bool) -> Outcome {
    // Marks can be outputs.
    options.engine.keep_marks();
    let Options { engine, pattern: path, .. } = &options;
    output::vet_places(
        [path].into_iter().chain(&options.input),
        options.output.iter().filter(|it| !output::is_standard_output(it)),
    )?;
    let budget = &engine.budget(options.timeout);
    let (pattern, given) = (input::load(path, engine, budget)?, options.given_input(budget)?);
    let found = circuits(&pattern, given.as_ref(), budget).map_err(|error| options.failure(error))?;
    let is_quiet = options.animate || options.output.as_deref().is_some_and(output::is_standard_output);
    for (index, line) in found.iter().map(CircuitLine::from).enumerate().filter(|_| !is_quiet) {
        console::print(|out| match (json, options.infobox) {
            (true, _) => json_line(&line, out),
            (_, true) if index > 0 => Ok(()),
            (_, true) => infobox::write_circuit(line, &found[0].rule, &pattern, out),
            _ if index > 0 => writeln!(out).and_then(|()| line.write_text(out)),
            _ => line.write_text(out),
        })?;
    }
    if options.animate || options.output.is_some() {
        options.demonstrate(&found[0], budget)
    } else {
        Ok(Status::Done)
    }
}
