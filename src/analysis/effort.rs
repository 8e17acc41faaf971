//! Work on cells and trees outside the engine, kept within the engine's limits of time and memory.

use crate::engine::{State, Universe};
use crate::limits::Stopped;
use crate::pattern::{Bitmap, CellList, Pattern, Word};
use num_traits::ToPrimitive;

/// What handling one cell of a list costs, in lookups.
const CELL_LOOKUPS: usize = 8;
/// A list is copied a few times over while it is stepped or taken apart.
const CELL_BYTES: usize = 4 * size_of::<Word>();

/// A copy of the state's cells.
pub(super) fn view(universe: &mut Universe, state: &State) -> Result<Pattern, Stopped> {
    let pattern = universe.snapshot(state)?;
    universe.spend(pattern.tree.bytes() / 8)?;
    Ok(pattern)
}

pub(super) fn xor(universe: &mut Universe, first: &Pattern, second: &Pattern) -> Result<Pattern, Stopped> {
    // Each tree is moved, which takes up to four times its size, and the result is hashed.
    let bytes = first.tree.bytes() + second.tree.bytes();
    universe.make_room(12 * bytes)?;
    universe.spend(bytes + 500)?;
    Ok(first.xor(second))
}

/// The pattern's cells, unless there are more than `most` or they are too far out.
pub(super) fn list(
    universe: &mut Universe,
    pattern: &Pattern,
    most: usize,
) -> Result<Option<CellList>, Stopped> {
    let Some(count) = pattern.population().to_usize().filter(|&count| count <= most) else { return Ok(None) };
    if universe.make_room(count.saturating_mul(CELL_BYTES)).is_err() {
        return Ok(None);
    }
    universe.spend(count * CELL_LOOKUPS)?;
    Ok(CellList::of(pattern))
}

/// Counts one pass over cells, or words of them.
pub(super) fn pass<T>(universe: &mut Universe, cells: &[T]) -> Result<(), Stopped> {
    universe.spend(cells.len() * CELL_LOOKUPS)
}

/// The next generation, in a rule without B0.
pub(super) fn step(universe: &mut Universe, cells: &CellList) -> Result<CellList, Stopped> {
    step_bitmap(universe, &Bitmap::of(cells)).map(|[next, _]| next.list())
}

/// Like `step`, with the cells that change.
pub(super) fn step_bitmap(universe: &mut Universe, cells: &Bitmap) -> Result<[Bitmap; 2], Stopped> {
    pass(universe, cells.words())?;
    if universe.rule().grid.is_none() {
        return Ok(cells.step(&universe.rule().table, |_, _| ()));
    }
    let cells = cells.list();
    let next = CellList::of(&run_alone(universe, &cells.to_pattern(), 1)?).ok_or(Stopped::StripTooLong)?;
    Ok([Bitmap::of(&next), Bitmap::of(&next.xor(&cells))])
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
