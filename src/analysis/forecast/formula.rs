//! The formula W(k) of a forecast, and the laps for which it has to be checked.

use super::front::{Front, shifted};
use crate::analysis::effort::{are_equal, crop, view, xor};
use crate::analysis::factors::lcm_up_to;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::{Pattern, Point};
use num_bigint::{BigInt, BigUint};

/// The formula. Its coordinates are those of the frame, in which the first view has its corner at 0.
pub(in crate::analysis) struct Forecast {
    /// The generation of the first view.
    pub(super) start: BigUint,
    /// Where the frame's origin is at that generation.
    pub origin: [BigInt; 2],
    /// The generations from one view to the next, which the argument calls Q.
    pub lap: i64,
    /// How far the frame moves in a lap.
    pub(super) frame: Point,
    pub(super) first_view: Pattern,
    pub(super) fronts: Vec<Front>,
    /// The first view and the fronts are within this distance of each other, and of the origin.
    pub extent: BigInt,
}

/// A part of the final state that has one velocity.
pub(in crate::analysis) struct Flock {
    /// The cells as they stand at the generation of the horizon.
    pub cells: Pattern,
    pub moved_in_lap: Point,
}

impl Forecast {
    pub fn generation(&self, laps: &BigInt) -> BigUint {
        &self.start + (laps * self.lap).magnitude()
    }

    /// What a view of lap `laps` is on the plane.
    pub(super) fn placed(&self, view: &Pattern, laps: &BigInt) -> Pattern {
        shifted(view, self.frame, laps).offset(self.origin[0].clone(), self.origin[1].clone())
    }

    /// The view of lap `laps`, as the formula has it.
    pub(super) fn predict(&self, universe: &mut Universe, laps: &BigInt) -> Result<Pattern, Stopped> {
        let mut flipped = Pattern::from_cells([]);
        for front in &self.fronts {
            let swept = front.sweep(universe, laps)?;
            flipped = xor(universe, &flipped, &swept)?;
        }
        xor(universe, &self.first_view, &flipped)
    }

    pub fn holds_at(&self, universe: &mut Universe, state: &State, laps: &BigInt) -> Result<bool, Stopped> {
        let (predicted, actual) = (self.placed(&self.predict(universe, laps)?, laps), view(universe, state)?);
        are_equal(universe, &predicted, &actual)
    }

    /// The laps after which things that part by `distance` in `laps` laps are out of each other's sight.
    /// What decides a cell's next lap, with the cell itself, is within 2Q of the front that changes it.
    fn laps_to_part(&self, distance: i128, laps: i128) -> BigInt {
        (&self.extent + 4 * self.lap) * laps / distance + 2
    }

    /// The first lap in which every front is too far from the others to affect them. The argument calls it K.
    pub fn horizon(&self) -> BigInt {
        let mut horizon = BigInt::from(4);
        for front in &self.fronts {
            horizon = horizon.max(self.laps_to_part(front.step.length().into(), 1));
            for other in self.fronts.iter().filter(|other| other.step != front.step) {
                horizon = horizon.max(self.laps_to_part((front.step - other.step).length().into(), 1));
                let across = front.across(other);
                if other.leaves_trail() && across != 0 {
                    let along = other.step.x.abs() + other.step.y.abs();
                    horizon = horizon.max(self.laps_to_part(across.abs(), along.into()));
                }
            }
        }
        horizon
    }

    pub(super) fn trailing_fronts(&self) -> impl Iterator<Item = &Front> {
        self.fronts.iter().filter(|front| front.leaves_trail())
    }

    /// The laps after which the surroundings of every front repeat, unless they are too many to check. The argument
    /// calls it m.
    pub fn laps_to_repeat(&self) -> Option<i64> {
        const MOST: i64 = 64;
        let laps =
            self.fronts.iter().flat_map(|front| self.trailing_fronts().map(|trail| front.laps_along(trail)));
        lcm_up_to(laps, MOST)
    }

    /// Without trails: the state at the horizon, split by velocity.
    pub fn flocks(&self, universe: &mut Universe) -> Result<Vec<Flock>, Stopped> {
        let (horizon, mut rest, mut flocks) = (self.horizon(), self.first_view.clone(), Vec::new());
        for front in &self.fronts {
            // A sweep leaves the ships where they began and where they are, far apart.
            let swept = front.sweep(universe, &(&horizon * 2u8))?;
            let ships = crop(universe, &swept, &self.extent)?;
            rest = xor(universe, &rest, &ships)?;
            let cells = self.placed(&shifted(&ships, front.step, &horizon), &horizon);
            flocks.push(Flock { cells, moved_in_lap: self.frame + front.step });
        }
        flocks.push(Flock { cells: self.placed(&rest, &horizon), moved_in_lap: self.frame });
        flocks.retain(|flock| !flock.cells.is_empty());
        Ok(flocks)
    }
}
