//! Runs ahead in ever longer jumps, to find late deaths and periods that hold a large power of two.
//!
//! It stops at 4, 5, 6 and 7 times each power of two. It rules nothing out, but any two equal stops
//! give a multiple of the period.

use super::factors::easy_factors;
use super::refine::{Sighting, state_at};
use super::repeat::Repeat;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::One;

pub(super) struct Scout {
    pub state: State,
    pub previous: State,
    /// The latest stop with each fingerprint, as a small number and a shift.
    stops: AHashMap<u64, (u8, u64)>,
}

/// Stops are the generations with at most this many significant bits.
const STOP_BITS: u64 = 3;

impl Scout {
    pub fn new(origin_print: u64, state: State) -> Self {
        Self { previous: state.clone(), state, stops: AHashMap::from([(origin_print, (0, 0))]) }
    }

    /// Takes one jump toward the next stop, not past `limit`.
    pub fn step(
        &mut self,
        universe: &mut Universe,
        origin: &State,
        limit: &BigUint,
    ) -> Result<Option<Sighting>, Stopped> {
        let shift = self.state.generation.bits().saturating_sub(STOP_BITS);
        let leading = (&self.state.generation >> shift) + BigUint::one();
        let stop = &leading << shift;
        let next = universe.jump(&self.state, limit.min(&stop))?;
        if next.is_empty() {
            return Ok(Some(Sighting::Death { alive: self.state.clone(), dead: next.generation }));
        }
        if next.generation == stop {
            let leading = u8::try_from(leading).expect("it has at most four bits");
            if let Some((leading, shift)) = self.stops.insert(universe.fingerprint(&next)?, (leading, shift))
            {
                let generation = BigUint::from(leading) << shift;
                // A multiple that is hard to factor is of no use; baby steps from here will do better.
                if easy_factors(&(&stop - &generation)).iter().all(|factor| factor.is_prime) {
                    let earlier = state_at(universe, &[origin, &self.previous, &self.state], &generation)?;
                    if let Some(repeat) = Repeat::confirm(universe, earlier, &next)? {
                        return Ok(Some(Sighting::Repeat(repeat)));
                    }
                }
            }
        }
        self.previous = std::mem::replace(&mut self.state, next);
        Ok(None)
    }
}
