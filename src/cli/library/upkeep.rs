//! `library stats`, `remove` and `merge`.

use super::Trouble;
use crate::cli::console;
use crate::cli::outcome::{Failure, Status};
use crate::library::Library;
use crate::report::json_line;
use crate::report::text::harmless;
use serde_json::{Map, Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

pub(super) fn stats(path: &Path, json: bool) -> Result<Status, Trouble> {
    const MOST_RULES: usize = 10;
    let library = Library::open(path)?;
    let ([fates, rules], refusals) = (library.counts()?, library.refusals()?);
    let entries: u32 = fates.iter().map(|(_, count)| count).sum();
    console::print(|out| {
        if json {
            let [fates, rules] = [fates, rules]
                .map(|counts| Map::from_iter(counts.into_iter().map(|(key, count)| (key, count.into()))));
            let refused: Value = refusals.into_iter().collect();
            return json_line(
                &json!({ "entries": entries, "fates": fates, "rules": rules, "refused": refused }),
                out,
            );
        }
        writeln!(out, "{entries} entries")?;
        fates.iter().try_for_each(|(fate, count)| writeln!(out, "{count:>9} {}", harmless(fate)))?;
        writeln!(out, "{} rules", rules.len())?;
        rules
            .iter()
            .take(MOST_RULES)
            .try_for_each(|(rule, count)| writeln!(out, "{count:>9} {}", harmless(rule)))?;
        writeln!(out, "{} refused", refusals.len())?;
        refusals
            .iter()
            .try_for_each(|(source, reason)| writeln!(out, "  {}", harmless(&format!("{source}: {reason}"))))
    })?;
    Ok(Status::Done)
}

fn tell(what: &str, count: u64, json: bool) -> Result<Status, Trouble> {
    console::print(|out| {
        if json { json_line(&json!({ what: count }), out) } else { writeln!(out, "{count} {what}") }
    })?;
    Ok(Status::Done)
}

/// Removes nothing unless every name is of one entry.
pub(super) fn remove(path: &Path, names: &[String], json: bool) -> Result<Status, Trouble> {
    let mut library = Library::open(path)?;
    let ids = names.iter().map(|name| library.find(name.strip_prefix('@').unwrap_or(name), false));
    let ids = ids.collect::<Result<Vec<_>, _>>()?;
    tell("removed", library.remove(&ids)? as u64, json)
}

pub(super) fn merge(path: &Path, others: &[PathBuf], json: bool) -> Result<Status, Trouble> {
    let open = |other: &PathBuf| Library::open(other).map_err(|error| Failure::of_file(other, error));
    others.iter().try_for_each(|other| open(other).map(drop))?;
    let (mut library, mut merged) = (Library::open_or_create(path)?, 0);
    // A shell's `*.db` takes in the library itself, which would wait for its own lock.
    for other in others.iter().filter(|other| other.canonicalize().ok() != path.canonicalize().ok()) {
        merged += library.merge(&open(other)?)?;
    }
    tell("merged", merged, json)
}
