//! Work on many patterns, on every core.

use super::calls::{Memory, bad_input, limits, long};
use super::pattern::PyPattern;
use super::results::result;
use crate::soups::{SearchError, SoupSymmetry};
use crate::{BigInt, Budget, Limits, Pattern, identify, workers};
use pyo3::prelude::*;
use std::path::PathBuf;

/// Identify each pattern, on every core, and return the results in order.
///
/// `timeout` and `max_gens` hold for each pattern. `memory` and `threads` hold for all of them together.
#[pyfunction]
#[pyo3(signature = (patterns, *, timeout = 60.0, max_gens = None, memory = None, threads = None))]
pub fn identify_all<'py>(
    patterns: &Bound<'py, PyAny>,
    timeout: Option<f64>,
    max_gens: Option<BigInt>,
    memory: Option<Memory>,
    threads: Option<i64>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, limits) = (patterns.py(), limits(timeout, max_gens, memory, threads)?);
    let unwrap =
        |item: PyResult<Bound<PyAny>>| Ok(py.check_signals().and(item)?.cast::<PyPattern>()?.get().0.clone());
    let patterns: Vec<Pattern> = patterns.try_iter()?.map(unwrap).collect::<PyResult<_>>()?;
    let lines = long(py, limits, |limits| {
        let ((jobs, each), mut lines) = (limits.split_among_jobs(), Vec::new());
        let whole = Budget::new(&Limits { timeout: None, ..limits.clone() });
        let describe = |pattern| identify(pattern, &each).to_json(pattern);
        workers::map(patterns.iter(), jobs, describe, |line| whole.check().map(|()| lines.push(line)))
            .map(|()| lines)
    })??;
    lines.into_iter().map(|line| py.check_signals().and_then(|()| result(py, "Identity", &line))).collect()
}

/// Take the census of the soups whose ids are `seed` followed by a number, as on Catagolue.
///
/// The numbers start at `first`. If `timeout` ends the search, the result covers the soups that were finished.
#[pyfunction]
#[pyo3(signature = (seed, count, *, first = 0, symmetry = "C1", rule = None, rules = None, max_gens = None, max_population = None, timeout = None, memory = None, threads = None))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn soups<'py>(
    py: Python<'py>,
    seed: String,
    count: i64,
    first: i64,
    symmetry: &str,
    rule: Option<&str>,
    rules: Option<PathBuf>,
    max_gens: Option<u64>,
    max_population: Option<u64>,
    timeout: Option<f64>,
    memory: Option<Memory>,
    threads: Option<i64>,
) -> PyResult<Bound<'py, PyAny>> {
    let symmetry: SoupSymmetry = symmetry.parse().map_err(bad_input)?;
    let rule =
        super::reading::rule(py, rule.unwrap_or("Life"), &super::reading::options(None, rules, false, None))?;
    let [first, count] = [first, count]
        .map(|it| u64::try_from(it).map_err(|_| bad_input("count and first must not be negative")));
    let (first, limits) =
        (first?, Limits { max_population, ..limits(timeout, max_gens.map(Into::into), memory, threads)? });
    let numbers = first..first + count?;
    let haul = long(py, limits, |limits| crate::soups::search(&rule, symmetry, &seed, numbers, limits))?;
    let haul = haul.map_err(|error| {
        if let SearchError::Stopped(stopped) = error { stopped.into() } else { bad_input(error) }
    })?;
    result(py, "Haul", &haul.to_json())
}
