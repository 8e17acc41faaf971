//! The ships and the targets that a pattern starts as, and whether the ships could have come from far away.

use super::identity::Identity;
use super::values::Input;
use crate::analysis::cells::{list, step_bitmap};
use crate::analysis::census::Census;
use crate::analysis::parts::Region;
use crate::analysis::periodic::{Meetings, MovingPart, Periodic};
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{Bitmap, CellList, Pattern, Point};
use ahash::AHashMap;
use num_traits::Zero;

/// Ships within these limits are found even if they are about to collide. Others must first fly alone for a while.
const MAX_SHIP_CELLS: usize = 64;
const LONGEST_SHIP_PERIOD: u64 = 16;
/// A ship that lacks its sparks has them back after this many generations.
const WARM_UP: i64 = 4;

/// Targets stay within this distance of the pattern's box. Whatever goes further is output, or an explosion.
const ROAMING_MARGIN: i64 = 16;
const MAX_GENERATIONS: i64 = 1 << 14;
const MAX_CELLS: usize = 1 << 18;

pub(super) fn describe(identity: &mut Identity, universe: &mut Universe, pattern: &Pattern) {
    // Pieces that never affect each other have a lifespan of 0.
    let has_reaction = identity.lifespan.as_ref().is_some_and(|lifespan| !lifespan.is_zero());
    if !pattern.rule.is_local() || !(has_reaction || identity.fate.growth().is_some()) {
        return;
    }
    identity.attempt("input", |identity| {
        let (cells, _memory) = list(universe, pattern, MAX_CELLS)?;
        let Some(pieces) = pieces(universe, &cells)? else { return Ok(()) };
        let ([mut ships, mut targets], mut moving_parts) = (<[Census; 2]>::default(), Vec::new());
        let mut still = Vec::new();
        for piece in pieces {
            let is_target = piece.moved == Point::ZERO;
            if is_target { &mut targets } else { &mut ships }.add(universe, &piece, None)?;
            still.extend(piece.cells.iter().filter(|_| is_target));
            moving_parts.extend(MovingPart::all(universe, vec![piece.cells], piece.period)?);
        }
        let meetings = Meetings::new(universe, &moving_parts, |_, _| true, -(1 << 60)..=-1)?;
        let from_infinity = meetings.last_breach(universe)?.is_none();
        let [ships, targets] = [ships, targets].map(|census| identity.objects_of(&census, &pattern.rule));
        identity.input = Some(Input { ships, targets, from_infinity });
        if identity.apparatus.is_none() && !still.is_empty() {
            identity.apparatus = Some(CellList::sorted(still, universe.budget())?.measures());
        }
        Ok(())
    });
}

/// `cells` as periodic pieces, if they are such and one of them is a ship.
fn pieces(universe: &mut Universe, cells: &CellList) -> Result<Option<Vec<Periodic>>, Stopped> {
    let (mut ships, mut rest, mut known) = (Vec::new(), cells.clone(), AHashMap::new());
    // The wider reach keeps a ship of several islands whole. The narrower one parts ships that are close.
    for reach in [2, 1] {
        let mut found = Vec::new();
        for cluster in rest.clusters(reach, universe.budget())? {
            let shape = cluster.shape();
            if !known.contains_key(&shape) {
                known.insert(shape.clone(), ship_of(universe, &shape)?);
            }
            let Some(ship) = &known[&shape] else { continue };
            let ship = Periodic::part(ship.cells.moved(cluster[0]), ship.period, ship.moved);
            if ship.cells.stands_in(&rest) {
                found.push(ship.cells.clone());
                ships.push(ship);
            }
        }
        let count: usize = found.iter().map(|ship| ship.len()).sum();
        let found = CellList::union(&found, universe.budget())?;
        // Two ships that need the same spark are not both there.
        if found.len() < count {
            return Ok(None);
        }
        rest = rest.xor(&found);
    }
    let pieces = periodic_pieces(universe, &rest)?.map(|others| ships.into_iter().chain(others).collect());
    Ok(pieces.filter(|pieces: &Vec<Periodic>| pieces.iter().any(|piece| piece.moved != Point::ZERO)))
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
    Ok(cells.with_states().all(|(cell, state)| ship.cells.state_at(cell) == state).then_some(ship))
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
