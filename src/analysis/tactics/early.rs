//! Baby and giant steps from generation 0. They find any period of the pattern itself, and say what is ruled out.

use super::observations::Observations;
use super::tactic::{Bid, Tactic};
use crate::analysis::cycles::{BabyGiant, Witness, state_at};
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::{State, Universe};
use num_bigint::BigUint;
use num_traits::One;

struct EarlySteps;

pub(super) fn tactic(_: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    Some(Box::new(EarlySteps))
}

impl Tactic for EarlySteps {
    fn bid(&self, seen: &Observations) -> Option<Bid> {
        Some(if seen.is_spreading { 8 } else { 1 }.into())
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        let witness = match *seen.early.reached() < seen.limit {
            _ if seen.origin().is_empty() => return Ok(Some(Proof::Death(BigUint::ZERO))),
            true => seen.early.step(universe, &seen.limit)?,
            false => Some(close_in_on(&seen.limit, universe, seen.origin().clone())?),
        };
        if seen.furthest.generation < *seen.early.reached() {
            seen.furthest = seen.early.giant.clone();
        }
        witness.map(|witness| seen.refine(universe, witness)).transpose()
    }
}

/// Takes baby and giant steps from 2^k generations before the `limit`, for each k. That finds every cycle that has gone
/// round twice by then.
fn close_in_on(limit: &BigUint, universe: &mut Universe, mut anchor: State) -> Result<Witness, Stopped> {
    for exponent in (0..limit.bits()).rev() {
        anchor = state_at(universe, &[&anchor], &(limit - (BigUint::one() << exponent)))?;
        let mut steps = BabyGiant::new(universe, anchor.clone())?;
        while steps.reached() < limit {
            if let Some(witness) = steps.step(universe, limit)? {
                return Ok(witness);
            }
        }
    }
    Err(Stopped::GenerationLimit)
}
