//! Tracks of F117 conduits, which bring a Herschel as a real circuit would.

use super::herschel::Herschel;
use super::layout::{Input, Layout};
use crate::analysis::periodic::Phases;
use crate::budget::{Budget, Stopped};
use crate::pattern::{CellList, Point, Rule};

/// The F117's own repeat time. A conduit that it feeds cannot be shown to need less.
pub(super) const F117_REPEAT_TIME: i64 = 69;
pub(super) const F117_GENERATIONS: i64 = 117;
/// From its input to its output.
const F117_OFFSET: Point = Point { x: 40, y: -6 };
/// Its three eaters, its snake and its block, about its input.
const F117: &[[i64; 2]] = &[
    [19, -17],
    [20, -17],
    [20, -16],
    [7, -15],
    [19, -15],
    [7, -14],
    [8, -14],
    [9, -14],
    [19, -14],
    [20, -14],
    [10, -13],
    [-3, -12],
    [-2, -12],
    [9, -12],
    [10, -12],
    [-2, -11],
    [-2, -10],
    [0, -10],
    [-1, -9],
    [0, -9],
    [22, -8],
    [23, -8],
    [22, -7],
    [23, -7],
    [13, 1],
    [14, 1],
    [13, 2],
    [14, 3],
    [15, 3],
    [16, 3],
    [16, 4],
];

impl Herschel {
    /// The input of the F117 that is so many `conduits` further down a straight track.
    pub(super) fn along_track(self, conduits: i64) -> Self {
        Self { at: self.at + self.orientation.of_point(F117_OFFSET) * conduits, ..self }
    }
}

impl Layout {
    /// This circuit with an F117 at each of `inputs`, and with its generation `from` as 0. `None` if they affect each other.
    pub fn with_f117s(
        &self,
        inputs: impl Iterator<Item = Herschel>,
        from: i64,
        budget: &Budget,
    ) -> Result<Option<Self>, Stopped> {
        let still = &CellList::union(&Vec::from_iter(inputs.map(|input| input.place(F117))), budget)?;
        let both = Phases::within(
            &self.catalysts.at(from).xor(still),
            self.catalysts.all.len() as u64,
            &Rule::LIFE,
            budget,
        )?;
        let fits = |both: &Phases| {
            (0..self.catalysts.period()).all(|now| {
                still.stands_in(&both.at(now)) && both.at(now).xor(still) == self.catalysts.at(from + now)
            })
        };
        Ok(both.filter(fits).map(|catalysts| Self { catalysts, ..self.clone() }))
    }

    /// This conduit after a track of so many F117 `conduits`, with the input of the first.
    pub fn fed(
        &self,
        input: &Input,
        conduits: i64,
        budget: &Budget,
    ) -> Result<Option<(Self, Input)>, Stopped> {
        let &Input::Herschel { place, lead, .. } = input else { return Ok(None) };
        let track = (1..=conduits).map(|back| place.along_track(-back));
        let place = place.along_track(-conduits);
        let fed = self.with_f117s(track, lead - conduits * F117_GENERATIONS, budget)?;
        Ok(fed.map(|layout| (layout, Input::Herschel { place, cells: place.cells(), lead: 0 })))
    }
}
