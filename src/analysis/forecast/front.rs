//! Cells that flip in each lap, one step further on each time.

use crate::analysis::cells::{to_pattern, xor};
use crate::budget::{Budget, Stopped};
use crate::engine::Universe;
use crate::pattern::{CellList, Pattern, Point};
use num_bigint::BigInt;
use std::ops::Range;

const MAX_FRONTS: usize = 64;

pub(super) fn shifted(pattern: &Pattern, step: Point, times: &BigInt) -> Pattern {
    pattern.offset(times * step.x, times * step.y)
}

pub(super) struct Front {
    /// The cells that flip in the first lap.
    pub cells: Pattern,
    /// How far it moves in a lap. This is never zero, and is different for each front.
    pub step: Point,
    /// The cells that stay flipped behind it, all moved into the stretch of step 0.
    pub trail: CellList,
}

impl Front {
    pub fn new(universe: &mut Universe, cells: &CellList, step: Point) -> Result<Self, Stopped> {
        Ok(Self { trail: folded(cells, step, universe.budget())?, cells: to_pattern(universe, cells)?, step })
    }

    /// Explains the changes of three laps in a row as fronts, none faster than `is_possible` allows.
    pub fn explain(
        universe: &mut Universe,
        mut changes: [CellList; 3],
        is_possible: impl Fn(Point) -> bool,
    ) -> Result<Option<Vec<Self>>, Stopped> {
        let mut fronts = Vec::new();
        while let Some(&first) = changes[0].first() {
            // Unless one front is just overtaking another, the first cell stays the first.
            let step = changes[1].first().map_or(Point::ZERO, |&next| next - first);
            let follows = |cell: Point, state: u8| {
                (1..3).all(|lap| changes[lap].state_at(cell + step * lap as i64) == state)
            };
            if step == Point::ZERO
                || !is_possible(step)
                || fronts.len() == MAX_FRONTS
                || !follows(first, changes[0].state(0))
            {
                return Ok(None);
            }
            let cells = changes[0].filtered(follows, universe.budget())?;
            changes = [0, 1, 2].map(|lap| changes[lap].xor(&cells.moved(step * lap as i64)));
            fronts.push(Self::new(universe, &cells, step)?);
        }
        Ok(Some(fronts))
    }

    pub fn leaves_trail(&self) -> bool {
        !self.trail.is_empty()
    }

    /// The cells that it has flipped an odd number of times after `laps`.
    pub fn sweep(&self, universe: &mut Universe, laps: &BigInt) -> Result<Pattern, Stopped> {
        let mut swept = Pattern::from_cells([]);
        for bit in (0..laps.bits()).rev() {
            swept = xor(universe, &swept, &shifted(&swept, self.step, &(laps >> (bit + 1))))?;
            if laps.bit(bit) {
                swept = xor(universe, &self.cells, &swept.offset(self.step.x, self.step.y))?;
            }
        }
        Ok(swept)
    }

    /// The cross product of the steps: 0 if they are parallel.
    pub fn across(&self, other: &Self) -> i128 {
        let [[x, y], [other_x, other_y]] = [self, other].map(|front| front.step.axes().map(i128::from));
        x * other_y - y * other_x
    }

    /// After how many laps this front sees the same of `other`'s trail again.
    pub fn laps_along(&self, other: &Self) -> i64 {
        let (own, theirs) = (self.step.length(), other.step.length());
        let is_behind = self.across(other) == 0 && (other.step - self.step).length() == theirs - own;
        if is_behind { theirs / num_integer::gcd(own, theirs) } else { 1 }
    }
}

/// How many whole steps from the origin a cell is, along the step's longer axis.
pub(super) fn stretch(cell: Point, step: Point) -> i64 {
    if step.x.abs() >= step.y.abs() { cell.x.div_euclid(step.x) } else { cell.y.div_euclid(step.y) }
}

/// The cells moved by whole steps into stretch 0, each with the exclusive or of the states that meet there.
pub(crate) fn folded(cells: &CellList, step: Point, budget: &Budget) -> Result<CellList, Stopped> {
    let mut cells = budget
        .collect(cells.with_states().map(|(cell, state)| (cell - step * stretch(cell, step), state)))?;
    budget.sort_by(&mut cells, Ord::cmp)?;
    let xor = |copies: &[(Point, u8)]| (copies[0].0, copies.iter().fold(0, |all, copy| all ^ copy.1));
    Ok(CellList::of_states(cells.chunk_by(|a, b| a.0 == b.0).map(xor).filter(|cell| cell.1 != 0)))
}

/// The cells, moved by `step` each of so many `times`.
pub(super) fn copies(
    cells: &CellList,
    step: Point,
    times: Range<i64>,
    budget: &Budget,
) -> Result<CellList, Stopped> {
    let copy = |times: i64| cells.with_states().map(move |(cell, state)| (cell + step * times, state));
    CellList::sorted_states(times.flat_map(copy), budget)
}
