//! Patterns as sorted lists, for the work that looks at every cell: statistics and taking apart.

use super::point::{Area, Point};
use super::{FULL, Pattern, Table};
use disjoint::DisjointSet;
use std::ops::{Deref, Range};

/// Distinct cells, row by row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellList(Vec<Point>);

/// The 3 x 3 square around a point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings {
    /// As a rule's table takes it.
    pub bits: usize,
    /// For each of the three rows, the index after its last live cell in the square.
    ends: [usize; 3],
}

impl Surroundings {
    /// The index in the list of one of the live cells.
    #[inline]
    pub fn any_member(self) -> usize {
        self.ends[2 - self.bits.trailing_zeros() as usize / 3] - 1
    }

    /// Whether each live cell has this label in `labels`. It has no branch on the cells.
    #[inline]
    pub fn has_only(self, labels: &[usize], label: usize) -> bool {
        const COUNTS: [usize; 8] = [0, 1, 1, 2, 1, 2, 2, 3];
        let mut differs = false;
        for row in 0..3 {
            for back in 1..=3 {
                let own = labels[self.ends[row].saturating_sub(back)];
                differs |= (back <= COUNTS[self.bits >> (6 - 3 * row) & 7]) & (own != label);
            }
        }
        !differs
    }

    /// The index in the list, and the bit, of each live cell.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (usize, usize)> {
        let mut left = self.bits;
        std::iter::from_fn(move || {
            let place = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            let row_start = place / 3 * 3;
            let east_of_it = (self.bits & ((1 << place) - 1)) >> row_start;
            Some((self.ends[2 - place / 3] - 1 - east_of_it.count_ones() as usize, 1 << place))
        })
    }
}

impl Deref for CellList {
    type Target = [Point];
    fn deref(&self) -> &[Point] {
        &self.0
    }
}

impl FromIterator<Point> for CellList {
    fn from_iter<Cells: IntoIterator<Item = Point>>(cells: Cells) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort();
        cells.dedup();
        Self(cells)
    }
}

impl CellList {
    /// `None` if a cell is too far out for a `Point`.
    pub fn of(pattern: &Pattern) -> Option<Self> {
        if pattern.is_empty() {
            return Some(Self::default());
        }
        let Area { first, .. } = pattern.area()?;
        let cells = pattern.cells_in_box().map(|(x, y)| first + Point { x: x as i64, y: y as i64 });
        Some(Self(cells.collect()))
    }

    pub fn to_pattern(&self) -> Pattern {
        Pattern::from_cells(self.iter().map(|cell| (cell.x, cell.y)))
    }

    /// The bounding box. That of no cells is the origin.
    pub fn area(&self) -> Area {
        let (Some(&first), Some(&last)) = (self.first(), self.last()) else { return Area::default() };
        let (left, right) =
            self.iter().fold((first.x, first.x), |(left, right), cell| (left.min(cell.x), right.max(cell.x)));
        Area { first: Point { x: left, ..first }, last: Point { x: right, ..last } }
    }

