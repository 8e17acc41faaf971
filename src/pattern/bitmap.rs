//! Patterns as sorted words of cells, for the work that steps through every phase of a cycle.
//!
//! Each cell has a label, which its offspring inherit. That is how a pattern is taken apart.

use super::cell_list::CellList;
use super::point::{Area, Point};
use super::rule::{Neighbourhood, Table, mirrored};

/// A word has this many columns of its own, and room for one more on either side.
const COLUMNS: i64 = 62;
const OWN: u64 = ((1 << COLUMNS) - 1) << 1;
/// Words begin here, so that a small pattern near the origin needs one for each row.
const FIRST_COLUMN: i64 = -16;

/// Cells of one row, with one label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    /// The place of bit 0. All bitmaps use the same places.
    pub corner: Point,
    pub cells: u64,
    pub label: usize,
}

/// No word is empty. They are in reading order, but those of different labels may share a corner.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bitmap(Vec<Word>);

/// The cells of one label in a word's row, and in the rows above and below it.
#[derive(Clone, Copy)]
struct Group {
    label: usize,
    rows: [u64; 3],
}

fn bits_of(mut cells: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (cells != 0).then(|| cells.trailing_zeros())?;
        cells &= cells - 1;
        Some(bit)
    })
}

/// The own columns that have one of these cells in their neighbourhood.
fn near([above, middle, below]: [u64; 3]) -> u64 {
    let cells = above | middle | below;
    (cells << 1 | cells | cells >> 1) & OWN
}

fn neighbourhood(rows: [u64; 3], bit: u32) -> Neighbourhood {
    mirrored(rows.iter().fold(0, |bits, row| bits << 3 | (row >> (bit - 1) & 7) as usize))
}

/// The next generation of the middle row, in a rule that only counts.
#[inline]
fn next_by_counts(rows: [u64; 3], [birth, survival]: [u16; 2]) -> u64 {
    let add = |a: u64, b: u64, c: u64| [a ^ b ^ c, a & b | c & (a ^ b)];
    let [ones, twos] = add(rows[0], rows[1], rows[2]);
    let ([ones, pair], [other_pair, fours]) =
        (add(ones << 1, ones, ones >> 1), add(twos << 1, twos, twos >> 1));
    let digits = [ones, pair ^ other_pair, pair & other_pair ^ fours, pair & other_pair & fours];
    let mask = |bits: u32, bit: u32| u64::from(bits >> bit & 1).wrapping_neg();
    // A total counts the cell itself.
    let [if_dead, if_alive] = [birth, survival << 1].map(u32::from);
    let with_total = |total: u32| {
        let lives = mask(if_dead, total) & !rows[1] | mask(if_alive, total) & rows[1];
        (0..4).fold(lives, |lives, digit| lives & !(digits[digit as usize] ^ mask(total, digit)))
    };
    bits_of((if_dead | if_alive).into()).map(with_total).fold(0, |next, lives| next | lives) & OWN
}

impl Word {
    pub fn points(&self) -> impl Iterator<Item = Point> {
        bits_of(self.cells).map(|bit| self.corner + Point { y: 0, x: bit.into() })
    }
}

impl Bitmap {
    pub fn of(cells: &CellList) -> Self {
        Self::labelled(cells, |_| 0)
    }

    /// `label` takes an index of `cells`.
    pub fn labelled(cells: &CellList, label: impl Fn(usize) -> usize) -> Self {
        let word = |(index, cell): (usize, &Point)| {
            let bit = 1 + (cell.x - FIRST_COLUMN).rem_euclid(COLUMNS);
            Word { corner: Point { x: cell.x - bit, ..*cell }, cells: 1 << bit, label: label(index) }
        };
        let mut words: Vec<Word> = cells.iter().enumerate().map(word).collect();
        words.dedup_by(|next, kept| {
            let is_same = (next.corner, next.label) == (kept.corner, kept.label);
            kept.cells |= if is_same { next.cells } else { 0 };
            is_same
        });
        Self(words)
    }

    pub fn words(&self) -> &[Word] {
        &self.0
    }

    pub fn relabel(&mut self, new_label: impl Fn(usize) -> usize) {
        self.0.iter_mut().for_each(|word| word.label = new_label(word.label));
    }

