//! A small periodic part with all its phases at hand, for work that looks at it in many generations.

use super::part::Periodic;
use crate::budget::{Budget, Stopped};
use crate::pattern::{Area, CellList, Point, Rule};
use num_integer::Integer;

#[derive(Clone, Debug)]
pub(crate) struct Phases {
    pub all: Vec<CellList>,
    pub moved: Point,
    /// The box of those.
    pub area: Area,
}

impl Phases {
    /// `None` unless `cells` come back within `most` generations.
    pub fn within(
        cells: &CellList,
        most: u64,
        rule: &Rule,
        budget: &Budget,
    ) -> Result<Option<Self>, Stopped> {
        let mut all = Vec::new();
        let part = Periodic::within(cells, most, rule, budget, |phase| all.push(phase.list(budget)))?;
        let all: Vec<CellList> = all.into_iter().collect::<Result<_, _>>()?;
        let area = all.iter().map(CellList::area).reduce(Area::united).unwrap_or_default();
        Ok(part.map(|part| Self { all, moved: part.moved, area }))
    }

    pub fn of(part: &Periodic, rule: &Rule, budget: &Budget) -> Result<Self, Stopped> {
        Ok(Self::within(&part.cells, part.period, rule, budget)?.expect("a periodic part comes back"))
    }

    pub fn period(&self) -> i64 {
        self.all.len() as i64
    }

    pub fn at(&self, generation: i64) -> CellList {
        let (laps, phase) = generation.div_mod_floor(&self.period());
        self.all[phase as usize].moved(self.moved * laps)
    }

    /// The part whose generation 0 is this one's `generation`.
    pub fn part_from(&self, generation: i64) -> Periodic {
        Periodic::part(self.at(generation), self.all.len() as u64, self.moved)
    }

    /// For a ship: the first multiple of its period, going the `way` of 1 or -1 from `generation`, from which it stays
    /// out of `area`.
    pub fn clear_of(&self, area: Area, generation: i64, way: i64) -> i64 {
        let (ahead, behind) = ((area.last - self.area.first).axes(), (self.area.last - area.first).axes());
        let laps_to_pass = |axis: usize| match self.moved.axes()[axis] * way {
            0 => None,
            pace => Some(if pace > 0 { ahead } else { behind }[axis].div_euclid(pace.abs()) + 1),
        };
        let laps = (0..2).filter_map(laps_to_pass).min().expect("a ship moves");
        way * laps.max(Integer::div_ceil(&(way * generation), &self.period())).saturating_mul(self.period())
    }
}
