//! Ships that nothing can ever catch.
//!
//! A rule has a speed limit in each direction. Ships that keep exactly that pace, and are clear of everything else across
//! the front, stay clear of it for ever.

use super::region::Region;
use crate::analysis::cells::step_bitmap;
use crate::analysis::periodic::{Ash, Periodic};
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{Bitmap, CellList, Pattern, Point};

/// The ships of one front have at most this many cells, and repeat within this many generations.
const MAX_CELLS: usize = 2048;
const MAX_GENERATIONS: i64 = 256;
/// So many gaps behind a front are tried.
const MAX_GAPS: usize = 6;

/// The ships at the front of `pattern` along `way`, if they are out of reach. The limit is for one generation and for two.
pub(crate) fn escaping(
    universe: &mut Universe,
    pattern: &Pattern,
    way: Point,
    [in_one, in_two]: [i64; 2],
) -> Result<Vec<Periodic>, Stopped> {
    // Cells that are further apart than this along `way` share no neighbour.
    let (cells, reach) = (pattern.foremost(way, MAX_CELLS, universe.budget())?, 2 * way.dot(way));
    let gaps = (1..cells.len()).filter(|&at| way.dot(cells[at - 1].0 - cells[at].0) > reach);
    for first_behind in gaps.take(MAX_GAPS) {
        let front = CellList::sorted_states(cells[..first_behind].iter().copied(), universe.budget())?;
        if !keeps_pace(universe, &front, way, in_two)? {
            break;
        }
        let Some(parts) = periodic_parts(universe, &front)? else { break };
        if parts.iter().any(|part| 2 * way.dot(part.moved) != in_two * part.period.cast_signed()) {
            break;
        }
        // Both edges are doubled, and leave out the pace that they have in common.
        let (mut rear, pursuit) =
            (i64::MAX, 2 * way.dot(cells[first_behind].0) + (2 * in_one - in_two).max(0));
        for part in &parts {
            part.survey(universe, |_, time, [phase, _]| {
                rear = phase
                    .points()
                    .map(|cell| 2 * way.dot(cell) - in_two * time.cast_signed())
                    .fold(rear, i64::min);
                Ok(())
            })?;
        }
        if rear - pursuit > 2 * reach {
            return Ok(parts);
        }
    }
    Ok(Vec::new())
}

/// A quick look at whether the leading edge of `front` moves at about the speed limit. Most fronts are chaos, or stand still.
/// An explosion keeps that pace too, but it gains far more cells than the sparks of a ship.
fn keeps_pace(universe: &mut Universe, front: &CellList, way: Point, in_two: i64) -> Result<bool, Stopped> {
    const GENERATIONS: i64 = 32;
    let mut now = Bitmap::of(front, universe.budget())?;
    let edge = |cells: &Bitmap| cells.points().map(|cell| way.dot(cell)).max();
    let start = edge(&now);
    for _ in 0..GENERATIONS {
        [now, _] = step_bitmap(universe, &now)?;
        if now.population() > 3 * front.len() + 64 {
            return Ok(false);
        }
    }
    Ok(edge(&now).zip(start).is_some_and(|(end, start)| 3 * (end - start) >= in_two * GENERATIONS))
}

/// `None` unless the cells are ash as they stand.
fn periodic_parts(universe: &mut Universe, cells: &CellList) -> Result<Option<Vec<Periodic>>, Stopped> {
    const MAX_MIXED_CELLS: usize = 128;
    let rule = universe.rule().clone();
    let whole = Periodic::within(cells, MAX_GENERATIONS.unsigned_abs(), &rule, universe.budget(), |_| ())?;
    // Ships of several velocities may share a front, but it is dear to tell them apart.
    if whole.is_some() || cells.len() > MAX_MIXED_CELLS {
        return Ok(whole.map(|whole| vec![whole]));
    }
    let mut region = universe.with_room(|budget| Region::new(cells, &rule, budget))?;
    while !region.is_settled() && region.generation() < MAX_GENERATIONS {
        match region.step() {
            Err(Stopped::GenerationLimit) => return Ok(None),
            stepped => stepped?,
        }
    }
    if !region.is_settled() {
        return Ok(None);
    }
    let ash = Ash::new(region.ash(), region.horizon(), universe.budget())?;
    Ok(Some(ash.parts).filter(|parts| ash.from == 0 && !parts.is_empty()))
}
