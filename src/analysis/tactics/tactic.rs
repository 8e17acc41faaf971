//! What all tactics have in common.

use super::observations::Observations;
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::Universe;
use crate::pattern::Pattern;

/// The weight of a tactic that is seldom needed.
pub(super) const SIDE_WEIGHT: u64 = 16;

/// How much of the work a tactic asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bid {
    /// How long it waits for each unit of work that it has had.
    pub weight: u64,
    /// The weights of all other tactics are multiplied by this.
    pub slows_others: u64,
}

impl From<u64> for Bid {
    fn from(weight: u64) -> Self {
        Self { weight, slows_others: 1 }
    }
}

/// One way to find a proof.
pub(crate) trait Tactic: Send {
    /// How long it waits before its first turn.
    fn delay(&self, _seen: &Observations) -> u64 {
        0
    }

    /// `None` means that it has nothing to do for now.
    fn bid(&self, seen: &Observations) -> Option<Bid>;

    /// Does a little work. An error ends the whole search.
    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped>;
}

/// A tactic that has one turn, at the start.
pub(super) struct Once(pub Option<fn(&Pattern, &Budget) -> Option<Proof>>);

impl Tactic for Once {
    fn bid(&self, _: &Observations) -> Option<Bid> {
        self.0.map(|_| 1.into())
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        Ok(self.0.take().and_then(|prove| prove(&seen.pattern, universe.budget())))
    }
}
