//! Whether a forecast's trails are the output of one engine, and that engine's true period.

use super::formula::Forecast;
use super::front::{Front, copies, folded, stretch};
use crate::analysis::cells::{BYTES_PER_CELL, are_equal, crop, run_alone, step, to_pattern};
use crate::analysis::fate::Source;
use crate::analysis::periodic::Periodic;
use crate::budget::{Budget, Reservation, Stopped};
use crate::engine::Universe;
use crate::pattern::{CellList, Pattern, Point, greatest_small_divisor};
use num_bigint::BigInt;
use num_integer::gcd;
use std::ops::Range;

/// The parts of one object of the output may be this far apart.
const REACHES: [i64; 7] = [1, 2, 4, 8, 16, 32, 64];

/// What an engine leaves behind.
pub(crate) enum Trail {
    /// Each lap adds these cells, which run on their own.
    Objects { cells: CellList, moved_in_lap: Point },
    /// A connected line that stays in place.
    Wick,
}

impl Front {
    /// The trail over these stretches, with the memory to work on it.
    fn unrolled(
        &self,
        universe: &mut Universe,
        stretches: Range<i64>,
    ) -> Result<(CellList, Reservation), Stopped> {
        let count = self.trail.len().saturating_mul(stretches.clone().count());
        let (memory, budget) = (universe.reserve(count.saturating_mul(BYTES_PER_CELL))?, universe.budget());
        Ok((copies(&self.trail, self.step, stretches, budget)?, memory))
    }

    fn spacing(&self, budget: &Budget) -> Result<Point, Stopped> {
        let multiple = num_integer::gcd(self.step.x, self.step.y);
        let unit = Point { x: self.step.x / multiple, y: self.step.y / multiple };
        for part in (1..multiple).filter(|part| multiple % part == 0).map(|part| unit * part) {
            if folded(&self.trail.moved(part), self.step, budget)? == self.trail {
                return Ok(part);
            }
        }
        Ok(self.step)
    }

    /// The clusters of the trail that begin in stretch 1 and end before stretch 4.
    fn whole_clusters(&self, universe: &mut Universe, reach: i64) -> Result<CellList, Stopped> {
        let is_whole = |cluster: &CellList| {
            let stretches = cluster.iter().map(|&cell| stretch(cell, self.step));
            stretches.clone().min() == Some(1) && stretches.max() < Some(4)
        };
        let ((cells, _memory), budget) = (self.unrolled(universe, 0..5)?, universe.budget());
        CellList::union(&Vec::from_iter(cells.clusters(reach, budget)?.into_iter().filter(is_whole)), budget)
    }
}

impl Forecast {
    /// `None` if a trail is not output from the frame's engine: if it grows or burns at its far end.
    pub fn trails(&self, universe: &mut Universe) -> Result<Option<Vec<Trail>>, Stopped> {
        self.trailing_fronts().map(|front| self.trail(universe, front)).collect()
    }

    fn trail(&self, universe: &mut Universe, front: &Front) -> Result<Option<Trail>, Stopped> {
        let moved_in_lap = self.frame + front.step;
        // Ships that are larger than the gaps between them can be told apart only at the head of their stream.
        for reach in REACHES.map(Some).into_iter().chain([None]) {
            let cells = match reach {
                Some(reach) => front.whole_clusters(universe, reach)?,
                None => CellList::of(&front.cells, universe.budget())?.unwrap_or_default(),
            };
            if cells.len() == front.trail.len()
                && folded(&cells, front.step, universe.budget())? == front.trail
            {
                let alone = to_pattern(universe, &cells)?;
                let later = run_alone(universe, &alone, self.lap)?;
                if are_equal(universe, &later, &alone.offset(moved_in_lap.x, moved_in_lap.y))?
                    && self.copies_are_independent(universe, front, &cells)?
                {
                    return Ok(Some(Trail::Objects { cells, moved_in_lap }));
                }
            }
        }
        let is_line = moved_in_lap == Point::ZERO
            && !universe.rule().has_b0()
            && front.whole_clusters(universe, 2)?.is_empty();
        Ok((is_line && self.has_stator(universe, front)?).then_some(Trail::Wick))
    }

