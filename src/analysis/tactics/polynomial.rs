//! Proves all regular growth. It tries a guess and its proof at ever further generations.

use super::observations::Observations;
use super::tactic::{Bid, Tactic};
use crate::analysis::growth::{Guesser, Regular, try_to_prove};
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::{State, Universe};
use crate::pattern::{Bounds, Pattern};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

/// The first try is at this many times the pattern's size.
const FIRST_DISTANCE_LOG2: u64 = 8;
const FIRST_GENERATION_LOG2: u64 = 16;
const LAST_GENERATION_LOG2: u64 = 56;
const DISTANCE_BETWEEN_TRIES_LOG2: u64 = 3;
/// A try may look for laps with this much work, or with as much as all the tries before it had.
const MIN_ALLOWANCE: u64 = 1 << 20;

/// By this much work for each cell, up to a limit, the linear tactic has found nearly all that it will find.
const DELAY_PER_CELL: u64 = 1 << 14;
const LONGEST_DELAY: u64 = 1 << 24;

pub(crate) struct PolynomialTactic {
    state: State,
    /// The generations at which a try ran out of work while it looked for a lap.
    cut_short: Vec<State>,
    /// Where all rays start.
    centre: [BigInt; 2],
    next_try_log2: u64,
    guesser: Guesser,
    work: u64,
}

pub(super) fn tactic(seen: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    let Observations { pattern, .. } = seen;
    (pattern.rule.grid.is_none() && !pattern.rule.has_walls_or_marks())
        .then(|| Box::new(PolynomialTactic::new(pattern, seen.origin())) as _)
}

impl PolynomialTactic {
    /// `origin` is generation 0 of `pattern`.
    pub fn new(pattern: &Pattern, origin: &State) -> Self {
        let Bounds { x, y, width, height } = pattern.bounds().unwrap_or_default();
        let extent = (&width).max(&height);
        Self {
            state: origin.clone(),
            cut_short: Vec::new(),
            next_try_log2: (extent.bits() + FIRST_DISTANCE_LOG2).max(FIRST_GENERATION_LOG2),
            guesser: Guesser::new(extent.to_f64().unwrap_or(f64::MAX)),
            centre: [x + BigInt::from(width / 2u8), y + BigInt::from(height / 2u8)],
            work: 0,
        }
    }
}

impl Tactic for PolynomialTactic {
    fn delay(&self, seen: &Observations) -> u64 {
        LONGEST_DELAY.min(DELAY_PER_CELL * seen.cell_count)
    }

    /// A try looks a little past its own generation, but never as far again.
    fn bid(&self, seen: &Observations) -> Option<Bid> {
        let is_in_reach =
            self.next_try_log2 <= LAST_GENERATION_LOG2 && self.next_try_log2 + 1 < seen.limit.bits();
        (seen.is_spreading && is_in_reach).then_some(1.into())
    }

    /// Takes one jump, or makes one try.
    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        let (generation, before) = (BigUint::one() << self.next_try_log2, universe.budget().work());
        let (guesser, centre, mut found) = (&mut self.guesser, &self.centre, None);
        if self.state.generation < generation {
            self.state = universe.jump(&self.state, &generation)?;
        } else {
            let work_limit = before + self.work.max(MIN_ALLOWANCE);
            found = try_to_prove(universe, guesser, (self.state.clone(), centre), work_limit)?;
            if found.is_none() && universe.budget().work() >= work_limit {
                self.cut_short.push(self.state.clone());
            }
            self.next_try_log2 += DISTANCE_BETWEEN_TRIES_LOG2;
        }
        self.work += universe.budget().work() - before;
        // Work depends on timings. With the laps that are known now, the generation of the proof does not.
        if let Some(Regular::Polynomial(_)) = found {
            let mut tries =
                self.cut_short.drain(..).map(|state| try_to_prove(universe, guesser, (state, centre), 0));
            found = tries.find_map(Result::transpose).transpose()?.or(found);
        }
        match found {
            Some(Regular::Linear(verified)) => seen.conclude(universe, *verified).map(Some),
            Some(Regular::Polynomial(growth)) => Ok(Some(Proof::Polynomial(growth))),
            None => Ok(None),
        }
    }
}
