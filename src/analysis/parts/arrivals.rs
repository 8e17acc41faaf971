//! When each of the ships of a pattern first meets something.

use crate::analysis::cells::{run_alone, step_bitmap, to_pattern};
use crate::analysis::periodic::Phases;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{Bitmap, CellList};

/// The ships are looked at once in so many generations, and then the generations between are searched.
const INTERVAL: usize = 16;
const MIN_LEAP: i64 = 256;
/// A ship that has left the pattern's box by this much meets nothing of interest.
const MARGIN: i64 = 64;

/// For each of `ships`, which stand in `cells`: the first generation in which it is not whole and untouched.
/// Generations after `limit` need not be searched.
pub(crate) fn arrivals(
    universe: &mut Universe,
    cells: &CellList,
    ships: &[Phases],
    limit: i64,
) -> Result<Vec<Option<i64>>, Stopped> {
    let (mut found, mut now) = (vec![None; ships.len()], Bitmap::of(cells, universe.budget())?);
    let home = cells.area().padded(MARGIN);
    let mut flying = Vec::from_iter(ships.iter().map(|ship| ship.clear_of(home, 0, 1)).enumerate());
    let (mut first, mut leap) = (0, 0);
    loop {
        flying.retain(|&(index, last)| found[index].is_none() && first < last && first <= limit);
        if flying.is_empty() {
            return Ok(found);
        }
        // A long flight is left to the engine, in leaps that grow for as long as no ship arrives.
        if leap >= MIN_LEAP {
            let pattern = to_pattern(universe, &now.list(universe.budget())?)?;
            let later =
                CellList::of(&run_alone(universe, &pattern, leap)?, universe.budget())?.unwrap_or_default();
            if flying.iter().all(|&(index, _)| ships[index].at(first + leap).stands_in(&later)) {
                (now, first, leap) = (Bitmap::of(&later, universe.budget())?, first + leap, 2 * leap);
            } else {
                leap /= 4;
            }
            continue;
        }
        let mut frames = vec![now];
        for _ in 0..INTERVAL {
            let [next, _] = step_bitmap(universe, &frames[frames.len() - 1])?;
            frames.push(next);
        }
        let latest = frames[INTERVAL].list(universe.budget())?;
        let mut lists = Vec::new();
        for &(index, _) in &flying {
            let stands =
                |offset: usize, cells: &CellList| ships[index].at(first + offset as i64).stands_in(cells);
            universe.budget().spend(16 * ships[index].all[0].len())?;
            if !stands(INTERVAL, &latest) {
                if lists.is_empty() {
                    lists =
                        frames.iter().map(|frame| frame.list(universe.budget())).collect::<Result<_, _>>()?;
                }
                found[index] = (0..=INTERVAL).find(|&at| !stands(at, &lists[at])).map(|at| first + at as i64);
            }
        }
        leap = if lists.is_empty() { leap + INTERVAL as i64 } else { 0 };
        (now, first) = (frames.swap_remove(INTERVAL), first + INTERVAL as i64);
    }
}
