//! The formula W(k) of a forecast, and the laps for which it has to be checked.

use super::front::{Front, shifted};
use crate::analysis::cells::{are_equal, crop, view, xor};
use crate::analysis::periodic::{Ash, Periodic, union_at};
use crate::analysis::reason::Reason;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::{Pattern, Point, lcm_up_to};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The formula. Its coordinates are those of the frame, in which the first view has its corner at 0.
pub(crate) struct Forecast {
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

    /// The last view up to generation `goal`, if that is later than generation `known`.
    pub fn state_before(
        &self,
        universe: &mut Universe,
        goal: &BigUint,
        known: &BigUint,
    ) -> Result<Option<State>, Stopped> {
        let laps = BigInt::from((goal - &self.start) / self.lap.unsigned_abs());
        if self.generation(&laps) <= *known {
            return Ok(None);
        }
        let view = self.predict(universe, &laps)?;
        universe.load(&self.placed(&view, &laps), self.generation(&laps)).map(Some)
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

    /// How far the frame, and then each front, moves on the plane in a lap.
    pub fn moves(&self) -> Vec<Point> {
        [self.frame].into_iter().chain(self.fronts.iter().map(|front| self.frame + front.step)).collect()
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

    /// Without trails: the parts that the pattern ends as.
    pub fn ash(&self, universe: &mut Universe, holds_from: &BigUint) -> Result<Ash, Reason> {
        let (horizon, mut rest, mut by_move) = (self.horizon(), self.first_view.clone(), Vec::new());
        for front in &self.fronts {
            // A sweep leaves the ships where they began and where they are, far apart.
            let swept = front.sweep(universe, &(&horizon * 2u8))?;
            let ships = crop(universe, &swept, &self.extent)?;
            rest = xor(universe, &rest, &ships)?;
            by_move.push((ships, self.frame + front.step));
        }
        let small = |generation: &BigUint| generation.to_i64().filter(|&it| it < 1 << 60).ok_or(Reason::Cap);
        let (start, mut parts) = (small(&self.start)?, Vec::new());
        for (cells, moved) in by_move.into_iter().chain([(rest, self.frame)]).filter(|it| !it.0.is_empty()) {
            let mut part =
                Periodic::shortened(universe, &self.placed(&cells, &BigInt::ZERO), self.lap, moved)?;
            part.cells = union_at(universe, [&part].into_iter(), -start)?;
            parts.push(part);
        }
        Ok(Ash { parts, from: small(holds_from)?, is_in_place: true })
    }
}
