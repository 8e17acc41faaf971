//! `combine`: several patterns, each in its own place, as one.

use super::convert::{self, OUTPUT_HELP, WritingOptions};
use super::input;
use super::options::PATTERN_HELP;
use super::outcome::{Failure, Outcome};
use super::placement::{self, PlacementOptions, positions};
use crate::{Operation, Pattern};
use clap::{ArgMatches, Args, ValueEnum};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Options {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    #[arg(long, short, value_name = "OUTPUT", default_value = "-", help = OUTPUT_HELP)]
    output: PathBuf,
    /// Which cells to keep
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: Choice,
    #[command(flatten, next_help_heading = "Changes to the PATTERN before them, made in the order given")]
    placement: PlacementOptions,
    #[command(flatten, next_help_heading = None)]
    writing: WritingOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Choice {
    /// Those of any pattern
    #[default]
    Union,
    /// Those of every pattern
    Intersection,
    /// Those of the first pattern and of no other
    Difference,
    /// Those of an odd number of patterns
    Xor,
}

pub fn combine(options: &Options, matches: &ArgMatches) -> Outcome {
    let operation = match options.by {
        Choice::Union => Operation::Union,
        Choice::Intersection => Operation::Intersection,
        Choice::Difference => Operation::Difference,
        Choice::Xor => Operation::ExclusiveOr,
    };
    let (edits, starts) = (options.placement.edits(matches), positions(matches, "patterns"));
    let edits_before =
        |pattern: usize| edits.partition_point(|edit| starts.get(pattern).is_none_or(|&at| edit.0 < at));
    if edits_before(0) > 0 {
        return Err(Failure::bad_input(
            "--gens, --crop, --turn and --shift come after the pattern that they change",
        ));
    }
    convert::write(&options.output, Path::new("the combined pattern"), &options.writing, |engine, budget| {
        let mut combined = None::<Pattern>;
        for (path, index) in options.patterns.iter().zip(0..) {
            let pattern = input::load_for(Some(&options.output), path, engine, budget)?;
            if let Some(rule) =
                combined.as_ref().map(Pattern::rule).filter(|rule| !rule.agrees_with(pattern.rule()))
            {
                let cause = format_args!(
                    "its rule is {}, and the first pattern's is {rule}; give --rule",
                    pattern.rule()
                );
                return Err(Failure::of_file(path, cause));
            }
            let own = &edits[edits_before(index)..edits_before(index + 1)];
            let placed = placement::apply(own, pattern, path, engine, budget)?;
            combined = Some(match combined {
                Some(combined) => combined.combine(operation, &placed, &budget.limits())?,
                None => placed,
            });
        }
        Ok(combined.expect("a pattern is required"))
    })
}
