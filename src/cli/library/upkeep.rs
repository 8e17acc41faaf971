//! `library stats`, `remove` and `merge`.

use super::error::CommandError;
use crate::cli::console;
use crate::cli::outcome::{Failure, Status};
use crate::library::query::{Filter, Found, Order};
use crate::library::{Library, is_earlier, source_meant};
use crate::report::json_line;
use crate::report::text::harmless;
use clap::Args;
use serde_json::{Map, Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

pub(super) fn stats(path: &Path, json: bool) -> Result<Status, CommandError> {
    const MAX_RULES: usize = 10;
    let library = Library::open(path)?;
    let ([fates, rules], refusals) = (library.counts()?, library.refusals()?);
    let unfinished = library.count_unfinished()?;
    let entries: u32 = fates.iter().map(|(_, count)| count).sum();
    console::print(|out| {
        if json {
            let [fates, rules] = [fates, rules]
                .map(|counts| Map::from_iter(counts.into_iter().map(|(key, count)| (key, count.into()))));
            let refused: Value = refusals.into_iter().collect();
            return json_line(
                &json!({ "entries": entries, "unfinished": unfinished, "fates": fates, "rules": rules, "refused": refused }),
                out,
            );
        }
        writeln!(out, "{entries} entries, of which {unfinished} unfinished")?;
        fates.iter().try_for_each(|(fate, count)| writeln!(out, "{count:>9} {}", harmless(fate)))?;
        writeln!(out, "{} rules", rules.len())?;
        rules
            .iter()
            .take(MAX_RULES)
            .try_for_each(|(rule, count)| writeln!(out, "{count:>9} {}", harmless(rule)))?;
        writeln!(out, "{} refused", refusals.len())?;
        refusals
            .iter()
            .try_for_each(|(source, reason)| writeln!(out, "  {}", harmless(&format!("{source}: {reason}"))))
    })?;
    Ok(Status::Done)
}

fn tell(what: &str, count: u64, json: bool) -> Result<Status, CommandError> {
    console::print(|out| {
        if json { json_line(&json!({ what: count }), out) } else { writeln!(out, "{count} {what}") }
    })?;
    Ok(Status::Done)
}

#[derive(Args)]
pub struct Removal {
    /// As for `show`
    #[arg(value_name = "NAME", required_unless_present_any = ["under", "missing"], conflicts_with_all = ["under", "missing"])]
    names: Vec<String>,
    /// All that came from this folder or archive
    #[arg(long, value_name = "PATH")]
    under: Option<PathBuf>,
    /// Only those whose file or archive is gone, or whose file no longer had them at its last import
    #[arg(long)]
    missing: bool,
}

/// Not if it is only out of reach.
fn is_gone(source: &str) -> bool {
    let path = Path::new(source);
    let is_in_archive = || path.ancestors().any(Path::is_file);
    is_earlier(source)
        || path.is_absolute() && path.try_exists().is_ok_and(|exists| !exists) && !is_in_archive()
}

/// Removes nothing unless every name is of one entry.
pub(super) fn remove(path: &Path, removal: &Removal, json: bool) -> Result<Status, CommandError> {
    let mut library = Library::open(path)?;
    let mut ids =
        removal.names.iter().map(|name| library.find(name, false)).collect::<Result<Vec<_>, _>>()?;
    if ids.is_empty() {
        let filter = Filter { under: removal.under.as_deref().map(source_meant), ..Filter::default() };
        for entry in library.entries(&library.search(&filter, Order::default())?) {
            let Found { id, facts } = entry?;
            ids.extend(
                (!removal.missing || facts.source.is_some_and(|source| is_gone(&source))).then_some(id),
            );
        }
        for (source, _) in library.refusals()? {
            let is_under = filter.under.as_ref().is_none_or(|under| Path::new(&source).starts_with(under));
            if is_under && (!removal.missing || is_gone(&source)) {
                library.forget_refusals(&source)?;
            }
        }
    }
    tell("removed", library.remove(&ids)? as u64, json)
}

pub(super) fn merge(path: &Path, others: &[PathBuf], json: bool) -> Result<Status, CommandError> {
    let open = |other: &PathBuf| Library::open(other).map_err(|error| Failure::of_file(other, error));
    others.iter().try_for_each(|other| open(other).map(drop))?;
    let (mut library, mut merged) = (Library::open_or_create(path)?, 0);
    // A shell's `*.db` takes in the library itself, which would wait for its own lock.
    for other in others.iter().filter(|other| other.canonicalize().ok() != path.canonicalize().ok()) {
        merged += library.merge(&open(other)?)?;
    }
    tell("merged", merged, json)
}
