//! The class `Rule`, and the searches of rule space.

use super::calls::{Memory, bad_input, limits, long};
use super::pattern::PyPattern;
use super::results::result;
use crate::analysis::{Found, RuleSearch, matching};
use crate::pattern::RuleSpace;
use crate::report::{finds, line_of};
use crate::{Budget, Limits, Rule, Stopped};
use pyo3::prelude::*;
use std::collections::BTreeSet;

/// An isotropic rule with two states and without B0, as a set of transitions such as "B2a".
///
/// Give `str(rule)` wherever a rule is asked for.
#[pyclass(name = "Rule", module = "lifequery", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PyRule(u128);

#[pymethods]
impl PyRule {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse::<Rule>().and_then(|rule| RuleSpace::set_of(&rule)).map(Self).map_err(bad_input)
    }

    /// The rule that has just these transitions.
    #[staticmethod]
    fn from_transitions(transitions: &Bound<PyAny>) -> PyResult<Self> {
        transitions.try_iter()?.try_fold(Self(0), |Self(set), name| {
            let name: String = name?.extract()?;
            let number = RuleSpace::names().position(|known| known == name).filter(|&number| number > 0);
            Ok(Self(
                set | 1
                    << number.ok_or_else(|| {
                        bad_input(format_args!("{name:?} is no transition that a rule may have"))
                    })?,
            ))
        })
    }

    /// The names of its transitions.
    #[getter]
    fn transitions(&self) -> BTreeSet<&'static str> {
        RuleSpace::names()
            .zip(0..)
            .filter(|(_, number)| self.0 >> number & 1 == 1)
            .map(|(name, _)| name)
            .collect()
    }

    /// Whether it has every transition of `min`, and only those of `max`.
    fn is_between(&self, min: Self, max: Self) -> bool {
        min.0 & !self.0 == 0 && self.0 & !max.0 == 0
    }

    fn __str__(&self) -> String {
        RuleSpace::rule_of(self.0).to_string()
    }

    fn __repr__(&self) -> String {
        format!("Rule('{}')", self.__str__())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.__str__(),)
    }
}

fn range(
    py: Python,
    pattern: &PyPattern,
    matched: u64,
    between: Option<(PyRule, PyRule)>,
    limits: Limits,
) -> PyResult<RuleSpace> {
    RuleSpace::set_of(pattern.0.rule()).map_err(bad_input)?;
    let given = between.map_or(RuleSpace::ALL, |(min, max)| RuleSpace { min: min.0, max: max.0 });
    let both = given.and(long(py, limits, |limits| matching(&pattern.0, matched, &Budget::new(limits)))??);
    both.ok_or_else(|| bad_input("no rule is in that range"))
}

/// The least and the greatest rule in which generations 1 to `match` of the pattern are as they are in its own.
#[pyfunction]
#[pyo3(signature = (pattern, r#match, *, timeout = None, memory = None))]
pub fn rule_range(
    py: Python,
    pattern: &PyPattern,
    r#match: u64,
    timeout: Option<f64>,
    memory: Option<Memory>,
) -> PyResult<(PyRule, PyRule)> {
    range(py, pattern, r#match, None, limits(timeout, None, memory, None)?)
        .map(|space| (PyRule(space.min), PyRule(space.max)))
}

/// Try `count` random rules on the pattern, or the whole range if `count` is None, as `lifequery rulespace` does.
///
/// Raises TimeoutError if `timeout` ends the search.
#[pyfunction]
#[pyo3(signature = (
    pattern, count, *, seed = "", r#match = 0, between = None, max_gens = 200, max_population = 200, timeout = None,
    memory = None, threads = None
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn search_rules<'py>(
    py: Python<'py>,
    pattern: &PyPattern,
    count: Option<u64>,
    seed: &str,
    r#match: u64,
    between: Option<(PyRule, PyRule)>,
    max_gens: u64,
    max_population: u64,
    timeout: Option<f64>,
    memory: Option<Memory>,
    threads: Option<i64>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (limits, most) = (
        Budget::new(&limits(timeout, None, memory, threads)?).limits(),
        RuleSearch::MAX_EXHAUSTIVE_GENERATIONS,
    );
    if count.is_none() && max_gens > most {
        return Err(bad_input(format_args!("in an exhaustive search, the limit of max_gens is {most}")));
    }
    let search = RuleSearch::new(
        &pattern.0,
        range(py, pattern, r#match, between, limits.clone())?,
        max_gens,
        max_population,
    )
    .map_err(|problem| bad_input(format_args!("the pattern {problem}")))?;
    let lines = long(py, limits, |limits| {
        let (budget, mut lines) = (&Budget::new(limits), Vec::new());
        let mut memory = budget.reservation();
        let mut take = |found: Found| {
            found.finds.iter().try_for_each(|find| {
                let line = line_of(|out| finds::write(find, count.is_none(), true, out));
                memory.grow(8 * line.len()).map(|()| lines.push(line))
            })
        };
        match count {
            Some(count) => search.at_random(seed, 0..count, budget, take),
            None => search.exhaust([0, 1], budget, |found, _| take(found)),
        }
        .map(|()| lines)
    })?
    .map_err(|stopped: Stopped| PyErr::from(stopped))?;
    lines.iter().map(|line| py.check_signals().and_then(|()| result(py, "Find", line))).collect()
}
