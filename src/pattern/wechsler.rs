//! Extended Wechsler format, the body of an apgcode: strips 5 rows high, a character to a column.

use super::bitmap::Bitmap;
use super::point::{Area, Cell, Point};

const STRIP_ROWS: i64 = 5;

fn digit(value: i64) -> char {
    char::from_digit(value as u32, 36).expect("columns and gaps are below 36")
}

/// The value of each column of each strip.
pub(crate) struct Strips {
    columns: Vec<u8>,
    width: usize,
}

impl Strips {
    /// `cells` are counted from the corner of their bounding box, which has this `size`.
    #[inline]
    pub fn new(cells: impl Iterator<Item = Point>, size: Point) -> Self {
        const ROWS: u32 = STRIP_ROWS as u32;
        let width = size.x as usize;
        let mut columns = vec![0u8; (size.y as usize).div_ceil(ROWS as usize) * width];
        for cell in cells {
            columns[(cell.y as u32 / ROWS) as usize * width + cell.x as usize] |= 1 << (cell.y as u32 % ROWS);
        }
        Self { columns, width }
    }

    pub fn encode(&self) -> String {
        let mut text = String::new();
        for strip in self.columns.chunks(self.width) {
            let mut gap = 0;
            for &column in strip {
                if column == 0 {
                    gap += 1;
                    continue;
                }
                while gap >= 40 {
                    text.push_str("yz");
                    gap -= 39;
                }
                match std::mem::take(&mut gap) {
                    short @ ..=3 => text.push_str(["", "0", "w", "x"][short as usize]),
                    long => text.extend(['y', digit(long - 4)]),
                }
                text.push(digit(column.into()));
            }
            text.push('z');
        }
        text.pop();
        text
    }
}

/// A bitmap of cells, which tells the lengths of their codes far sooner than `Strips` can write them.
pub(crate) struct Outline {
    words: Vec<u64>,
    row_words: usize,
    width: usize,
}

/// For gaps below 40. A longer one takes more.
fn gap_length(gap: usize) -> usize {
    usize::from(gap >= 1) + usize::from(gap >= 4)
}

/// Swaps the off-diagonal quarters of the square, then those of each quarter, and so on.
fn transpose(block: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let western = u64::MAX / ((1 << half) + 1);
        for rows in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = rows.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differences = (*upper >> half ^ *lower) & western;
                (*upper, *lower) = (*upper ^ differences << half, *lower ^ differences);
            }
        }
    }
}

impl Outline {
    /// `area` is the bounding box of `cells`.
    pub fn new(cells: &Bitmap, area: Area) -> Self {
        let mut outline = Self::blank(area.size().axes().map(|length| length as usize));
        for word in cells.words() {
            let unused = word.cells.trailing_zeros();
            let [x, y] =
                (word.corner + Point { y: 0, x: unused.into() } - area.first).axes().map(|at| at as usize);
            let (at, wide) = (y * outline.row_words + x / 64, u128::from(word.cells >> unused) << (x % 64));
            outline.words[at] |= wide as u64;
            outline.words[at + usize::from(wide >> 64 != 0)] |= (wide >> 64) as u64;
        }
        outline
    }

    fn blank([width, height]: [usize; 2]) -> Self {
        let row_words = width.div_ceil(64);
        Self { words: vec![0; height * row_words], row_words, width }
    }

    /// With x and y swapped.
    pub fn transposed(&self) -> Self {
        let mut other = Self::blank([self.words.len() / self.row_words, self.width]);
        for (rows, down) in self.words.chunks(64 * self.row_words).zip(0..) {
            for across in 0..self.row_words {
                let mut block = [0; 64];
                block
                    .iter_mut()
                    .zip(rows[across..].iter().step_by(self.row_words))
                    .for_each(|(row, own)| *row = *own);
                transpose(&mut block);
                let column =
                    other.words[64 * across * other.row_words + down..].iter_mut().step_by(other.row_words);
                column.zip(block).for_each(|(row, cells)| *row = cells);
            }
        }
        other
    }

    /// At most the length of the code, and of that of the mirror image.
    pub fn least_lengths(&self, upside_down: bool) -> [usize; 2] {
        let strip_words = STRIP_ROWS as usize * self.row_words;
        let add = |[a, b]: [usize; 2], strip: &[u64]| {
            let [own, mirrored] = self.strip_lengths(strip);
            [a + own + 1, b + mirrored + 1]
        };
        let lengths = match upside_down {
            true => self.words.rchunks(strip_words).fold([0; 2], add),
            false => self.words.chunks(strip_words).fold([0; 2], add),
        };
        lengths.map(|length| length - 1)
    }

    fn strip_lengths(&self, strip: &[u64]) -> [usize; 2] {
        let (mut length, mut before, mut ends) = (0, 0u64, None);
        for word in 0..self.row_words {
            let used = strip[word..].iter().step_by(self.row_words).fold(0, |used, row| used | row);
            let back = |by: u32| used << by | before >> (64 - by);
            let after_gap = used & !back(1);
            let after_long_gap = after_gap & !(back(2) | back(3) | back(4));
            length += (used.count_ones() + after_gap.count_ones() + after_long_gap.count_ones()) as usize;
            if used != 0 {
                let first = ends.map_or(64 * word + used.trailing_zeros() as usize, |(first, _)| first);
                ends = Some((first, 64 * word + used.ilog2() as usize));
            }
            before = used;
        }
        // The first column was counted as if after a long gap.
        ends.map_or([0; 2], |(first, last)| {
            [first, self.width - 1 - last].map(|gap| length - 2 + gap_length(gap))
        })
    }
}

/// The cells, from (0, 0), or the text from the first fault on.
pub(crate) fn decode(text: &str) -> Result<Vec<Cell>, &str> {
    let (mut cells, mut x, mut y) = (Vec::new(), 0, 0);
    let mut values =
        text.char_indices().map(|(at, symbol)| symbol.to_digit(36).map(i64::from).ok_or(&text[at..]));
    while let Some(value) = values.next() {
        x += match value? {
            column @ ..32 => {
                cells.extend((0..STRIP_ROWS).filter(|row| column >> row & 1 == 1).map(|row| (x, y + row)));
                1
            }
            32 => 2,
            33 => 3,
            34 => 4 + values.next().unwrap_or(Err(&text[text.len()..]))?,
            _ => {
                y += STRIP_ROWS;
                -x
            }
        };
    }
    Ok(cells)
}
