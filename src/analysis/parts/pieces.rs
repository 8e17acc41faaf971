//! A generation as ships and targets, each of which would be periodic by itself.

use super::region::Region;
use crate::analysis::cells::{step, step_bitmap};
use crate::analysis::census::split_objects;
use crate::analysis::periodic::{Meetings, MovingPart, Periodic};
use crate::analysis::reason::Reason;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{Bitmap, CellList, Point};
use ahash::AHashMap;

/// Ships within these limits are found even if they are about to collide. Others must first fly alone for a while.
const MAX_SHIP_CELLS: usize = 64;
const LONGEST_SHIP_PERIOD: u64 = 16;
/// A ship that lacks its sparks has them back after this many generations.
const WARM_UP: i64 = 4;

/// Targets stay within this distance of the pattern's box. Whatever goes further is output, or an explosion.
const ROAMING_MARGIN: i64 = 16;
const MAX_GENERATIONS: i64 = 1 << 14;
/// A cluster that is gone by itself within so many generations is a stray, such as a mark or a ghost.
const STRAY_GENERATIONS: usize = 8;

/// The small ships that stand in `cells`, and all the other cells. `None` if two ships need the same spark.
pub(crate) fn small_ships(
    universe: &mut Universe,
    cells: &CellList,
) -> Result<Option<(Vec<Periodic>, CellList)>, Stopped> {
    let (mut ships, mut rest, mut known) = (Vec::new(), cells.clone(), AHashMap::new());
    // The wider reach keeps a ship of several islands whole. The narrower one parts ships that are close.
    for reach in [2, 1] {
        let mut found = Vec::new();
        for cluster in rest.clusters(reach, universe.budget())? {
            let shape = cluster.shape();
            if !known.contains_key(&shape) {
                let mut parts = Vec::new();
                if let Some(whole) = ship_of(universe, &shape)? {
                    // Ships that fly side by side are one cluster.
                    for cells in split_objects(universe, &whole)?.0 {
                        parts.push(Periodic::least(universe, &cells, whole.period)?);
                    }
                }
                known.insert(shape.clone(), parts);
            }
            let placed =
                |ship: &Periodic| Periodic::part(ship.cells.moved(cluster[0]), ship.period, ship.moved);
            let own = Vec::from_iter(known[&shape].iter().map(placed));
            let whole = own.iter().fold(CellList::default(), |all, ship| all.xor(&ship.cells));
            if whole.stands_in(&rest) {
                found.push(whole);
                ships.extend(own);
            }
        }
        let count: usize = found.iter().map(|ship| ship.len()).sum();
        let found = CellList::union(&found, universe.budget())?;
        if found.len() < count {
            return Ok(None);
        }
        rest = rest.xor(&found);
    }
    Ok(Some((ships, rest)))
}

/// `cells` as periodic pieces, if they are such.
pub(crate) fn pieces(universe: &mut Universe, cells: &CellList) -> Result<Option<Vec<Periodic>>, Stopped> {
    let Some((ships, rest)) = small_ships(universe, cells)? else { return Ok(None) };
    Ok(periodic_pieces(universe, &rest)?.map(|others| ships.into_iter().chain(others).collect()))
}

/// The cells of the clusters that soon vanish by themselves.
pub(crate) fn strays(universe: &mut Universe, cells: &CellList) -> Result<CellList, Stopped> {
    let mut strays = Vec::new();
    for cluster in cells.clusters(2, universe.budget())?.into_iter().filter(|it| it.len() <= MAX_SHIP_CELLS) {
        let later = (0..STRAY_GENERATIONS).try_fold(cluster.clone(), |cells, _| step(universe, &cells))?;
        strays.extend(later.is_empty().then_some(cluster));
    }
    CellList::union(&strays, universe.budget())
}

/// Whether each of `pieces` could have come undisturbed from any distance.
pub(crate) fn come_from_infinity(universe: &mut Universe, pieces: &[Periodic]) -> Result<bool, Reason> {
    let mut moving = Vec::new();
    for piece in pieces {
        moving.extend(MovingPart::all(universe, vec![piece.cells.clone()], piece.period)?);
    }
    Ok(Meetings::new(universe, &moving, |_, _| true, -(1 << 60)..=-1)?.last_breach(universe)?.is_none())
}

/// The phase of a small ship that has all of `cells`, if they turn into that ship by themselves.
fn ship_of(universe: &mut Universe, cells: &CellList) -> Result<Option<Periodic>, Stopped> {
    if cells.len() > MAX_SHIP_CELLS {
        return Ok(None);
    }
    let mut now = Bitmap::of(cells, universe.budget())?;
    for _ in 0..WARM_UP {
        [now, _] = step_bitmap(universe, &now)?;
    }
    let warm = now.list(universe.budget())?;
    let ship = Periodic::within(&warm, LONGEST_SHIP_PERIOD, universe.rule(), universe.budget(), |_| ())?
        .filter(|it| it.moved != Point::ZERO);
    let Some(mut ship) = ship else { return Ok(None) };
    ship.cells = ship.at(-WARM_UP, universe.rule(), universe.budget())?;
    Ok(cells.is_in(&ship.cells).then_some(ship))
}

fn periodic_pieces(universe: &mut Universe, cells: &CellList) -> Result<Option<Vec<Periodic>>, Stopped> {
    let rule = universe.rule().clone();
    let mut region = universe.with_room(|budget| Region::new(cells, &rule, budget))?;
    let (home, mut next_look) = (cells.area().padded(ROAMING_MARGIN), 1);
    loop {
        let has_strayed = home.united(region.roamed) != home;
        let is_over = region.is_settled() || has_strayed || region.generation() >= MAX_GENERATIONS;
        if is_over || region.generation() >= next_look {
            next_look = 2 * region.generation();
            let pieces = region.original_pieces()?;
            if is_over || pieces.is_some() {
                return Ok(pieces);
            }
        }
        region.step()?;
    }
}
