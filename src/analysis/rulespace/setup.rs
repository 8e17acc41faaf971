//! What both searches of a range start from.

use super::find::Find;
use super::stepper::Stepper;
use crate::analysis::cells::{BYTES_PER_CELL, longer_side};
use crate::budget::{Budget, Reservation, Stopped};
use crate::pattern::{Bitmap, CellList, Pattern, RuleSpace, Transitions};
use num_traits::ToPrimitive;

/// The rules in which generations 1 to `count` of `pattern` are what they are in its own rule, which is isotropic and local.
pub(crate) fn matching(pattern: &Pattern, count: u64, budget: &Budget) -> Result<RuleSpace, Stopped> {
    let _memory = budget
        .reserve(pattern.population().to_usize().unwrap_or(usize::MAX).saturating_mul(BYTES_PER_CELL))?;
    let cells = CellList::of(&pattern.at_origin().0, budget)?.ok_or(Stopped::CountTooLarge)?;
    let (mut now, mut seen) = (Bitmap::of(&cells, budget)?, Transitions::new());
    for _ in 0..count {
        budget.spend(4)?;
        now.note_transitions(&mut seen, budget)?;
        if seen.is_complete() || now.words().is_empty() {
            break;
        }
        [now, _] = now.step(&pattern.rule, budget)?;
    }
    let [min, max] = seen.range(&pattern.rule.table).map(|table| RuleSpace::set_of_table(&table));
    Ok(RuleSpace { min, max })
}

pub(crate) struct RuleSearch {
    pub(super) cells: CellList,
    pub(super) space: RuleSpace,
    pub(super) max_generations: u64,
    pub(super) max_population: usize,
}

/// What some more tries, or branches, have found.
pub(crate) struct Found {
    pub tries: u64,
    pub finds: Vec<Find>,
}

impl RuleSearch {
    /// No try has more cells than this, and no pattern is wider.
    pub const MAX_POPULATION: u64 = 100_000;
    const MAX_SIDE: u32 = 200;
    /// No branch goes further than this, which keeps it within the stepper's square.
    pub const MAX_EXHAUSTIVE_GENERATIONS: u64 = 400;

    /// The error completes a sentence about the pattern.
    pub fn new(
        pattern: &Pattern,
        space: RuleSpace,
        max_generations: u64,
        max_population: u64,
    ) -> Result<Self, String> {
        if pattern.is_empty() || longer_side(pattern) > Self::MAX_SIDE.into() {
            return Err(format!(
                "must have some cells, and be at most {} cells wide and high",
                Self::MAX_SIDE
            ));
        }
        if max_population > Self::MAX_POPULATION {
            return Err(format!("may grow to {} cells at most", Self::MAX_POPULATION));
        }
        let cells =
            Budget::unlimited(|budget| CellList::of(&pattern.at_origin().0, budget)).unwrap_or_default();
        Ok(Self { cells, space, max_generations, max_population: max_population as usize })
    }

    /// How many threads can work at once, and the memory for them.
    pub(super) fn threads(&self, budget: &Budget) -> Result<(usize, Reservation), Stopped> {
        let bytes = Stepper::BYTES + 256 * self.max_population.max(self.cells.len());
        let count = budget.given().thread_count().min(budget.memory().usable_bytes() / 2 / bytes).max(1);
        Ok((count, budget.reserve(count * bytes)?))
    }
}
