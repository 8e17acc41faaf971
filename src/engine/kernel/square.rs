//! The base case of the quadtree engines: a square of four leaves, which fills one window.

use super::bits::select;
use super::window::{Window, above, below, each};
use crate::pattern::node::Leaf;
use fearless_simd::{prelude::*, u32x8};

/// The moves that a square makes as a whole in 4 generations, but for a border of 4 cells: bits for
/// (1, 1), (0, 2), (-1, 1) and (-2, 0), then for their opposites. Empty space makes them all.
pub(crate) type Drifts = u8;

#[inline(always)]
pub(super) fn window_of<S: Simd>(simd: S, square: &[Leaf; 4]) -> Window {
    let ([nw, ne, sw, se], low) =
        (each!(at => u32x8::load_array(simd, square[at].0)), u32x8::splat(simd, 0xffff));
    let (west, east): ([_; 2], [_; 2]) = (nw.deinterleave(sw).into(), ne.deinterleave(se).into());
    Window::of(each!(v => match v % 2 {
        0 => select(low, west[v / 2], east[v / 2] << 16),
        _ => select(low, west[v / 2] >> 16, east[v / 2]),
    }))
}

#[inline(always)]
pub(super) fn centre_of<S: Simd>(simd: S, window: &Window) -> Leaf {
    let (rows, low) = (window.load(simd), u32x8::splat(simd, 0xffff));
    let words = each!(half in [0, 1] => select(low, rows[2 * half] >> 8, rows[2 * half + 1] << 8));
    let (upper, lower) = words[0].interleave(words[1]);
    Leaf(upper.slide::<4>(lower).to_array())
}

/// `later` is `before` after 4 generations.
#[inline(always)]
pub(super) fn drifts<S: Simd>(simd: S, before: &Window, later: &Window) -> Drifts {
    const INSIDE: u32 = 0x0fff_fff0;
    let (rows, later) = (before.load(simd), later.load(simd));
    let (south, north) = (each!(v => above(&rows, v)), each!(v => below(&rows, v)));
    let moved = [
        each!(v => south[v] << 1),
        each!(v => above(&south, v)),
        each!(v => south[v] >> 1),
        each!(v => rows[v] >> 2),
        each!(v => north[v] >> 1),
        each!(v => below(&north, v)),
        each!(v => north[v] << 1),
        each!(v => rows[v] << 2),
    ];
    let (inside, mut drifts) =
        (u32x8::load_array(simd, [0, INSIDE, INSIDE, INSIDE, INSIDE, INSIDE, INSIDE, 0]), 0);
    for (bit, moved) in moved.iter().enumerate() {
        let [a, b, c, d] = each!(v => moved[v] ^ later[v]);
        drifts |= u8::from(((a | b | c | d) & inside).simd_eq(0).all_true()) << bit;
    }
    drifts
}
