//! Hashes by which a library finds the same pattern again. They are stored, so they never change.

use crate::analysis::reason::Reason;
use crate::budget::{Budget, Stopped};
use crate::pattern::{Area, Bitmap, Bounds, Orientation, Pattern, Point, Rule, hexagonal_turns};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use twox_hash::XxHash3_128;

/// A larger pattern has no shape key, since that would delay its fate.
const MAX_CELLS: usize = 1 << 20;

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
            rule: rule.signature(),
            // The keys of rule tables were stored before their symmetries were known.
            orientations: if rule.file().is_some() { vec![Orientation(0)] } else { rule.orientations() },
            least: None,
            turned: Vec::new(),
        };
        let others = if rule.file().is_none() && rule.table.is_hexagonal() {
            1..hexagonal_turns().count()
        } else {
            0..0
        };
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
            key.add_phase(
                phase.with_states().map(|(cell, state)| (turn(cell), state)),
                population,
                area.unwrap_or_default(),
                budget,
            )?;
        }
        self.add_phase(phase.with_states(), population, phase.area(), budget)
    }

    /// Like `consider`, for cells with their states. It keeps the given orientation in a hexagonal rule.
    pub fn consider_pattern(&mut self, phase: &Pattern, budget: &Budget) -> Result<(), Reason> {
        let population = phase.dot_tree().cell_count(phase.grain()).to_usize().ok_or(Reason::Cap)?;
        if self.least.is_some_and(|(least, _)| least < population) {
            return Ok(());
        }
        let Bounds { width, height, .. } = phase.bounds_with_walls().unwrap_or_default();
        let last = [width, height].map(|length| BigInt::from(length) - 1u8);
        let area = Area { first: Point::ZERO, last: Point::from_big(last.each_ref()).ok_or(Reason::Cap)? };
        let _memory = budget.reserve(phase.dot_tree().scan_bytes())?;
        let cells = phase.states_in_box().map(|(x, y, state)| (Point { x: x as i64, y: y as i64 }, state));
        Ok(self.add_phase(cells, population, area, budget)?)
    }

    fn add_phase(
        &mut self,
        cells: impl Iterator<Item = (Point, u8)>,
        population: usize,
        area: Area,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        const CELLS_PER_PAYMENT: usize = 1024;
        let hash = |cell: Point, state: u8| {
            XxHash3_128::oneshot_with_seed(
                (state - 1).into(),
                cell.axes().map(i64::to_le_bytes).as_flattened(),
            )
        };
        let mut sums = vec![0u128; self.orientations.len()];
        for ((cell, state), count) in cells.zip(1usize..) {
            for (sum, orientation) in sums.iter_mut().zip(&self.orientations) {
                *sum = sum.wrapping_add(hash(orientation.place(cell, area), state));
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
    if pattern.rule.grid.is_some() || pattern.dot_tree().cell_count(pattern.grain()) > MAX_CELLS.into() {
        return None;
    }
    let mut key = Key::new(&pattern.rule);
    key.consider_pattern(pattern, budget).ok()?;
    key.finish("shape")
}
