//! A small pattern at some generation: the rest in a fixed grid, and the ships that were lifted out of it.

use super::detector::ShipDetector;
use super::lifted::LiftedShips;
use crate::engine::{FixedGrid, Overflow};
use crate::pattern::{CellList, Point};

/// The fixed grid is searched for ships once in this many generations.
pub(super) const INSPECTION_INTERVAL: i64 = 32;

#[derive(Clone)]
pub(super) struct Soup {
    pub grid: FixedGrid,
    pub lifted: LiftedShips,
    pub generation: i64,
}

impl Soup {
    pub fn new(grid: FixedGrid) -> Self {
        Self { grid, lifted: LiftedShips::default(), generation: 0 }
    }

    pub fn start(&mut self, cells: &CellList) -> Result<(), Overflow> {
        (self.lifted, self.generation) = (LiftedShips::default(), 0);
        self.grid.start(cells)
    }

    /// Runs to generation `goal`, and returns the work.
    pub fn advance_to(&mut self, goal: i64, detector: &mut ShipDetector) -> Result<usize, Overflow> {
        const PASS: i64 = FixedGrid::LONGEST_PASS as i64;
        let mut work = 0;
        while self.generation < goal {
            let generations = (goal - self.generation).min(PASS - self.generation % PASS);
            self.lifted.watch(&mut self.grid, self.generation)?;
            work += self.grid.pass(generations as u8)?;
            self.generation += generations;
            if self.generation % INSPECTION_INTERVAL == 0 {
                self.lift_ships(detector)?;
            }
        }
        Ok(work)
    }

    fn lift_ships(&mut self, detector: &mut ShipDetector) -> Result<(), Overflow> {
        // Most large parts are chaos, but ships that fly side by side must be found in the end.
        let is_thorough = self.generation % (16 * INSPECTION_INTERVAL) == 0;
        let size = if is_thorough { Point { x: 192, y: 64 } } else { Point { x: 48, y: 20 } };
        for cells in self.grid.lone_parts(size) {
            if let Some(ship) = detector.ship(&cells, self.generation) {
                self.lifted.lift(ship, &mut self.grid, self.generation)?;
            }
        }
        Ok(())
    }

    pub fn cells(&self) -> CellList {
        self.lifted.ships().fold(self.grid.cells(), |cells, ship| cells.xor(&ship.cells_at(self.generation)))
    }
}
