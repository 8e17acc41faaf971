//! Tells whether a few cells are a ship, by running them alone. No rule's ships are known in advance.

use super::ship::Ship;
use crate::analysis::periodic::Phases;
use crate::budget::Budget;
use crate::engine::FixedGrid;
use crate::pattern::{CellList, Point, Rule};
use ahash::AHashMap;
use std::sync::Arc;

const MAX_CELLS: usize = 64;
/// A ship is found if this many full passes, or fewer, make a whole number of its periods.
const MAX_PASSES: usize = 8;
const MAX_SHAPES_KEPT: usize = 256;

pub(super) struct ShipDetector {
    grid: FixedGrid,
    rule: Rule,
    budget: Budget,
    /// The ships seen so far, by shape. They save time, and never change an answer.
    ships: AHashMap<CellList, Arc<Phases>>,
}

impl ShipDetector {
    pub fn new(grid: FixedGrid, rule: &Rule, budget: &Budget) -> Self {
        Self { grid, rule: rule.clone(), budget: budget.clone(), ships: AHashMap::new() }
    }

    /// The ship that has these cells at `generation`, unless they are something else.
    pub fn ship(&mut self, cells: &CellList, generation: i64) -> Option<Ship> {
        let shape = (cells.len() <= MAX_CELLS).then(|| cells.shape())?;
        let phases = match self.ships.get(&shape) {
            Some(known) => known.clone(),
            None => {
                let phases = Arc::new(self.trial(&shape)?);
                if self.ships.len() == MAX_SHAPES_KEPT {
                    self.ships.clear();
                }
                self.ships.insert(shape, phases.clone());
                phases
            }
        };
        Some(Ship { since: generation, offset: cells[0] - phases.all[0][0], phases })
    }

    fn trial(&mut self, shape: &CellList) -> Option<Phases> {
        self.grid.start(shape).ok()?;
        let population = self.grid.population();
        for _ in 0..MAX_PASSES {
            self.grid.pass(FixedGrid::LONGEST_PASS).ok()?;
            if self.grid.is_settled() {
                return None;
            }
            if self.grid.population() == population
                && let Some(moved) = shape.displacement_to(&self.grid.cells())
            {
                return (moved != Point::ZERO)
                    .then(|| Phases::within(shape, u64::MAX, &self.rule, &self.budget).ok().flatten())?;
            }
        }
        None
    }
}
