//! `rulespace`: one pattern in many rules.

use super::meter::Meter;
use super::options::{EngineOptions, PATTERN_HELP, TimeoutOption, shard, small_count};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input, signals};
use crate::analysis::{Found, RuleSearch, matching};
use crate::budget::Budget;
use crate::library::sources::Shard;
use crate::pattern::{Pattern, Rule, RuleSpace};
use crate::report::finds;
use crate::soups::Span;
use clap::{ArgGroup, Args};
use std::path::PathBuf;

#[derive(Args)]
#[command(group(ArgGroup::new("search").args(["count", "exhaustive"])))]
#[command(group(ArgGroup::new("task").args(["count", "exhaustive", "matched"]).required(true).multiple(true)))]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Keep to the rules in which generations 1 to N are as they are in the pattern's own; alone, print their range
    #[arg(long = "match", value_name = "N", value_parser = small_count)]
    matched: Option<u64>,
    /// Keep to the rules that have every transition of MIN, and only those of MAX
    #[arg(long, num_args = 2, value_names = ["MIN", "MAX"])]
    between: Vec<Rule>,
    /// Try K rules at random, and print each spaceship or oscillator that is new or smaller
    #[arg(long, value_name = "K", value_parser = small_count)]
    count: Option<u64>,
    /// Any text; the same one gives the same rules
    #[arg(
        long,
        value_name = "S",
        default_value = "",
        conflicts_with = "exhaustive",
        hide_default_value = true
    )]
    seed: String,
    /// Cover the whole range, and print each part of it in which the pattern comes back
    #[arg(long, requires_all = ["max_gens", "max_population"])]
    exhaustive: bool,
    /// End a try after G generations [default: 1000]
    #[arg(long, value_name = "G", value_parser = small_count, requires = "search")]
    max_gens: Option<u64>,
    /// End a try when it has more than P cells [default: 200]
    #[arg(long, value_name = "P", value_parser = small_count, requires = "search")]
    max_population: Option<u64>,
    /// Do only part K of N of the search, counted from 1
    #[arg(long, value_name = "K/N", value_parser = shard, requires = "search")]
    shard: Option<Shard>,
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    engine: EngineOptions,
}

fn range(options: &Options, pattern: &Pattern, budget: &Budget) -> Result<RuleSpace, Failure> {
    let given = match &options.between[..] {
        [min, max] => RuleSpace::between(min, max).map_err(Failure::bad_input)?,
        _ => RuleSpace::ALL,
    };
    RuleSpace::set_of(pattern.rule()).map_err(|error| Failure::of_file(&options.pattern, error))?;
    let both = given.and(matching(pattern, options.matched.unwrap_or(0), budget)?);
    both.ok_or(Failure::bad_input("no rule of --between gives the generations that --match asks for"))
}

pub fn explore(options: &Options, json: bool) -> Outcome {
    let budget = &options.engine.budget(options.timeout.timeout);
    let pattern = input::load(&options.pattern, &options.engine, budget)?;
    let space = range(options, &pattern, budget)?;
    if options.count.is_none() && !options.exhaustive {
        console::print(|out| finds::write_range(space, json, out))?;
        return Ok(Status::Done);
    }
    let (max_gens, most) = (options.max_gens.unwrap_or(1000), RuleSearch::MAX_EXHAUSTIVE_GENERATIONS);
    if options.exhaustive && max_gens > most {
        return Err(Failure::bad_input(format_args!("with --exhaustive, the limit of --max-gens is {most}")));
    }
    let search = RuleSearch::new(&pattern, space, max_gens, options.max_population.unwrap_or(200))
        .map_err(|problem| Failure::of_file(&options.pattern, format_args!("it {problem}")))?;
    let (Shard { index, count }, mut meter, mut done) =
        (options.shard.unwrap_or(Shard { index: 0, count: 1 }), None, 0);
    let mut take = |Found { tries, finds }: Found, total: u64| {
        console::print(|out| {
            finds.iter().try_for_each(|find| finds::write(find, options.exhaustive, json, out))
        })
        // Once the output has failed, the tries under way are of no use.
        .inspect_err(|_| signals::cancel())?;
        done += tries;
        let unit = if options.exhaustive { "branches" } else { "rules" };
        meter
            .get_or_insert_with(|| options.engine.logging(Meter::for_items(unit, 0, Some(total))))
            .show_count(&done.into(), None);
        Ok::<_, Failure>(())
    };
    match options.count {
        Some(tries) => {
            let span = Span::new("", 0, tries).shard(index, count);
            search.at_random(&options.seed, span.first..span.end(), budget, |found| take(found, span.count))
        }
        None => search.exhaust([index as usize, count as usize], budget, take),
    }
    .map(|()| Status::Done)
}
