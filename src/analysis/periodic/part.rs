//! A periodic pattern as a list of cells, and one pass through its phases.

use crate::analysis::cells::{list, step_bitmap};
use crate::analysis::cycles::Repeat;
use crate::analysis::reason::Reason;
use crate::budget::{Budget, Reservation, Stopped};
use crate::engine::Universe;
use crate::pattern::{Area, Bitmap, CellList, Pattern, Point, Rule};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::sync::Arc;
use std::time::Duration;

/// With no timeout, work on cells still stops at what takes some minutes.
const MAX_CELL_GENERATIONS: u64 = 1 << 32;
/// All the passes over a cycle together are no slower than this.
const CELL_GENERATIONS_PER_SECOND: f64 = 8e6;

#[derive(Clone, Debug)]
pub(crate) struct Periodic {
    pub cells: CellList,
    pub period: u64,
    pub moved: Point,
    /// It covers the cells and their parts. A part itself has none.
    pub(super) _memory: Option<Arc<Reservation>>,
}

/// What every statistic needs.
pub(crate) struct Survey {
    pub populations: Vec<u64>,
    /// The box of all the phases, from this one to the same one moved.
    pub swept: Area,
    /// The greatest width and the greatest height of a phase.
    pub largest: Point,
}

/// Refuses at once what cannot be done in the time that is left.
pub(crate) fn afford(universe: &Universe, cells: u64, generations: u64) -> Result<(), Reason> {
    let work = cells.max(32).checked_mul(generations).filter(|&work| work <= MAX_CELL_GENERATIONS);
    let time = Duration::from_secs_f64(work.ok_or(Reason::Cap)? as f64 / CELL_GENERATIONS_PER_SECOND);
    if universe.budget().time_left().is_some_and(|left| left < time) { Err(Reason::Timeout) } else { Ok(()) }
}

impl Periodic {
    pub fn new(
        universe: &mut Universe,
        pattern: &Pattern,
        period: &BigUint,
        moved: Point,
    ) -> Result<Self, Reason> {
        let period = period.to_u64().ok_or(Reason::Cap)?;
        afford(universe, pattern.population().to_u64().ok_or(Reason::Cap)?, period)?;
        let (cells, memory) = list(universe, pattern, u32::MAX as usize)?;
        Ok(Self { cells, period, moved, _memory: Some(memory.into()) })
    }

    /// Like `new`, with the least period. `pattern` comes back after `lap` generations, moved by `moved`.
    pub fn shortened(
        universe: &mut Universe,
        pattern: &Pattern,
        lap: i64,
        moved: Point,
    ) -> Result<Self, Reason> {
        let first = universe.load(pattern, BigUint::ZERO)?;
        let mut repeat =
            Repeat { first, generations: lap.unsigned_abs().into(), moved: moved.axes().map(Into::into) };
        repeat.shorten(universe, &BigUint::ZERO, false)?;
        let moved = Point::from_big(repeat.moved.each_ref()).ok_or(Reason::Cap)?;
        Self::new(universe, pattern, &repeat.generations, moved)
    }

    pub fn part(cells: CellList, period: u64, moved: Point) -> Self {
        Self { cells, period, moved, _memory: None }
    }

    /// The same object with its least period. `cells` must come back within `period` generations.
    pub fn least(universe: &mut Universe, cells: &CellList, period: u64) -> Result<Self, Stopped> {
        let rule = universe.rule().clone();
        let found = universe.with_room(|budget| Self::within(cells, period, &rule, budget, |_| ()))?;
        Ok(found.expect("a part that runs on its own repeats with the whole"))
    }

    /// `cells` with their least period, if they come back within `most` generations on the plane. `visit` sees each phase on
    /// the way.
    pub fn within(
        cells: &CellList,
        most: u64,
        rule: &Rule,
        budget: &Budget,
        mut visit: impl FnMut(&Bitmap),
    ) -> Result<Option<Self>, Stopped> {
        let (mut later, size) = (Bitmap::of(cells, budget)?, cells.area().size());
        for period in 1..=if cells.is_empty() { 0 } else { most } {
            visit(&later);
            [later, _] = later.step(rule, budget)?;
            if later.population() == cells.len()
                && later.area().size() == size
                && let Some(moved) = cells.displacement_to(&later.list(budget)?)
            {
                return Ok(Some(Self::part(cells.clone(), period, moved)));
            }
        }
        Ok(None)
    }

    /// Shows `visit` each generation, with the cells that change after it.
    pub fn survey(
        &self,
        universe: &mut Universe,
        mut visit: impl FnMut(&mut Universe, u64, [&Bitmap; 2]) -> Result<(), Stopped>,
    ) -> Result<Survey, Stopped> {
        let mut phase = Bitmap::of(&self.cells, universe.budget())?;
        let _memory = universe.reserve((self.period as usize).saturating_mul(size_of::<u64>()))?;
        let mut survey = Survey { populations: Vec::new(), swept: phase.area(), largest: Point::ZERO };
        for generation in 0..self.period {
            let [next, changes] = step_bitmap(universe, &phase)?;
            visit(universe, generation, [&phase, &changes])?;
            let (area, largest) = (next.area(), survey.largest);
            survey.populations.push(phase.population() as u64);
            survey.swept = survey.swept.united(area);
            survey.largest = Point { x: largest.x.max(area.size().x), y: largest.y.max(area.size().y) };
            phase = next;
        }
        Ok(survey)
    }

    /// The number of a ship's lane, unless it is oblique. `origin` is where the origin of its coordinates is in its file.
    pub fn lane(&self, universe: &mut Universe, origin: &[BigInt; 2]) -> Result<Option<BigInt>, Stopped> {
        let across = match self.moved.axes() {
            [_, 0] => Point { x: 0, y: 1 },
            [0, _] => Point { x: 1, y: 0 },
            [x, y] if x.abs() == y.abs() => Point { x: 1, y: -x / y },
            _ => return Ok(None),
        };
        let mut ends = [i64::MAX, i64::MIN];
        self.survey(universe, |_, _, [phase, _]| {
            ends = phase
                .points()
                .map(|cell| across.dot(cell))
                .fold(ends, |[least, most], at| [least.min(at), most.max(at)]);
            Ok(())
        })?;
        Ok(Some(&origin[0] * across.x + &origin[1] * across.y + (ends[0] + ends[1]).div_euclid(2)))
    }

    /// The cells `generations` later, or earlier on the same course.
    pub fn at(&self, generations: i64, rule: &Rule, budget: &Budget) -> Result<CellList, Stopped> {
        let period = self.period.cast_signed();
        let mut cells = Bitmap::of(&self.cells.moved(self.moved * generations.div_euclid(period)), budget)?;
        for _ in 0..generations.rem_euclid(period) {
            [cells, _] = cells.step(rule, budget)?;
        }
        cells.list(budget)
    }
}

/// All the cells of `parts` at `time`.
pub(crate) fn union_at<'a>(
    universe: &mut Universe,
    parts: impl Iterator<Item = &'a Periodic>,
    time: i64,
) -> Result<CellList, Stopped> {
    let rule = universe.rule().clone();
    let at = |part: &Periodic| universe.with_room(|budget| part.at(time, &rule, budget));
    let parts: Vec<CellList> = parts.map(at).collect::<Result<_, _>>()?;
    CellList::union(&parts, universe.budget())
}

/// The least and the greatest of some populations.
pub(crate) fn range(populations: impl Iterator<Item = u64>) -> [u64; 2] {
    populations.fold([u64::MAX, 0], |[least, most], count| [least.min(count), most.max(count)])
}
