//! One pass over a run of tiles: those that are due get stepped, and wake the neighbours that see them change.

use super::burst::Burst;
use super::tile::{Around, Neighbours, Tile};
use super::window::{WINDOWS_AT_ONCE, Window};
use crate::engine::prefetch::prefetch;
use bytemuck::Zeroable;
use fearless_simd::{prelude::*, u32x8};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) struct TileBatch<'a> {
    pub burst: Burst,
    /// The tiles of the whole field. `around` and `due_next` cover the whole field too.
    pub before: &'a [Tile],
    pub around: &'a [Around],
    pub due_next: &'a [AtomicBool],
    /// The indices of the tiles to step, in ascending order.
    pub due: &'a [u32],
    /// The index of the first tile of `after`.
    pub first: usize,
    pub after: &'a mut [Tile],
}

/// Tiles that changed beside neighbours that do not exist.
pub(crate) type Lonely = Vec<(u32, Neighbours)>;

impl TileBatch<'_> {
    /// The batches of the first `count` tiles that are due, and of the rest.
    pub fn split(self, count: usize) -> [Self; 2] {
        let ((due, due_later), middle) = (self.due.split_at(count), self.due[count] as usize);
        let (after, after_later) = self.after.split_at_mut(middle - self.first);
        [Self { due, after, ..self }, Self { due: due_later, first: middle, after: after_later, ..self }]
    }

    #[inline(always)]
    pub(super) fn run<S: Simd>(self, simd: S, step: impl Fn(&mut [Window], Burst)) -> Lonely {
        let Self { burst, before, around, due_next, due, first, after } = self;
        let (mut lonely, mut windows) = (Lonely::new(), [Window::zeroed(); WINDOWS_AT_ONCE]);
        let mut later = due.iter().skip(WINDOWS_AT_ONCE);
        for due in due.chunks(WINDOWS_AT_ONCE) {
            for (window, &index) in windows.iter_mut().zip(due) {
                *window = before[index as usize].window(simd, before, &around[index as usize]);
                if let Some(&later) = later.next() {
                    fetch(before, later as usize);
                    fetch(after, later as usize - first);
                    // The neighbours to the north and the west were most likely needed just before.
                    for way in [4, 6, 7] {
                        fetch(before, around[later as usize][way] as usize);
                    }
                }
            }
            step(&mut windows[..due.len()], burst);
            for (window, &index) in windows.iter().zip(due) {
                let own = index as usize;
                let Some(seen) = after[own - first].take(simd, window, &before[own]) else { continue };
                // A neighbour that sees no change is replaced by the tile itself, which saves eight branches.
                let woken =
                    seen.simd_eq(0).select(u32x8::splat(simd, index), u32x8::load_array(simd, around[own]));
                due_next[own].store(true, Relaxed);
                for neighbour in woken.to_array() {
                    due_next[neighbour as usize].store(true, Relaxed);
                }
                if let missing @ 1.. = woken.simd_eq(0).to_bitmask() {
                    lonely.push((index, missing as Neighbours));
                }
            }
        }
        lonely
    }
}

/// A tile is two cache lines.
#[inline(always)]
fn fetch(tiles: &[Tile], index: usize) {
    let lines: &[[u8; 64]] = bytemuck::cast_slice(tiles);
    prefetch(lines, 2 * index);
    prefetch(lines, 2 * index + 1);
}
