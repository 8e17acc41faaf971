//! The cells of a fixed grid, in a fixed grid of *patches*: 24 cells of a *column* by the 4 rows of a *band*.
//!
//! A window can start at any band, so it fits closely around the patches that are due.

use super::bits::select;
use super::tile::{COLUMNS, EAST, MARGIN, TILE_SIDE, WEST};
use super::window::{Window, each};
use bytemuck::Zeroable;
use fearless_simd::{prelude::*, u32x8};
use std::ops::RangeInclusive;

/// A bit for each band of a column.
pub(crate) type Bands = u128;
/// A bit for each column.
pub(crate) type Columns = u32;

pub(crate) const COLUMN_COUNT: usize = Columns::BITS as usize;
pub(crate) const BAND_COUNT: usize = Bands::BITS as usize;
pub(crate) const COLUMN_WIDTH: usize = TILE_SIDE;
pub(crate) const BAND_HEIGHT: usize = 4;

/// A window steps this many bands, and has one more on either side as its margin.
const STEPPED_BANDS: usize = 6;
const OUTER_BANDS: Bands = 1 | 1 << (BAND_COUNT - 1);
const OUTER_COLUMNS: Columns = 1 | 1 << (COLUMN_COUNT - 1);

/// Row 4b + v is at `[v][b]`, as in a window. The last window of a column may hang over its end.
type Column = [[u32; BAND_COUNT + 8]; BAND_HEIGHT];

pub(crate) fn bands(range: RangeInclusive<usize>) -> Bands {
    Bands::MAX << range.start() & Bands::MAX >> (BAND_COUNT - 1 - range.end())
}

/// From the first to the last of some bands.
pub(crate) fn span_of(bands: Bands) -> RangeInclusive<usize> {
    bands.trailing_zeros() as usize..=bands.checked_ilog2().unwrap_or(0) as usize
}

/// The indices of the bits that are set.
pub(crate) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}

#[derive(Clone)]
pub(crate) struct Patches {
    /// A window may hang over the last column too.
    pub(super) cells: Box<[Column; COLUMN_COUNT + 1]>,
    /// The patches that have a live cell.
    pub occupied: [Bands; COLUMN_COUNT],
    /// No other column has had a live cell.
    pub used_columns: Columns,
    /// A patch that is not due would come out of the next pass as it is.
    pub due: [Bands; COLUMN_COUNT],
    pub due_columns: Columns,
    /// The windows of a pass, and where each came from.
    windows: Vec<Window>,
    sources: Vec<Source>,
}

#[derive(Clone, Copy, Zeroable)]
struct Source {
    column: usize,
    /// The first band that is stepped.
    top: usize,
    /// The column's own cells from that band on.
    before: Window,
}

