//! A ship in its place, which shares its phases with others of its kind.

use crate::analysis::periodic::{MovingBox, Periodic, Phases};
use crate::pattern::{Area, CellList, Point};
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Ship {
    pub phases: Arc<Phases>,
    /// At generation `since`, the ship is the first phase moved by `offset`.
    pub since: i64,
    pub offset: Point,
}

impl Ship {
    /// The phase at `generation`, and how far it is moved.
    fn locate(&self, generation: i64) -> (usize, Point) {
        let (elapsed, period) = (generation - self.since, self.phases.all.len() as i64);
        (elapsed.rem_euclid(period) as usize, self.offset + self.phases.moved * elapsed.div_euclid(period))
    }

    pub fn cells_at(&self, generation: i64) -> CellList {
        let (phase, moved) = self.locate(generation);
        self.phases.all[phase].moved(moved)
    }

    /// A box around the ship at `generation`.
    pub fn area_at(&self, generation: i64) -> Area {
        self.phases.area.moved(self.locate(generation).1)
    }

    /// The moving box that has `generation` as its time 0.
    pub fn box_from(&self, generation: i64) -> MovingBox {
        MovingBox::of_lap(self.area_at(generation), self.phases.all.len() as u64, self.phases.moved)
    }

    /// The ship, run back to generation 0.
    pub fn periodic(&self) -> Periodic {
        Periodic::part(self.cells_at(0), self.phases.all.len() as u64, self.phases.moved)
    }
}
