//! Catagolue's `yl` code of a gun or a puffer, which rests on the population of the engine and its output alone.

use crate::analysis::cells::{list, to_pattern, view};
use crate::analysis::forecast::Trail;
use crate::analysis::parts::Region;
use crate::analysis::periodic::Periodic;
use crate::analysis::proof::Linear;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{CellList, Point};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// An engine whose cells and period multiply to more than this has no code.
const MAX_CELL_GENERATIONS: u64 = 1 << 22;

/// `period` is a multiple of those of the engine and of its output.
pub(super) fn linear_code(
    universe: &mut Universe,
    linear: &Linear,
    period: u64,
) -> Result<Option<String>, Stopped> {
    let Some(cells) = without_ash(universe, linear, period)? else { return Ok(None) };
    let mut state = to_pattern(universe, &cells).and_then(|alone| universe.load(&alone, BigUint::ZERO))?;
    let mut counts = Vec::new();
    for _ in 0..2 * period {
        counts.push(match universe.rule().is_plain() {
            true => universe.count(&state)?.cast_signed(),
            false => view(universe, &state)?.population().to_i64().unwrap_or(0),
        });
        state = universe.advance(&state, &1u8.into())?;
    }
    // Each period adds the same objects in the same phase, so the later counts follow.
    let period = period as usize;
    for time in period..3 * period {
        counts.push(2 * counts[time] - counts[time - period]);
    }
    Ok(code_of(&counts, period))
}

/// `counts` are the populations over four times `period`.
fn code_of(counts: &[i64], period: usize) -> Option<String> {
    let gain = |time: usize, span: usize| counts[time + span] - counts[time];
    let least = |of: usize, holds: &dyn Fn(usize, usize) -> bool| {
        (1..=of).find(|&part| of.is_multiple_of(part) && (0..2 * period).all(|time| holds(part, time)))
    };
    let p = least(period, &|p, time| gain(time + p, p) == gain(time, p))?;
    let q = least(p, &|q, time| gain(time + q, p) == gain(time, p))?;
    let moment =
        |power: u32| (0..p).map(|time| (gain(time, q) as i32).wrapping_pow(power)).fold(0, i32::wrapping_add);
    Some(format!("yl{p}_{q}_{}_{:x}", moment(1), md5::compute(format!("{}#{}", moment(2), moment(3)))))
}

/// The engine with the output of its last few laps, unless that is too large or a trail is all one piece.
fn without_ash(
    universe: &mut Universe,
    Linear { forecast, trails, .. }: &Linear,
    period: u64,
) -> Result<Option<CellList>, Stopped> {
    let Some(radius) = forecast.trails_radius().to_i64().filter(|&radius| radius < 1 << 30) else {
        return Ok(None);
    };
    let (mut batches, mut reach) = (Vec::new(), radius);
    for trail in trails {
        let Trail::Objects { cells, moved_in_lap } = trail else { return Ok(None) };
        let step = *moved_in_lap - forecast.moves()[0];
        reach = reach.max(radius + 2 * (step.length() + cells.area().size().length()));
        batches.push((cells, step));
    }
    let endless = forecast.endless(universe, &reach.into())?;
    let Ok((all, _memory)) = list(universe, &endless, (MAX_CELL_GENERATIONS / period) as usize) else {
        return Ok(None);
    };
    // The trails are cut between two batches, so that what is left of them runs on as it is.
    let mut cut = Vec::new();
    for (cells, step) in batches {
        let last = (reach + cells.area().first.length() + cells.area().size().length()) / step.length() + 1;
        let is_out = |copy: &CellList| copy.iter().all(|cell| cell.length() > radius);
        cut.extend(
            (-last..=last)
                .map(|laps| cells.moved(step * laps))
                .filter(|copy| is_out(copy) && copy[0].dot(step) > 0),
        );
    }
    let cut = CellList::union(&cut, universe.budget())?;
    let cells = all.filtered(|cell, _| !cut.has(cell), universe.budget())?;
    // An oscillator that only stands near a gun is no part of it.
    let rule = universe.rule().clone();
    let mut region = universe.with_room(|budget| Region::new(&cells, &rule, budget))?;
    while forecast.moves()[0] == Point::ZERO && region.generation() < 2 * forecast.lap && !region.is_settled()
    {
        region.step()?;
    }
    let mut kept = Vec::new();
    for group in region.into_groups()? {
        let is_judged = forecast.moves()[0] == Point::ZERO;
        let alone = is_judged
            .then(|| Periodic::within(&group, forecast.lap.unsigned_abs(), &rule, universe.budget(), |_| ()));
        kept.extend(
            alone.transpose()?.flatten().is_none_or(|alone| alone.moved != Point::ZERO).then_some(group),
        );
    }
    CellList::union(&kept, universe.budget()).map(Some)
}