impl Patches {
    pub fn new() -> Self {
        Self {
            cells: bytemuck::zeroed_box(),
            occupied: [0; _],
            used_columns: 0,
            due: [0; _],
            due_columns: 0,
            windows: Vec::new(),
            sources: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        for column in ones(self.used_columns) {
            if self.occupied[column] != 0 {
                self.cells[column].iter_mut().for_each(|rows| rows[span_of(self.occupied[column])].fill(0));
            }
        }
        (self.occupied, self.used_columns, self.due, self.due_columns) = ([0; _], 0, [0; _], 0);
    }

    /// Bit x is cell x of the column.
    #[inline]
    pub fn row(&self, column: usize, y: usize) -> u32 {
        self.cells[column][y % BAND_HEIGHT][y / BAND_HEIGHT] >> MARGIN
    }

    /// Bit 32y + x is cell x of row y.
    #[inline]
    pub fn patch(&self, column: usize, band: usize) -> u128 {
        (0..BAND_HEIGHT).map(|y| u128::from(self.cells[column][y][band] >> MARGIN) << (32 * y)).sum()
    }

    #[inline(always)]
    pub(super) fn population(&self) -> usize {
        let mut count = 0;
        for column in ones(self.used_columns) {
            let mut bands = self.occupied[column];
            while bands != 0 {
                count += self.patch(column, bands.trailing_zeros() as usize).count_ones() as usize;
                bands &= bands - 1;
            }
        }
        count
    }

    /// Adds the cells of `other`, without making anything due.
    pub fn absorb(&mut self, other: &Self) {
        for column in ones(other.used_columns).filter(|&column| other.occupied[column] != 0) {
            let span = span_of(other.occupied[column]);
            for (rows, more) in self.cells[column].iter_mut().zip(&other.cells[column]) {
                rows[span.clone()].iter_mut().zip(&more[span.clone()]).for_each(|(row, more)| *row |= more);
            }
            self.occupied[column] |= other.occupied[column];
            self.used_columns |= 1 << column;
        }
    }

    /// The caller must `refresh` the patch afterward.
    #[inline]
    pub fn flip(&mut self, x: usize, y: usize) {
        self.cells[x / COLUMN_WIDTH][y % BAND_HEIGHT][y / BAND_HEIGHT] ^= 1 << (MARGIN + x % COLUMN_WIDTH);
    }

    /// Takes note of changes to these patches, none of which is on the edge of the grid.
    pub fn refresh(&mut self, column: usize, changed: RangeInclusive<usize>) {
        self.occupied[column] &= !bands(changed.clone());
        for band in changed.clone() {
            let is_occupied = self.cells[column].iter().any(|rows| rows[band] != 0);
            self.occupied[column] |= Bands::from(is_occupied) << band;
        }
        self.used_columns |= 1 << column;
        self.wake(column, bands(changed));
    }

    /// Makes due all that can see these patches.
    pub fn wake(&mut self, column: usize, patches: Bands) {
        if patches != 0 {
            self.due[column - 1..=column + 1]
                .iter_mut()
                .for_each(|due| *due |= patches | patches << 1 | patches >> 1);
            self.due_columns |= 0b111 << (column - 1);
        }
    }

    /// Steps the patches that are due, and returns the number of windows. If one of them is on the edge of the
    /// grid, it returns `None` and forgets what is due.
    #[inline(always)]
    pub(super) fn pass<S: Simd>(&mut self, simd: S, step: impl Fn(&mut [Window])) -> Option<usize> {
        let columns = std::mem::take(&mut self.due_columns);
        if columns & OUTER_COLUMNS != 0 {
            return None;
        }
        self.used_columns |= columns;
        let mut count = 0;
        for column in ones(columns) {
            let mut due = std::mem::take(&mut self.due[column]);
            if due & OUTER_BANDS != 0 {
                return None;
            }
            while due != 0 {
                let top = due.trailing_zeros() as usize;
                due &= !bands_from(top, (1 << STEPPED_BANDS) - 1);
                let beside = &self.cells[column - 1..column + 2];
                if count == self.windows.len() {
                    self.windows.push(Zeroable::zeroed());
                    self.sources.push(Zeroable::zeroed());
                }
                // Filling these in place is far faster than pushing them.
                let (window, source) = (&mut self.windows[count], &mut self.sources[count]);
                (source.column, source.top, count) = (column, top, count + 1);
                #[expect(clippy::needless_range_loop, reason = "it indexes several arrays alike")]
                for v in 0..BAND_HEIGHT {
                    let [west, own, east] = each!(at in [0, 1, 2] => lanes(simd, &beside[at][v], top - 1));
                    window.0[v] = (west >> TILE_SIDE as u32 | own | east << TILE_SIDE as u32).to_array();
                    source.before.0[v] = lanes(simd, &beside[1][v], top).to_array();
                }
            }
        }
        step(&mut self.windows[..count]);
        for (window, &Source { column, top, ref before }) in self.windows[..count].iter().zip(&self.sources) {
            // Whole vectors are the fastest to store. If the two last bands are due, their window comes later.
            let is_stepped =
                u32x8::load_array(simd, [COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, 0, 0]);
            let (stepped, before) = (window.load(simd), before.load(simd));
            let after = each!(v => select(is_stepped, stepped[v].rotate_elements_left::<1>(), before[v]));
            for (rows, after) in self.cells[column].iter_mut().zip(after) {
                after.store_slice(&mut rows[top..top + 8]);
            }
            let was_alive = lanes_with(before[0] | before[1] | before[2] | before[3], COLUMNS);
            let is_alive = lanes_with(after[0] | after[1] | after[2] | after[3], COLUMNS);
            self.occupied[column] ^= bands_from(top, was_alive ^ is_alive);
            let changes = each!(v => before[v] ^ after[v]);
            let changes = changes[0] | changes[1] | changes[2] | changes[3];
            for (due, seen) in self.due[column - 1..column + 2].iter_mut().zip([WEST, COLUMNS, EAST]) {
                *due |= bands_from(top, lanes_with(changes, seen));
            }
        }
        for column in ones(columns << 1 | columns | columns >> 1) {
            let changed = self.due[column];
            self.due[column] |= changed << 1 | changed >> 1;
            self.due_columns |= Columns::from(changed != 0) << column;
        }
        Some(count)
    }
}

/// `bits`, moved to band `top`. A table is faster than a shift of 128 bits.
#[inline(always)]
fn bands_from(top: usize, bits: u64) -> Bands {
    static ONE_BAND: [Bands; BAND_COUNT] = {
        let (mut table, mut band) = ([0; _], 0);
        while band < BAND_COUNT {
            table[band] = 1 << band;
            band += 1;
        }
        table
    };
    ONE_BAND[top % BAND_COUNT].wrapping_mul(bits.into())
}

#[inline(always)]
pub(super) fn lanes<S: Simd>(simd: S, rows: &[u32], top: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &rows[top..top + 8])
}

/// A bit for each lane that has one of the cells of `mask`.
#[inline(always)]
pub(super) fn lanes_with<S: Simd>(rows: u32x8<S>, mask: u32) -> u64 {
    (rows & mask).simd_eq(0).to_bitmask() ^ 0xff
}
