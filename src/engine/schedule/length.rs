//! How long a jump on the quadtree should be.
//!
//! A run first tries all its generations in one jump, so a fast run stays a single jump. A jump that proves too
//! long is given up for shorter ones, which find its partial results in the memo. That way there is always a
//! recent state to save or to report.

use super::facts::{Measurement, Outcome};

/// No jump is shorter than 2^this generations, which the kernel takes at once.
const SHORTEST_LOG2: usize = 3;
/// A jump is given up when it has cost this many times its target.
const PATIENCE: u64 = 8;

/// What a jump should cost.
#[derive(Clone, Copy)]
pub(crate) struct Targets {
    pub work: u64,
    /// Sweeping is the price of splitting a run, so a jump may cost this many times its sweep if that is more.
    pub work_to_sweep: u64,
    /// After a collection the memo no longer has all that a jump has done, so giving up is dearer.
    pub has_collected: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Length {
    /// There is no limit until some jump has been given up.
    longest_log2: Option<usize>,
    /// What sweeping cost in the last jump that arrived.
    sweep_work: u64,
    /// The work of all attempts at the current jump.
    spent_work: u64,
}

impl Length {
    pub fn longest_log2(&self) -> usize {
        self.longest_log2.unwrap_or(usize::MAX)
    }

    fn target_work(&self, targets: Targets) -> u64 {
        targets.work.max(self.sweep_work.saturating_mul(targets.work_to_sweep))
    }

    pub fn work_left(&self, targets: Targets) -> u64 {
        let patience = if targets.has_collected { PATIENCE * PATIENCE } else { PATIENCE };
        self.target_work(targets).saturating_mul(patience).saturating_sub(self.spent_work)
    }

    pub fn record(&mut self, measurement: &Measurement, targets: Targets) {
        self.spent_work += measurement.work;
        let shorter_log2 = (measurement.length_log2 - 1).max(SHORTEST_LOG2);
        match measurement.outcome {
            Outcome::Arrived { .. } => {
                let is_cheap = self.spent_work < self.target_work(targets) / 2;
                if is_cheap && self.longest_log2 == Some(measurement.length_log2) {
                    self.longest_log2 = Some(measurement.length_log2 + 1);
                }
                self.sweep_work = measurement.sweep_work;
            }
            // Its turn is over, or its threads were held up. The same jump will be tried again.
            Outcome::GaveUp { .. } if self.work_left(targets) > 0 => return,
            Outcome::GaveUp { generations_log2 } => {
                self.longest_log2 = Some((generations_log2 as usize).clamp(SHORTEST_LOG2, shorter_log2));
            }
            Outcome::Overflowed => self.longest_log2 = Some(shorter_log2),
            Outcome::OutOfMemory => {
                self.longest_log2 = Some((measurement.length_log2 / 2).max(SHORTEST_LOG2))
            }
            Outcome::Unfit => {}
        }
        self.spent_work = 0;
    }
}