    pub fn has(&self, cell: Point) -> bool {
        self.binary_search(&cell).is_ok()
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

    /// Visits every point that is live or has a live neighbour, row by row.
    #[inline]
    fn scan(&self, mut visit: impl FnMut(Point, Surroundings)) {
        let rows = self.rows();
        let (mut rows, mut y) = (&rows[..], i64::MIN);
        while let Some((top, _)) = rows.first() {
            y = (y + 1).max(top - 1);
            let mut unseen = [y - 1, y, y + 1]
                .map(|y| rows.iter().take(3).find(|row| row.0 == y).map_or(0..0, |row| row.1.clone()));
            let next_x = |row: &Range<usize>| if row.is_empty() { i64::MAX } else { self[row.start].x };
            let mut upcoming = unseen.each_ref().map(next_x);
            let (mut bits, mut east) = (0, 0);
            loop {
                bits = bits << 1 & 0b110_110_110;
                east = if bits == 0 { upcoming[0].min(upcoming[1]).min(upcoming[2]) } else { east + 1 };
                if east == i64::MAX {
                    break;
                }
                for (index, row) in unseen.iter_mut().enumerate() {
                    let is_live = usize::from(upcoming[index] == east);
                    bits |= is_live << (6 - 3 * index);
                    row.start += is_live;
                    upcoming[index] = next_x(row);
                }
                let ends = [unseen[0].start, unseen[1].start, unseen[2].start];
                visit(Point { y, x: east - 1 }, Surroundings { bits, ends });
            }
            rows = &rows[usize::from(*top < y)..];
        }
    }

    /// The next generation on the plane, in a rule without B0.
    pub fn step(&self, table: &Table) -> Self {
        let mut next = Vec::with_capacity(self.len() * 3 / 2 + 32);
        self.keep_scanned(&mut next, |point, around| (point, table.lives(around.bits)));
        Self(next)
    }

    /// Sets `visits` to the points whose neighbourhood is `wanted`, which the empty one is not.
    pub fn select(&self, wanted: &[bool; FULL + 1], visits: &mut Vec<(Point, Surroundings)>) {
        self.keep_scanned(visits, |point, around| ((point, around), wanted[around.bits & FULL]));
    }

    /// Every item is written, and overwritten unless it is kept: a branch on that would often be mispredicted.
    #[inline]
    fn keep_scanned<T: Copy + Default>(
        &self,
        kept: &mut Vec<T>,
        judge: impl Fn(Point, Surroundings) -> (T, bool),
    ) {
        let mut count = 0;
        self.scan(|point, around| {
            if count == kept.len() {
                kept.resize(count + self.len() / 4 + 16, T::default());
            }
            let is_kept;
            (kept[count], is_kept) = judge(point, around);
            count += usize::from(is_kept);
        });
        kept.truncate(count);
    }

    /// The groups that chains of cells link, with no link longer than `reach`.
    pub fn clusters(&self, reach: i64) -> Vec<Self> {
        let (mut links, rows) = (DisjointSet::with_len(self.len()), self.rows());
        for (at, (y, row)) in rows.iter().enumerate() {
            for (_, near) in rows[at..].iter().take_while(|below| below.0 - y <= reach) {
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
        self.split(&links)
    }

    /// The cells of each set of indices, in the order of their first cells.
    pub fn split(&self, sets: &DisjointSet) -> Vec<Self> {
        sets.sets().into_iter().map(|set| set.into_iter().map(|index| self[index]).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use proptest::prelude::*;

    fn list(cells: &naive::Cells) -> CellList {
        cells.iter().map(|&(x, y)| Point { x, y }).collect()
    }

    proptest! {
        #![proptest_config(naive::seeded(200))]

        #[test]
        fn steps_like_the_naive_model(cells in naive::soup(12), rule in naive::rule_without_b0()) {
            prop_assert_eq!(list(&cells).step(&rule.table), list(&naive::step(&cells, &rule)));
        }

        #[test]
        fn surroundings_name_their_cells(cells in naive::soup(8)) {
            let cells = list(&cells);
            cells.scan(|point, surroundings| {
                for (index, bit) in surroundings.members() {
                    let offset = cells[index] - point;
                    assert_eq!(bit, 1 << (4 - 3 * offset.y - offset.x));
                }
            });
        }

        #[test]
        fn clusters_are_the_linked_groups(
            cells in prop::collection::btree_set((0..30i64, 0..30i64), 0..40),
            reach in 1..6i64,
        ) {
            let cells = list(&cells);
            let mut links = DisjointSet::with_len(cells.len());
            for (a, b) in (0..cells.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if (cells[a] - cells[b]).length() <= reach {
                    links.join(a, b);
                }
            }
            prop_assert_eq!(cells.clusters(reach), cells.split(&links));
        }
    }
}
