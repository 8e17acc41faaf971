//! Hashes by which a library finds the same pattern again. They are stored, so they never change.

use super::apgcode::orientations;
use crate::pattern::{Bitmap, CellList, Orientation, Pattern, Point, Rule};
use num_traits::ToPrimitive;
use twox_hash::XxHash3_128;

/// A larger pattern has no shape key, since that would delay its fate.
const MOST_CELLS: u64 = 1 << 20;

/// The least hash of any phase, in any orientation. A sum over the cells needs no sorting.
pub(super) struct Key {
    rule: String,
    orientations: Vec<Orientation>,
    /// The population comes first, so that most phases need no hashing.
    least: Option<(usize, u128)>,
}

impl Key {
    pub fn new(rule: &Rule) -> Self {
        Self { rule: rule.to_string(), orientations: orientations(rule).collect(), least: None }
    }

    pub fn consider(&mut self, phase: &Bitmap) {
        let population = phase.population();
        if self.least.is_some_and(|(least, _)| least < population) {
            return;
        }
        let (area, cells) = (phase.area(), Vec::from_iter(phase.points()));
        let hash = |cell: Point| XxHash3_128::oneshot(cell.axes().map(i64::to_le_bytes).as_flattened());
        let sums = self.orientations.iter().map(|orientation| {
            cells.iter().map(|&cell| hash(orientation.place(cell, area))).fold(0, u128::wrapping_add)
        });
        self.least = sums.map(|sum| (population, sum)).chain(self.least).min();
    }

    /// `kind` keeps apart keys that were made in different ways.
    pub fn finish(self, kind: &str) -> Option<u128> {
        let (_, sum) = self.least?;
        Some(XxHash3_128::oneshot(format!("{kind} {} {sum}", self.rule).as_bytes()))
    }
}

pub(super) fn of_shape(pattern: &Pattern) -> Option<u128> {
    pattern.population().to_u64().filter(|&count| count <= MOST_CELLS && pattern.rule.grid.is_none())?;
    let mut key = Key::new(&pattern.rule);
    key.consider(&Bitmap::of(&CellList::of(pattern)?));
    key.finish("shape")
}
