//! `check`: a claim about one generation.

use super::meter::Meter;
use super::options::{EngineOptions, PATTERN_HELP, TimeoutOption, positive_count};
use super::outcome::Outcome;
use super::{console, input, signals};
use crate::report::verdict;
use crate::{Answer, BigUint, Claim};
use clap::{ArgGroup, Args};
use std::io::Write;
use std::path::PathBuf;

#[derive(Args)]
#[command(group = ArgGroup::new("claim").required(true))]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Claim that generation N is the pattern itself, in place
    #[arg(long, value_name = "N", value_parser = positive_count, group = "claim")]
    period: Option<BigUint>,
    /// Claim that generation N is the pattern itself, moved
    #[arg(long, value_name = "N", value_parser = positive_count, group = "claim")]
    glide: Option<BigUint>,
    /// Claim that generation N is empty
    #[arg(long, value_name = "N", value_parser = positive_count, group = "claim")]
    disappear: Option<BigUint>,
    /// With --glide: the move is at most M cells along each axis [default: any distance]
    #[arg(long, value_name = "M", value_parser = positive_count, conflicts_with_all = ["period", "disappear"])]
    max: Option<BigUint>,
    /// Claim too that no smaller N will do
    #[arg(long)]
    least: bool,
    #[command(flatten)]
    timeout: TimeoutOption,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn check(options: &Options, json: bool) -> Outcome {
    let claims = [
        (Claim::Period, &options.period),
        (Claim::Glide(options.max.clone()), &options.glide),
        (Claim::Disappear, &options.disappear),
    ];
    let given = claims.into_iter().find_map(|(claim, n)| Some((claim, n.as_ref()?)));
    let (claim, n) = given.expect("the parser requires one claim");
    let budget = options.engine.budget(options.timeout.timeout);
    let pattern = input::load(&options.pattern, &options.engine, &budget)?;
    signals::deferred(|| {
        let limits = options.engine.metered(&budget, Meter::for_check());
        let checked = crate::check(&pattern, &claim, n, options.least, &limits);
        console::print(|out| match json {
            true => verdict::write_json(&options.pattern.to_string_lossy(), pattern.rule(), &checked, out),
            false => writeln!(out, "{}", verdict::sentence(&claim, n, options.least, &checked)),
        })?;
        Ok(checked.map_or_else(Into::into, |verdict| Answer::from(verdict.holds).into()))
    })
}
