//! Any rule that only counts a cell's neighbours, in the Moore, hexagonal or von Neumann neighbourhood.
//!
//! The count has the binary digits `ones`, `twos`, `fours` and `eights`. Every such rule can be written as
//!
//! ```text
//! a ^ twos & b ^ fours & (c ^ twos & d) ^ eights & e
//! ```
//!
//! where each of the five *terms* is a function of the cell and `ones`. A term takes two gates at most. Branches
//! choose those gates, and cost next to nothing because they go the same way in every generation.

use super::bits::{Rows, add};
use super::window::{Logic, above, below, each};
use crate::pattern::{HEXAGONAL, MOORE, Neighbourhood, Table, VON_NEUMANN};
use fearless_simd::Simd;

/// A function of two bits. Its bit 2 x cell + ones is the value for those.
type Term = u8;

/// The Moore neighbourhood is the usual one, and its code is faster for being compiled on its own.
#[derive(Clone)]
pub(super) struct Totalistic<const IS_MOORE: bool> {
    counted: Neighbourhood,
    /// From an even generation, and from an odd one.
    terms: [[Term; 5]; 2],
}

fn terms([birth, survival]: [u16; 2]) -> [Term; 5] {
    let [at_0, at_2, at_4, at_6, at_8] =
        [0, 2, 4, 6, 8].map(|count| (birth >> count & 3 | (survival >> count & 3) << 2) as Term);
    // With eight neighbours `ones` is clear, so the last term need not look at it.
    let last = ((at_0 ^ at_8) & 0b0101) * 3;
    [at_0, at_0 ^ at_2, at_0 ^ at_4, at_0 ^ at_2 ^ at_4 ^ at_6, last]
}

impl<const IS_MOORE: bool> Totalistic<IS_MOORE> {
    pub fn new(phases: &[Table; 2]) -> Option<Self> {
        let choices: &[_] = if IS_MOORE { &[MOORE] } else { &[HEXAGONAL, VON_NEUMANN] };
        choices.iter().find_map(|&counted| {
            let [even, odd] = phases.map(|table| table.counts_among(counted));
            Some(Self { counted, terms: [terms(even?), terms(odd?)] })
        })
    }
}

#[inline(always)]
fn evaluate<S: Simd, V: Rows<S>>(term: Term, cells: [V; 4], ones: [V; 4]) -> [V; 4] {
    match term % 16 {
        0b0000 => [V::splat(cells[0].token(), 0); 4],
        0b0001 => each!(v => !(cells[v] | ones[v])),
        0b0010 => each!(v => !cells[v] & ones[v]),
        0b0011 => each!(v => !cells[v]),
        0b0100 => each!(v => cells[v] & !ones[v]),
        0b0101 => each!(v => !ones[v]),
        0b0110 => each!(v => cells[v] ^ ones[v]),
        0b0111 => each!(v => !(cells[v] & ones[v])),
        0b1000 => each!(v => cells[v] & ones[v]),
        0b1001 => each!(v => !(cells[v] ^ ones[v])),
        0b1010 => ones,
        0b1011 => each!(v => !cells[v] | ones[v]),
        0b1100 => cells,
        0b1101 => each!(v => cells[v] | !ones[v]),
        0b1110 => each!(v => cells[v] | ones[v]),
        _ => [V::splat(cells[0].token(), u32::MAX); 4],
    }
}

impl<const IS_MOORE: bool> Logic for Totalistic<IS_MOORE> {
    #[inline(always)]
    fn step<S: Simd, V: Rows<S>>(&self, rows: [V; 4], is_odd: bool) -> [V; 4] {
        self.outcome(rows, self.count(rows), is_odd)
    }
}

impl<const IS_MOORE: bool> Totalistic<IS_MOORE> {
    /// The four digits of the number of live neighbours, from the lowest.
    #[inline(always)]
    pub fn count<S: Simd, V: Rows<S>>(&self, rows: [V; 4]) -> [[V; 4]; 4] {
        let (west, east, none) =
            (each!(v => rows[v] << 1), each!(v => rows[v] >> 1), V::splat(rows[0].token(), 0));
        // What each row adds to the counts of the row below it, and to those of the row above.
        let [downward, upward] = match self.counted {
            _ if IS_MOORE => [each!(v => add(west[v], east[v], rows[v])); 2],
            HEXAGONAL => [each!(v => add(west[v], none, rows[v])), each!(v => add(none, east[v], rows[v]))],
            _ => [each!(v => [rows[v], none]); 2],
        };
        let (mut ones, mut twos, mut fours, mut eights) = ([none; 4], [none; 4], [none; 4], [none; 4]);
        for v in 0..4 {
            let over = each!(digit in [0, 1] => above(&each!(row => downward[row][digit]), v));
            let under = each!(digit in [0, 1] => below(&each!(row => upward[row][digit]), v));
            let ([sum, carry], beside) = (add(over[0], under[0], west[v] ^ east[v]), west[v] & east[v]);
            let (far, near) = ([over[1] ^ under[1], over[1] & under[1]], [beside ^ carry, beside & carry]);
            (ones[v], twos[v]) = (sum, far[0] ^ near[0]);
            (fours[v], eights[v]) = (far[1] ^ near[1] | far[0] & near[0], far[1] & near[1]);
        }
        [ones, twos, fours, eights]
    }

    #[inline(always)]
    pub fn outcome<S: Simd, V: Rows<S>>(
        &self,
        rows: [V; 4],
        [ones, twos, fours, eights]: [[V; 4]; 4],
        is_odd: bool,
    ) -> [V; 4] {
        let [a, b, c, d, e] = self.terms[usize::from(is_odd)];
        let term = evaluate(d, rows, ones);
        let next = each!(v => term[v] & twos[v]);
        let term = evaluate(c, rows, ones);
        let next = each!(v => (next[v] ^ term[v]) & fours[v]);
        let term = evaluate(b, rows, ones);
        let next = each!(v => next[v] ^ term[v] & twos[v]);
        let term = evaluate(a, rows, ones);
        let next = each!(v => next[v] ^ term[v]);
        if !IS_MOORE || e == 0 {
            return next;
        }
        let [if_dead, if_alive] = [e & 1, e >> 3].map(|bit| u32::from(bit).wrapping_neg());
        each!(v => next[v] ^ (rows[v] & (if_dead ^ if_alive) ^ if_dead) & eights[v])
    }
}
