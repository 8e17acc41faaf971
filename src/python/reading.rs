//! From the arguments `rule`, `rules` and `marks` to a pattern or a rule.

use super::calls::{bad_input, call, long, os_error, warn};
use crate::formats::Pipe;
use crate::{Budget, Collection, Limits, Pattern, ReadError, ReadOptions, Rule, Warning};
use pyo3::prelude::*;
use std::io::Read;
use std::path::{Path, PathBuf};

/// `file` is the pattern's own, if it has one.
pub fn options(rule: Option<&str>, rules: Option<PathBuf>, marks: bool, file: Option<&Path>) -> ReadOptions {
    let (rule_name, rule_folders) = (rule.map(Into::into), rules.into_iter().collect());
    ReadOptions { rule_name, rule_folders, marks, ..ReadOptions::default() }.with_usual_folders(file)
}

/// `place` starts each message.
fn refusal(error: ReadError, place: &str) -> PyErr {
    error.stopped().map_or_else(|| bad_input(format_args!("{place}{error}")), Into::into)
}

fn finish(py: Python, read: Result<(Pattern, Vec<Warning>), ReadError>, place: &str) -> PyResult<Pattern> {
    let (pattern, warnings) = read.map_err(|error| refusal(error, place))?;
    warnings.iter().try_for_each(|warning| warn(py, format!("{place}{warning}")))?;
    Ok(pattern)
}

pub fn parse(py: Python, text: &str, options: &ReadOptions) -> PyResult<Pattern> {
    let read = |limits: &Limits| Pattern::read_within(text.as_bytes(), options, &Budget::new(limits));
    finish(py, call(py, Limits::default(), read)?, "")
}

/// Gives `read` the file at `path`.
fn with_file<T: Send>(
    py: Python,
    path: &Path,
    read: impl FnOnce(Box<dyn Read + Send>, &Budget) -> T + Send,
) -> PyResult<T> {
    let work = |limits: &Limits| {
        let budget = Budget::new(limits);
        Pipe::open(path, &budget).map(|file| read(file, &budget))
    };
    long(py, Limits::default(), work)?.map_err(|error| os_error(error, path))
}

pub fn read(py: Python, path: &Path, options: &ReadOptions) -> PyResult<Pattern> {
    let read = with_file(py, path, |file, budget| Pattern::read_within(file, options, budget))?;
    finish(py, read, &format!("{}: ", path.display()))
}

pub fn read_all(py: Python, path: &Path, options: &ReadOptions) -> PyResult<Vec<Pattern>> {
    let read = |file, budget: &Budget| -> Result<Vec<_>, ReadError> {
        Collection::open(file, budget)?.map(|piece| piece?.read(options, budget)).collect()
    };
    let place = format!("{}: ", path.display());
    let patterns = with_file(py, path, read)?.map_err(|error| refusal(error, &place))?;
    patterns.into_iter().map(|read| finish(py, Ok(read), &place)).collect()
}

pub fn rule(py: Python, text: &str, options: &ReadOptions) -> PyResult<Rule> {
    call(py, Limits::default(), |limits| options.find_rule(text, &Budget::new(limits)))?
        .map_err(|it| refusal(it, ""))
}
