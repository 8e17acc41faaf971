//! The base case: a 32 x 32 square, stepped up to 8 generations in vector registers.
//!
//! One vector holds the even rows and one the odd rows, a row to a lane, so half of all vertical
//! neighbours are already in the same lane. Errors creep in from the edges by a cell a generation and
//! never reach the central leaf. One source serves every instruction set.

use crate::pattern::Rule;
use crate::pattern::node::Leaf;
use fearless_simd::{Fallback, Level, dispatch, prelude::*, u32x16};

/// The most generations that leave the centre of a 32 x 32 square exact, as a power of two.
pub(crate) const KERNEL_STEP_LOG2: usize = 3;
pub(crate) const KERNEL_GENERATIONS: u8 = 1 << KERNEL_STEP_LOG2;

/// The instruction sets that this machine can run, by name, fastest first.
pub(crate) fn instruction_sets() -> Vec<(&'static str, Level)> {
    let _best = Level::new();
    let mut sets = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        sets.extend(_best.as_avx512().map(|token| ("avx512", Level::Avx512(token))));
        sets.extend(_best.as_avx2().map(|token| ("avx2", Level::Avx2(token))));
        sets.extend(_best.as_sse2().map(|token| ("sse2", Level::Sse2(token))));
    }
    #[cfg(target_arch = "aarch64")]
    sets.extend(_best.as_neon().map(|token| ("neon", Level::Neon(token))));
    sets.push(("portable", Level::Fallback(Fallback::new())));
    sets
}

/// The set that `LIFEQUERY_KERNEL` names, if the machine has it, or else the fastest.
pub(crate) fn chosen_instruction_set() -> (&'static str, Level) {
    let (sets, wanted) = (instruction_sets(), std::env::var("LIFEQUERY_KERNEL").unwrap_or_default());
    *sets.iter().find(|set| set.0 == wanted).unwrap_or(&sets[0])
}

#[derive(Clone)]
pub(crate) struct Kernel {
    instructions: Level,
    logic: AnyLogic,
}

#[derive(Clone)]
enum AnyLogic {
    Life,
    Totalistic(Totalistic),
}

impl Kernel {
    pub fn new(rule: &Rule, instructions: Level) -> Self {
        let logic =
            if *rule == Rule::LIFE { AnyLogic::Life } else { AnyLogic::Totalistic(Totalistic::new(rule)) };
        Self { instructions, logic }
    }

    /// Sets `centres` to the central leaf of each square after `generations`, which is at most 8.
    pub fn advance(&self, squares: &[[Leaf; 4]], generations: u8, centres: &mut Vec<Leaf>) {
        centres.resize(squares.len(), Leaf::default());
        match &self.logic {
            AnyLogic::Life => {
                dispatch!(self.instructions, simd => advance(simd, &Life, squares, generations, centres))
            }
            AnyLogic::Totalistic(logic) => {
                dispatch!(self.instructions, simd => advance(simd, logic, squares, generations, centres))
            }
        }
    }
}

#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    logic: &impl Logic,
    squares: &[[Leaf; 4]],
    generations: u8,
    centres: &mut [Leaf],
) {
    let low_halves = u32x16::splat(simd, 0xffff);
    for (&[nw, ne, sw, se], centre) in squares.iter().zip(centres) {
        let west = u32x16::load_array(simd, bytemuck::cast([nw, sw]));
        let east = u32x16::load_array(simd, bytemuck::cast([ne, se]));
        let mut even = select(low_halves, west, east << 16);
        let mut odd = select(low_halves, west >> 16, east);
        for _ in 0..generations {
            let (across_even, across_odd) = (add(even << 1, even, even >> 1), add(odd << 1, odd, odd >> 1));
            let above =
                [across_odd[0].rotate_elements_right::<1>(), across_odd[1].rotate_elements_right::<1>()];
            let below =
                [across_even[0].rotate_elements_left::<1>(), across_even[1].rotate_elements_left::<1>()];
            even = logic.next(even, [across_even, across_odd, above]);
            odd = logic.next(odd, [across_even, across_odd, below]);
        }
        centre.0.copy_from_slice(&select(low_halves, even >> 8, odd << 8).to_array()[4..12]);
    }
}

/// A two-bit number for each cell: the ones, then the twos.
type Count<S> = [u32x16<S>; 2];

trait Logic {
    /// The next state of `cells`, given the live cells in each row of their 3 x 3 neighbourhoods.
    fn next<S: Simd>(&self, cells: u32x16<S>, rows: [Count<S>; 3]) -> u32x16<S>;
}

