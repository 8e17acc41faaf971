//! Steps a Generations rule of up to 16 states as bit planes.
//!
//! A window of dots has 16 x 16 cells, so one bit of the states of four windows fills a window of its own: a *plane*. The base
//! rule steps the plane of the cells in state 1, and the other states only count up. Errors creep across the inner edges of a
//! plane no faster than they do from its outer ones.

use super::window::{WINDOWS_AT_ONCE, Window, each};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::u32x8;

const GROUPS: usize = WINDOWS_AT_ONCE / 4;

/// Swaps the bits of `mask` with those that are `by` places higher.
#[inline(always)]
fn swapped<S: Simd>(bits: u32x8<S>, by: u32, mask: u32) -> u32x8<S> {
    let unlike = (bits ^ bits >> by) & mask;
    bits ^ unlike ^ unlike << by
}

/// Moves the even bits to the low half, and the odd bits to the high half.
#[inline(always)]
fn unshuffled<S: Simd>(bits: u32x8<S>) -> u32x8<S> {
    swapped(swapped(swapped(swapped(bits, 1, 0x2222_2222), 2, 0x0c0c_0c0c), 4, 0x00f0_00f0), 8, 0x0000_ff00)
}

#[inline(always)]
fn shuffled<S: Simd>(bits: u32x8<S>) -> u32x8<S> {
    swapped(swapped(swapped(swapped(bits, 8, 0x0000_ff00), 4, 0x00f0_00f0), 2, 0x0c0c_0c0c), 1, 0x2222_2222)
}

/// The low halves of both side by side, and the high halves. Doing this twice changes nothing.
#[inline(always)]
fn regrouped<S: Simd>(west: u32x8<S>, east: u32x8<S>) -> [u32x8<S>; 2] {
    [west & 0xffff | east << 16, west >> 16 | east & 0xffff_0000]
}

/// The two planes that row `half` of each cell's dots has.
#[inline(always)]
fn planes_of<S: Simd>(simd: S, four: &[Window; 4], half: usize) -> [Window; 2] {
    let mut planes = [Window::zeroed(); 2];
    for row in 0..2 {
        let dots = each!(at => unshuffled(u32x8::load_array(simd, four[at].0[2 * row + half])));
        let (north, south) = (regrouped(dots[0], dots[1]), regrouped(dots[2], dots[3]));
        for (plane, bit) in planes.iter_mut().zip(0..) {
            let (even, odd) = north[bit].deinterleave(south[bit]);
            (plane.0[row], plane.0[row + 2]) = (even.to_array(), odd.to_array());
        }
    }
    planes
}

/// The reverse of `planes_of`.
#[inline(always)]
fn put_back<S: Simd>(simd: S, planes: &[Window; 2], half: usize, four: &mut [Window; 4]) {
    let [low, high] = each!(bit in [0, 1] => planes[bit].load(simd));
    for row in 0..2 {
        let (low, high) = (low[row].interleave(low[row + 2]), high[row].interleave(high[row + 2]));
        let ([a, b], [c, d]) = (regrouped(low.0, high.0), regrouped(low.1, high.1));
        for (window, dots) in four.iter_mut().zip([a, b, c, d]) {
            window.0[2 * row + half] = shuffled(dots).to_array();
        }
    }
}

/// The states have twice `HALVES` bits. `step_base` takes windows of live cells one generation further in the base rule.
#[inline(always)]
pub(super) fn step_all<S: Simd, const HALVES: usize>(
    simd: S,
    windows: &mut [Window],
    generations: u8,
    highest_state: u8,
    step_base: impl Fn(&mut [Window]),
) {
    let (groups, rest) = windows.as_chunks_mut::<4>();
    let (mut last, count) = ([Window::zeroed(); 4], groups.len() + usize::from(!rest.is_empty()));
    last[..rest.len()].copy_from_slice(rest);
    let (mut planes, mut live) = ([[[Window::zeroed(); 2]; HALVES]; GROUPS], [Window::zeroed(); GROUPS]);
    for (planes, four) in planes[..count].iter_mut().zip(groups.iter().chain([&last])) {
        for (half, planes) in planes.iter_mut().enumerate() {
            *planes = planes_of(simd, four, half);
        }
    }
    for _ in 0..generations {
        for (live, planes) in live[..count].iter_mut().zip(&planes) {
            let (ones, dying) = (planes[0][0].load(simd), dying(simd, planes.as_flattened()));
            *live = Window::of(each!(v => ones[v] & !dying[v]));
        }
        step_base(&mut live[..count]);
        for (live, planes) in live[..count].iter().zip(&mut planes) {
            count_up(simd, planes.as_flattened_mut(), live, highest_state);
        }
    }
    for (planes, four) in planes[..count].iter().zip(groups.iter_mut().chain([&mut last])) {
        for (half, planes) in planes.iter().enumerate() {
            put_back(simd, planes, half, four);
        }
    }
    rest.copy_from_slice(&last[..rest.len()]);
}

/// The cells whose state is above 1.
#[inline(always)]
fn dying<S: Simd>(simd: S, planes: &[Window]) -> [u32x8<S>; 4] {
    let mut any = planes[1].load(simd);
    for plane in &planes[2..] {
        let plane = plane.load(simd);
        any = each!(v => any[v] | plane[v]);
    }
    any
}

/// A state goes up by one at a birth, and whenever it is not 0 and does not survive. `next` is what the base rule says.
#[inline(always)]
fn count_up<S: Simd>(simd: S, planes: &mut [Window], next: &Window, highest_state: u8) {
    let (ones, next, dying) = (planes[0].load(simd), next.load(simd), dying(simd, planes));
    let (mut carry, mut is_below_top) =
        (each!(v => dying[v] | ones[v] ^ next[v]), [u32x8::splat(simd, 0); 4]);
    for (plane, bit) in planes.iter().zip(0..) {
        let (plane, top) = (plane.load(simd), u32::from(highest_state >> bit & 1).wrapping_neg());
        is_below_top = each!(v => is_below_top[v] | plane[v] ^ top);
    }
    for plane in planes {
        let bits = plane.load(simd);
        *plane = Window::of(each!(v => (bits[v] ^ carry[v]) & is_below_top[v]));
        carry = each!(v => carry[v] & bits[v]);
    }
}
