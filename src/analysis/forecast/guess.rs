//! From a likely lap to a formula that fits four views. A wrong guess only costs time.

use super::emitter::Trail;
use super::formula::Forecast;
use super::front::{Front, shifted};
use crate::analysis::cells::{list, view, xor};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::{Area, CellList, Pattern, Point};
use ahash::AHashMap;
use num_bigint::BigInt;
use std::cmp::Reverse;

const MAX_FRAMES: usize = 8;
const MAX_CELLS: usize = 1 << 22;

pub(crate) struct Guess {
    pub forecast: Forecast,
    pub trails: Vec<Trail>,
    /// The last of the four views, that of lap 3.
    pub state: State,
}

pub(crate) fn guess(universe: &mut Universe, first: &State, lap: i64) -> Result<Option<Guess>, Stopped> {
    let mut state = first.clone();
    let mut views = vec![view(universe, &state)?];
    while views.len() < 4 {
        state = universe.advance(&state, &lap.unsigned_abs().into())?;
        views.push(view(universe, &state)?);
    }
    let origin = views[0].bounds().map(|bounds| [bounds.x, bounds.y]).unwrap_or_default();
    views.iter_mut().for_each(|view| *view = view.offset(-&origin[0], -&origin[1]));

    let (mut frames, mut tried) = (vec![Point::ZERO], 0);
    while let Some(&frame) = frames.get(tried).filter(|_| tried < MAX_FRAMES) {
        let mut suggested = Vec::new();
        if let Some((fronts, area)) = fronts_in_frame(universe, &views, frame, lap)? {
            let (start, first_view) = (first.generation.clone(), views[0].clone());
            let (origin, extent) = (origin.clone(), area.size().length().into());
            let forecast = Forecast { start, origin, lap, frame, first_view, fronts, extent };
            if let Some(trails) = forecast.trails(universe)? {
                return Ok(Some(Guess { forecast, trails, state }));
            }
            // A trail that is not output from this frame's engine may be that of one at its head.
            suggested.extend(forecast.trailing_fronts().map(|front| frame + front.step));
        } else if tried == 0 {
            suggested = moves_of_parts(universe, [&views[0], &views[1]], lap)?;
        }
        suggested.retain(|frame| !frames.contains(frame));
        frames.extend(suggested);
        tried += 1;
    }
    Ok(None)
}

/// Also returns the box of the first view and the fronts.
fn fronts_in_frame(
    universe: &mut Universe,
    views: &[Pattern],
    frame: Point,
    lap: i64,
) -> Result<Option<(Vec<Front>, Area)>, Stopped> {
    let in_frame = |lap: usize| shifted(&views[lap], -frame, &BigInt::from(lap));
    let mut changes = Vec::<Pattern>::new();
    for lap in 0..3 {
        changes.push(xor(universe, &in_frame(lap), &in_frame(lap + 1))?);
        if changes[lap].population() != changes[0].population() {
            return Ok(None);
        }
    }
    let (mut lists, mut reservations) = (<[CellList; 3]>::default(), Vec::new());
    for (cells, change) in lists.iter_mut().zip(&changes) {
        let Ok((listed, memory)) = list(universe, change, MAX_CELLS) else { return Ok(None) };
        *cells = listed;
        reservations.push(memory);
    }
    let area = views[0].area().map(|area| area.united(lists[0].area()));
    Ok(Front::explain(universe, lists, |step| (frame + step).length() <= lap)?.zip(area))
}

/// How far the parts that do not multiply have moved, the most common move first. A rake's streams
/// stand still only in the rake's own frame, so that frame must be found from its parts.
fn moves_of_parts(universe: &mut Universe, views: [&Pattern; 2], lap: i64) -> Result<Vec<Point>, Stopped> {
    let mut sightings = AHashMap::<CellList, [(usize, Point); 2]>::new();
    for (index, view) in views.into_iter().enumerate() {
        let Ok((cells, _memory)) = list(universe, view, MAX_CELLS) else { return Ok(Vec::new()) };
        for part in cells.clusters(2, universe.budget())?.iter().rev() {
            universe.budget().spend(8 + part.len())?;
            let (count, first) = &mut sightings.entry(part.shape()).or_default()[index];
            (*count, *first) = (*count + 1, part[0]);
        }
    }
    let mut votes = AHashMap::<Point, usize>::new();
    for (shape, [before, after]) in sightings {
        if before.0 == after.0 && (after.1 - before.1).length() <= lap {
            *votes.entry(after.1 - before.1).or_default() += shape.len();
        }
    }
    let mut moves: Vec<Point> = votes.keys().copied().collect();
    moves.sort_unstable_by_key(|moved| (Reverse(votes[moved]), *moved));
    Ok(moves)
}
