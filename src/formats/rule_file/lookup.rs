//! From a rule string to its rule, which may be a table that has to be found and read.

use super::sections::{self, has_table, named, rules_in, table_heading};
use crate::budget::Budget;
use crate::formats::error::{Excerpt, Fault, Problem, ReadError, Warning};
use crate::formats::options::ReadOptions;
use crate::formats::source::Source;
use crate::pattern::{Rule, RuleFile};
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, PoisonError};

const MAX_BYTES: usize = 16 << 20;

/// A rule table, and the warnings about its text.
type Found = (Arc<RuleFile>, Vec<Warning>);

/// `text` is a rule string. `file` is the pattern file that it stands in or is meant for, and may hold the rule itself.
pub(in crate::formats) fn find_rule<'a>(
    text: &'a str,
    file: Excerpt<'a>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<(Rule, Vec<Warning>), Fault<'a>> {
    let name = Rule::table_name_in(text);
    let table = name.map(|name| find_table(name, file, options, budget)).transpose()?.flatten();
    let found = match table {
        Some((table, warnings)) => Rule::tabled(table, text).map(|rule| (rule, warnings)),
        None => text.parse().map(|rule| (rule, Vec::new())),
    };
    found.map_err(|error| match name.filter(|_| error.is_unknown_name()) {
        Some(name) => Problem::NoRuleFile(error, name.chars().take(120).collect()).at(text),
        None => Problem::Rule(error).at(text),
    })
}

/// The table from the first place that has one of this `name`.
fn find_table<'a>(
    name: &str,
    file: Excerpt<'a>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Option<Found>, Fault<'a>> {
    if let Some((_, section)) = rules_in(file.text).find(|rule| rule.0 == name) {
        let table = read_text(name, section, true, options, budget)?;
        return Ok(Some(with_warnings(table, file, section, None)));
    }
    if let Some(rule) = options.rule_texts.iter().find(|rule| rule.name == name) {
        let table = read_apart(name, name.as_ref(), rule.excerpt(), true, options, budget);
        return Ok(Some(table.map_err(|error| error.in_rule_file(name.as_ref()))?));
    }
    let read = |path: &Path| {
        let mut source = Source::open(File::open(path).map_err(Problem::Io)?, budget)?;
        while source.pending().len() <= MAX_BYTES && source.fill()? {}
        let passage = source.take(source.pending().len())?;
        // A file of colours or icons alone leaves the transitions to a later one.
        let text = Some(passage.excerpt()).filter(|it| has_table(it.text) || it.text.len() > MAX_BYTES);
        text.map(|text| read_apart(name, path, text, false, options, budget)).transpose()
    };
    let mut tables =
        options.rule_paths(name).map(|path| read(&path).map_err(|error| error.in_rule_file(&path)));
    Ok(tables.find_map(Result::transpose).transpose()?)
}

/// For a rule whose `text` is not in the pattern's own. Warnings give its `path`.
fn read_apart(
    name: &str,
    path: &Path,
    text: Excerpt,
    is_embedded: bool,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Found, ReadError> {
    let table =
        read_text(name, text.text, is_embedded, options, budget).map_err(|fault| fault.locate_in(text))?;
    Ok(with_warnings(table, text, text.text, Some(path)))
}

/// `section` is the part of `file` that has the table.
fn with_warnings(table: Arc<RuleFile>, file: Excerpt, section: &str, path: Option<&Path>) -> Found {
    let warning = |&(distance, how): &(usize, &'static str)| Warning::ReadAsInGolly {
        rule_file: path.map(|path| path.display().to_string()),
        line: table_heading(section).and_then(|heading| file.line_of(heading)).unwrap_or(0) + distance,
        how,
    };
    let warnings = table.remarks.iter().map(warning).collect();
    (table, warnings)
}

/// The patterns of a collection mostly share their rule, so `options` keeps the last one.
fn read_text<'a>(
    name: &str,
    text: &'a str,
    is_embedded: bool,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<Arc<RuleFile>, Fault<'a>> {
    if text.len() > MAX_BYTES {
        return Err(Problem::TooLarge { limit_bytes: MAX_BYTES }.into());
    }
    let kept_text = named(text, name);
    let last_rule = || options.last_rule.lock().unwrap_or_else(PoisonError::into_inner);
    let is_same = |last: &Arc<RuleFile>| *last.text == kept_text && last.is_embedded == is_embedded;
    if let Some(last) = last_rule().clone().filter(is_same) {
        return Ok(last);
    }
    let rule = sections::read(name, text, kept_text.into(), is_embedded, budget)?;
    Ok(last_rule().insert(rule.into()).clone())
}
