//! Baby steps and giant steps: every period from one anchor, in about its square root of steps.
//!
//! The baby records the fingerprints of m consecutive generations. The giant moves by at most m, so it
//! cannot stride over a whole copy of those. m doubles as the giant's steps add up.

use super::refine::{Repeat, Sighting};
use crate::engine::{State, Universe};
use crate::limits::Stopped;
use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::One;

/// What a step costs besides its lookups.
pub(super) const STEP_LOOKUPS: u64 = 200;
/// A giant step of up to 8 generations costs as much as a baby step.
const LEAST_STRIDE: usize = 8;
/// For the list and the map together, as they double.
const BYTES_PER_PRINT: usize = 64;

pub(super) struct Strides {
    pub anchor: State,
    baby: State,
    pub giant: State,
    pub previous_giant: State,
    /// The fingerprint of each generation from the anchor to the baby.
    pub prints: Vec<u64>,
    first_with_print: AHashMap<u64, usize>,
    /// Indices of `prints` that repeat an earlier one although their patterns differ.
    twins: Vec<usize>,
    reserved_prints: usize,
    /// False once there is no memory for more prints.
    can_grow: bool,
    /// What the giant has spent that longer strides would have saved, less what the baby has spent.
    baby_credit: i64,
}

impl Strides {
    /// `anchor` is not empty.
    pub fn new(universe: &mut Universe, anchor: State) -> Result<Self, Stopped> {
        let prints = vec![universe.fingerprint(&anchor)?];
        Self::resume(universe, anchor.clone(), prints, anchor)
    }

    pub fn resume(
        universe: &mut Universe,
        anchor: State,
        prints: Vec<u64>,
        giant: State,
    ) -> Result<Self, Stopped> {
        let reserved_prints = prints.len().next_power_of_two();
        universe.reserve(reserved_prints * BYTES_PER_PRINT)?;
        let mut strides = Self {
            baby: universe.advance(&anchor, &(prints.len() - 1).into())?,
            previous_giant: anchor.clone(),
            anchor,
            giant,
            prints: Vec::new(),
            first_with_print: AHashMap::new(),
            twins: Vec::new(),
            reserved_prints,
            can_grow: true,
            baby_credit: 0,
        };
        prints.into_iter().for_each(|print| strides.record(print));
        Ok(strides)
    }

    pub fn dismiss(self, universe: &mut Universe) {
        universe.release(self.reserved_prints * BYTES_PER_PRINT);
    }

    /// The furthest generation. Up to there the anchor has neither come back nor died.
    pub fn reached(&self) -> &BigUint {
        &self.giant.generation
    }

    /// Takes one step, not past `limit`, which is beyond `reached`.
    pub fn step(&mut self, universe: &mut Universe, limit: &BigUint) -> Result<Option<Sighting>, Stopped> {
        let wants_prints = self.baby_credit >= 0 || self.prints.len() <= LEAST_STRIDE;
        if wants_prints && self.can_grow && self.prints.len() == self.reserved_prints {
            self.can_grow = universe.reserve_spare(self.reserved_prints * BYTES_PER_PRINT);
            self.reserved_prints <<= u8::from(self.can_grow);
        }
        let is_baby = wants_prints && self.can_grow && self.baby.generation < *limit;
        let (from, step) =
            if is_baby { (&self.baby, BigUint::one()) } else { (&self.giant, self.stride(limit)) };
        let before = universe.work();
        let next = universe.advance(from, &step)?;
        if next.is_empty() {
            return Ok(Some(Sighting::Death { alive: from.clone(), dead: next.generation }));
        }
        let print = universe.fingerprint(&next)?;
        let after = universe.work();
        let (spent, sweeping) =
            (after.total - before.total + STEP_LOOKUPS, after.sweeping - before.sweeping + STEP_LOOKUPS);
        if let Some(repeat) = self.find_repeat(universe, &next, print)? {
            return Ok(Some(Sighting::Repeat(repeat)));
        }
        if is_baby {
            self.baby_credit -= spent as i64;
            self.record(print);
            self.baby = next.clone();
        } else {
            self.baby_credit += (sweeping + (spent - sweeping) / 8) as i64;
        }
        if next.generation > self.giant.generation {
            self.previous_giant = std::mem::replace(&mut self.giant, next);
        }
        Ok(None)
    }

    /// Ends on a multiple of a power of two, so that the giant's jumps share their results with others.
    fn stride(&self, limit: &BigUint) -> BigUint {
        let longest = BigUint::one() << self.prints.len().ilog2();
        let past = (&self.giant.generation - &self.anchor.generation) % &longest;
        (longest - past).min(limit - &self.giant.generation)
    }

    fn record(&mut self, print: u64) {
        let index = self.prints.len();
        if *self.first_with_print.entry(print).or_insert(index) != index {
            self.twins.push(index);
        }
        self.prints.push(print);
    }

    fn find_repeat(
        &self,
        universe: &mut Universe,
        state: &State,
        print: u64,
    ) -> Result<Option<Repeat>, Stopped> {
        let Some(first) = self.first_with_print.get(&print) else { return Ok(None) };
        for &index in self.twins.iter().rev().filter(|&&twin| self.prints[twin] == print).chain([first]) {
            let earlier = universe.advance(&self.anchor, &index.into())?;
            if let Some(repeat) = Repeat::confirm(universe, earlier, state)? {
                return Ok(Some(repeat));
            }
        }
        Ok(None)
    }
}
