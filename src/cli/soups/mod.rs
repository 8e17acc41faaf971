//! `soups`: the census of many small patterns.

mod collector;
mod sources;

use super::meter::Meter;
use super::options::{CheckpointOptions, EngineOptions, TimeoutOption, shard};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input, output};
use crate::Budget;
use crate::budget::Limits;
use crate::cli::options::small_count;
use crate::library::sources::Shard;
use crate::soups::{Haul, Searcher, SoupSymmetry, Span, summary};
use clap::{ArgGroup, Args};
use collector::{Collector, SoupCheckpoint, read_haul};
use std::path::PathBuf;

/// The flags that go only with `--seed`.
const SEEDED: [&str; 5] = ["count", "first", "symmetry", "shard", "checkpoint"];

#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true).args(["seed", "from", "merge"])))]
pub struct Options {
    /// Search the soups whose ids are ROOT followed by a number, as on Catagolue
    #[arg(long, value_name = "ROOT", requires = "count")]
    seed: Option<String>,
    /// How many soups, such as 1e6
    #[arg(long, value_name = "N", value_parser = small_count)]
    count: Option<u64>,
    /// The number of the first soup [default: 0]
    #[arg(long, value_name = "K", value_parser = small_count)]
    first: Option<u64>,
    /// One of Catagolue's twenty symmetries, such as D8_1 or 1x256; a leading i inflates it [default: C1]
    #[arg(long, value_name = "S")]
    symmetry: Option<SoupSymmetry>,
    /// Search only part K of N, counted from 1; --merge joins the parts
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Take the census of every pattern in FILE, or in standard input for `-`
    #[arg(long, value_name = "FILE", conflicts_with_all = SEEDED)]
    from: Option<PathBuf>,
    /// Add up results that --output or --checkpoint wrote
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = SEEDED, conflicts_with_all = ["max_gens", "max_population"])]
    merge: Vec<PathBuf>,
    /// Leave a soup undecided if it has not settled after G generations
    #[arg(long, value_name = "G", value_parser = small_count)]
    max_gens: Option<u64>,
    /// Leave a soup undecided when it is seen to have more than P cells
    #[arg(long, value_name = "P", value_parser = small_count)]
    max_population: Option<u64>,
    /// Save the result as JSON
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Save each kind of object as a pattern, all in one RLE file that `library import` can read
    #[arg(long, value_name = "FILE")]
    finds: Option<PathBuf>,
    /// Save a row for each kind of object; `-` for standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    saving: CheckpointOptions,
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn search(options: &Options, json: bool) -> Outcome {
    let csv_file = options.csv.as_ref().filter(|path| !output::is_standard_output(path));
    if json && options.csv.is_some() && csv_file.is_none() {
        return Err(Failure::bad_input(
            "standard output cannot take both --json and --csv; give --csv a file",
        ));
    }
    // A merged result may replace one of its parts, but nothing else may replace an input.
    let is_replaced =
        |path: &&PathBuf| options.output.as_ref().is_some_and(|output| output::is_same(output, path));
    let inputs = options.from.iter().chain(options.merge.iter().filter(|path| !is_replaced(path)));
    let outputs = [&options.output, &options.finds, &options.saving.checkpoint].into_iter().flatten();
    output::vet_places(inputs, outputs.chain(csv_file))?;
    let limits = options.engine.budget(options.timeout.timeout).limits();
    let budget = Budget::new(&Limits {
        max_generation: options.max_gens.map(Into::into),
        max_population: options.max_population,
        ..limits
    });
    let (haul, status) = match (&options.seed, &options.from) {
        (Some(seed), _) => search_seed(options, seed, &budget)?,
        (_, Some(path)) => sources::search_file(path, &options.engine, &budget)?,
        _ => (merge(options, &budget)?, Status::Done),
    };
    // A file that cannot be written must not cost the others, or the report.
    let saved = [
        options.output.as_ref().map(|path| output::save(path, |out| haul.write_json(out))),
        options.finds.as_ref().map(|path| output::save(path, |out| summary::write_finds(&haul, out))),
        csv_file.map(|path| output::save(path, |out| summary::write_csv(&haul, out))),
    ];
    console::print(|out| match (json, options.csv.is_some() && csv_file.is_none()) {
        (true, _) => haul.write_json(out),
        (_, true) => summary::write_csv(&haul, out),
        _ => summary::write_text(&haul, out),
    })?;
    saved.into_iter().flatten().collect::<Result<(), _>>().map(|()| status)
}

fn search_seed(options: &Options, seed: &str, budget: &Budget) -> Result<(Haul, Status), Failure> {
    let (rule, symmetry) =
        (input::rule(&options.engine, budget)?, options.symmetry.unwrap_or(SoupSymmetry::C1));
    Searcher::vet(&rule).map_err(Failure::bad_input)?;
    let whole = Span::new(seed, options.first.unwrap_or(0), options.count.unwrap_or(0));
    let span = options.shard.map_or(whole.clone(), |Shard { index, count }| whole.shard(index, count));
    let mut haul = Haul {
        shard: options.shard.map(|_| span.clone()),
        ..Haul::new(rule, Some(symmetry), budget.given())
    };
    let checkpoint = SoupCheckpoint::open(&options.saving, &mut haul, &span, budget)?;
    let left = Span::new(span.seed, span.first + haul.tally.soups, span.count - haul.tally.soups);
    let meter = options.engine.logging(Meter::for_items("soups", haul.tally.soups, Some(span.count)));
    let mut collector = Collector::new(checkpoint, meter);
    let status = super::signals::deferred(|| {
        let stopped =
            haul.search_span(symmetry, &left, budget, |haul, batch| collector.hear(haul, batch)).err();
        collector.finish(&haul, stopped)
    });
    Ok((haul, status))
}

/// Results in a rule table need `--rule` to find that table. It changes no result's rule.
fn merge(options: &Options, budget: &Budget) -> Result<Haul, Failure> {
    let (paths, rule) = (&options.merge, input::rule(&options.engine, budget)?);
    let first = Haul { shard: None, ..read_haul(&paths[0], Some(&rule), budget)? };
    if options.engine.has_rule() && first.rule != rule {
        return Err(Failure::of_file(
            &paths[0],
            format_args!("its rule is {}, and --rule cannot change that", first.rule),
        ));
    }
    paths[1..].iter().try_fold(first, |haul, path| {
        budget.check()?;
        haul.merge(read_haul(path, Some(&rule), budget)?).map_err(|error| Failure::of_file(path, error))
    })
}
