//! Ships whose phases are all listed.

use crate::analysis::periodic::{MovingBox, Periodic};
use crate::budget::Budget;
use crate::pattern::{Area, CellList, Point, Rule};
use std::sync::Arc;

/// All the phases of one least period.
pub(super) struct Phases {
    pub all: Vec<CellList>,
    /// The box of all the phases.
    swept: Area,
    moved: Point,
}

impl Phases {
    /// `None` unless `cells` come back within `most` generations.
    pub fn of(cells: &CellList, most: u64, rule: &Rule, budget: &Budget) -> Option<Self> {
        let mut all = Vec::new();
        let ship =
            Periodic::within(cells, most, rule, budget, |phase| all.push(phase.list(budget))).ok()??;
        let all: Vec<CellList> = all.into_iter().collect::<Result<_, _>>().ok()?;
        Some(Self { swept: all.iter().map(CellList::area).reduce(Area::united)?, all, moved: ship.moved })
    }
}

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
        self.phases.swept.moved(self.locate(generation).1)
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
