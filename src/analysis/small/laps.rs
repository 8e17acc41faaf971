//! Notices when the fixed grid is back in place, with a period that need not divide a pass.

use super::soup::{INSPECTION_INTERVAL, Soup};
use crate::engine::FixedGrid;
use crate::pattern::CellList;

/// A short lap is up to so many inspections.
const SHORT: usize = 8;
const MIN_LIFETIME: i64 = 1024;

/// The fixed grid at some earlier inspection.
#[derive(Default)]
struct Sample {
    cells: CellList,
    activity: u128,
    transfers: u64,
    generation: i64,
}

#[derive(Default)]
pub(super) struct LapFinder {
    /// Where the last inspections saw changes, the latest first.
    activities: [u128; SHORT],
    /// It is taken when one of those comes again, and kept for a short lap.
    recent: Sample,
    /// Each of these is kept longer than the one before, so that any period shows.
    lasting: Sample,
}

impl LapFinder {
    /// A number of generations after which the fixed grid is back in place, if one is known by now.
    pub fn look(&mut self, &Soup { ref grid, ref lifted, generation }: &Soup) -> Option<u64> {
        if grid.is_settled() {
            return Some(FixedGrid::LONGEST_PASS.into());
        }
        let (activity, transfers) = (grid.activity(), lifted.transfers);
        let is_back = |sample: &&Sample| {
            (activity, transfers) == (sample.activity, sample.transfers) && grid.cells() == sample.cells
        };
        if let Some(sample) = [&self.recent, &self.lasting].into_iter().find(is_back) {
            return Some(generation.abs_diff(sample.generation));
        }
        let sample = || Sample { cells: grid.cells(), activity, transfers, generation };
        let is_spent = self.recent.generation == 0
            || generation >= self.recent.generation + SHORT as i64 * INSPECTION_INTERVAL;
        if is_spent && self.activities.contains(&activity) {
            self.recent = sample();
        }
        if generation >= 2 * self.lasting.generation + MIN_LIFETIME {
            self.lasting = sample();
        }
        self.activities.rotate_right(1);
        self.activities[0] = activity;
        None
    }
}
