//! Hashes by which a library finds the same pattern again. They are stored, so they never change.

use super::apgcode::orientations;
use crate::budget::{Budget, Stopped};
use crate::pattern::{Area, Bitmap, Orientation, Pattern, Point, Rule, hexagonal_turns};
use num_traits::ToPrimitive;
use twox_hash::XxHash3_128;

/// A larger pattern has no shape key, since that would delay its fate.
const MOST_CELLS: usize = 1 << 20;

/// The least hash of any phase, in any orientation. A sum over the cells needs no sorting.
pub(super) struct Key {
    rule: String,
    orientations: Vec<Orientation>,
    /// The population comes first, so that most phases need no hashing.
    least: Option<(usize, u128)>,
    /// A key in a hexagonal rule keeps the given orientation. These are the keys of the other eleven.
    turned: Vec<Key>,
}

impl Key {
    pub fn new(rule: &Rule) -> Self {
        let key = || Self {
            rule: rule.to_string(),
            orientations: orientations(rule).collect(),
            least: None,
            turned: Vec::new(),
        };
        let others = if rule.table.is_hexagonal() { 1..hexagonal_turns().count() } else { 0..0 };
        Self { turned: others.map(|_| key()).collect(), ..key() }
    }

    pub fn consider(&mut self, phase: &Bitmap, budget: &Budget) -> Result<(), Stopped> {
        let population = phase.population();
        if self.least.is_some_and(|(least, _)| least < population) {
            return Ok(());
        }
        for (key, turn) in self.turned.iter_mut().zip(hexagonal_turns().skip(1)) {
            let cells = || phase.points().map(&turn);
            let area = cells().map(|cell| Area { first: cell, last: cell }).reduce(Area::united);
            key.add_phase(cells(), population, area.unwrap_or_default(), budget)?;
        }
        self.add_phase(phase.points(), population, phase.area(), budget)
    }

    fn add_phase(
        &mut self,
        cells: impl Iterator<Item = Point>,
        population: usize,
        area: Area,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        const CELLS_PER_PAYMENT: usize = 1024;
        let hash = |cell: Point| XxHash3_128::oneshot(cell.axes().map(i64::to_le_bytes).as_flattened());
        let mut sums = vec![0u128; self.orientations.len()];
        for (cell, count) in cells.zip(1usize..) {
            for (sum, orientation) in sums.iter_mut().zip(&self.orientations) {
                *sum = sum.wrapping_add(hash(orientation.place(cell, area)));
            }
            if count.is_multiple_of(CELLS_PER_PAYMENT) {
                budget.spend(2 * CELLS_PER_PAYMENT)?;
            }
        }
        self.least = sums.into_iter().map(|sum| (population, sum)).chain(self.least).min();
        Ok(())
    }

    /// `kind` keeps apart keys that were made in different ways.
    pub fn finish(&self, kind: &str) -> Option<u128> {
        let (_, sum) = self.least?;
        Some(XxHash3_128::oneshot(format!("{kind} {} {sum}", self.rule).as_bytes()))
    }

    /// The keys that the same object has when it is stored in another orientation.
    pub fn finish_turned(&self, kind: &str) -> Vec<u128> {
        self.turned.iter().filter_map(|key| key.finish(kind)).collect()
    }
}

pub(super) fn of_shape(pattern: &Pattern, budget: &Budget) -> Option<u128> {
    let population = pattern
        .population()
        .to_usize()
        .filter(|&count| count <= MOST_CELLS && pattern.rule.grid.is_none())?;
    let area = if pattern.is_empty() { Area::default() } else { pattern.area()? };
    let (mut key, _memory) = (Key::new(&pattern.rule), budget.reserve(pattern.tree.scan_bytes()).ok()?);
    let cells = pattern.cells_in_box().map(|(x, y)| area.first + Point { x: x as i64, y: y as i64 });
    key.add_phase(cells, population, area, budget).ok()?;
    key.finish("shape")
}
