//! Baby and giant steps that start again and again from the furthest generation, and find cycles that begin late.

use super::observations::Observations;
use super::tactic::{Bid, Tactic};
use crate::analysis::cycles::{BabyGiant, STEP_WORK};
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::Universe;

/// Until the furthest generation is this many times past the early steps, late ones would see little that is new.
const LEAD: u8 = 8;

#[derive(Default)]
struct LateSteps {
    steps: Option<BabyGiant>,
    work: u64,
    /// Each start gets as much work as all those before it.
    restart_at: u64,
}

pub(super) fn tactic(_: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    Some(Box::<LateSteps>::default())
}

impl Tactic for LateSteps {
    fn bid(&self, seen: &Observations) -> Option<Bid> {
        let is_new = seen.furthest.generation > seen.early.reached() * LEAD;
        seen.weight_of_distance().filter(|_| is_new).map(|weight| (4 * weight).into())
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        let before = universe.budget().work();
        self.steps.take_if(|steps| self.work >= self.restart_at || *steps.reached() >= seen.limit);
        let steps = match &mut self.steps {
            Some(steps) => steps,
            None => {
                self.restart_at = 2 * self.work + 16 * STEP_WORK;
                self.steps.insert(BabyGiant::new(universe, seen.furthest.clone())?)
            }
        };
        let witness = steps.step(universe, &seen.limit)?;
        self.work += universe.budget().work() - before + STEP_WORK;
        witness.map(|witness| seen.refine(universe, witness)).transpose()
    }
}
