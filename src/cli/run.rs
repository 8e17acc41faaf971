//! `run`: advancing a pattern.

use super::job::{Job, RunCheckpoint};
use super::meter::Meter;
use super::options::{CheckpointOptions, EngineOptions, PATTERN_HELP, TimeoutOption, positive_count};
use super::outcome::{Failure, Outcome, Status};
use super::plot::{self, Plot};
use super::rows::Rows;
use super::sampling::{Sampling, Spacing};
use super::{console, input, output, signals};
use crate::budget::Budget;
use crate::cli::options::signed_count;
use crate::pattern::Pattern;
use crate::report::sample::{self, Style};
use crate::report::text::remedy;
use crate::{BigUint, Format, Simulation};
use clap::{ArgGroup, Args};
use num_bigint::BigInt;
use num_traits::Signed;
use std::path::PathBuf;

#[derive(Args)]
#[command(group(ArgGroup::new("spaced").args(["samples", "plot"]).multiple(true)))]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// The number of generations, such as 1000, 1e9 or 2^100; --gens=-N runs backwards, where the past is proved
    #[arg(long, value_name = "N", value_parser = signed_count)]
    gens: BigInt,
    /// Write the result to FILE: .rle, .cells, .lif or .mc, each also .gz; `-` prints RLE in place of the summary
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give a row at the start, every N generations and at the end
    #[arg(long, value_name = "N", value_parser = positive_count, conflicts_with = "samples")]
    every: Option<BigUint>,
    /// Give K evenly spaced rows, the last at the end
    #[arg(long, value_name = "K", value_parser = row_count)]
    samples: Option<u64>,
    /// Space the samples, and scale the plot, logarithmically
    #[arg(long, requires = "spaced", conflicts_with = "every")]
    log: bool,
    /// Write the rows to FILE as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Plot population and box size against generation, in a .png or .svg file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    saving: CheckpointOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

fn row_count(text: &str) -> Result<u64, String> {
    u64::try_from(positive_count(text)?).map_err(|_| "the limit is 2^64 - 1".into())
}

impl Options {
    fn spacing(&self) -> Option<Spacing> {
        let samples = self.samples.map(if self.log { Spacing::Logarithmic } else { Spacing::Even });
        let for_plot = self.plot.as_ref().map(|_| plot::spacing(self.gens.magnitude(), self.log));
        self.every.clone().map(Spacing::Every).or(samples).or(for_plot)
    }

    fn prints_rows(&self) -> bool {
        self.csv.is_none() && (self.every.is_some() || self.samples.is_some())
    }

    fn prints_pattern(&self) -> bool {
        self.output.as_deref().is_some_and(output::is_standard_output)
    }

    /// Finds now what would fail, or destroy a file, after a night's work.
    fn vet_paths(&self) -> Result<(), Failure> {
        if self.prints_pattern()
            && (self.prints_rows() || self.csv.as_deref().is_some_and(output::is_standard_output))
        {
            return Err(Failure::bad_input(
                "standard output cannot take both the pattern and the rows; give --csv a file",
            ));
        }
        let saved = self.output.clone().filter(|_| !self.prints_pattern());
        // The result may replace the pattern, but only when no resumed run will need it.
        let is_replaced = self.output.as_ref().is_some_and(|output| output::is_same(output, &self.pattern));
        let input = (self.saving.checkpoint.is_some() || !is_replaced).then_some(&self.pattern);
        output::vet_places(
            input,
            [&saved, &self.csv, &self.plot, &self.saving.checkpoint].into_iter().flatten(),
        )?;
        if self.plot.is_some() && self.saving.checkpoint.is_some() && self.csv.is_none() {
            return Err(Failure::bad_input(
                "with --checkpoint, --plot needs --csv to keep the rows from before a resume",
            ));
        }
        self.plot.iter().try_for_each(|path| output::vet(path, &plot::EXTENSIONS).map(drop))?;
        saved.iter().try_for_each(|path| {
            Format::of_path(path).map(drop).map_err(|error| Failure::of_file(path, error))
        })
    }
}

