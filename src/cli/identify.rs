//! `identify`: the fate with all that describes it.

use super::each::SearchOptions;
use super::outcome::{Outcome, Status};
use super::{input, library, show};
use crate::report::facts::Facts;
use crate::report::{Place, identity, infobox, json_line};
use crate::{Budget, Fate, Limits, Pattern, identify};
use clap::Args;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    search: SearchOptions,
    /// Print the fields of a LifeWiki infobox
    #[arg(long, conflicts_with = "json")]
    infobox: bool,
}

pub fn describe(options: &Options, json: bool) -> Outcome {
    let answer = |place: Place, pattern: &Pattern, limits: &Limits, out: &mut Vec<u8>| {
        let identity = identify(pattern, limits);
        input::warn_of_misfit(place, pattern, &identity.fate);
        let mut facts =
            Facts { known_as: library::known_as(&identity), ..Facts::new(place, pattern, &identity) };
        let mut names = library::Names::new(pattern.rule(), &Budget::new(limits));
        facts.name_objects(|apgcode| names.of(apgcode));
        match (json, options.infobox) {
            (true, _) => json_line(&facts, out),
            (_, true) => infobox::write(&facts, pattern, out),
            _ => identity::write_text(&facts, &show::thumbnail(pattern), out),
        }?;
        Ok(if let Fate::Unknown { stopped, .. } = identity.fate { stopped.into() } else { Status::Done })
    };
    options.search.answer_each(json, if json { "" } else { "\n" }, answer)
}
