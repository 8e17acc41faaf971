//! The generation from which a pattern is only its final objects.
//!
//! Run each final object back along its own course, and call the union A(t). The pattern may equal A(t),
//! then differ while a passing ship raises a spark, and equal it again. But after the last step that A
//! takes against the rule, the two stay equal once they are, so there a bisection is exact.
//!
//! Times count from the horizon of the proof, so none is positive.

use super::phases::{OutOfReach, Periodic, afford};
use crate::analysis::effort::{step, view};
use crate::analysis::refine::first_generation;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::{Area, CellList, Point};
use ahash::AHashMap;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What one pair of clusters takes in the list of a time at which they may meet.
const BYTES_PER_MEETING: usize = 128;

/// A part that shares no neighbour with any other of its velocity.
pub(super) struct Cluster {
    course: Periodic,
    swept: Area,
}

impl Cluster {
    pub fn all(universe: &mut Universe, clusters: Vec<CellList>, period: u64) -> Result<Vec<Self>, Stopped> {
        let mut by_shape = AHashMap::<CellList, (Periodic, Area)>::new();
        let mut place = |cells: CellList| {
            universe.budget().spend(4 + cells.len())?;
            let (shape, at) = (cells.shape(), cells[0]);
            if !by_shape.contains_key(&shape) {
                let course = Periodic::least(universe, shape.clone(), period)?;
                let swept = course.survey(universe, |_, _, _| Ok(()))?.swept;
                by_shape.insert(shape.clone(), (course, swept));
            }
            let &(Periodic { period, moved, .. }, swept) = &by_shape[&shape];
            let swept = Area { first: swept.first + at, last: swept.last + at };
            Ok(Self { course: Periodic::part(cells, period, moved), swept })
        };
        clusters.into_iter().map(&mut place).collect()
    }

    /// The times of `during` at which the two may be within 2 cells of each other.
    fn encounter(&self, other: &Self, during: RangeInclusive<i64>) -> RangeInclusive<i64> {
        let (mut from, mut to) = (i128::from(*during.start()), i128::from(*during.end()));
        let [own, theirs] = [self, other].map(|cluster| i128::from(cluster.course.period));
        for axis in 0..2 {
            let along = |point: Point| i128::from(point.axes()[axis]);
            // A cluster lags behind its moving box by less than the move of one period.
            let slack = 2 + along(self.course.moved).abs() + along(other.course.moved).abs();
            let mut closing = along(self.course.moved) * theirs - along(other.course.moved) * own;
            let mut near = (along(other.swept.first - self.swept.last) - slack) * own * theirs;
            let mut far = (along(other.swept.last - self.swept.first) + slack) * own * theirs;
            if closing < 0 {
                (closing, near, far) = (-closing, -far, -near);
            }
            if closing > 0 {
                (from, to) = (
                    from.max(Integer::div_ceil(&near, &closing)),
                    to.min(Integer::div_floor(&far, &closing)),
                );
            } else if near > 0 || far < 0 {
                to = from - 1;
            }
        }
        if from <= to { from as i64..=to as i64 } else { RangeInclusive::new(0, -1) }
    }
}

fn union_at<'a>(
    universe: &mut Universe,
    parts: impl Iterator<Item = &'a Periodic>,
    time: i64,
) -> Result<CellList, Stopped> {
    let parts: Vec<CellList> = parts.map(|part| part.at(universe, time)).collect::<Result<_, _>>()?;
    CellList::sorted(parts.iter().flat_map(|part| part.iter().copied()).collect(), universe.budget())
}

/// The last time from `since` on at which A does not follow the rule.
fn last_breach(
    universe: &mut Universe,
    flocks: &[Vec<Cluster>],
    since: i64,
) -> Result<Option<i64>, OutOfReach> {
    let (mut meeting, mut entries) = (BTreeMap::<i64, Vec<(usize, usize)>>::new(), 0);
    let mut memory = universe.budget().reservation();
    for (first, second) in (0..flocks.len()).flat_map(|first| (0..first).map(move |second| (first, second))) {
        for (index, cluster) in flocks[first].iter().enumerate() {
            universe.budget().spend(4 * flocks[second].len())?;
            for (other_index, other) in flocks[second].iter().enumerate() {
                let times = cluster.encounter(other, since..=-1);
                if !times.is_empty() {
                    let length = times.end().abs_diff(*times.start()) + 1;
                    entries += length;
                    afford(universe, 1, entries)?;
                    universe.cover(&mut memory, BYTES_PER_MEETING * entries as usize)?;
                    times.for_each(|time| {
                        meeting.entry(time).or_default().extend([(first, index), (second, other_index)])
                    });
                }
            }
        }
    }
    for (time, mut present) in meeting.into_iter().rev() {
        present.sort_unstable();
        present.dedup();
        let courses = || present.iter().map(|&(flock, index)| &flocks[flock][index].course);
        let now = union_at(universe, courses(), time)?;
        if step(universe, &now)? != union_at(universe, courses(), time + 1)? {
            return Ok(Some(time));
        }
    }
    Ok(None)
}

/// The state at the lifespan. `flocks` are those of `horizon`, and `clusters` are theirs.
pub(super) fn lifespan(
    universe: &mut Universe,
    origin: &State,
    horizon: &State,
    flocks: &[Periodic],
    clusters: &[Vec<Cluster>],
) -> Result<State, OutOfReach> {
    let end = horizon.generation.to_i64().filter(|&end| end < 1 << 60).ok_or(OutOfReach)?;
    let time = |state: &State| state.generation.to_i64().expect("it is not past the horizon") - end;
    let is_ash = |universe: &mut Universe, [state]: &[State; 1]| {
        let (actual, expected) = (view(universe, state)?, union_at(universe, flocks.iter(), time(state))?);
        if actual.population() != expected.len().into() {
            return Ok(false);
        }
        Ok(CellList::of(&actual, universe.budget())? == Some(expected))
    };
    let first_ash = |universe: &mut Universe, from: State| {
        let from = [from];
        if is_ash(universe, &from)? {
            return Ok(from[0].clone());
        }
        let first = first_generation(universe, from.clone(), horizon.generation.clone(), is_ash)?;
        universe.advance(&from[0], &(first - &from[0].generation))
    };
    let proposed = first_ash(universe, origin.clone())?;
    let Some(breach) = last_breach(universe, clusters, time(&proposed))? else { return Ok(proposed) };
    let after = universe.advance(&proposed, &(breach + 1 - time(&proposed)).unsigned_abs().into())?;
    Ok(first_ash(universe, after)?)
}
