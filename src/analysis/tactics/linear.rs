//! Proves ash with ships, guns and puffers. Samplers suggest laps, and the forecasts from those are verified.
//!
//! The *near* sampler samples from generation 0 on, and finds long periods. The *far* sampler samples for a
//! while at generations that double, and finds what settles late. It gets two thirds of the work.

use super::observations::Observations;
use super::tactic::{Bid, Tactic};
use crate::analysis::cells::longer_side;
use crate::analysis::forecast::{Comparison, INTERVAL, Sampler, Verification, guess};
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::{State, Universe};
use num_bigint::BigUint;

const FIRST_FAR_STOP: u32 = 256;
const LAST_FIRST_STOP: u32 = 1 << 16;
const FIRST_FAR_SAMPLES: usize = 24;
/// A sampler stops after this many samples, since a longer lap would be too dear to verify.
const MAX_SAMPLES: usize = 1 << 17;

struct LinearTactic {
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

pub(super) fn tactic(seen: &Observations, budget: &Budget) -> Option<Box<dyn Tactic>> {
    // Its proofs rest on locality, which B0 rules and bounded grids lack.
    seen.pattern.rule.is_local().then_some(())?;
    Some(Box::new(LinearTactic {
        near: Sampler::new(seen.origin().clone(), budget),
        far: Sampler::new(seen.origin().clone(), budget),
        // Little settles before light has crossed the pattern, and samples of a large one are dear.
        far_stop: (BigUint::from(1u8) << longer_side(&seen.pattern).bits())
            .clamp(FIRST_FAR_STOP.into(), LAST_FIRST_STOP.into()),
        far_samples: FIRST_FAR_SAMPLES,
        charged: [0; 2],
        suggestions: Vec::new(),
        rounds: 0,
        verification: None,
        current: 0,
    }))
}

impl LinearTactic {
    fn open_samplers(&self, limit: &BigUint) -> [bool; 2] {
        let has_room = |generation: &BigUint| generation + INTERVAL.unsigned_abs() <= *limit;
        [
            self.near.samples() < MAX_SAMPLES && has_room(&self.near.state.generation),
            has_room(&self.far_stop) && has_room(&self.far.state.generation),
        ]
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
            self.far_samples = (self.far_samples * 3 / 2).min(MAX_SAMPLES);
            self.far = Sampler::new(self.far.state.clone(), universe.budget());
        }
        Ok(())
    }
}

impl Tactic for LinearTactic {
    fn bid(&self, seen: &Observations) -> Option<Bid> {
        let has_guess = self.verification.is_some() || !self.suggestions.is_empty();
        (seen.is_spreading && (has_guess || self.open_samplers(&seen.limit).contains(&true)))
            .then_some(1.into())
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        let limit = &seen.limit;
        let before = universe.budget().work();
        if let Some(verification) = self.verification.take() {
            match verification.step(universe)? {
                Comparison::Pending(verification) => self.verification = Some(verification),
                Comparison::Refuted(state) => self.start_again_from(*state, universe.budget()),
                Comparison::Proved(verified) => return seen.conclude(universe, *verified).map(Some),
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
}
