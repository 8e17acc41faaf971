//! The search's tactic for regular growth: it tries a guess and its proof at ever further generations.

use super::drawing::Drawing;
use super::guess::Guesser;
use super::verdict::conclusion;
use super::window::Prospect;
use crate::analysis::forecast::Conclusion;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The first try is at this many times the pattern's size.
const FIRST_DISTANCE_LOG2: u64 = 8;
const FIRST_GENERATION_LOG2: u64 = 16;
const LAST_GENERATION_LOG2: u64 = 56;
const DISTANCE_BETWEEN_TRIES_LOG2: u64 = 3;
/// A try may look for laps with this much work, or with as much as all the tries before it had.
const LEAST_ALLOWANCE: u64 = 1 << 20;

pub(in crate::analysis) struct Surveyor {
    /// Generation 0.
    start: State,
    state: State,
    /// The generations at which a try ran out of work while it looked for a lap.
    cut_short: Vec<State>,
    origin: [BigInt; 2],
    next_try_log2: u64,
    guesser: Guesser,
    work: u64,
}

impl Surveyor {
    /// `state` is generation 0 of `pattern`.
    pub fn new(pattern: &Pattern, state: &State) -> Self {
        let bounds = pattern.bounds().unwrap_or_default();
        let extent = (&bounds.width).max(&bounds.height);
        Self {
            start: state.clone(),
            state: state.clone(),
            cut_short: Vec::new(),
            next_try_log2: (extent.bits() + FIRST_DISTANCE_LOG2).max(FIRST_GENERATION_LOG2),
            guesser: Guesser::new(extent.to_f64().unwrap_or(f64::MAX)),
            origin: [
                bounds.x + BigInt::from(bounds.width / 2u8),
                bounds.y + BigInt::from(bounds.height / 2u8),
            ],
            work: 0,
        }
    }

    /// A try looks a little past its own generation, but never as far again.
    pub fn has_work(&self, limit: &BigUint) -> bool {
        self.next_try_log2 <= LAST_GENERATION_LOG2 && self.next_try_log2 + 1 < limit.bits()
    }

    /// Takes one jump, or makes one try.
    pub fn step(&mut self, universe: &mut Universe) -> Result<Option<Conclusion>, Stopped> {
        let (generation, before) = (1i64 << self.next_try_log2, universe.budget().work());
        let mut found = None;
        if self.state.generation < generation.unsigned_abs().into() {
            self.state = universe.jump(&self.state, &generation.unsigned_abs().into())?;
        } else {
            let work_limit = before + self.work.max(LEAST_ALLOWANCE);
            found = self.try_at(universe, self.state.clone(), work_limit)?;
            if found.is_none() && universe.budget().work() >= work_limit {
                self.cut_short.push(self.state.clone());
            }
            self.next_try_log2 += DISTANCE_BETWEEN_TRIES_LOG2;
        }
        self.work += universe.budget().work() - before;
        // Work depends on timings. With the laps that are known now, the generation of the proof does not.
        if let Some(Conclusion::Grows(_)) = found {
            for state in std::mem::take(&mut self.cut_short) {
                if let earlier @ Some(_) = self.try_at(universe, state, 0)? {
                    return Ok(earlier);
                }
            }
        }
        Ok(found)
    }

    fn try_at(
        &mut self,
        universe: &mut Universe,
        state: State,
        work_limit: u64,
    ) -> Result<Option<Conclusion>, Stopped> {
        let generation = state.generation.to_i64().expect("no try is past the last generation");
        let prospect = Prospect::new(universe, state, generation, &self.origin)?;
        let Some(corners) = self.guesser.corners(universe, &prospect, work_limit)? else { return Ok(None) };
        let Some(drawing) = Drawing::proved(&prospect, corners, universe.budget())? else { return Ok(None) };
        conclusion(universe, &self.start, &prospect, &drawing)
    }
}
