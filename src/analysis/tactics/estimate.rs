//! Gives the estimator of growth its turns. It proves nothing.

use super::observations::Observations;
use super::tactic::{Bid, SIDE_WEIGHT, Tactic};
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::Universe;

struct Estimate;

pub(super) fn tactic(_: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    Some(Box::new(Estimate))
}

impl Tactic for Estimate {
    /// Nearly all fates are known by then.
    fn delay(&self, _: &Observations) -> u64 {
        1 << 20
    }

    fn bid(&self, seen: &Observations) -> Option<Bid> {
        let is_wanted = seen.wants_exponent || seen.is_spreading;
        (is_wanted && seen.estimator.is_behind(&seen.furthest.generation)).then_some(SIDE_WEIGHT.into())
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        seen.estimator.step(universe).map(|()| None)
    }
}
