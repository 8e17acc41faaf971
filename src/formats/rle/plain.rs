//! The quick way through RLE data: `b` and `o` items with modest counts, 64 bytes at a time.
//!
//! Letters without counts are a row of cells already, so there is one step for each count.

use crate::budget::Stopped;
use crate::pattern::Raster;
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

const BLOCK: usize = 64;
const MAX_DIGITS: usize = 8;
/// In one call, so that a byte can count the pieces and the caller can look at its limits.
const MAX_BLOCKS: usize = 3;

#[derive(Clone, Copy)]
struct Position {
    bytes: usize,
    x: u64,
    pieces: u8,
}

pub(super) struct PlainRuns {
    instructions: Level,
    /// Room for live cells, as `Raster::add_cells` takes them.
    pieces: [[u64; 2]; 256],
}

impl PlainRuns {
    pub fn new() -> Self {
        Self { instructions: Level::new(), pieces: [[0; 2]; 256] }
    }

    /// Adds the plain items at the start of `input` to row `y` from `x` on, and returns the rest.
    pub fn read<'a>(
        &mut self,
        input: &'a [u8],
        x: &mut u64,
        y: u64,
        raster: &mut Raster,
    ) -> Result<&'a [u8], Stopped> {
        let start = Position { bytes: 0, x: *x, pieces: 0 };
        let end = dispatch!(self.instructions, simd => self.read_blocks(simd, input, start));
        raster.add_cells(y, &self.pieces[..end.pieces.into()])?;
        *x = end.x;
        Ok(&input[end.bytes..])
    }

    #[inline(always)]
    fn read_blocks<S: Simd>(&mut self, simd: S, input: &[u8], mut position: Position) -> Position {
        for _ in 0..MAX_BLOCKS {
            let block_end = position.bytes + BLOCK;
            self.read_block(simd, &input[position.bytes..], &mut position);
            if input.len() <= block_end || position.bytes + MAX_DIGITS < block_end {
                break;
            }
        }
        position
    }

    #[inline(always)]
    fn read_block<S: Simd>(&mut self, simd: S, input: &[u8], position: &mut Position) {
        let mut padded = [0; MAX_DIGITS + BLOCK];
        match input.first_chunk::<BLOCK>() {
            Some(block) => padded[MAX_DIGITS..].copy_from_slice(block),
            None => padded[MAX_DIGITS..][..input.len()].copy_from_slice(input),
        }
        let bytes = u8x64::from_slice(simd, &padded[MAX_DIGITS..]);
        let (digits, live) = ((bytes - b'0').simd_lt(10).to_bitmask(), bytes.simd_eq(b'o').to_bitmask());
        let letters = live | bytes.simd_eq(b'b').to_bitmask();
        let plain = low_bits((digits | letters).trailing_ones());

        let mut add = |width: u64, cells: u64| {
            self.pieces[usize::from(position.pieces)] = [position.x, cells];
            position.x += width;
            position.pieces += u8::from(cells != 0);
        };
        let (mut starts, mut ends) = (digits & !(digits << 1), letters & digits << 1 & plain);
        let mut taken = 0;
        while ends != 0 {
            let (start, end) = (starts.trailing_zeros(), ends.trailing_zeros());
            let last_bytes = *padded[end as usize..].first_chunk().expect("the padding comes before it");
            let (run, is_live) = (number(last_bytes, end - start), live >> end & 1 == 1);
            if (end - start > MAX_DIGITS as u32) | (run == 0) | (is_live & (run >= BLOCK as u64)) {
                break;
            }
            add((start - taken).into(), (live & low_bits(start)) >> taken);
            add(run, (u64::from(is_live) << (run % 64)) - u64::from(is_live));
            (taken, starts, ends) = (end + 1, starts & (starts - 1), ends & (ends - 1));
        }
        let width = letters.unbounded_shr(taken).trailing_ones();
        add(width.into(), live.unbounded_shr(taken) & low_bits(width));
        position.bytes += (taken + width) as usize;
    }
}

#[inline(always)]
fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The value of the last `digits` of `bytes`. Each multiplication joins neighbouring groups of digits.
#[inline(always)]
fn number(bytes: [u8; MAX_DIGITS], digits: u32) -> u64 {
    let ones = u64::from_le_bytes(bytes)
        & 0x0f0f_0f0f_0f0f_0f0f
        & u64::MAX.wrapping_shl(digits.wrapping_neg().wrapping_mul(8));
    let pairs = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
