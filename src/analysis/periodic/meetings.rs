//! Whether periodic parts, each on its own course, follow the rule where they come near each other.

use super::box_index::BoxIndex;
use super::moving_box::MovingBox;
use super::part::{Periodic, afford, union_at};
use crate::analysis::cells::step;
use crate::analysis::reason::Reason;
use crate::budget::{Reservation, Stopped};
use crate::engine::Universe;
use crate::pattern::CellList;
use ahash::AHashMap;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What one pair of parts takes in the list of a generation at which they may meet.
const BYTES_PER_MEETING: usize = 128;

/// A periodic part at generation 0, with its course.
pub(crate) struct MovingPart {
    pub part: Periodic,
    pub moving_box: MovingBox,
}

impl MovingPart {
    /// Each of `parts` repeats after `period` generations, or sooner.
    pub fn all(universe: &mut Universe, parts: Vec<CellList>, period: u64) -> Result<Vec<Self>, Stopped> {
        let mut by_shape = AHashMap::<CellList, MovingBox>::new();
        let mut place = |cells: CellList| {
            universe.budget().spend(4 + cells.len())?;
            let (shape, at) = (cells.shape(), cells[0]);
            if !by_shape.contains_key(&shape) {
                let part = Periodic::least(universe, &shape, period)?;
                let swept = part.survey(universe, |_, _, _| Ok(()))?.swept;
                by_shape.insert(shape.clone(), MovingBox::of_lap(swept, part.period, part.moved));
            }
            let moving_box = MovingBox { area: by_shape[&shape].area.moved(at), ..by_shape[&shape] };
            Ok(Self { part: Periodic::part(cells, moving_box.period, moving_box.moved), moving_box })
        };
        parts.into_iter().map(&mut place).collect()
    }
}

/// For each generation, the parts that may be near another one.
pub(crate) struct Meetings<'a> {
    moving_parts: &'a [MovingPart],
    by_generation: BTreeMap<i64, Vec<usize>>,
    _memory: Reservation,
}

impl<'a> Meetings<'a> {
    /// Only the pairs of courses that `matter` are looked at. Two parts of one velocity meet in the same way again and
    /// again, so only their last common period counts.
    pub fn new(
        universe: &mut Universe,
        moving_parts: &'a [MovingPart],
        matter: impl Fn(&MovingBox, &MovingBox) -> bool,
        during: RangeInclusive<i64>,
    ) -> Result<Self, Reason> {
        let (mut by_generation, mut count) = (BTreeMap::<i64, Vec<usize>>::new(), 0);
        let (mut memory, _index_memory) =
            (universe.budget().reservation(), universe.reserve(BYTES_PER_MEETING * moving_parts.len())?);
        let box_index = BoxIndex::of(moving_parts.iter().map(|it| it.moving_box));
        let pairs = moving_parts.iter().enumerate().flat_map(|(index, moving)| {
            let others = box_index.meetings_until(moving.moving_box, *during.start(), (*during.end()).into());
            others.map(move |(other, _)| [index, other])
        });
        for pair in pairs.take_while(|_| !during.is_empty()) {
            universe.budget().spend(32)?;
            let [first, second] = pair.map(|index| &moving_parts[index].moving_box);
            let mut times = first.encounter(second, during.clone());
            if pair[0] <= pair[1] || !matter(first, second) {
                continue;
            }
            if first.has_velocity_of(second) {
                let period = num_integer::lcm(first.period, second.period).cast_signed();
                times = (times.end() + 1 - period).max(*times.start())..=*times.end();
            }
            count += times.end().abs_diff(*times.start()) + 1;
            afford(universe, 1, count)?;
            universe.cover(&mut memory, BYTES_PER_MEETING * count as usize)?;
            times.for_each(|time| by_generation.entry(time).or_default().extend(pair));
        }
        Ok(Self { moving_parts, by_generation, _memory: memory })
    }

    pub fn last(&self) -> Option<i64> {
        self.by_generation.keys().next_back().copied()
    }

    /// The last generation at which the parts share a cell, or from which together they do not step as the rule says.
    pub fn last_breach(self, universe: &mut Universe) -> Result<Option<i64>, Stopped> {
        for (generation, mut present) in self.by_generation.into_iter().rev() {
            present.sort_unstable();
            present.dedup();
            let parts = || present.iter().map(|&index| &self.moving_parts[index].part);
            let (now, mut count) = (union_at(universe, parts(), generation)?, 0);
            for part in parts() {
                count += part.at(generation, universe.rule(), universe.budget())?.len();
            }
            let shares_cell = now.len() < count;
            if shares_cell || step(universe, &now)? != union_at(universe, parts(), generation + 1)? {
                return Ok(Some(generation));
            }
        }
        Ok(None)
    }
}
