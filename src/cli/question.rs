//! `period`, `glide` and `disappear`: one search for the fate, read in three ways.

use super::each::SearchOptions;
use super::options::{CheckpointOptions, positive_count};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input};
use crate::analysis::{Proved, prove};
use crate::report::text::harmless;
use crate::report::{self, Place};
use crate::{Answer, BigUint, Checkpoint, Fate, Limits, Pattern};
use clap::Args;
use std::io::Write;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    saving: CheckpointOptions,
}

#[derive(Args)]
pub struct GlideOptions {
    /// Count only a move of at most M cells along each axis [default: any distance]
    #[arg(long, value_name = "M", value_parser = positive_count)]
    pub max: Option<BigUint>,
    #[command(flatten)]
    pub search: Options,
}

pub fn ask(options: &Options, question: impl Fn(&Fate) -> Answer + Sync, json: bool) -> Outcome {
    let has_several = options.search.has_several();
    if has_several && options.saving.checkpoint.is_some() {
        return Err(Failure::bad_input(
            "a checkpoint holds the search of one pattern, but several were given",
        ));
    }
    options.search.answer_each(
        json,
        "",
        |place: Place, pattern: &Pattern, limits: &Limits, out: &mut Vec<u8>| {
            let (proved, is_saved) = search(pattern, &options.saving, limits)?;
            input::warn_of_misfit(place, pattern, &proved.fate);
            let answer = question(&proved.fate);
            let label =
                if has_several { format!("{}: ", harmless(&place.to_string())) } else { String::new() };
            match json {
                true => report::fate::write_json(place, pattern.rule(), answer, &proved, out),
                false => writeln!(out, "{label}{}", report::fate::sentence(answer, &proved.fate)),
            }?;
            Ok(if is_saved { answer.into() } else { Status::BadInput })
        },
    )
}

/// The fate, and whether all that a later search would need is in the checkpoint.
fn search(pattern: &Pattern, saving: &CheckpointOptions, limits: &Limits) -> Result<(Proved, bool), Failure> {
    let Some(path) = &saving.checkpoint else { return Ok((prove(pattern, limits), true)) };
    let mut checkpoint = Checkpoint::new(path, pattern, saving.checkpoint_every);
    let proved = checkpoint.prove(limits, |error| console::warn(path, error));
    let proved = proved.map_err(|error| Failure::of_checkpoint(path, error))?;
    let is_saved = !matches!(proved.fate, Fate::Unknown { .. }) || !checkpoint.has_failed_to_save();
    Ok((proved, is_saved))
}
