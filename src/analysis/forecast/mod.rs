//! One proof for ash with escaping ships, for guns and for puffers: a formula for the whole future.
//!
//! Look at a pattern once a *lap* of Q generations, from a *frame* that moves with its engine, if it has
//! one. All that changes from lap to lap is then a few *fronts*: fixed sets of cells that flip, each moving
//! by its own step. A ship is a front. So is the far end of a stream, and that one leaves a *trail*.
//! With A the first view, view k is
//!
//! > W(k) = A xor, for each front D with step s, (D xor D + s xor ... xor D + (k - 1) s).
//!
//! From some lap K on, each front is out of sight of A, of the other fronts and of the trails that cross
//! its path. Its surroundings then repeat every m laps, where m exceeds 1 only if it runs along a faster
//! trail. So if the real pattern equals W(k) for k from K to K + m + 1, it does for ever: a cell far from
//! every front has the surroundings that it had a lap ago, and a cell near one has those that another cell
//! had m laps ago.
//!
//! `probe` and `guess` only suggest a formula. `trial` is the proof.

mod emitter;
mod front;
mod guess;
mod probe;
mod prover;
mod trial;

pub(super) use emitter::Trail;
pub(super) use prover::{Proof, Prover};

use super::effort::{view, xor};
use crate::engine::{State, Universe};
use crate::limits::Stopped;
use crate::pattern::{Pattern, Point};
use front::Front;
use num_bigint::{BigInt, BigUint};

/// The formula. Its coordinates are those of the frame, in which the first view has its corner at 0.
pub(super) struct Forecast {
    /// The generation of the first view.
    start: BigUint,
    /// Where the frame's origin is then.
    origin: [BigInt; 2],
    /// Q.
    pub lap: i64,
    /// How far the frame moves in a lap.
    frame: Point,
    first_view: Pattern,
    fronts: Vec<Front>,
    /// The first view and the fronts are within this distance of each other, and of the origin.
    extent: BigInt,
}

/// A part of the final state that has one velocity.
pub(super) struct Flock {
    /// In place, at the generation of the horizon.
    pub cells: Pattern,
    pub moved_in_lap: Point,
}

fn shifted(pattern: &Pattern, step: Point, times: &BigInt) -> Pattern {
    pattern.offset(times * step.x, times * step.y)
}

impl Forecast {
    pub fn generation(&self, laps: &BigInt) -> BigUint {
        &self.start + (laps * self.lap).magnitude()
    }

    /// What a view of lap `laps` is on the plane.
    fn placed(&self, view: &Pattern, laps: &BigInt) -> Pattern {
        shifted(view, self.frame, laps).offset(self.origin[0].clone(), self.origin[1].clone())
    }

    /// W(`laps`).
    fn predict(&self, universe: &mut Universe, laps: &BigInt) -> Result<Pattern, Stopped> {
        let mut flipped = Pattern::from_cells([]);
        for front in &self.fronts {
            let swept = front.sweep(universe, laps)?;
            flipped = xor(universe, &flipped, &swept)?;
        }
        xor(universe, &self.first_view, &flipped)
    }

    fn holds_at(&self, universe: &mut Universe, state: &State, laps: &BigInt) -> Result<bool, Stopped> {
        Ok(self.placed(&self.predict(universe, laps)?, laps) == view(universe, state)?)
    }

    /// The laps after which things that part by `distance` in `laps` laps are out of each other's sight.
    /// What decides a cell's next lap, with the cell itself, is within 2Q of the front that changes it.
    fn laps_to_part(&self, distance: i128, laps: i128) -> BigInt {
        (&self.extent + 4 * self.lap) * laps / distance + 2
    }

    /// K.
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

    fn trailing_fronts(&self) -> impl Iterator<Item = &Front> {
        self.fronts.iter().filter(|front| front.leaves_trail())
    }

    /// m, unless it is too large to check.
    fn laps_to_repeat(&self) -> Option<i64> {
        const MOST: i64 = 64;
        let mut laps =
            self.fronts.iter().flat_map(|front| self.trailing_fronts().map(|trail| front.laps_along(trail)));
        laps.try_fold(1, |all, laps| {
            (laps <= MOST).then(|| num_integer::lcm(all, laps)).filter(|&all| all <= MOST)
        })
    }

    /// Without trails: the state at the horizon, split by velocity.
    pub fn flocks(&self, universe: &mut Universe) -> Result<Vec<Flock>, Stopped> {
        let (horizon, mut rest, mut flocks) = (self.horizon(), self.first_view.clone(), Vec::new());
        for front in &self.fronts {
            // A sweep leaves the ships where they began and where they are, far apart.
            let ships = front.sweep(universe, &(&horizon * 2u8))?.crop(&self.extent);
            rest = xor(universe, &rest, &ships)?;
            let cells = self.placed(&shifted(&ships, front.step, &horizon), &horizon);
            flocks.push(Flock { cells, moved_in_lap: self.frame + front.step });
        }
        flocks.push(Flock { cells: self.placed(&rest, &horizon), moved_in_lap: self.frame });
        flocks.retain(|flock| !flock.cells.is_empty());
        Ok(flocks)
    }
}