struct Life;

impl Logic for Life {
    #[inline(always)]
    fn next<S: Simd>(&self, cells: u32x16<S>, [p, q, r]: [Count<S>; 3]) -> u32x16<S> {
        let [ones, twos] = add(p[0], q[0], r[0]);
        let [more_twos, fours] = add(p[1], q[1], r[1]);
        // A cell lives if the total, itself included, is 3, or is 4 and it lived before.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(token) = cells.token().level().as_avx512() {
            let half_is_one = ternary::<S, 0b0001_0100>(token, twos, more_twos, fours);
            let half_is_two = ternary::<S, 0b0100_0010>(token, twos, more_twos, fours);
            return select(ones, half_is_one, half_is_two & cells);
        }
        let half_is_odd = twos ^ more_twos;
        select(ones, half_is_odd & !fours, cells & !half_is_odd & (twos ^ fours))
    }
}

/// For each total of the 3 x 3 neighbourhood, the next state of a dead and of a live cell, as masks.
#[derive(Clone)]
struct Totalistic([[u32; 2]; 10]);

impl Totalistic {
    fn new(rule: &Rule) -> Self {
        let mask = |lives: bool| if lives { u32::MAX } else { 0 };
        Self(std::array::from_fn(|total| {
            [mask(rule.next(false, total)), mask(total > 0 && rule.next(true, total - 1))]
        }))
    }

    #[inline(always)]
    fn for_total<S: Simd>(&self, total: usize, cells: u32x16<S>) -> u32x16<S> {
        let [dead, alive] = self.0[total];
        select(cells, u32x16::splat(cells.token(), alive), u32x16::splat(cells.token(), dead))
    }

    #[inline(always)]
    fn for_pairs<S: Simd>(&self, pairs: usize, ones: u32x16<S>, cells: u32x16<S>) -> u32x16<S> {
        select(ones, self.for_total(2 * pairs + 1, cells), self.for_total(2 * pairs, cells))
    }
}

impl Logic for Totalistic {
    #[inline(always)]
    fn next<S: Simd>(&self, cells: u32x16<S>, [p, q, r]: [Count<S>; 3]) -> u32x16<S> {
        let [ones, twos] = add(p[0], q[0], r[0]);
        let [more_twos, fours] = add(p[1], q[1], r[1]);
        let two_pairs = self.for_pairs(2, ones, cells);
        let odd = select(fours, self.for_pairs(3, ones, cells), self.for_pairs(1, ones, cells));
        let neither = select(fours, two_pairs, self.for_pairs(0, ones, cells));
        let both = select(fours, self.for_pairs(4, ones, cells), two_pairs);
        select(twos ^ more_twos, odd, select(twos, both, neither))
    }
}

/// A full adder for each bit.
#[inline(always)]
fn add<S: Simd>(a: u32x16<S>, b: u32x16<S>, c: u32x16<S>) -> Count<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(token) = a.token().level().as_avx512() {
        return [ternary::<S, 0b1001_0110>(token, a, b, c), ternary::<S, 0b1110_1000>(token, a, b, c)];
    }
    [a ^ b ^ c, a & b | c & (a ^ b)]
}

#[inline(always)]
fn select<S: Simd>(mask: u32x16<S>, if_set: u32x16<S>, if_clear: u32x16<S>) -> u32x16<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(token) = mask.token().level().as_avx512() {
        return ternary::<S, 0b1100_1010>(token, mask, if_set, if_clear);
    }
    mask & if_set | !mask & if_clear
}

/// Any function of three bits in one instruction: bit 4a + 2b + c of `TABLE` is its value. The compiler
/// finds only some of these by itself.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
fn ternary<S: Simd, const TABLE: i32>(
    token: fearless_simd::Avx512,
    a: u32x16<S>,
    b: u32x16<S>,
    c: u32x16<S>,
) -> u32x16<S> {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::{__m512i, _mm512_ternarylogic_epi32};
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32};
    fearless_simd::kernel!(
        #[inline(always)]
        fn instruction<const TABLE: i32>(_token: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
            _mm512_ternarylogic_epi32::<TABLE>(a, b, c)
        }
    );
    let [x, y, z] =
        [bytemuck::cast(a.to_array()), bytemuck::cast(b.to_array()), bytemuck::cast(c.to_array())];
    u32x16::load_array(a.token(), bytemuck::cast(instruction::<TABLE>(token, x, y, z)))
}
