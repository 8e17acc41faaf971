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

    /// Swaps left and right.
    pub fn mirror(&mut self) {
        self.columns.chunks_mut(self.width).for_each(<[u8]>::reverse);
    }

    /// At most the length of the code, and far quicker to find. A gap takes a character, or two from 4 on.
    pub fn least_length(&self) -> usize {
        let length = |strip: &[u8]| {
            let with_gap = |&[a, b, c, d, column]: &[u8; 5]| {
                u32::from(u8::from(column != 0) * (1 + u8::from(d == 0) + u8::from(a | b | c | d == 0)))
            };
            let first = strip.iter().take(4).filter(|&&column| column != 0).count();
            first + strip.array_windows().map(with_gap).sum::<u32>() as usize + 1
        };
        self.columns.chunks(self.width).map(length).sum::<usize>() - 1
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
