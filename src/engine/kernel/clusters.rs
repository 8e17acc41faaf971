//! Takes the cells of a fixed grid apart, by flooding one window after another.

use super::patches::{BAND_HEIGHT, COLUMN_WIDTH, Patches, lanes, lanes_with, ones};
use super::tile::{COLUMNS, MARGIN};
use super::window::{Window, above, below, each};
use crate::pattern::Point;
use fearless_simd::{prelude::*, u32x8};

/// Where the flood starts in its window. That is near the top, since the search for cells goes downward.
const SEED_BIT: usize = 16;
const SEED_LANE: usize = 2;
/// A flood that stays in these bits has seen all that is within its reach.
const INNER: [u32; 8] = {
    let row = u32::MAX << 2 & u32::MAX >> 2;
    [0, row, row, row, row, row, row, 0]
};

/// Where a window stands: it begins `shift` cells into `column`.
#[derive(Clone, Copy)]
struct Frame {
    column: usize,
    shift: u32,
    top: usize,
}

impl Frame {
    #[inline(always)]
    fn load<S: Simd>(self, simd: S, patches: &Patches) -> [u32x8<S>; 4] {
        let (columns, width) = (&patches.cells[self.column..self.column + 3], COLUMN_WIDTH as u32);
        each!(v => {
            let [first, second, third] = each!(at in [0, 1, 2] => lanes(simd, &columns[at][v], self.top) >> MARGIN as u32);
            first >> self.shift | (second | third << width) << (width - self.shift)
        })
    }

    #[inline(always)]
    fn flip<S: Simd>(self, simd: S, patches: &mut Patches, rows: [u32x8<S>; 4]) {
        let (columns, width) = (&mut patches.cells[self.column..self.column + 3], COLUMN_WIDTH as u32);
        for (v, rows) in rows.into_iter().enumerate() {
            let later = rows >> (width - self.shift);
            for (column, cells) in columns.iter_mut().zip([rows << self.shift, later, later >> width]) {
                let flipped = lanes(simd, &column[v], self.top) ^ (cells << MARGIN as u32 & COLUMNS);
                flipped.store_slice(&mut column[v][self.top..self.top + 8]);
            }
        }
    }
}

#[inline(always)]
fn grown<S: Simd>(rows: [u32x8<S>; 4]) -> [u32x8<S>; 4] {
    let wider = each!(v => rows[v] | rows[v] << 1 | rows[v] >> 1);
    each!(v => above(&wider, v) | wider[v] | below(&wider, v))
}

#[inline(always)]
fn any<S: Simd>(rows: [u32x8<S>; 4]) -> u32x8<S> {
    rows[0] | rows[1] | rows[2] | rows[3]
}

/// Removes each small cluster from `envelope`, where no link is longer than 2 cells, and shows `visit` the cells
/// of `phase` that lie in it. They come row by row, moved so that the first is at the origin.
#[inline(always)]
pub(super) fn take_all<S: Simd>(
    simd: S,
    envelope: &mut Patches,
    phase: &Patches,
    mut visit: impl FnMut(Vec<Point>),
) {
    for column in ones(envelope.used_columns) {
        let mut bands = envelope.occupied[column];
        while bands != 0 {
            let band = bands.trailing_zeros() as usize;
            bands &= bands - 1;
            let mut untried = u128::MAX;
            while let seeds @ 1.. = envelope.patch(column, band) & untried {
                let seed = seeds.trailing_zeros() as usize;
                untried &= !(1 << seed);
                let left = COLUMN_WIDTH * column + seed % 32 - SEED_BIT;
                let frame = Frame {
                    column: left / COLUMN_WIDTH,
                    shift: (left % COLUMN_WIDTH) as u32,
                    top: band - SEED_LANE,
                };
                let Some(cluster) = flood(simd, frame.load(simd, envelope), seed / 32) else { continue };
                frame.flip(simd, envelope, cluster);
                let cells = frame.load(simd, phase);
                visit(shape(each!(v => cells[v] & cluster[v])));
            }
        }
    }
}

/// The cluster of the seed, whose row is in vector `seed_vector`, unless it is too large.
#[inline(always)]
fn flood<S: Simd>(simd: S, cells: [u32x8<S>; 4], seed_vector: usize) -> Option<[u32x8<S>; 4]> {
    let seed = u32x8::load_array(
        simd,
        each!(lane in [0, 1, 2, 3, 4, 5, 6, 7] => u32::from(lane == SEED_LANE) << SEED_BIT),
    );
    let mut cluster = each!(v => seed * u32::from(v == seed_vector));
    loop {
        let (before, near) = (cluster, grown(grown(cluster)));
        cluster = each!(v => near[v] & cells[v]);
        if any(each!(v => cluster[v] ^ before[v])).simd_eq(0).all_true() {
            return (any(cluster) & !u32x8::load_array(simd, INNER)).simd_eq(0).all_true().then_some(cluster);
        }
    }
}

#[inline(always)]
fn shape<S: Simd>(rows: [u32x8<S>; 4]) -> Vec<Point> {
    let (window, mut cells) = (Window::of(rows), Vec::with_capacity(8));
    let occupied = each!(v => SPREAD[lanes_with(rows[v], u32::MAX) as usize] << v);
    for y in ones(occupied[0] | occupied[1] | occupied[2] | occupied[3]) {
        for x in ones(window.0[y % BAND_HEIGHT][y / BAND_HEIGHT]) {
            cells.push(Point { x: x as i64, y: y as i64 });
        }
    }
    let first = cells.first().copied().unwrap_or_default();
    cells.iter_mut().for_each(|cell| *cell = *cell - first);
    cells
}

/// Moves bit l of a byte to bit 4l, from a lane to its first row.
static SPREAD: [u32; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte / 2] << BAND_HEIGHT | byte as u32 & 1;
        byte += 1;
    }
    table
};
