//! The search's tactic for patterns that spread: samplers suggest laps, and the forecasts from those are verified.
//!
//! The *near* sampler samples from generation 0 on, and finds long periods. The *far* sampler samples for a
//! while at generations that double, and finds what settles late. It gets two thirds of the work.

use super::conclusion::Conclusion;
use super::guess::guess;
use super::sampler::{INTERVAL, Sampler};
use super::verification::{Finding, Verification};
use crate::budget::{Budget, Stopped};
use crate::engine::{State, Universe};
use num_bigint::BigUint;

const FIRST_FAR_STOP: u32 = 256;
const FIRST_FAR_SAMPLES: usize = 24;
/// A sampler stops after this many samples, since a longer lap would be too dear to verify.
const MOST_SAMPLES: usize = 1 << 17;

pub(in crate::analysis) struct Prover {
    origin: State,
    near: Sampler,
    far: Sampler,
    far_stop: BigUint,
    far_samples: usize,
    /// The work of the near and of the far sampler, with that of their guesses.
    charged: [u64; 2],
    /// Laps still to try, from these states.
    suggestions: Vec<(State, i64)>,
    rounds: i64,
    verification: Option<Box<Verification>>,
    /// The sampler whose suggestions are being followed up.
    current: usize,
}

impl Prover {
    pub fn new(origin: &State, budget: &Budget) -> Self {
        Self {
            origin: origin.clone(),
            near: Sampler::new(origin.clone(), budget),
            far: Sampler::new(origin.clone(), budget),
            far_stop: FIRST_FAR_STOP.into(),
            far_samples: FIRST_FAR_SAMPLES,
            charged: [0; 2],
            suggestions: Vec::new(),
            rounds: 0,
            verification: None,
            current: 0,
        }
    }

    fn open_samplers(&self, limit: &BigUint) -> [bool; 2] {
        let has_room = |generation: &BigUint| generation + INTERVAL.unsigned_abs() <= *limit;
        [
            self.near.samples() < MOST_SAMPLES && has_room(&self.near.state.generation),
            has_room(&self.far_stop) && has_room(&self.far.state.generation),
        ]
    }

    pub fn has_work(&self, limit: &BigUint) -> bool {
        self.verification.is_some()
            || !self.suggestions.is_empty()
            || self.open_samplers(limit).contains(&true)
    }

    /// Does a little work, without looking past `limit`.
    pub fn step(&mut self, universe: &mut Universe, limit: &BigUint) -> Result<Option<Conclusion>, Stopped> {
        let before = universe.budget().work();
        if let Some(verification) = self.verification.take() {
            match verification.step(universe, &self.origin)? {
                Finding::Pending(verification) => self.verification = Some(verification),
                Finding::Refuted(state) => self.start_again_from(state, universe.budget()),
                Finding::Proved(conclusion) => return Ok(Some(conclusion)),
            }
        } else if let Some((state, lap)) = self.suggestions.pop() {
            if &state.generation + 3 * lap.unsigned_abs() <= *limit {
                self.verification =
                    guess(universe, &state, lap)?.and_then(|guess| Verification::new(guess, limit));
            }
        } else {
            let open = self.open_samplers(limit);
            self.current = usize::from(!open[0] || (open[1] && self.charged[1] < 2 * self.charged[0]));
            self.sample(universe)?;
        }
        self.charged[self.current] += universe.budget().work() - before + 1;
        Ok(None)
    }

    fn start_again_from(&mut self, state: State, budget: &Budget) {
        self.suggestions.clear();
        if state.generation > self.far_stop {
            self.far_stop = state.generation.clone();
            self.far = Sampler::new(state, budget);
        }
    }

    fn sample(&mut self, universe: &mut Universe) -> Result<(), Stopped> {
        if self.current == 1 && self.far.state.generation < self.far_stop {
            self.far = Sampler::new(universe.jump(&self.far.state, &self.far_stop)?, universe.budget());
            return Ok(());
        }
        let sampler = if self.current == 0 { &mut self.near } else { &mut self.far };
        if let Some(lap) = sampler.step(universe)? {
            // The population may repeat sooner than the pattern does.
            self.rounds += 1;
            let laps = [4 + self.rounds, 4, 3, 2, 1].map(|multiple| (sampler.state.clone(), multiple * lap));
            self.suggestions.extend(laps);
        }
        if self.far.samples() >= self.far_samples {
            self.far_stop = (&self.far_stop << 1u8).max(self.far.state.generation.clone());
            self.far_samples = (self.far_samples * 3 / 2).min(MOST_SAMPLES);
            self.far = Sampler::new(self.far.state.clone(), universe.budget());
        }
        Ok(())
    }
}
