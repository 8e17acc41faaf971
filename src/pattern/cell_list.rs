//! Patterns as sorted lists, for the work that looks at every cell.

use super::point::{Area, Point};
use super::value::Pattern;
use crate::budget::{Budget, Stopped};
use disjoint::DisjointSet;
use std::ops::{Deref, Range};

/// Distinct cells, row by row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellList(Vec<Point>);

impl Deref for CellList {
    type Target = [Point];
    fn deref(&self) -> &[Point] {
        &self.0
    }
}

/// For short lists. `CellList::sorted` can be stopped.
impl FromIterator<Point> for CellList {
    fn from_iter<Cells: IntoIterator<Item = Point>>(cells: Cells) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort();
        cells.dedup();
        Self(cells)
    }
}

impl CellList {
    /// The cells must be distinct, and row by row already.
    pub fn in_order(cells: Vec<Point>) -> Self {
        assert!(cells.is_sorted_by(|a, b| a < b));
        Self(cells)
    }

    pub fn sorted(mut cells: Vec<Point>, budget: &Budget) -> Result<Self, Stopped> {
        budget.sort_by_key(&mut cells, |&cell| cell)?;
        cells.dedup();
        Ok(Self(cells))
    }

    /// All the cells of `lists`. One that is in several comes once.
    pub fn union(lists: &[Self], budget: &Budget) -> Result<Self, Stopped> {
        Self::sorted(lists.iter().flat_map(|list| list.iter().copied()).collect(), budget)
    }

    /// `None` if a cell is too far out for a `Point`. The caller reserves the memory.
    pub fn of(pattern: &Pattern, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let Some(Area { first, .. }) = pattern.area() else {
            return Ok(pattern.is_empty().then(Self::default));
        };
        let points = pattern.cells_in_box().map(|(x, y)| first + Point { x: x as i64, y: y as i64 });
        Ok(Some(Self(budget.collect(points)?)))
    }

    pub fn to_pattern(&self, budget: &Budget) -> Result<Pattern, Stopped> {
        let _memory = budget.reserve(size_of_val(&self[..]))?;
        Pattern::from_list(budget.map(self, |cell| (cell.x, cell.y))?, budget)
    }

    /// The cells for which `keep` holds.
    pub fn filtered(&self, keep: impl Fn(Point) -> bool, budget: &Budget) -> Result<Self, Stopped> {
        let mut kept = Vec::new();
        for piece in budget.pieces(self, 2) {
            kept.extend(piece?.iter().filter(|&&cell| keep(cell)));
        }
        Ok(Self(kept))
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

    /// Whether all of these cells are alive among `all`, and no other cell touches them.
    pub fn stands_in(&self, all: &Self) -> bool {
        self.iter().flat_map(|cell| cell.around()).all(|cell| self.has(cell) == all.has(cell))
    }

    pub fn moved(&self, by: Point) -> Self {
        Self(self.iter().map(|&cell| cell + by).collect())
    }

    /// The same for all moved copies.
    pub fn shape(&self) -> Self {
        self.moved(-self.first().copied().unwrap_or_default())
    }

    /// The move that takes these cells onto `other`, if there are any and it exists.
    pub fn displacement_to(&self, other: &Self) -> Option<Point> {
        let by = *other.first()? - *self.first()?;
        (self.len() == other.len() && self.iter().zip(other.iter()).all(|(&a, &b)| a + by == b)).then_some(by)
    }

    /// The cells that are in one list but not in both.
    pub fn xor(&self, other: &Self) -> Self {
        let (mut cells, mut ours, mut theirs) = (Vec::with_capacity(self.len()), &self[..], &other[..]);
        while let (Some(&a), Some(&b)) = (ours.first(), theirs.first()) {
            cells.extend((a != b).then(|| a.min(b)));
            (ours, theirs) = (&ours[usize::from(a <= b)..], &theirs[usize::from(b <= a)..]);
        }
        cells.extend(ours.iter().chain(theirs));
        Self(cells)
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
            parts[*part].0.push(cell);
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
