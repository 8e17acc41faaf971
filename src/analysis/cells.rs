//! Work on cells and trees outside the engine, which takes memory from the engine's tables when it has to.

use super::reason::Reason;
use crate::budget::{Reservation, Stopped};
use crate::engine::{State, Universe};
use crate::pattern::{Bitmap, Bounds, CellList, Operation, Pattern, Point};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A list is copied a few times over while it is taken apart, and each small part has its own allocation.
pub(super) const BYTES_PER_CELL: usize = 8 * size_of::<Point>();
/// Laying even the smallest trees over each other takes this much work.
const MIN_XOR_WORK: usize = 500;

/// A copy of the state's cells.
pub(super) fn view(universe: &mut Universe, state: &State) -> Result<Pattern, Stopped> {
    let pattern = universe.snapshot(state)?;
    // This pays for the looks at its box and its population that follow.
    universe.budget().spend(pattern.dot_tree().bytes() / 16)?;
    Ok(pattern)
}

/// The exclusive or of the two states of each cell.
pub(super) fn xor(universe: &mut Universe, first: &Pattern, second: &Pattern) -> Result<Pattern, Stopped> {
    universe.budget().spend(MIN_XOR_WORK + (first.tree.bytes() + second.tree.bytes()) / 2)?;
    let rule = universe.rule().clone();
    universe.with_room(|budget| {
        let [first, second] = [first, second].map(|pattern| pattern.dots_in(rule.grain(), budget));
        Pattern::of_dots(first?.overlay(Operation::ExclusiveOr, &second?, budget)?, rule.clone(), budget)
    })
}

/// The cells whose x and y are both from `-radius` to `radius`.
pub(super) fn crop(
    universe: &mut Universe,
    pattern: &Pattern,
    radius: &num_bigint::BigInt,
) -> Result<Pattern, Stopped> {
    let side = radius.magnitude() * 2u8 + 1u8;
    let window = Bounds { x: -radius, y: -radius, width: side.clone(), height: side };
    universe.with_room(|budget| pattern.inside(&window, budget))
}

pub(super) fn are_equal(universe: &mut Universe, first: &Pattern, second: &Pattern) -> Result<bool, Stopped> {
    universe.with_room(|budget| first.equals(second, budget))
}

pub(super) fn to_pattern(universe: &mut Universe, cells: &CellList) -> Result<Pattern, Stopped> {
    let rule = universe.rule().clone();
    universe.with_room(|budget| cells.to_pattern(&rule, budget))
}

/// The pattern's cells with the memory to work on them, unless there are more than `most`, or they are too far out.
pub(super) fn list(
    universe: &mut Universe,
    pattern: &Pattern,
    most: usize,
) -> Result<(CellList, Reservation), Reason> {
    let count = pattern.population().to_usize().filter(|&count| count <= most).ok_or(Reason::Cap)?;
    let memory = universe.reserve(count.saturating_mul(BYTES_PER_CELL))?;
    Ok((CellList::of(pattern, universe.budget())?.ok_or(Reason::Cap)?, memory))
}

/// The next generation, in a rule without B0.
pub(super) fn step(universe: &mut Universe, cells: &CellList) -> Result<CellList, Stopped> {
    let [next, _] = step_bitmap(universe, &Bitmap::of(cells, universe.budget())?)?;
    next.list(universe.budget())
}

/// Like `step`, with the cells that change.
pub(super) fn step_bitmap(universe: &mut Universe, cells: &Bitmap) -> Result<[Bitmap; 2], Stopped> {
    if universe.rule().grid.is_none() {
        let rule = universe.rule().clone();
        return universe.with_room(|budget| cells.step(&rule, budget));
    }
    let cells = cells.list(universe.budget())?;
    let pattern = to_pattern(universe, &cells)?;
    let (next, budget) = (run_alone(universe, &pattern, 1)?, universe.budget());
    let next = CellList::of(&next, budget)?.ok_or(Stopped::StripTooLong)?;
    Ok([Bitmap::of(&next, budget)?, Bitmap::of(&next.xor(&cells), budget)?])
}

pub(super) fn run_alone(
    universe: &mut Universe,
    pattern: &Pattern,
    generations: i64,
) -> Result<Pattern, Stopped> {
    let state = universe.load(pattern, 0u8.into())?;
    let later = universe.advance(&state, &generations.unsigned_abs().into())?;
    view(universe, &later)
}

/// The longer side of the pattern's box.
pub(super) fn longer_side(pattern: &Pattern) -> BigUint {
    pattern.bounds().map(|bounds| bounds.width.max(bounds.height)).unwrap_or_default()
}
