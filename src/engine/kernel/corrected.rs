//! A rule that differs from one that only counts in a few neighbourhoods, as most well-known Hensel rules do.
//!
//! Once the count is known, a neighbourhood is told by its live neighbours alone, or by its dead ones if those are fewer. So
//! 2i is north and south, or east and west.

use super::bits::Rows;
use super::totalistic::Totalistic;
use super::window::{Logic, above, below, each};
use crate::pattern::{CENTRE, FULL, MOORE, Neighbourhood, Table};
use fearless_simd::prelude::*;

/// With more gates than this in its corrections, a rule is quicker as a table.
const MAX_GATES: usize = 64;
/// Finding the cells that a correction is for takes this many.
const GATES_PER_CORRECTION: usize = 8;

#[derive(Clone)]
pub(super) struct Corrected {
    base: Totalistic<true>,
    /// From an even generation, and from an odd one.
    corrections: [Vec<Correction>; 2],
}

/// The neighbourhoods of one count, around a live or a dead cell, whose outcome is not that of the base rule.
#[derive(Clone)]
struct Correction {
    /// For the three low digits of the count and for the cell itself: all ones if it must be clear.
    unwanted: [u32; 4],
    /// Whether `places` are those of dead neighbours.
    lists_dead: bool,
    /// The neighbours that tell one neighbourhood after another, `size` for each. A neighbour is its first row in `columns`.
    places: Vec<u8>,
    size: usize,
}

/// The rule that counts and is nearest to `table`, with the corrections that it needs.
fn split(table: &Table) -> (Table, Vec<Correction>) {
    let class_of =
        |cells: Neighbourhood| (usize::from(cells & CENTRE != 0), (cells & MOORE).count_ones() as usize);
    let (mut classes, mut lives, mut corrections) =
        (<[[[Vec<_>; 2]; 9]; 2]>::default(), [[false; 9]; 2], Vec::new());
    (0..=FULL).for_each(|cells| {
        classes[class_of(cells).0][class_of(cells).1][usize::from(table.lives(cells))].push(cells)
    });
    for (centre, count) in (0..18).map(|class| (class / 9, class % 9)) {
        let [dying, living] = &classes[centre][count];
        lives[centre][count] = living.len() > dying.len();
        let (others, lists_dead) = (if lives[centre][count] { dying } else { living }, count > 4);
        let places = |&cells: &Neighbourhood| {
            (0..9).filter(move |&bit| bit != 4 && (cells >> bit & 1 == 0) == lists_dead)
        };
        corrections.extend((!others.is_empty()).then(|| Correction {
            unwanted: [count, count >> 1, count >> 2, centre].map(|bit| (bit as u32 & 1).wrapping_sub(1)),
            lists_dead,
            places: others.iter().flat_map(places).map(|bit| bit % 3 * 6 + 2 - bit / 3).collect(),
            size: count.min(8 - count),
        }));
    }
    (Table::from_fn(|cells| lives[class_of(cells).0][class_of(cells).1]), corrections)
}

impl Corrected {
    pub fn new(phases: &[Table; 2]) -> Option<Self> {
        let [(even, from_even), (odd, from_odd)] = phases.each_ref().map(split);
        let gates = |corrections: &Vec<Correction>| {
            corrections.iter().map(|it| GATES_PER_CORRECTION + it.places.len()).sum()
        };
        let corrections = Some([from_even, from_odd])
            .filter(|both| both.iter().map(gates).all(|gates: usize| gates <= MAX_GATES))?;
        Some(Self { base: Totalistic::new(&[even, odd])?, corrections })
    }
}

/// The cells that have all of some `SIZE` of `places` alive, or all of them dead.
#[inline(always)]
fn any_of<S: Simd, V: Rows<S>, const SIZE: usize, const DEAD: bool>(
    places: &[u8],
    columns: &[V; 18],
) -> [V; 4] {
    // For dead neighbours, the gates work on the complements.
    let mut any = [V::splat(columns[0].token(), u32::from(DEAD).wrapping_neg()); 4];
    for places in places.as_chunks::<SIZE>().0 {
        let mut all = [V::splat(columns[0].token(), u32::from(!DEAD).wrapping_neg()); 4];
        for &place in places {
            let rows = &columns[usize::from(place)..][..4];
            all = each!(v => if DEAD { all[v] | rows[v] } else { all[v] & rows[v] });
        }
        any = each!(v => if DEAD { any[v] & all[v] } else { any[v] | all[v] });
    }
    each!(v => if DEAD { !any[v] } else { any[v] })
}

impl Logic for Corrected {
    #[inline(always)]
    fn step<S: Simd, V: Rows<S>>(&self, rows: [V; 4], is_odd: bool) -> [V; 4] {
        let digits = self.base.count(rows);
        let mut next = self.base.outcome(rows, digits, is_odd);
        // For the east, the cell's own column and the west: six rows, from that above the first vector's to that below the last's.
        let tall = [above(&rows, 0), rows[0], rows[1], rows[2], rows[3], below(&rows, 3)];
        let columns = &each!(at in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17] => {
            [tall[at % 6] >> 1, tall[at % 6], tall[at % 6] << 1][at / 6]
        });
        for Correction { unwanted, lists_dead, places, size } in &self.corrections[usize::from(is_odd)] {
            let found = match (size, lists_dead) {
                (1, false) => any_of::<S, V, 1, false>(places, columns),
                (2, false) => any_of::<S, V, 2, false>(places, columns),
                (3, false) => any_of::<S, V, 3, false>(places, columns),
                (_, false) => any_of::<S, V, 4, false>(places, columns),
                (1, true) => any_of::<S, V, 1, true>(places, columns),
                (2, true) => any_of::<S, V, 2, true>(places, columns),
                (_, true) => any_of::<S, V, 3, true>(places, columns),
            };
            // A count of 0 or 8 has only one neighbourhood, so three digits tell every count that is corrected.
            let [ones, twos, fours, cell] = *unwanted;
            next = each!(v => next[v] ^ found[v] & (digits[0][v] ^ ones) & (digits[1][v] ^ twos) & (digits[2][v] ^ fours) & (rows[v] ^ cell));
        }
        next
    }
}
