//! One generation of a bitmap, for each kind of rule.
//!
//! A bitmap is N vectors, and lane l of vector v holds row Nl + v. So most vertical neighbours are already
//! in the same lane. Errors creep in from the edges by a cell a generation.

use super::bits::{Rows, add, select, ternary};
use super::burst::Burst;
use fearless_simd::Simd;

pub(super) trait Logic {
    fn step<S: Simd, V: Rows<S>, const N: usize>(&mut self, bitmap: &mut [V; N], is_odd: bool);

    #[inline(always)]
    fn run<S: Simd, V: Rows<S>, const N: usize>(&mut self, bitmap: &mut [V; N], burst: Burst) {
        for generation in 0..burst.generations {
            self.step(bitmap, burst.starts_odd != (generation % 2 == 1));
        }
    }
}

/// Code that is compiled once for each instruction set and kind of rule. All of it must be inlined.
pub(super) trait Task {
    type Output;

    fn run<S: Simd>(self, simd: S, logic: &mut impl Logic) -> Self::Output;
}

/// The live cells in a 3 x 3 neighbourhood, the centre included.
struct Total<V> {
    ones: V,
    twos: V,
    more_twos: V,
    fours: V,
}

/// A rule that sees only a cell and its total.
trait Counting {
    fn next<S: Simd, V: Rows<S>>(&self, cells: V, total: Total<V>) -> V;

    /// A quicker way to two adjacent rows, if there is one. `across` has the ones and twos of each three cells in
    /// a row, from the row above them to the row below.
    #[inline(always)]
    fn next_pair<S: Simd, V: Rows<S>>(&self, _cells: [V; 2], _across: [[V; 2]; 4]) -> Option<[V; 2]> {
        None
    }
}

impl<T: Counting> Logic for &T {
    #[inline(always)]
    fn step<S: Simd, V: Rows<S>, const N: usize>(&mut self, bitmap: &mut [V; N], _is_odd: bool) {
        let mut across = [[bitmap[0]; 2]; N];
        for v in 0..N {
            across[v] = add(bitmap[v] << 1, bitmap[v], bitmap[v] >> 1);
        }
        let (first, last) = (across[0], across[N - 1]);
        let over_first = [last[0].rotate_elements_right::<1>(), last[1].rotate_elements_right::<1>()];
        let under_last = [first[0].rotate_elements_left::<1>(), first[1].rotate_elements_left::<1>()];
        for v in (0..N).step_by(2) {
            let above = if v == 0 { over_first } else { across[v - 1] };
            let below = if v == N - 2 { under_last } else { across[v + 2] };
            let rows = [above, across[v], across[v + 1], below];
            if let Some(next) = self.next_pair([bitmap[v], bitmap[v + 1]], rows) {
                [bitmap[v], bitmap[v + 1]] = next;
                continue;
            }
            for row in 0..2 {
                let [ones, twos] = add(rows[row][0], rows[row + 1][0], rows[row + 2][0]);
                let [more_twos, fours] = add(rows[row][1], rows[row + 1][1], rows[row + 2][1]);
                bitmap[v + row] = self.next(bitmap[v + row], Total { ones, twos, more_twos, fours });
            }
        }
    }
}

pub(super) struct Life;

impl Counting for Life {
    #[inline(always)]
    fn next<S: Simd, V: Rows<S>>(&self, cells: V, Total { ones, twos, more_twos, fours }: Total<V>) -> V {
        // A cell lives if the total is 3, or is 4 and it lived before.
        let half_is_odd = twos ^ more_twos;
        select(ones, half_is_odd & !fours, cells & !half_is_odd & (twos ^ fours))
    }

    /// Four gates encode what both rows see, and four more finish each. A SAT solver found them, so the signals
    /// have no plain meaning.
    #[inline(always)]
    fn next_pair<S: Simd, V: Rows<S>>(&self, mut cells: [V; 2], across: [[V; 2]; 4]) -> Option<[V; 2]> {
        let [above, upper, lower, below] = across;
        let carry = ternary::<S, V, 0b1000_1110>(upper[0], upper[1], lower[1])?;
        let p = ternary::<S, V, 0b0101_0110>(upper[0], lower[0], carry)?;
        let q = ternary::<S, V, 0b0111_1100>(upper[0], lower[0], p)?;
        let r = ternary::<S, V, 0b1001_0110>(upper[1], lower[1], carry)?;
        for (cells, [ones, twos]) in cells.iter_mut().zip([above, below]) {
            let first = ternary::<S, V, 0b0111_0100>(ones, *cells, q)?;
            let second = ternary::<S, V, 0b0110_1100>(ones, p, first)?;
            let third = ternary::<S, V, 0b1101_0110>(twos, r, second)?;
            *cells = ternary::<S, V, 0b0001_0100>(q, first, third)?;
        }
        Some(cells)
    }
}

/// For each total, the next state of a dead and of a live cell, as masks.
#[derive(Clone)]
pub(super) struct Totalistic([[[u64; 8]; 2]; 10]);

impl Totalistic {
    pub fn new([birth, survival]: [u16; 2]) -> Self {
        let mask = |lives: bool| [if lives { u64::MAX } else { 0 }; 8];
        Self(std::array::from_fn(|total| [birth, survival << 1].map(|totals| mask(totals >> total & 1 == 1))))
    }

    #[inline(always)]
    fn for_total<S: Simd, V: Rows<S>>(&self, total: usize, cells: V) -> V {
        let ([dead, alive], simd) = (self.0[total], cells.token());
        select(cells, V::load_array(simd, bytemuck::cast(alive)), V::load_array(simd, bytemuck::cast(dead)))
    }

    #[inline(always)]
    fn for_pairs<S: Simd, V: Rows<S>>(&self, pairs: usize, ones: V, cells: V) -> V {
        select(ones, self.for_total(2 * pairs + 1, cells), self.for_total(2 * pairs, cells))
    }
}

impl Counting for Totalistic {
    #[inline(always)]
    fn next<S: Simd, V: Rows<S>>(&self, cells: V, Total { ones, twos, more_twos, fours }: Total<V>) -> V {
        let two_pairs = self.for_pairs(2, ones, cells);
        let odd = select(fours, self.for_pairs(3, ones, cells), self.for_pairs(1, ones, cells));
        let neither = select(fours, two_pairs, self.for_pairs(0, ones, cells));
        let both = select(fours, self.for_pairs(4, ones, cells), two_pairs);
        select(twos ^ more_twos, odd, select(twos, both, neither))
    }
}
