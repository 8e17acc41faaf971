//! Extended Wechsler format, the body of an apgcode: strips 5 rows high, a character to a column.

use super::{Cell, Point};

const STRIP_ROWS: i64 = 5;

fn digit(value: i64) -> char {
    char::from_digit(value as u32, 36).expect("columns and gaps are below 36")
}

/// `cells` are counted from the corner of their bounding box, which has this `size`.
pub(crate) fn encode(cells: impl Iterator<Item = Point>, size: Point) -> String {
    let mut columns = vec![0u8; ((size.y + STRIP_ROWS - 1) / STRIP_ROWS * size.x) as usize];
    for cell in cells {
        columns[(cell.y / STRIP_ROWS * size.x + cell.x) as usize] |= 1 << (cell.y % STRIP_ROWS);
    }
    let mut text = String::new();
    for strip in columns.chunks(size.x as usize) {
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
