//! The step of the tiled engine: 48 x 48 cells, in a window of 64 x 64 that takes 8 from each neighbour.

use super::burst::Burst;
use super::logic::{Logic, Task};
use crate::engine::prefetch::prefetch;
use crate::pattern::node::{LEAF_SIDE, Leaf};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u64x8};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) const TILE_SIDE: usize = 3 * LEAF_SIDE;
const MARGIN: usize = 8;
const COLUMNS: u64 = ((1 << TILE_SIDE) - 1) << MARGIN;
/// The columns that the western neighbour sees, all of them, and those that the eastern one sees.
const COLUMNS_SEEN: [u64; 3] = [0xff << MARGIN, COLUMNS, 0xff << TILE_SIDE];

/// The rows of a tile, in strips of 8. Column x is bit x + 8, where it stands in the window.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile([Strip; STRIPS]);

type Strip = [u64; MARGIN];
const STRIPS: usize = TILE_SIDE / MARGIN;

/// The indices of a tile's 3 x 3 neighbourhood, row by row. Index 0 is a tile that is always empty.
pub(crate) type Around = [u32; 9];

/// A bit for each place of `Around`: the parts of a tile that the tile in that place can see.
pub(crate) type Regions = u16;

impl Tile {
    /// `x` and `y` count leaves.
    pub fn add_leaf(&mut self, [x, y]: [usize; 2], leaf: Leaf) {
        for (row, cells) in self.0.as_flattened_mut()[y * LEAF_SIDE..].iter_mut().zip(leaf.rows()) {
            *row |= u64::from(cells) << (MARGIN + x * LEAF_SIDE);
        }
    }

    pub fn leaf(&self, [x, y]: [usize; 2]) -> Leaf {
        let rows = &self.0.as_flattened()[y * LEAF_SIDE..][..LEAF_SIDE];
        Leaf::from_rows(std::array::from_fn(|row| (rows[row] >> (MARGIN + x * LEAF_SIDE)) as u16))
    }

    /// The cells of column `at` if `axis` is 0, or else of row `at`.
    pub fn line(&self, axis: usize, at: usize) -> u64 {
        let rows = self.0.as_flattened();
        let column =
            || rows.iter().zip(0..).fold(0, |cells, (row, y)| cells | (row >> (MARGIN + at) & 1) << y);
        if axis == 0 { column() } else { rows[at] >> MARGIN }
    }

    pub fn set(&mut self, [x, y]: [usize; 2]) {
        self.0.as_flattened_mut()[y] |= 1 << (MARGIN + x);
    }

    /// Clears all cells outside these columns and rows.
    pub fn keep(&mut self, [columns, rows]: [Range<usize>; 2]) {
        let mask = ((1 << columns.len()) - 1) << (MARGIN + columns.start);
        for (y, row) in self.0.as_flattened_mut().iter_mut().enumerate() {
            *row &= if rows.contains(&y) { mask } else { 0 };
        }
    }

    pub fn occupied(&self) -> Regions {
        let strips = [&self.0[0], self.0.as_flattened(), &self.0[5]];
        let used = strips.map(|rows| rows.iter().fold(0, |used, row| used | row));
        (0..9).map(|place| Regions::from(used[place / 3] & COLUMNS_SEEN[place % 3] != 0) << place).sum()
    }
}

/// A run of tiles, of which those that are due get stepped.
pub(crate) struct TileBatch<'a> {
    pub burst: Burst,
    /// Of the whole field, like `around` and `due_next`.
    pub before: &'a [Tile],
    pub around: &'a [Around],
    pub due_next: &'a [AtomicBool],
    /// Indices, in ascending order.
    pub due: &'a [u32],
    /// The index of the first tile of `after`.
    pub first: usize,
    pub after: &'a mut [Tile],
}

impl TileBatch<'_> {
    /// The batches of the first `count` tiles that are due, and of the rest.
    pub fn split(self, count: usize) -> [Self; 2] {
        let ((due, due_later), middle) = (self.due.split_at(count), self.due[count] as usize);
        let (after, after_later) = self.after.split_at_mut(middle - self.first);
        [Self { due, after, ..self }, Self { due: due_later, first: middle, after: after_later, ..self }]
    }
}

