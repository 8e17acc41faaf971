//! Runs ahead in ever longer jumps, to find late deaths and periods that hold a large power of two.
//!
//! It stops at 4, 5, 6 and 7 times each power of two. It rules nothing out, but any two equal stops
//! give a multiple of the period. On its way it looks whether the pattern spreads.

use super::observations::Observations;
use super::tactic::{Bid, Tactic};
use crate::analysis::cells::{longer_side, view};
use crate::analysis::cycles::{Repeat, Witness, state_at};
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::Universe;
use crate::pattern::easy_factors;
use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::One;

/// Stops are the generations with at most this many significant bits.
const STOP_BITS: u64 = 3;

struct DoublingSearch {
    /// The latest stop with each fingerprint, as a small number and a shift.
    stops: AHashMap<u64, (u8, u64)>,
    /// The box is looked at each time that the generation has doubled.
    next_look: BigUint,
    widest: BigUint,
}

pub(super) fn tactic(seen: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    let (stops, widest) = (AHashMap::from([(seen.early.anchor_print, (0, 0))]), longer_side(&seen.pattern));
    // No box grows by a quarter before this generation, and a look at a large pattern is dear.
    Some(Box::new(DoublingSearch { stops, next_look: &widest / 8u8, widest }))
}

impl Tactic for DoublingSearch {
    fn bid(&self, seen: &Observations) -> Option<Bid> {
        seen.weight_of_distance().map(Into::into)
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        let last = seen.furthest.clone();
        let shift = last.generation.bits().saturating_sub(STOP_BITS);
        let leading = (&last.generation >> shift) + BigUint::one();
        let stop = &leading << shift;
        let next = universe.jump(&last, (&seen.limit).min(&stop))?;
        if next.is_empty() {
            return seen.refine(universe, Witness::Death { alive: last, dead: next.generation }).map(Some);
        }
        let leading = u8::try_from(leading).expect("it has at most four bits");
        if next.generation == stop
            && let Some((leading, shift)) = self.stops.insert(universe.fingerprint(&next)?, (leading, shift))
            && let generation = BigUint::from(leading) << shift
            // A multiple that is hard to factor is of no use; baby steps from here will do better.
            && easy_factors(&(&stop - &generation)).iter().all(|factor| factor.is_prime)
        {
            let earlier = state_at(universe, &[seen.origin(), &seen.before_furthest, &last], &generation)?;
            if let Some(repeat) = Repeat::confirm(universe, earlier, &next)? {
                return seen.refine(universe, Witness::Repeat(repeat)).map(Some);
            }
        }
        if let Some(most) = universe.budget().given().max_population
            && view(universe, &next)?.population() > most.into()
        {
            return Err(Stopped::PopulationLimit);
        }
        if next.generation >= self.next_look {
            let side = longer_side(&view(universe, &next)?);
            seen.is_spreading = side > &self.widest * 5u8 / 4u8 + 8u8;
            (self.widest, self.next_look) = (side.max(self.widest.clone()), &next.generation * 2u8);
        }
        (seen.before_furthest, seen.furthest) = (last, next);
        Ok(None)
    }
}
