//! What an import or a refresh does with one pattern.

use super::error::LibraryError;
use super::query::Found;
use super::queue::Item;
use super::schema::Library;
use super::store::{Change, Entry, hex, seconds};
use crate::analysis::{Reason, synthesis};
use crate::pattern::Family;
use crate::report::Place;
use crate::report::facts::Facts;
use crate::report::synthesis::SynthesisLine;
use crate::{Budget, Fate, Limits, Pattern, ReadOptions, Rule, Stopped, Warning, identify};
use std::time::Duration;
use twox_hash::XxHash3_128;

pub(super) enum Report {
    Changed(Change),
    Unchanged { fate: String, is_unfinished: bool },
    Skipped,
}

pub(super) fn examine(
    Item { file, number, is_last, piece }: Item,
    library: &Library,
    options: &ReadOptions,
    timeout: Option<Duration>,
    budget: &Budget,
) -> Result<Report, LibraryError> {
    let source = file.source(number);
    let options =
        &options.clone().with_usual_folders(Some(file.path.as_ref())).with_rule_texts(&file.rule_texts);
    let given_rule = options.rule_name.as_deref();
    let is_alone = number == 1 && is_last;
    let refuse = |reason: String| match file.is_meant || !is_alone {
        true => Ok(Report::Changed(Change::Refuse { source: source.clone(), reason })),
        false => Ok(Report::Skipped),
    };
    let piece = match piece {
        Ok(piece) => piece,
        Err(reason) => return refuse(reason),
    };
    // A file of one pattern is kept byte for byte, unless prose above the pattern keeps it from being read.
    let is_whole =
        is_alone && (piece.line() == 1 || Pattern::read_within(&file.bytes[..], options, budget).is_ok());
    let original = if is_whole { &file.bytes } else { piece.text().as_bytes() };
    let unchanged = |digest: &str| {
        let settled = library.settled(&source, digest, seconds(timeout))?;
        Ok::<_, LibraryError>(settled.map(|(fate, is_unfinished)| Report::Unchanged { fate, is_unfinished }))
    };
    // Most entries depend on their bytes alone, and need not be read to know that they are the same.
    if let Some(report) = unchanged(&digest(original, &Rule::LIFE, given_rule))?.filter(|_| !options.marks) {
        return Ok(report);
    }
    let _memory = budget.reserve(file.bytes.len() + original.len());
    let (pattern, warnings) = match piece.read(options, budget) {
        Ok(read) if file.is_meant || !read.0.is_empty() => read,
        Ok(_) => return Ok(Report::Skipped),
        Err(error) => return refuse(error.to_string()),
    };
    if let Some(report) = unchanged(&digest(original, pattern.rule(), given_rule))? {
        return Ok(report);
    }
    let (original, place) =
        (original.to_vec(), Place { file: &file.name, line: (!is_alone).then(|| piece.line()) });
    drop(piece);
    let mut entry = identified(&pattern, place, original, given_rule, &Limits { timeout, ..budget.limits() });
    (entry.source, entry.facts.warnings) = (source, warnings.iter().map(Warning::to_string).collect());
    Ok(Report::Changed(Change::Store(entry)))
}

/// Identifies an entry again. It stays as it is if that finds out less than is known.
pub(super) fn reexamine(
    id: i64,
    library: &Library,
    timeout: Option<Duration>,
    budget: &Budget,
) -> Result<Report, LibraryError> {
    let Some(Found { facts: mut old, .. }) = library.entries(&[id]).next().transpose()? else {
        return Ok(Report::Skipped);
    };
    let (original, source) = (library.original(id)?, old.source.take().unwrap_or_default());
    let _memory = budget.reserve(original.bytes.len());
    if let Ok(pattern) = original.read(budget) {
        let limits = Limits { timeout, ..budget.limits() };
        let mut entry =
            identified(&pattern, old.place(), original.bytes, original.given_rule.as_deref(), &limits);
        (entry.source, entry.facts.warnings) = (source, old.warnings.clone());
        if entry.facts.has_all_of(&old)? {
            return Ok(Report::Changed(Change::Refresh(entry)));
        }
    }
    Ok(Report::Unchanged { fate: old.fate.fate.to_string(), is_unfinished: true })
}

/// A hash of all that an entry's facts depend on: its bytes, and whatever of its rule those may not say.
fn digest(original: &[u8], rule: &Rule, given_rule: Option<&str>) -> String {
    let of_rule = match (rule.file(), &rule.family) {
        (Some(file), _) => XxHash3_128::oneshot(file.text.as_bytes()),
        (_, family) => (*family == Family::Marks).into(),
    };
    hex(XxHash3_128::oneshot(original)
        ^ of_rule
        ^ given_rule.map_or(0, |text| XxHash3_128::oneshot(text.as_bytes())))
}

/// An entry that has yet to get its source and its warnings.
fn identified(
    pattern: &Pattern,
    place: Place,
    original: Vec<u8>,
    given_rule: Option<&str>,
    limits: &Limits,
) -> Box<Entry> {
    let (identity, seconds) = (identify(pattern, limits), seconds(limits.timeout));
    let unfinished_after = match identity.fate {
        // The next import may have more memory, whatever its time.
        Fate::Unknown { stopped: Stopped::OutOfMemory { .. }, .. } => Some(0.0),
        Fate::Unknown { .. } => Some(seconds),
        _ if identity.left_out_reasons.iter().any(|&reason| reason < Reason::Cap) => Some(seconds),
        // No later import would get any further.
        _ => (!identity.left_out.is_empty()).then_some(f64::INFINITY),
    };
    let has_ships = identity.circuit.is_none() && identity.input.is_some();
    let synthesis = has_ships.then(|| synthesis(pattern, &Budget::new(limits)).ok()).flatten();
    let synthesis =
        synthesis.filter(|it| it.recipe.is_some()).map(|it| SynthesisLine::new(&it, pattern.rule()));
    let rule_text = pattern.rule().file().map(|file| file.text.clone());
    Box::new(Entry {
        source: String::new(),
        digest: digest(&original, pattern.rule(), given_rule),
        unfinished_after,
        comments: pattern.comments().join("\n"),
        keys: [identity.object_key, identity.shape_key],
        facts: Facts {
            rule_digest: rule_text.as_ref().map(|text| hex(XxHash3_128::oneshot(text.as_bytes()))),
            given_rule: given_rule.map(Into::into),
            proved_by: None,
            synthesis,
            ..Facts::new(place, pattern, &identity)
        },
        original,
        rule_text,
    })
}

/// If `item` ends a file that used to have more patterns, the change that marks their entries as earlier ones.
pub(super) fn leftovers(item: &Item, library: &Library) -> Result<Option<Report>, LibraryError> {
    if !item.is_last || item.piece.is_err() {
        return Ok(None);
    }
    let sources = library.numbered_after(&item.file.path, item.number)?;
    Ok((!sources.is_empty()).then_some(Report::Changed(Change::KeepAsEarlier { sources })))
}
