//! The streams of a gun, and the gun without them.

use super::values::Stream;
use crate::analysis::cells::{list, step_bitmap};
use crate::analysis::census::Kind;
use crate::analysis::forecast::{Forecast, folded};
use crate::analysis::object::Object;
use crate::analysis::periodic::{Periodic, Phases, afford, union_at};
use crate::analysis::reason::Reason;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{Area, Bitmap, CellList, Point};
use num_bigint::BigInt;
use std::collections::BTreeMap;

/// What tells one stream of a ship from another that goes the same way.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Path {
    Lane(BigInt),
    /// For an oblique ship: the least of its phases, each moved back by whole periods as far as the origin.
    Trace(Vec<(Point, u8)>),
}

/// `origin` is where the origin of the ship's coordinates is in the pattern's file.
fn path_of(universe: &mut Universe, ship: &Periodic, origin: &[BigInt; 2]) -> Result<Path, Stopped> {
    if let Some(lane) = ship.lane(universe, origin)? {
        return Ok(Path::Lane(lane));
    }
    let trace =
        |phase: &CellList| Ok(Vec::from_iter(folded(phase, ship.moved, universe.budget())?.with_states()));
    let traces = Phases::of(ship, universe.rule(), universe.budget())?
        .all
        .iter()
        .map(trace)
        .collect::<Result<Vec<_>, Stopped>>()?;
    Ok(Path::Trace(traces.into_iter().min().unwrap_or_default()))
}

/// `ships` are those that one lap of `forecast` adds. `corner` is where the pattern's origin is in its file.
pub(super) fn streams(
    universe: &mut Universe,
    forecast: &Forecast,
    ships: &[Periodic],
    period: u64,
    corner: &[BigInt; 2],
) -> Result<Vec<Stream>, Stopped> {
    let (origin, lap) = ([0, 1].map(|axis| &corner[axis] + &forecast.origin[axis]), forecast.lap);
    let mut by_path = BTreeMap::<(Point, Kind, Path), Vec<&Periodic>>::new();
    for ship in ships {
        let key =
            (ship.moved, Kind::of(universe, &ship.cells, ship.period)?, path_of(universe, ship, &origin)?);
        by_path.entry(key).or_default().push(ship);
    }
    let (periods_in_lap, mut streams) = (lap.unsigned_abs() / period, Vec::new());
    for ((moved, kind, path), ships) in by_path {
        let (count, step) = (ships.len() as u64, moved * (lap / ships[0].period.cast_signed()));
        // As with the output, whatever comes less often than once a period was cut from a trail of one piece.
        if !count.is_multiple_of(periods_in_lap) {
            continue;
        }
        let spacing = lap.unsigned_abs() / count;
        let mut stretch_at = |time: u64| {
            let cells = union_at(universe, ships.iter().copied(), time.cast_signed())?;
            folded(&cells, step, universe.budget())
        };
        let is_even = spacing * count == lap.unsigned_abs() && stretch_at(0)? == stretch_at(spacing)?;
        streams.push(Stream {
            ship: Object::new(&kind, count / periods_in_lap, universe.rule()),
            spacing: is_even.then_some(spacing),
            lane: if let Path::Lane(lane) = path { Some(lane) } else { None },
        });
    }
    Ok(streams)
}

/// The population, width and height of a gun in its smallest phase. A ship stops counting once nothing touches it.
pub(super) fn bare_gun(
    universe: &mut Universe,
    forecast: &Forecast,
    ships: &[Periodic],
    period: u64,
) -> Result<[u64; 3], Reason> {
    /// This leaves room for sparks, and for a ship that lies across the edge.
    const MARGIN: i64 = 64;
    let radius = i64::try_from(&forecast.extent).ok().filter(|&it| it < 1 << 40).ok_or(Reason::Cap)? + MARGIN;
    // The damage from the cut ends of the streams does not reach the window within a period.
    let (window, reach) = (Area::default().padded(radius), radius + MARGIN + period.cast_signed());
    let endless = forecast.endless(universe, &reach.into())?;
    let (cells, _memory) = list(universe, &endless, usize::MAX)?;
    afford(universe, cells.len() as u64, period)?;
    let mut leaders = Vec::new();
    for ship in ships {
        leaders.push((
            Bitmap::of(&ship.cells, universe.budget())?,
            ship.moved * (forecast.lap / ship.period.cast_signed()),
        ));
    }
    let (mut now, mut smallest) = (Bitmap::of(&cells, universe.budget())?, [u64::MAX; 3]);
    for _ in 0..period {
        let (cells, mut exhaust) = (now.list(universe.budget())?, Vec::new());
        for (leader, step) in &mut leaders {
            let (ship, laps) =
                (leader.list(universe.budget())?, (reach + leader.area().first.length()) / step.length());
            universe.budget().spend(2 * laps as usize)?;
            for shift in (-laps..=laps).map(|laps| *step * laps).filter(|&shift| cells.has(ship[0] + shift)) {
                let copy = ship.moved(shift);
                exhaust.extend(copy.stands_in(&cells).then_some(copy));
            }
            [*leader, _] = step_bitmap(universe, leader)?;
        }
        let gun = cells.xor(&CellList::union(&exhaust, universe.budget())?);
        smallest = smallest.min(gun.filtered(|cell, _| window.has(cell), universe.budget())?.measures());
        [now, _] = step_bitmap(universe, &now)?;
    }
    Ok(smallest)
}
