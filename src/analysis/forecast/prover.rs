//! The search's lane for patterns that spread: probes suggest laps, and trials test the forecasts.
//!
//! The *near* probe samples from generation 0 on, and finds long periods. The *far* probe samples for a
//! while at generations that double, and finds what settles late. It gets two thirds of the work.

use super::Forecast;
use super::emitter::Trail;
use super::guess::guess;
use super::probe::{INTERVAL, Probe};
use super::trial::{Finding, Trial};
use crate::analysis::refine::Sighting;
use crate::engine::{State, Universe};
use crate::limits::Stopped;
use num_bigint::BigUint;

const FIRST_FAR_STOP: u32 = 256;
const FIRST_FAR_SAMPLES: usize = 24;
/// A probe's samples are kept outside the memory budget.
const MOST_SAMPLES: usize = 1 << 17;

/// A forecast that holds for ever.
pub(in crate::analysis) struct Proof {
    pub forecast: Forecast,
    pub trails: Vec<Trail>,
    pub at_horizon: State,
}

pub(in crate::analysis) struct Prover {
    near: Probe,
    far: Probe,
    far_stop: BigUint,
    far_samples: usize,
    /// The work of the near and of the far probe, with that of their guesses.
    charged: [u64; 2],
    /// Laps still to try, from these states.
    suggestions: Vec<(State, i64)>,
    rounds: i64,
    trial: Option<Box<Trial>>,
    /// The probe whose suggestions are being followed up.
    current: usize,
}

impl Prover {
    pub fn new(origin: &State) -> Self {
        Self {
            near: Probe::new(origin.clone()),
            far: Probe::new(origin.clone()),
            far_stop: FIRST_FAR_STOP.into(),
            far_samples: FIRST_FAR_SAMPLES,
            charged: [0; 2],
            suggestions: Vec::new(),
            rounds: 0,
            trial: None,
            current: 0,
        }
    }

    fn open_probes(&self, limit: &BigUint) -> [bool; 2] {
        let has_room = |generation: &BigUint| generation + INTERVAL.unsigned_abs() <= *limit;
        [
            self.near.samples() < MOST_SAMPLES && has_room(&self.near.state.generation),
            has_room(&self.far_stop) && has_room(&self.far.state.generation),
        ]
    }

    pub fn has_work(&self, limit: &BigUint) -> bool {
        self.trial.is_some() || !self.suggestions.is_empty() || self.open_probes(limit).contains(&true)
    }

    /// Does a little work, without looking past `limit`.
    pub fn step(&mut self, universe: &mut Universe, limit: &BigUint) -> Result<Option<Sighting>, Stopped> {
        let before = universe.work().total;
        if let Some(trial) = self.trial.take() {
            match trial.step(universe)? {
                Finding::Pending(trial) => self.trial = Some(trial),
                Finding::Refuted(state) => self.start_again_from(state),
                Finding::Proved(sighting) => return Ok(Some(sighting)),
            }
        } else if let Some((state, lap)) = self.suggestions.pop() {
            if &state.generation + 3 * lap.unsigned_abs() <= *limit {
                self.trial = guess(universe, &state, lap)?.and_then(|guess| Trial::new(guess, limit));
            }
        } else {
            let open = self.open_probes(limit);
            self.current = usize::from(!open[0] || (open[1] && self.charged[1] < 2 * self.charged[0]));
            self.probe(universe)?;
        }
        self.charged[self.current] += universe.work().total - before + 1;
        Ok(None)
    }

    fn start_again_from(&mut self, state: State) {
        self.suggestions.clear();
        if state.generation > self.far_stop {
            self.far_stop = state.generation.clone();
            self.far = Probe::new(state);
        }
    }

    fn probe(&mut self, universe: &mut Universe) -> Result<(), Stopped> {
        if self.current == 1 && self.far.state.generation < self.far_stop {
            self.far = Probe::new(universe.leap(&self.far.state, &self.far_stop)?);
            return Ok(());
        }
        let probe = if self.current == 0 { &mut self.near } else { &mut self.far };
        if let Some(lap) = probe.step(universe)? {
            // The population may repeat sooner than the pattern does.
            self.rounds += 1;
            let laps = [4 + self.rounds, 4, 3, 2, 1].map(|multiple| (probe.state.clone(), multiple * lap));
            self.suggestions.extend(laps);
        }
        if self.far.samples() >= self.far_samples {
            self.far_stop = (&self.far_stop << 1u8).max(self.far.state.generation.clone());
            self.far_samples = (self.far_samples * 3 / 2).min(MOST_SAMPLES);
            self.far = Probe::new(self.far.state.clone());
        }
        Ok(())
    }
}
