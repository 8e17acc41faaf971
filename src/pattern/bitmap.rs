//! Patterns as sorted words of cells, for the work that steps through every phase of a cycle.
//!
//! Each cell has a label, which its offspring inherit. That is how a pattern is taken apart.

use super::cell_list::CellList;
use super::point::{Area, Point};
use super::rule::diagram::Around;
use super::rule::{FULL, Neighbourhood, Rule, Transitions, View, mirrored};
use crate::budget::{Budget, Stopped};
use std::borrow::Cow;

/// A word has this many columns of its own, and room for one more on either side.
const COLUMNS: i64 = 62;
const OWN: u64 = ((1 << COLUMNS) - 1) << 1;
/// Words begin here, so that a small pattern near the origin needs one for each row.
const FIRST_COLUMN: i64 = -16;

/// Cells of one row, with one label and one state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    /// The place of bit 0. All bitmaps use the same places.
    pub corner: Point,
    pub cells: u64,
    pub label: usize,
    pub state: u8,
}

/// No word is empty. They are in order of x and then y, but those of different labels or states may share a corner.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bitmap(Vec<Word>);

/// The cells of one label in a word's row, and in the rows above and below it.
#[derive(Clone, Copy)]
struct Group {
    label: usize,
    rows: [u64; 3],
    /// The cells of the next generation that get the label, if they are alive.
    offspring: u64,
}

/// All the words at one corner, or none if the line is only next to some.
#[derive(Clone, Copy)]
struct Line {
    corner: Point,
    cells: u64,
    /// The index of the first word that is here or later.
    first: usize,
}

fn order(word: &Word) -> (i64, i64) {
    (word.corner.x, word.corner.y)
}

/// The lines of `words` with a blank one above and below each stack, and blank ends that belong nowhere.
fn lines_of(words: &[Word]) -> Vec<Line> {
    let blank =
        |corner: Point, y: i64, first: usize| Line { corner: corner + Point { y, x: 0 }, cells: 0, first };
    let mut lines = Vec::with_capacity(words.len() * 3 / 2 + 8);
    let mut last = Line { corner: Point { y: 0, x: i64::MIN }, cells: 0, first: 0 };
    for (first, &Word { corner, cells, .. }) in words.iter().enumerate() {
        let gap = if corner.x == last.corner.x { corner.y - last.corner.y } else { i64::MAX };
        if gap == 0 {
            last.cells |= cells;
            continue;
        }
        lines.push(last);
        if gap > 1 {
            lines.push(blank(last.corner, 1, first));
            lines.extend((gap > 2).then(|| blank(corner, -1, first)));
        }
        last = Line { corner, cells, first };
    }
    lines.extend([
        last,
        blank(last.corner, 1, words.len()),
        blank(last.corner, 2, words.len()),
        blank(last.corner, 3, words.len()),
    ]);
    lines
}

