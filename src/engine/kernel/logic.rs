//! One generation of a bitmap, for each kind of rule.
//!
//! A bitmap is N vectors, and lane l of vector v holds row Nl + v. So most vertical neighbours are already
//! in the same lane. Errors creep in from the edges by a cell a generation.

use super::Burst;
use super::bits::{Rows, add, select, ternary};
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
        for v in 0..N {
            let above = if v == 0 { over_first } else { across[v - 1] };
            let below = if v == N - 1 { under_last } else { across[v + 1] };
            let [ones, twos] = add(above[0], across[v][0], below[0]);
            let [more_twos, fours] = add(above[1], across[v][1], below[1]);
            bitmap[v] = self.next(bitmap[v], Total { ones, twos, more_twos, fours });
        }
    }
}

pub(super) struct Life;

impl Counting for Life {
    #[inline(always)]
    fn next<S: Simd, V: Rows<S>>(&self, cells: V, Total { ones, twos, more_twos, fours }: Total<V>) -> V {
        // A cell lives if the total is 3, or is 4 and it lived before. A search found these three gates.
        if let Some(pairs) = ternary::<S, V, 0b1011_1100>(twos, more_twos, fours)
            && let Some(next) = ternary::<S, V, 0b0100_0010>(ones, pairs, select(ones, fours, cells))
        {
            return next;
        }
        let half_is_odd = twos ^ more_twos;
        select(ones, half_is_odd & !fours, cells & !half_is_odd & (twos ^ fours))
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