    /// Whether the copies of `cells` that make up the trail run in company as each does alone, without sharing a cell. A
    /// still wick can be made of cells that would be ships on their own.
    fn copies_are_independent(
        &self,
        universe: &mut Universe,
        front: &Front,
        cells: &CellList,
    ) -> Result<bool, Stopped> {
        // Lists of cells cannot be stepped in a rule with B0, where no objects of a trail are reported.
        let is_listed = !universe.rule().has_b0();
        let Some(alone) =
            is_listed.then(|| Periodic::least(universe, cells, self.lap.unsigned_abs())).transpose()?
        else {
            return Ok(true);
        };
        let mut phase = alone.cells;
        for _ in 0..alone.period {
            // These are all the copies that can share a neighbour with the first.
            let reach = (phase.area().size().length() + 2) / front.step.length();
            let copies =
                |phase: &CellList, budget: &Budget| copies(phase, front.step, -reach..reach + 1, budget);
            let (now, next) = (copies(&phase, universe.budget())?, step(universe, &phase)?);
            let shares_cell = now.len() < phase.len() * (2 * reach as usize + 1);
            if shares_cell || (reach > 0 && step(universe, &now)? != copies(&next, universe.budget())?) {
                return Ok(false);
            }
            phase = next;
        }
        Ok(true)
    }

    /// Whether some cell of the trail is always alive. Otherwise it may be a stream that only looks still.
    fn has_stator(&self, universe: &mut Universe, front: &Front) -> Result<bool, Stopped> {
        // The damage from the cut ends does not reach the middle within a lap.
        let margin = self.lap / front.step.length() + 2;
        let ((mut cells, _memory), mut stator) =
            (front.unrolled(universe, -margin..margin + 1)?, front.trail.to_vec());
        for _ in 0..self.lap {
            cells = step(universe, &cells)?;
            stator.retain(|&cell| cells.has(cell));
            if stator.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Beyond this radius there are only trails, each repeating out of sight of those that cross it.
    pub fn trails_radius(&self) -> BigInt {
        let fastest = self.fronts.iter().map(|front| front.step.length()).max().unwrap_or(1);
        &self.extent + (self.horizon() + self.laps_to_repeat().unwrap_or(1) + 1) * fastest
    }

    /// What is within `radius` when every front has left.
    pub fn endless(&self, universe: &mut Universe, radius: &BigInt) -> Result<Pattern, Stopped> {
        let slowest = self.fronts.iter().map(|front| front.step.length()).min().unwrap_or(1);
        let late = self.predict(universe, &((radius + &self.extent) / slowest + 2))?;
        crop(universe, &late, radius)
    }

    /// The least move that takes each trail onto itself. It does not depend on the lap.
    pub fn spacings(&self, budget: &Budget) -> Result<Vec<Point>, Stopped> {
        self.trailing_fronts().map(|front| front.spacing(budget)).collect()
    }

    /// Drops prime factors of the lap for as long as the engine and its endless trails still repeat.
    pub(super) fn engine(&self, universe: &mut Universe) -> Result<Source, Stopped> {
        let radius = self.trails_radius();
        let endless = self.endless(universe, &(&radius + 2 * self.lap))?;
        let window = crop(universe, &endless, &radius)?;

        // Where the background flashes, only an even number of generations can be a period.
        let Point { x, y } = self.frame;
        let common = gcd(self.lap >> u8::from(universe.rule().alternates()), gcd(x, y));
        let times = greatest_small_divisor(common, &universe.budget().clone(), |times| {
            let later = run_alone(universe, &endless, self.lap / times)?;
            let later = crop(universe, &later.offset(-x / times, -y / times), &radius)?;
            are_equal(universe, &later, &window)
        })?;
        Ok(Source { period: (self.lap / times).unsigned_abs(), dx: x / times, dy: y / times })
    }
}