    /// Word by word.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(Word::points)
    }

    pub fn list(&self) -> CellList {
        self.points().collect()
    }

    pub fn population(&self) -> usize {
        self.0.iter().map(|word| word.cells.count_ones() as usize).sum()
    }

    /// The bounding box. That of no cells is the origin.
    pub fn area(&self) -> Area {
        let area = |&Word { corner, cells, .. }: &Word| {
            let [first, last] =
                [cells.trailing_zeros(), cells.ilog2()].map(|x| corner + Point { y: 0, x: x.into() });
            Area { first, last }
        };
        self.0.iter().map(area).reduce(Area::united).unwrap_or_default()
    }

    /// The words with copies of their end cells in the words beside them.
    fn overlapped(&self) -> Vec<Word> {
        let mut words = Vec::with_capacity(self.0.len() * 5 / 4 + 4);
        words.extend(&self.0);
        for word in self.0.iter().filter(|word| word.cells & (2 | 1 << COLUMNS) != 0) {
            for (by, cells) in [(-COLUMNS, word.cells << COLUMNS), (COLUMNS, word.cells >> COLUMNS)] {
                words.extend((cells != 0).then_some(Word {
                    corner: word.corner + Point { y: 0, x: by },
                    cells,
                    ..*word
                }));
            }
        }
        if words.len() > self.0.len() {
            words.sort_by_key(|word| word.corner);
        }
        words
    }

    /// The next generation on the plane, in a rule without B0, and the cells that change.
    ///
    /// `meet` sees each neighbourhood that has several labels: all of it, and each label with its part.
    #[inline]
    pub fn step(
        &self,
        table: &Table,
        mut meet: impl FnMut(Neighbourhood, &[(usize, Neighbourhood)]),
    ) -> [Self; 2] {
        let (words, counts) = (self.overlapped(), table.counts());
        let [mut next, mut changes] = [(); 2].map(|()| Vec::with_capacity(words.len() * 5 / 4 + 4));
        let (mut unseen, mut groups, mut parts) = ([&words[..]; 3], Vec::<Group>::new(), Vec::new());
        let seen_from = |words: &[Word], row: usize| match words.first() {
            Some(word) => Point { y: word.corner.y + 1 - row as i64, ..word.corner },
            None => Point { y: i64::MAX, x: 0 },
        };
        while !unseen[0].is_empty() {
            let corner = seen_from(unseen[0], 0).min(seen_from(unseen[1], 1)).min(seen_from(unseen[2], 2));
            let mut rows = [0; 3];
            groups.clear();
            for row in 0..3 {
                while seen_from(unseen[row], row) == corner {
                    let Word { cells, label, .. } = unseen[row][0];
                    (rows[row], unseen[row]) = (rows[row] | cells, &unseen[row][1..]);
                    match groups.iter_mut().find(|group| group.label == label) {
                        Some(group) => group.rows[row] |= cells,
                        None => groups.push(Group {
                            label,
                            rows: std::array::from_fn(|at| if at == row { cells } else { 0 }),
                        }),
                    }
                }
            }
            let lives = match counts {
                Some(counts) => next_by_counts(rows, counts),
                None => bits_of(near(rows))
                    .map(|bit| u64::from(table.lives(neighbourhood(rows, bit))) << bit)
                    .sum(),
            };
            let (mut taken, mut shared) = (0, 0);
            for &Group { label, rows } in &groups {
                let cells = lives & near(rows) & !taken;
                next.extend((cells != 0).then_some(Word { corner, cells, label }));
                (taken, shared) = (taken | near(rows), shared | taken & near(rows));
            }
            let cells = lives ^ rows[1] & OWN;
            changes.extend((cells != 0).then_some(Word { corner, cells, label: 0 }));
            for bit in bits_of(shared) {
                parts.clear();
                parts.extend(
                    groups
                        .iter()
                        .map(|group| (group.label, neighbourhood(group.rows, bit)))
                        .filter(|part| part.1 != 0),
                );
                meet(neighbourhood(rows, bit), &parts);
            }
        }
        [next, changes].map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    fn list(cells: &naive::Cells) -> CellList {
        cells.iter().map(|&(x, y)| Point { x, y }).collect()
    }

    /// A soup anywhere across the ends of words.
    fn soup() -> impl Strategy<Value = naive::Cells> {
        (naive::soup(70), -70..70i64).prop_map(|(soup, by)| naive::moved(&soup, (by, 0)))
    }

    proptest! {
        #![proptest_config(naive::seeded(100))]

        #[test]
        fn steps_like_the_naive_model(cells in soup(), rule in naive::rule_without_b0(), labels in 1..9usize) {
            let expected = naive::step(&cells, &rule);
            let [next, changes] = Bitmap::labelled(&list(&cells), |index| index % labels).step(&rule.table, |_, _| ());
            prop_assert_eq!([next.list(), changes.list()], [list(&expected), list(&(&expected ^ &cells))]);
            prop_assert_eq!((next.population(), next.area()), (expected.len(), list(&expected).area()));
        }

        #[test]
        fn labels_meet_where_they_share_a_neighbour(cells in soup(), labels in 2..5usize) {
            let (cells, mut expected) = (list(&cells), BTreeMap::<Point, BTreeMap<usize, usize>>::new());
            for (index, &cell) in cells.iter().enumerate() {
                for bit in 0..9 {
                    let centre = cell + Point { y: bit / 3 - 1, x: bit % 3 - 1 };
                    *expected.entry(centre).or_default().entry(index % labels).or_default() |= 1 << bit;
                }
            }
            let mut met = Vec::new();
            let [next, _] = Bitmap::labelled(&cells, |index| index % labels).step(&Table::LIFE, |all, parts| {
                assert_eq!(all, parts.iter().map(|part| part.1).sum::<usize>());
                met.push(BTreeMap::from_iter(parts.iter().copied()));
            });
            prop_assert!(next.words().iter().all(|word| word.points().all(|at| expected[&at].contains_key(&word.label))));
            prop_assert_eq!(met, Vec::from_iter(expected.into_values().filter(|parts| parts.len() > 1)));
        }
    }
}
