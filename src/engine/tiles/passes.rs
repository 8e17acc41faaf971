//! How one jump of the tiles is split into passes, and where it may end.

use std::time::Duration;

/// This is too few passes for anything to cross the margin of a field.
pub(super) const MAX_PASSES: u32 = 1 << 30;

pub(super) struct Passes {
    /// The generations of a first, shorter pass, if there is one.
    odd_generations: u8,
    pass_generations: u8,
    passes_left: u32,
    passes_done: u32,
    pub generations_done: u64,
    deadline: Duration,
}

impl Passes {
    /// `low_bits` are those of the generations that remain, of which there is at least one.
    pub fn new(low_bits: u64, pass_generations: u8, deadline: Duration) -> Self {
        let passes = (low_bits / u64::from(pass_generations) % u64::from(MAX_PASSES)) as u32;
        let odd_generations = (low_bits % u64::from(pass_generations)) as u8;
        let passes_left = if passes == 0 && odd_generations == 0 { MAX_PASSES } else { passes };
        Self { odd_generations, pass_generations, passes_left, passes_done: 0, generations_done: 0, deadline }
    }

    /// The generations of the next pass. Past the deadline it goes on a little, to leave a round number
    /// for the quadtree engines, or to finish if it is more than half-way.
    pub fn next(&self, now: Duration) -> Option<u8> {
        let is_round = self.passes_left.trailing_zeros() >= (self.passes_done / 4).max(1).ilog2();
        let may_stop = is_round && self.generations_done > 0 && self.passes_left > self.passes_done;
        let is_over = self.passes_left == 0 || (now >= self.deadline && may_stop);
        if self.odd_generations > 0 {
            Some(self.odd_generations)
        } else {
            (!is_over).then_some(self.pass_generations)
        }
    }

    pub fn count(&mut self, generations: u8) {
        self.generations_done += u64::from(generations);
        if std::mem::take(&mut self.odd_generations) == 0 {
            (self.passes_left, self.passes_done) = (self.passes_left - 1, self.passes_done + 1);
        }
    }
}
