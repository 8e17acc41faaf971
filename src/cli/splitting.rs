//! What the commands that split a pattern into parts have in common.

use super::library::Names;
use super::outcome::{Failure, Status};
use crate::analysis::Reason;
use crate::report::text::explained;
use crate::{BigUint, Fate, Limits, Part, Pattern, identify};
use std::path::Path;

pub fn vet(path: &Path, pattern: &Pattern) -> Result<(), Failure> {
    match pattern.rule().obstacle_to_parts() {
        Some(obstacle) => {
            Err(Failure::of_file(path, format_args!("a pattern cannot be split in a rule with {obstacle}")))
        }
        None => Ok(()),
    }
}

pub fn lifespan(path: &Path, pattern: &Pattern, limits: &Limits) -> Result<BigUint, Failure> {
    let identity = identify(pattern, limits);
    let failure = |status: Status, cause: &str| Failure { status, ..Failure::of_file(path, cause) };
    identity.lifespan.ok_or_else(|| match identity.fate {
        Fate::Unknown { stopped, .. } => Failure::of_limit(path, stopped),
        Fate::Emits(_) | Fate::Grows(_) => {
            failure(Status::No, "it grows for ever, so it never settles; give --gens")
        }
        _ => {
            let reason = identity.left_out_reasons.first().copied().unwrap_or(Reason::Rule);
            failure(Status::Undecided, &format!("its lifespan was not found ({})", explained(reason)))
        }
    })
}

/// The built-in name, or else the one that the library has.
pub fn name_of(part: &Part, names: &mut Names) -> Option<String> {
    part.name.map(Into::into).or_else(|| names.of(part.apgcode.as_ref()?))
}

pub fn not_finest(reason: Reason) -> String {
    format!("some cells stay together because they were not proved independent ({})", explained(reason))
}
