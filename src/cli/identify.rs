//! `identify`: the fate with all that describes it.

use super::outcome::{Outcome, Status};
use super::question::SearchOptions;
use super::{console, input, library, show};
use clap::Args;
use lifequery::report::facts::Facts;
use lifequery::report::{identity, infobox, json_line};
use lifequery::{Fate, identify};
use std::io::Write;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    search: SearchOptions,
    /// Print the fields of a LifeWiki infobox
    #[arg(long, conflicts_with = "json")]
    infobox: bool,
}

pub fn describe(options: &Options, json: bool) -> Outcome {
    let mut is_first = true;
    input::for_each(
        &options.search.patterns,
        &options.search.engine,
        options.search.timeout,
        json,
        |file, pattern, budget| {
            let identity = identify(&pattern, &options.search.limits(budget));
            let facts =
                Facts { known_as: library::known_as(&identity), ..Facts::new(file, &pattern, &identity) };
            console::print(|out| {
                if !std::mem::take(&mut is_first) && !json {
                    writeln!(out)?;
                }
                match (json, options.infobox) {
                    (true, _) => json_line(&facts, out),
                    (_, true) => infobox::write(&facts, out),
                    _ => identity::write_text(&facts, &show::thumbnail(&pattern), out),
                }
            })?;
            Ok(if let Fate::Unknown { stopped, .. } = identity.fate { stopped.into() } else { Status::Done })
        },
    )
}