fn run_backwards(options: &Options, pattern: &Pattern, json: bool, budget: &Budget) -> Outcome {
    if options.spacing().is_some() || options.csv.is_some() || options.saving.checkpoint.is_some() {
        return Err(Failure::bad_input("a run backwards has no rows, plot or checkpoint"));
    }
    let earlier = options.engine.advance(pattern, &options.gens, budget)?;
    if options.prints_pattern() {
        return output::print_pattern(&earlier, Format::Rle, budget).map(|()| Status::Done);
    }
    console::print(|out| {
        sample::write(&(&earlier).into(), None, if json { Style::Json } else { Style::Text }, out)
    })?;
    options
        .output
        .iter()
        .try_for_each(|path| output::save_pattern(path, &earlier, budget))
        .map(|()| Status::Done)
}

pub fn run(options: &Options, json: bool) -> Outcome {
    options.vet_paths()?;
    let budget = &options.engine.budget(options.timeout.timeout);
    let pattern = input::load_for(options.output.as_deref(), &options.pattern, &options.engine, budget)?;
    if let Some((path, Ok(format))) = options.output.as_ref().map(|path| (path, Format::of_path(path))) {
        format.vet(pattern.rule()).map_err(|error| Failure::of_file(path, error))?;
    }
    if options.gens.is_negative() {
        return run_backwards(options, &pattern, json, budget);
    }
    let gens = options.gens.magnitude();
    let (first, goal) = (pattern.generation().clone(), pattern.generation() + gens);
    let checkpoint = options.saving.checkpoint.as_deref();
    let saving = checkpoint
        .map(|path| RunCheckpoint::open(path, options.saving.checkpoint_every, &pattern, &goal, budget))
        .transpose()?;
    let is_resumed = saving.as_ref().is_some_and(|saving| saving.is_resumed);
    let style = if json { Style::Json } else { Style::Text };
    let mut plot = options.plot.as_ref().map(|_| Plot::new(&first, gens, options.log));
    let rows = match &options.csv {
        Some(path) => {
            let found = saving.as_ref().and_then(|saving| saving.found.as_ref());
            let (known, series) =
                ([&pattern, found.unwrap_or(&pattern)], plot.as_mut().map(|plot| &mut plot.series));
            Some(Rows::to_csv(path, checkpoint, is_resumed, &known, series)?)
        }
        None if options.prints_rows() => Some(Rows::to_stdout(style, checkpoint, is_resumed)?),
        None => None,
    };
    let spacing = options.spacing().unwrap_or(Spacing::Even(1));
    let mut job =
        Job { sampling: Sampling { first: first.clone(), total: gens.clone(), spacing }, rows, plot, saving };

    let title = pattern.name().map_or(options.pattern.to_string_lossy().into_owned(), Into::into);
    let (reached, stopped, saved) = signals::deferred(|| {
        let start = job.starting_point(pattern)?;
        let limits = options.engine.metered(budget, Meter::for_run(&first, start.generation(), &goal));
        let mut simulation = Simulation::new(&start, &limits)?;
        drop(start);
        let stopped = job.advance(&mut simulation, &goal)?.err();
        if let Some(stopped) = stopped {
            console::note(format_args!(
                "stopped at generation {}: {}",
                simulation.generation(),
                remedy(stopped)
            ));
        }
        let reached = simulation.pattern()?;
        if !options.prints_rows() && !options.prints_pattern() {
            console::print(|out| sample::write(&(&reached).into(), stopped, style, out))?;
        }
        // Writing needs memory of its own.
        drop(simulation);
        let saved = job.save(&reached);
        Ok::<_, Failure>((reached, stopped, saved))
    })?;
    if let Some((path, mut plot)) = options.plot.as_ref().zip(job.plot) {
        plot.series.add(&reached);
        plot.save(path, &title)?;
    }
    match (&options.output, stopped) {
        (Some(_), None) if options.prints_pattern() => output::print_pattern(&reached, Format::Rle, budget)?,
        (Some(path), None) => output::save_pattern(path, &reached, budget)?,
        (Some(path), Some(_)) => console::note(format_args!(
            "{}: nothing was written, since the run did not finish",
            path.display()
        )),
        (None, _) => {}
    }
    saved.map(|()| stopped.map_or(Status::Done, Status::from))
}
