//! Chooses the tactic whose turn it is, from counts of work alone.

use crate::analysis::cycles::STEP_WORK;
use crate::analysis::tactics::Bid;

/// For each tactic, the work that it has had, times weights that make the less promising ones wait longer.
pub(super) struct Schedule(pub Vec<u64>);

impl Schedule {
    /// The tactic that has had least among those that bid, and its weight for this turn.
    pub fn next(&self, bids: &[Option<Bid>]) -> Option<(usize, u64)> {
        let bids = || bids.iter().enumerate().filter_map(|(tactic, bid)| Some((tactic, (*bid)?)));
        let (tactic, bid) = bids().min_by_key(|&(tactic, _)| self.0[tactic])?;
        let slowed = bids().filter(|other| other.0 != tactic).map(|other| other.1.slows_others).max();
        Some((tactic, bid.weight * slowed.unwrap_or(1)))
    }

    /// Even a turn that the engine does not count takes a little work.
    pub fn charge(&mut self, (tactic, weight): (usize, u64), work: u64) {
        self.0[tactic] += weight * (work + STEP_WORK);
    }
}
