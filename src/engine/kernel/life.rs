//! B3/S23, as the shortest circuits that are known for each kind of gate.

use super::bits::{Rows, add, ternary};
use super::window::{Logic, above, below, each};
use fearless_simd::Simd;

pub(super) struct Life;

impl Logic for Life {
    #[inline(always)]
    fn step<S: Simd, V: Rows<S>>(&self, rows: [V; 4], _is_odd: bool) -> [V; 4] {
        // The sum of each three cells in a row.
        let sums = each!(v => add(rows[v] << 1, rows[v] >> 1, rows[v]));
        let (ones, twos) = (each!(v => sums[v][0]), each!(v => sums[v][1]));
        let (over, under) = ([above(&ones, 0), above(&twos, 0)], [below(&ones, 3), below(&twos, 3)]);
        let upper = next_pair([rows[0], rows[1]], [over, sums[0], sums[1], sums[2]]);
        let lower = next_pair([rows[2], rows[3]], [sums[1], sums[2], sums[3], under]);
        if let (Some([first, second]), Some([third, fourth])) = (upper, lower) {
            return [first, second, third, fourth];
        }
        let sums = [over, sums[0], sums[1], sums[2], sums[3], under];
        each!(v => next(rows[v], sums[v], sums[v + 2]))
    }
}

/// A row's next generation by gates of two inputs, from the sums of the rows beside it.
#[inline(always)]
fn next<S: Simd, V: Rows<S>>(cells: V, over: [V; 2], under: [V; 2]) -> V {
    let beside = [(cells << 1) ^ (cells >> 1), (cells << 1) & (cells >> 1)];
    let [ones, carry] = add(over[0], under[0], beside[0]);
    // There are 2 or 3 neighbours if exactly one of the four twos is set.
    let is_odd = (over[1] ^ under[1]) ^ (beside[1] ^ carry);
    let is_lopsided = (over[1] | under[1]) ^ (beside[1] | carry);
    is_odd & is_lopsided & (ones | cells)
}

/// Two adjacent rows by gates of three inputs, if the machine has those. `sums` run from the row above them to
/// the row below. Four gates encode what both rows see, and four more finish each. A SAT solver found them, so
/// the signals have no plain meaning.
#[inline(always)]
fn next_pair<S: Simd, V: Rows<S>>(mut cells: [V; 2], sums: [[V; 2]; 4]) -> Option<[V; 2]> {
    let [over, upper, lower, under] = sums;
    let carry = ternary::<S, V, 0b1000_1110>(upper[0], upper[1], lower[1])?;
    let p = ternary::<S, V, 0b0101_0110>(upper[0], lower[0], carry)?;
    let q = ternary::<S, V, 0b0111_1100>(upper[0], lower[0], p)?;
    let r = ternary::<S, V, 0b1001_0110>(upper[1], lower[1], carry)?;
    for (cells, [ones, twos]) in cells.iter_mut().zip([over, under]) {
        let first = ternary::<S, V, 0b0111_0100>(ones, *cells, q)?;
        let second = ternary::<S, V, 0b0110_1100>(ones, p, first)?;
        let third = ternary::<S, V, 0b1101_0110>(twos, r, second)?;
        *cells = ternary::<S, V, 0b0001_0100>(q, first, third)?;
    }
    Some(cells)
}