/// Tiles that changed beside neighbours that do not exist.
pub(crate) type Lonely = Vec<(u32, Regions)>;

impl Task for TileBatch<'_> {
    type Output = Lonely;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &mut impl Logic) -> Lonely {
        let mut lonely = Lonely::new();
        for (&index, at) in self.due.iter().zip(1..) {
            let (index, offset) = (index as usize, index as usize - self.first);
            let around = &self.around[index];
            let mut bitmap = transposed(window(simd, self.before, around));
            // What the next tile shares with those before it is in the cache already.
            if let Some(&next) = self.due.get(at) {
                let (before, after) = (
                    bytemuck::cast_slice::<_, Strip>(self.before),
                    bytemuck::cast_slice::<_, Strip>(self.after),
                );
                let around = &self.around[next as usize];
                for strip in 0..STRIPS {
                    prefetch(after, (next as usize - self.first) * STRIPS + strip);
                    prefetch(before, next as usize * STRIPS + strip);
                    prefetch(before, around[5] as usize * STRIPS + strip);
                }
                (6..9).for_each(|place| prefetch(before, around[place] as usize * STRIPS));
            }
            logic.run(&mut bitmap, self.burst);
            let changed = store(transposed(bitmap), &self.before[index], &mut self.after[offset]);
            if changed == 0 {
                continue;
            }
            let (mut left, mut missing) = (changed, 0);
            while left != 0 {
                let place = left.trailing_zeros() as usize;
                self.due_next[around[place] as usize].store(true, Relaxed);
                missing |= Regions::from(around[place] == 0) << place;
                left &= left - 1;
            }
            if missing != 0 {
                lonely.push((index as u32, missing));
            }
        }
        lonely
    }
}

#[inline(always)]
fn window<S: Simd>(simd: S, tiles: &[Tile], around: &Around) -> [u64x8<S>; 8] {
    let mut strips = [u64x8::splat(simd, 0); 8];
    for (index, whole) in strips.iter_mut().enumerate() {
        let from_top = index + 5;
        let (first, strip) = (from_top / 6 * 3, from_top % 6);
        let west = u64x8::load_array(simd, tiles[around[first] as usize].0[strip]);
        let middle = u64x8::load_array(simd, tiles[around[first + 1] as usize].0[strip]);
        let east = u64x8::load_array(simd, tiles[around[first + 2] as usize].0[strip]);
        *whole = west >> TILE_SIDE as u32 | middle | east << TILE_SIDE as u32;
    }
    strips
}

/// From strips of rows to the layout of `Logic`, or back.
#[inline(always)]
fn transposed<S: Simd>(mut vectors: [u64x8<S>; 8]) -> [u64x8<S>; 8] {
    for _ in 0..3 {
        let before = vectors;
        for v in 0..4 {
            (vectors[2 * v], vectors[2 * v + 1]) = before[v].interleave(before[v + 4]);
        }
    }
    vectors
}

/// Writes the middle of `window` to `after`, and returns where it differs from `before`.
#[inline(always)]
fn store<S: Simd>(window: [u64x8<S>; 8], before: &Tile, after: &mut Tile) -> Regions {
    let simd = window[0].token();
    let mut differences = [u64x8::splat(simd, 0); 3];
    for strip in 0..6 {
        let cells = window[strip + 1] & COLUMNS;
        cells.store_array(&mut after.0[strip]);
        differences[2] = cells ^ u64x8::load_array(simd, before.0[strip]);
        differences[1] |= differences[2];
        if strip == 0 {
            differences[0] = differences[2];
        }
    }
    let mut changed = 0;
    for place in 0..9 {
        let seen = differences[place / 3] & COLUMNS_SEEN[place % 3];
        changed |= Regions::from(seen.simd_ne(0).any_true()) << place;
    }
    changed
}
