//! Estimates how fast the population of an undecided pattern grows.
//!
//! A replicator is at its smallest in round generations, and at its largest just before them. So the estimator looks
//! shortly before 4, 5, 6 and 7 times each power of two.

use crate::analysis::cells::{longer_side, view};
use crate::analysis::fate::Trend;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::{Pattern, log2};
use num_bigint::BigUint;

/// Copies of a replicator take a few generations to cancel, so a look comes up to this many more ahead of time.
const MAX_LEAD: u8 = 32;
const LOOKS_PER_DOUBLING: usize = 4;
/// The exponent is the slope over this many doublings.
const DOUBLINGS: usize = 4;

pub(crate) struct GrowthEstimator {
    state: State,
    /// The round generation that the next look comes before.
    round: BigUint,
    /// The logarithms of the generation, of the greatest population so far and of the population, at each look.
    looks: Vec<[f64; 3]>,
}

impl GrowthEstimator {
    pub fn new(pattern: &Pattern, origin: State) -> Self {
        Self {
            state: origin,
            round: BigUint::from(4u8) << longer_side(pattern).bits().saturating_sub(5),
            looks: Vec::new(),
        }
    }

    fn next_look(&self) -> BigUint {
        &self.round - (&self.round / 8u8).min(MAX_LEAD.into()) - 1u8
    }

    /// Whether the next look is at `generation` or before.
    pub fn is_behind(&self, generation: &BigUint) -> bool {
        self.next_look() <= *generation
    }

    /// Takes one jump.
    pub fn step(&mut self, universe: &mut Universe) -> Result<(), Stopped> {
        let goal = self.next_look();
        if self.state.generation < goal {
            self.state = universe.jump(&self.state, &goal)?;
        }
        if self.state.generation == goal {
            let greatest = self.looks.last().map_or(0.0, |look| look[1]);
            let population = log2(&view(universe, &self.state)?.population()).max(0.0);
            self.looks.push([log2(&self.round).max(0.0), population.max(greatest), population]);
            self.round += BigUint::from(1u8) << (self.round.bits() - 3);
        }
        Ok(())
    }

    /// What the last few doublings look like, if that is no regular growth. It needs a long run, since a pattern that is
    /// still settling can look like anything.
    pub fn trend(&self) -> Option<Trend> {
        const DOUBLINGS: usize = 12;
        const MIN_GENERATION_LOG2: f64 = 30.0;
        let looks = self.looks.last_chunk::<{ DOUBLINGS * LOOKS_PER_DOUBLING + 1 }>()?;
        let (first, last) = (looks.first()?, looks.last().filter(|last| last[0] >= MIN_GENERATION_LOG2)?);
        // Each third must show the same, so that one late event is not taken for a trend.
        let thirds =
            || (0..3).map(|third| &looks[third * (looks.len() / 3)..=(third + 1) * (looks.len() / 3)]);
        let slope = |looks: &[[f64; 3]]| {
            (looks[looks.len() - 1][1] - looks[0][1]) / (looks[looks.len() - 1][0] - looks[0][0])
        };
        let falls = |looks: &[[f64; 3]]| looks.iter().any(|look| look[2] < look[1] - 1.0);
        let exponent = (last[1] - first[1]) / (last[0] - first[0]);
        if exponent > 0.25 && looks.chunks(looks.len() / 2 + 1).all(falls) {
            Some(Trend::Sawtooth)
        } else if thirds().all(|looks| (0.005..0.25).contains(&slope(looks))) {
            Some(Trend::Logarithmic)
        } else {
            let is_odd = |looks| slope(looks) > 0.25 && (slope(looks) - exponent.round()).abs() > 0.01;
            thirds().all(is_odd).then_some(Trend::Irregular)
        }
    }

    /// The exponent is near 0 for a bounded population, 1 for linear growth and 2 for quadratic growth.
    pub fn exponent(&self) -> Option<f64> {
        let [first, .., last] = self.looks.last_chunk::<{ DOUBLINGS * LOOKS_PER_DOUBLING + 1 }>()?;
        Some((last[1] - first[1]) / (last[0] - first[0]))
    }
}