/// Without a branch, since empty words come at random.
#[inline(always)]
fn add_unless_empty(words: &mut Vec<Word>, word: Word) {
    words.push(word);
    words.truncate(words.len() - usize::from(word.cells == 0));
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

/// Like `near`, for a rule that sees only the cells of `seen`.
fn seeing(rows: [u64; 3], seen: Neighbourhood) -> u64 {
    if seen == FULL {
        return near(rows);
    }
    let viewers = |place: u32| {
        let row = rows[2 - place as usize / 3];
        [row >> 1, row, row << 1][place as usize % 3]
    };
    bits_of(seen as u64).map(viewers).fold(0, |all, viewers| all | viewers) & OWN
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
    if [birth, survival] == [1 << 3, 1 << 2 | 1 << 3] {
        let half_is_odd = pair ^ other_pair;
        return (ones & half_is_odd & !fours | !ones & rows[1] & !half_is_odd & (pair ^ fours)) & OWN;
    }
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

/// The state of each cell of a line and of those above and below it, and what the line's own cells become.
struct LineStates {
    before: [[u8; 64]; 3],
    after: [u8; 64],
}

impl LineStates {
    fn around(&self, bit: usize) -> Around {
        std::array::from_fn(|place| self.before[place / 3][bit + place % 3 - 1])
    }

    /// `words` are those of the three `rows` around `corner`. Returns the cells that are not 0 afterwards.
    fn step(&mut self, words: &[Word], corner: Point, rows: [u64; 3], rule: &Rule) -> u64 {
        (self.before, self.after) = ([[0; 64]; 3], [0; 64]);
        for word in words {
            let row = &mut self.before[(word.corner.y + 1 - corner.y) as usize];
            bits_of(word.cells).for_each(|bit| row[bit as usize] = word.state);
        }
        bits_of(near(rows)).fold(0, |lives, bit| {
            self.after[bit as usize] = rule.next_state(&self.around(bit as usize));
            lives | u64::from(self.after[bit as usize] != 0) << bit
        })
    }
}

/// Adds the cells of `word`, as a word for each state but 0 that `state_of` gives to their bits.
fn add_by_state(words: &mut Vec<Word>, word: Word, state_of: impl Fn(usize) -> u8) {
    let first = words.len();
    for (bit, state) in
        bits_of(word.cells).map(|bit| (bit, state_of(bit as usize))).filter(|cell| cell.1 != 0)
    {
        match words[first..].iter_mut().find(|known| known.state == state) {
            Some(known) => known.cells |= 1 << bit,
            None => words.push(Word { cells: 1 << bit, state, ..word }),
        }
    }
}

impl Word {
    pub fn points(&self) -> impl Iterator<Item = Point> {
        bits_of(self.cells).map(|bit| self.corner + Point { y: 0, x: bit.into() })
    }
}

impl Bitmap {
    /// The most that a word takes during `step`, with its share of the two results.
    pub const WORKING_BYTES_PER_WORD: usize = 5 * size_of::<Word>() + 2 * size_of::<Line>();

    pub fn of(cells: &CellList, budget: &Budget) -> Result<Self, Stopped> {
        Self::labelled(cells, |index, &cell| (cell, 0, cells.state(index)), budget)
    }

    /// `read` gives the place, the label and the state of each of `cells`, from its index and itself.
    pub fn labelled<T>(
        cells: &[T],
        read: impl Fn(usize, &T) -> (Point, usize, u8),
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let (mut words, mut indices) = (Vec::<Word>::with_capacity(cells.len().min(64)), 0..);
        for piece in budget.pieces(cells, 1) {
            for (cell, label, state) in
                piece?.iter().zip(indices.by_ref()).map(|(cell, index)| read(index, cell))
            {
                let bit = 1 + (cell.x - FIRST_COLUMN).rem_euclid(COLUMNS);
                let corner = Point { x: cell.x - bit, ..cell };
                match words.last_mut() {
                    Some(last) if (last.corner, last.label, last.state) == (corner, label, state) => {
                        last.cells |= 1 << bit
                    }
                    _ => words.push(Word { corner, cells: 1 << bit, label, state }),
                }
            }
        }
        budget.sort_by_key(&mut words, order)?;
        Ok(Self(words))
    }

    pub fn words(&self) -> &[Word] {
        &self.0
    }

    pub fn relabel(&mut self, new_label: impl Fn(usize) -> usize) {
        self.0.iter_mut().for_each(|word| word.label = new_label(word.label));
    }

    /// The live cells, in the order of their words and not of their rows.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(Word::points)
    }

    pub fn list(&self, budget: &Budget) -> Result<CellList, Stopped> {
        match self.0.iter().all(|word| word.state == 1) {
            true => CellList::sorted(budget.collect(self.points())?, budget),
            false => CellList::sorted_states(self.with_states(), budget),
        }
    }

    /// Like `points`, each with its state.
    pub fn with_states(&self) -> impl Iterator<Item = (Point, u8)> {
        self.0.iter().flat_map(|word| word.points().map(|cell| (cell, word.state)))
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
    fn overlapped(&self) -> Cow<'_, [Word]> {
        let mut copies = Vec::new();
        for word in self.0.iter().filter(|word| word.cells & (1 << 1 | 1 << COLUMNS) != 0) {
            for (x, end, cells) in [(-COLUMNS, 1 << 1, 1 << (COLUMNS + 1)), (COLUMNS, 1 << COLUMNS, 1)] {
                let copy = Word { corner: word.corner + Point { y: 0, x }, cells, ..*word };
                copies.extend((word.cells & end != 0).then_some(copy));
            }
        }
        if copies.is_empty() {
            return Cow::Borrowed(&self.0);
        }
        copies.sort_by_key(order);
        let (mut words, mut rest) = (Vec::with_capacity(self.0.len() + copies.len()), &self.0[..]);
        for copy in copies {
            let before = rest.iter().take_while(|word| order(word) <= order(&copy)).count();
            words.extend_from_slice(&rest[..before]);
            words.push(copy);
            rest = &rest[before..];
        }
        words.extend_from_slice(rest);
        Cow::Owned(words)
    }

    /// Adds the neighbourhood of every cell to `transitions`.
    pub fn note_transitions(&self, transitions: &mut Transitions, budget: &Budget) -> Result<(), Stopped> {
        if transitions.is_complete() {
            return Ok(());
        }
        budget.spend(4 * self.0.len())?;
        for lines in lines_of(&self.overlapped())[1..].array_windows::<3>() {
            let rows = lines.map(|line| line.cells);
            let candidates = next_by_counts(rows, transitions.open_counts()) & near(rows);
            bits_of(candidates).for_each(|bit| transitions.add(neighbourhood(rows, bit)));
        }
        Ok(())
    }

    /// The next generation on the plane, in a rule without B0, and the cells that change. The state of one of
    /// those is the exclusive or of its old and its new state.
    pub fn step(&self, rule: &Rule, budget: &Budget) -> Result<[Self; 2], Stopped> {
        let _memory = budget.reserve(self.0.len() * Self::WORKING_BYTES_PER_WORD)?;
        self.step_labelled(rule, FULL, budget, |_, parts| Ok(parts[0].0))
    }

    /// Like `step`. `meet` sees each neighbourhood that has several labels among the cells of `seen`: all of it,
    /// and each label with its part. It returns the one of those labels that the centre gets if it is alive next.
    #[inline]
    pub fn step_labelled(
        &self,
        rule: &Rule,
        seen: Neighbourhood,
        budget: &Budget,
        mut meet: impl FnMut(View, &[(usize, View)]) -> Result<usize, Stopped>,
    ) -> Result<[Self; 2], Stopped> {
        const LINES_PER_PAYMENT: usize = 1024;
        budget.spend(4 * self.0.len())?;
        let (words, table, counts) = (self.overlapped(), &rule.table, rule.table.counts());
        let mut states =
            (!rule.is_plain()).then(|| Box::new(LineStates { before: [[0; 64]; 3], after: [0; 64] }));
        let (lines, has_one_label) =
            (lines_of(&words), words.iter().all(|word| word.label == words[0].label));
        let [mut next, mut changes] = [(); 2].map(|()| Vec::with_capacity(lines.len()));
        let (mut groups, mut parts) = (Vec::<Group>::new(), Vec::new());
        for ([above, line, below, end], count) in lines[1..].array_windows().zip(1usize..) {
            if count.is_multiple_of(LINES_PER_PAYMENT) {
                budget.spend(4 * LINES_PER_PAYMENT)?;
            }
            let (corner, rows) = (line.corner, [above.cells, line.cells, below.cells]);
            let around = &words[above.first..end.first];
            let lives = match (&mut states, counts) {
                (Some(states), _) => states.step(around, corner, rows, rule),
                (_, Some(counts)) => next_by_counts(rows, counts),
                _ => bits_of(near(rows))
                    .map(|bit| u64::from(table.lives(neighbourhood(rows, bit))) << bit)
                    .sum(),
            };
            let mut add = |cells: u64, label: usize| match &states {
                None => add_unless_empty(&mut next, Word { corner, cells, label, state: 1 }),
                Some(states) => {
                    add_by_state(&mut next, Word { corner, cells, label, state: 0 }, |bit| states.after[bit])
                }
            };
            let change = Word { corner, cells: lives ^ rows[1] & OWN, label: 0, state: 1 };
            match &states {
                None => add_unless_empty(&mut changes, change),
                Some(it) => {
                    add_by_state(&mut changes, Word { cells: lives | rows[1] & OWN, ..change }, |bit| {
                        it.before[1][bit] ^ it.after[bit]
                    })
                }
            }
            if has_one_label || around.iter().all(|word| word.label == around[0].label) {
                add(lives, around[0].label);
                continue;
            }
            budget.spend(4 * around.len())?;
            groups.clear();
            for word in around {
                let known = groups.iter().position(|group| group.label == word.label);
                let index = known.unwrap_or(groups.len());
                groups.extend(known.is_none().then_some(Group {
                    label: word.label,
                    rows: [0; 3],
                    offspring: 0,
                }));
                groups[index].rows[(word.corner.y + 1 - corner.y) as usize] |= word.cells;
            }
            let (mut taken, mut shared) = (0, 0);
            for group in &mut groups {
                group.offspring = seeing(group.rows, seen);
                (taken, shared) = (taken | group.offspring, shared | taken & group.offspring);
            }
            for bit in bits_of(shared) {
                let around = states.as_ref().map(|states| states.around(bit as usize));
                let view = |rows| Rule::view(neighbourhood(rows, bit) & seen, around.as_ref());
                parts.clear();
                parts.extend(
                    groups.iter().map(|group| (group.label, view(group.rows))).filter(|part| part.1 != 0),
                );
                let heir = meet(view(rows), &parts)?;
                for group in &mut groups {
                    group.offspring &= !(u64::from(group.label != heir) << bit);
                }
            }
            for &Group { label, offspring, .. } in &groups {
                add(lives & offspring, label);
            }
        }
        Ok([next, changes].map(Self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive::{self, list};
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    /// A soup anywhere across the ends of words.
    fn soup() -> impl Strategy<Value = naive::Cells> {
        (naive::soup(70), -70..70i64).prop_map(|(soup, by)| naive::moved(&soup, (by, 0)))
    }

    proptest! {
        #![proptest_config(naive::seeded(100))]

        #[test]
        fn steps_like_the_naive_model(cells in soup(), rule in naive::rule_without_b0(), labels in 1..9usize) {
            let expected = naive::step(&cells, &rule);
            let [next, changes] = Budget::unlimited(|budget| Bitmap::labelled(&list(&cells), |index, &cell| (cell, index % labels, 1), budget)?.step(&rule, budget));
            prop_assert_eq!([&next, &changes].map(|bitmap| Budget::unlimited(|budget| bitmap.list(budget))), [list(&expected), list(&(&expected ^ &cells))]);
            prop_assert_eq!((next.population(), next.area()), (expected.len(), list(&expected).area()));
        }

        #[test]
        fn labels_meet_where_they_share_a_neighbour(cells in soup(), labels in 2..5usize) {
            let (cells, mut expected) = (list(&cells), BTreeMap::<Point, BTreeMap<usize, View>>::new());
            for (index, &cell) in cells.iter().enumerate() {
                for bit in 0..9 {
                    let centre = cell + Point { y: bit / 3 - 1, x: bit % 3 - 1 };
                    *expected.entry(centre).or_default().entry(index % labels).or_default() |= 1 << bit;
                }
            }
            let mut met = Vec::new();
            let [next, _] = Budget::unlimited(|budget| Bitmap::labelled(&cells, |index, &cell| (cell, index % labels, 1), budget)?.step_labelled(&Rule::LIFE, FULL, budget, |all, parts| {
                assert_eq!(all, parts.iter().map(|part| part.1).sum::<View>());
                met.push(BTreeMap::from_iter(parts.iter().copied()));
                Ok(parts[0].0)
            }));
            prop_assert!(next.words().iter().all(|word| word.points().all(|at| expected[&at].contains_key(&word.label))));
            let mut expected = Vec::from_iter(expected.into_values().filter(|parts| parts.len() > 1));
            [&mut met, &mut expected].into_iter().for_each(|all| all.sort());
            prop_assert_eq!(met, expected);
        }
    }
}
