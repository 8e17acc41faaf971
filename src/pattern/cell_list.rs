//! Patterns as sorted lists, for the work that looks at every cell.

use super::grain::Grain;
use super::orientation::Orientation;
use super::point::{Area, Point};
use super::rule::Rule;
use super::value::Pattern;
use crate::budget::{Budget, Stopped};
use disjoint::DisjointSet;
use std::ops::{Deref, Range};

/// Distinct cells that are not 0, row by row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellList {
    points: Vec<Point>,
    /// The state of each, unless all of them are 1.
    states: Vec<u8>,
}

impl Deref for CellList {
    type Target = [Point];
    fn deref(&self) -> &[Point] {
        &self.points
    }
}

/// For short lists of cells in state 1. `CellList::sorted` can be stopped.
impl FromIterator<Point> for CellList {
    fn from_iter<Cells: IntoIterator<Item = Point>>(cells: Cells) -> Self {
        let mut points = Vec::from_iter(cells);
        points.sort();
        points.dedup();
        Self { points, states: Vec::new() }
    }
}

impl CellList {
    /// The cells must be distinct, and row by row already. They get state 1.
    pub fn in_order(points: Vec<Point>) -> Self {
        assert!(points.is_sorted_by(|a, b| a < b));
        Self { points, states: Vec::new() }
    }

    /// Like `in_order`, for cells with their states.
    pub fn of_states(cells: impl Iterator<Item = (Point, u8)>) -> Self {
        let mut list = Self { points: Vec::with_capacity(cells.size_hint().0), states: Vec::new() };
        cells.for_each(|(cell, state)| list.push(cell, state));
        list
    }

    #[inline]
    fn push(&mut self, cell: Point, state: u8) {
        if state != 1 || !self.states.is_empty() {
            self.states.resize(self.len(), 1);
            self.states.push(state);
        }
        self.points.push(cell);
    }

    /// The cells get state 1.
    pub fn sorted(mut points: Vec<Point>, budget: &Budget) -> Result<Self, Stopped> {
        budget.sort_by_key(&mut points, |&cell| cell)?;
        points.dedup();
        Ok(Self { points, states: Vec::new() })
    }

    /// Like `sorted`, for cells with their states. A cell that comes more than once gets the least of them.
    pub fn sorted_states(cells: impl Iterator<Item = (Point, u8)>, budget: &Budget) -> Result<Self, Stopped> {
        let mut cells = budget.collect(cells)?;
        budget.sort_by(&mut cells, Ord::cmp)?;
        cells.dedup_by_key(|cell| cell.0);
        Ok(Self::of_states(cells.into_iter()))
    }

    /// All the cells of `lists`.
    pub fn union(lists: &[Self], budget: &Budget) -> Result<Self, Stopped> {
        Self::sorted_states(lists.iter().flat_map(Self::with_states), budget)
    }

    /// `None` if a cell is too far out for a `Point`. The caller reserves the memory.
    pub fn of(pattern: &Pattern, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let Some(Area { first, .. }) = pattern.area() else {
            return Ok(pattern.is_empty().then(Self::default));
        };
        let point = |x: u64, y: u64| first + Point { x: x as i64, y: y as i64 };
        Ok(Some(match pattern.rule.states() {
            None => Self {
                points: budget.collect(pattern.cells_in_box().map(|(x, y)| point(x, y)))?,
                states: Vec::new(),
            },
            Some(_) => Self::sorted_states(
                pattern.states_in_box().map(|(x, y, state)| (point(x, y), state)),
                budget,
            )?,
        }))
    }

    /// The grain of `rule` must have room for the states.
    pub fn to_pattern(&self, rule: &Rule, budget: &Budget) -> Result<Pattern, Stopped> {
        let grain = rule.grain();
        let _memory = budget.reserve(size_of_val(&self[..]) * grain.side())?;
        let dots = match grain {
            Grain::PLAIN => budget.map(self, |cell| (cell.x, cell.y))?,
            _ => budget.collect(self.dots(grain).map(|dot| (dot.x, dot.y)))?,
        };
        Pattern::of_dots(Pattern::from_dots(dots, grain, budget)?, rule.clone(), budget)
    }

    /// The dots of all the cells, in no order.
    pub fn dots(&self, grain: Grain) -> impl Iterator<Item = Point> {
        self.with_states().flat_map(move |(cell, state)| grain.dots_at(cell, state))
    }

    /// The reverse of `dots`.
    pub fn of_dots(dots: &[Point], grain: Grain) -> Self {
        let mut bits = Vec::from_iter(dots.iter().map(|&dot| grain.bit_at(dot)));
        bits.sort_unstable();
        Self::of_states(
            bits.chunk_by(|a, b| a.0 == b.0).map(|bits| (bits[0].0, bits.iter().map(|bit| bit.1).sum())),
        )
    }

    #[inline]
    pub fn state(&self, index: usize) -> u8 {
        self.states.get(index).copied().unwrap_or(1)
    }

    pub fn state_at(&self, cell: Point) -> u8 {
        self.binary_search(&cell).map_or(0, |index| self.state(index))
    }

    pub fn with_states(&self) -> impl Iterator<Item = (Point, u8)> + Clone {
        self.iter().enumerate().map(|(index, &cell)| (cell, self.state(index)))
    }

    /// The cells for which `keep` holds, which sees each with its state.
    pub fn filtered(&self, keep: impl Fn(Point, u8) -> bool, budget: &Budget) -> Result<Self, Stopped> {
        budget.spend(2 * self.len())?;
        Ok(Self::of_states(self.with_states().filter(|&(cell, state)| keep(cell, state))))
    }

