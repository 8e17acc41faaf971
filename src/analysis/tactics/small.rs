//! Runs a small pattern in a fixed grid until only ash is left.

use super::observations::Observations;
use super::tactic::{Once, Tactic};
use crate::analysis::proof::Proof;
use crate::analysis::small::SoupRunner;
use crate::budget::Budget;
use crate::pattern::Pattern;

pub(super) fn tactic(_: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    Some(Box::new(Once(Some(settle))))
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
