//! Extended Wechsler format, the body of an apgcode: strips 5 rows high, a character to a column.

use super::{Cell, Point};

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

impl Outline {
    /// As for `Strips::new`.
    #[inline]
    pub fn new(cells: impl Iterator<Item = Point>, size: Point) -> Self {
        let (width, row_words) = (size.x as usize, (size.x as usize).div_ceil(64));
        let mut words = vec![0; size.y as usize * row_words];
        cells.for_each(|Point { x, y }| {
            words[y as usize * row_words + x as usize / 64] |= 1 << (x as usize % 64)
        });
        Self { words, row_words, width }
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