    /// The bounding box. That of no cells is the origin.
    pub fn area(&self) -> Area {
        let (Some(&first), Some(&last)) = (self.first(), self.last()) else { return Area::default() };
        let (left, right) =
            self.iter().fold((first.x, first.x), |(left, right), cell| (left.min(cell.x), right.max(cell.x)));
        Area { first: Point { x: left, ..first }, last: Point { x: right, ..last } }
    }

    /// The population, and the width and height of the bounding box.
    pub fn measures(&self) -> [u64; 3] {
        let [width, height] = self.area().size().axes().map(i64::unsigned_abs);
        [self.len() as u64, width, height]
    }

    pub fn has(&self, cell: Point) -> bool {
        self.binary_search(&cell).is_ok()
    }

    /// Whether all of these cells have their states among `all`, and no other cell touches them.
    pub fn stands_in(&self, all: &Self) -> bool {
        self.is_in(all)
            && self
                .iter()
                .flat_map(|cell| cell.around())
                .all(|cell| self.state_at(cell) == all.state_at(cell))
    }

    /// Whether all of these cells have their states among `all`.
    pub fn is_in(&self, all: &Self) -> bool {
        self.with_states().all(|(cell, state)| all.state_at(cell) == state)
    }

    /// The cells outside `area`.
    pub fn outside(&self, area: Area) -> Self {
        Self::of_states(self.with_states().filter(|&(cell, _)| !area.has(cell)))
    }

    pub fn moved(&self, by: Point) -> Self {
        Self { points: self.iter().map(|&cell| cell + by).collect(), states: self.states.clone() }
    }

    /// For short lists of cells in state 1.
    pub fn turned(&self, orientation: Orientation) -> Self {
        self.iter().map(|&cell| orientation.of_point(cell)).collect()
    }

    /// The same for all moved copies.
    pub fn shape(&self) -> Self {
        self.moved(-self.first().copied().unwrap_or_default())
    }

    /// The move that takes these cells onto `other`, if there are any and it exists.
    pub fn displacement_to(&self, other: &Self) -> Option<Point> {
        let by = *other.first()? - *self.first()?;
        (self.len() == other.len()
            && self.states == other.states
            && self.iter().zip(other.iter()).all(|(&a, &b)| a + by == b))
        .then_some(by)
    }

    /// The exclusive or of the two states at each place.
    pub fn xor(&self, other: &Self) -> Self {
        let (mut both, mut ours, mut theirs) = (Self::default(), 0, 0);
        both.points.reserve(self.len());
        while let Some(&cell) = self.get(ours).into_iter().chain(other.get(theirs)).min() {
            let [is_ours, is_theirs] = [self.get(ours), other.get(theirs)].map(|next| next == Some(&cell));
            let state = (self.state(ours) * u8::from(is_ours)) ^ (other.state(theirs) * u8::from(is_theirs));
            if state != 0 {
                both.push(cell, state);
            }
            (ours, theirs) = (ours + usize::from(is_ours), theirs + usize::from(is_theirs));
        }
        both
    }

    fn rows(&self) -> Vec<(i64, Range<usize>)> {
        let mut end = 0;
        let range = |row: &[Point]| {
            end += row.len();
            (row[0].y, end - row.len()..end)
        };
        self.chunk_by(|a, b| a.y == b.y).map(range).collect()
    }

    /// The groups that chains of cells link, with no link longer than `reach`.
    pub fn clusters(&self, reach: i64, budget: &Budget) -> Result<Vec<Self>, Stopped> {
        let (mut links, rows) = (DisjointSet::with_len(self.len()), self.rows());
        for (at, (y, row)) in rows.iter().enumerate() {
            for (_, near) in rows[at..].iter().take_while(|below| below.0 - y <= reach) {
                budget.spend(row.len() + near.len())?;
                // The nearest cell on either side will do: those beyond it are linked along their row.
                let mut east = near.start;
                for cell in row.clone() {
                    while east < near.end && self[east].x <= self[cell].x {
                        east += 1;
                    }
                    for other in east.saturating_sub(1).max(near.start)..near.end.min(east + 1) {
                        if (self[other].x - self[cell].x).abs() <= reach {
                            links.join(cell, other);
                        }
                    }
                }
            }
        }
        self.split(&links, budget)
    }

    /// The cells of each set of indices, in the order of their first cells.
    pub fn split(&self, sets: &DisjointSet, budget: &Budget) -> Result<Vec<Self>, Stopped> {
        let (mut parts, mut part_of_root) = (Vec::<Self>::new(), vec![usize::MAX; self.len()]);
        for (index, &cell) in self.iter().enumerate() {
            let part = &mut part_of_root[sets.root_of(index)];
            if *part == usize::MAX {
                *part = parts.len();
                parts.push(Self::default());
            }
            parts[*part].push(cell, self.state(index));
            budget.spend(2)?;
        }
        Ok(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(naive::seeded(200))]

        #[test]
        fn clusters_are_the_linked_groups(
            cells in prop::collection::btree_set((0..30i64, 0..30i64), 0..40),
            reach in 1..6i64,
        ) {
            let cells = naive::list(&cells);
            let mut links = DisjointSet::with_len(cells.len());
            for (a, b) in (0..cells.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if (cells[a] - cells[b]).length() <= reach {
                    links.join(a, b);
                }
            }
            prop_assert_eq!(Budget::unlimited(|budget| cells.clusters(reach, budget)), Budget::unlimited(|budget| cells.split(&links, budget)));
        }
    }
}
