//! What a search knows so far, and the way from a tactic's find to a `Proof`.

use super::estimator::GrowthEstimator;
use crate::analysis::cycles::{BabyGiant, Repeat, Witness, first_generation, moved_copy, state_at};
use crate::analysis::fate::{Cycle, Escape};
use crate::analysis::forecast::Verified;
use crate::analysis::proof::{Linear, Proof};
use crate::budget::{MAX_COUNT_BITS, Stopped};
use crate::engine::{State, Universe};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

/// What a search needs to go on later. Patterns count their generations from the search's start.
pub(crate) struct SearchState {
    pub prints: Vec<u64>,
    pub giant: Pattern,
    pub furthest: Pattern,
}

pub(crate) struct Observations {
    pub pattern: Pattern,
    /// The pattern's population, or 2^32 - 1 if that is less.
    pub cell_count: u64,
    /// No tactic looks past this generation.
    pub limit: BigUint,
    /// The steps from generation 0, which rule out one period after another.
    pub early: BabyGiant,
    /// The latest generation that has been seen, and the one from which it was reached.
    pub furthest: State,
    pub before_furthest: State,
    /// Whether the box has just outgrown all earlier ones, as it does again and again when ships escape.
    pub is_spreading: bool,
    /// Ships that are out of reach, each of another velocity.
    pub escapes: Vec<Escape>,
    pub estimator: GrowthEstimator,
    /// Otherwise the estimator runs only while the pattern spreads.
    pub wants_exponent: bool,
}

impl Observations {
    /// `origin` is generation 0 of `pattern`.
    pub fn new(
        universe: &mut Universe,
        pattern: &Pattern,
        origin: State,
        saved: Option<SearchState>,
    ) -> Result<Self, Stopped> {
        let (early, furthest) = match saved {
            None => (BabyGiant::new(universe, origin.clone())?, origin.clone()),
            Some(SearchState { prints, giant, furthest }) => {
                let [giant, furthest] = [giant, furthest].map(|it| universe.load(&it, it.generation.clone()));
                (BabyGiant::resume(universe, origin.clone(), prints, giant?)?, furthest?)
            }
        };
        let last = BigUint::one() << (MAX_COUNT_BITS - 1);
        Ok(Self {
            pattern: pattern.clone(),
            cell_count: pattern.population().to_u32().unwrap_or(u32::MAX).into(),
            limit: universe.budget().given().max_generation.clone().into_iter().fold(last, BigUint::min),
            early,
            before_furthest: furthest.clone(),
            furthest,
            is_spreading: false,
            escapes: Vec::new(),
            estimator: GrowthEstimator::new(pattern, origin),
            wants_exponent: false,
        })
    }

    pub fn saved(&self, universe: &mut Universe) -> Result<SearchState, Stopped> {
        let [giant, furthest] = [&self.early.giant, &self.furthest]
            .map(|state| Ok(Pattern { generation: state.generation.clone(), ..universe.export(state)? }));
        Ok(SearchState { prints: self.early.whole_prints(), giant: giant?, furthest: furthest? })
    }

    /// Generation 0.
    pub fn origin(&self) -> &State {
        &self.early.anchor
    }

    /// The weight of jumps from the furthest generation, unless they are not due. Most patterns repeat within a few
    /// generations. The further they go, the less likely they are to find anything, and the more their levels cost.
    pub fn weight_of_distance(&self) -> Option<u64> {
        const EARLY_HEAD_START: u8 = 32;
        let is_due =
            *self.early.reached() >= EARLY_HEAD_START.into() && self.furthest.generation < self.limit;
        is_due.then(|| (1 + self.furthest.generation.bits() / 128) * if self.is_spreading { 4 } else { 1 })
    }

    /// Finds the generation of a death, or the start and the least period of a cycle.
    pub fn refine(&self, universe: &mut Universe, witness: Witness) -> Result<Proof, Stopped> {
        let Self { early, before_furthest, furthest, .. } = self;
        let (known, searched) = (
            &[&early.anchor, &early.previous_giant, &early.giant, before_furthest, furthest],
            early.reached(),
        );
        let mut repeat = match witness {
            Witness::Death { alive, dead } => {
                let at = first_generation(universe, [alive], dead, |_, [state]| Ok(state.is_empty()))?;
                return Ok(Proof::Death(at));
            }
            Witness::Repeat(repeat) => repeat,
        };
        let repeats = |universe: &mut Universe, [early, late]: &[State; 2]| {
            Ok(moved_copy(universe, early, late)?.is_some())
        };
        let mut start = repeat.first.generation.clone();
        if !start.is_zero() {
            let pair = [known[0].clone(), state_at(universe, known, &repeat.generations)?];
            start = if repeats(universe, &pair)? {
                BigUint::ZERO
            } else {
                first_generation(universe, pair, start, repeats)?
            };
        }
        repeat.shorten(universe, if start.is_zero() { searched } else { &BigUint::ZERO }, false)?;
        let Repeat { generations: period, moved: [dx, dy], .. } = repeat;
        Ok(Proof::Cycle(Cycle { start, period, dx, dy }))
    }

    pub fn conclude(&self, universe: &mut Universe, verified: Verified) -> Result<Proof, Stopped> {
        let emitter =
            (!verified.trails.is_empty()).then(|| verified.emitter(universe, self.origin())).transpose()?;
        let Verified { forecast, trails, at_horizon } = verified;
        // If all the parts have one velocity, the pattern is in a cycle after all.
        if trails.is_empty() {
            let later = universe.advance(&at_horizon, &forecast.lap.unsigned_abs().into())?;
            if let Some(repeat) = Repeat::confirm(universe, at_horizon.clone(), &later)? {
                return self.refine(universe, Witness::Repeat(repeat));
            }
        }
        Ok(Proof::Linear(Linear { forecast, holds_from: at_horizon.generation, trails, emitter }.into()))
    }
}
