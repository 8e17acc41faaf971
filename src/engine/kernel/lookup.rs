//! Any rule, as a table that fills one vector and is read by byte shuffles.
//!
//! Three cells of each of two rows choose a byte of the table, and three of a third row choose a bit of
//! that. A shuffle serves one cell of each byte, so eight rounds serve all.

use super::bits::{Rows, pick_bytes, select};
use super::logic::Logic;
use crate::pattern::Table;
use fearless_simd::{prelude::*, u8x64};

/// Where the upper and the lower of a pair of rows stand in an index. The western cell is the lowest bit.
const SHIFTS: [u32; 2] = [3, 0];

#[derive(Clone)]
pub(super) struct Lookup {
    /// From an even generation and an odd one: for the upper row of a pair, and for the lower one.
    outcomes: [[[u8; 64]; 2]; 2],
    /// The bit that the third row chooses, when it stands like an upper row and like a lower one.
    choices: [[u8; 64]; 2],
}

impl Lookup {
    pub fn new(phases: &[Table; 2]) -> Self {
        let outcomes = |table: &Table, is_lower: bool| {
            std::array::from_fn(|pair| {
                let lives = |third: &usize| {
                    let rows =
                        if is_lower { [pair / 8, pair % 8, *third] } else { [*third, pair / 8, pair % 8] };
                    table.lives(
                        rows.iter().fold(0, |bits, row| bits << 3 | row.reverse_bits() >> (usize::BITS - 3)),
                    )
                };
                (0..8).filter(lives).map(|third| 1 << third).sum()
            })
        };
        Self {
            outcomes: phases.each_ref().map(|table| [false, true].map(|is_lower| outcomes(table, is_lower))),
            choices: SHIFTS.map(|shift| std::array::from_fn(|index| 1 << (index >> shift & 7))),
        }
    }
}

/// Moves the three cells around `bit` of each byte to their place in an index.
#[inline(always)]
fn placed<S: Simd, V: Rows<S>>(row: V, bit: u32, shift: u32) -> u8x64<S> {
    if bit > shift { row >> (bit - shift - 1) } else { row << (shift + 1 - bit) }.to_bytes()
}

impl Logic for &Lookup {
    #[inline(always)]
    fn step<S: Simd, V: Rows<S>, const N: usize>(&mut self, bitmap: &mut [V; N], is_odd: bool) {
        let (simd, [upper, lower]) = (bitmap[0].token(), SHIFTS);
        let outcomes = &self.outcomes[usize::from(is_odd)];
        let outcomes = [u8x64::load_array(simd, outcomes[0]), u8x64::load_array(simd, outcomes[1])];
        let choices = [u8x64::load_array(simd, self.choices[0]), u8x64::load_array(simd, self.choices[1])];
        let over_first = bitmap[N - 1].rotate_elements_right::<1>();
        let under_last = bitmap[0].rotate_elements_left::<1>();
        let mut next = [u8x64::splat(simd, 0); N];
        for bit in 0..8 {
            for v in (0..N).step_by(2) {
                let above = placed(if v == 0 { over_first } else { bitmap[v - 1] }, bit, lower);
                let below = placed(if v == N - 2 { under_last } else { bitmap[v + 2] }, bit, upper);
                let pair = select(
                    u8x64::splat(simd, 7),
                    placed(bitmap[v + 1], bit, lower),
                    placed(bitmap[v], bit, upper),
                );
                let thirds = [pick_bytes(choices[1], above), pick_bytes(choices[0], below)];
                for half in 0..2 {
                    let lives = (pick_bytes(outcomes[half], pair) & thirds[half]).simd_ne(0);
                    next[v + half] = lives.select(next[v + half] + (1 << bit), next[v + half]);
                }
            }
        }
        for v in 0..N {
            bitmap[v] = V::from_bytes(next[v]);
        }
    }
}
