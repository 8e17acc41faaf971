//! Runs a small pattern in a fixed grid until only ash is left.

use super::observations::Observations;
use super::tactic::{Once, Tactic};
use crate::analysis::proof::Proof;
use crate::analysis::small::SoupRunner;
use crate::budget::Budget;
use crate::pattern::Pattern;

/// It runs ships ahead by themselves, so it is not used where no generation past a last one may be looked at.
pub(super) fn tactic(_: &Observations, budget: &Budget) -> Option<Box<dyn Tactic>> {
    budget.given().max_generation.is_none().then(|| Box::new(Once(Some(settle))) as _)
}

fn settle(pattern: &Pattern, budget: &Budget) -> Option<Proof> {
    budget.check().ok()?;
    let (cells, mut runner) =
        (SoupRunner::cells_of(pattern, budget)?, SoupRunner::new(&pattern.rule, budget)?);
    let mut ash = runner.settle(&cells).and_then(|_| runner.ash().ok())?;
    if ash.has_one_velocity() {
        ash.from = runner.first_ash(&cells, &ash, 0)?;
    }
    Some(Proof::Ash(ash))
}
