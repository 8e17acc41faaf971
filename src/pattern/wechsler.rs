//! Extended Wechsler format, the body of an apgcode: strips 5 rows high, a character to a column.

use super::Cell;

const STRIP_ROWS: i64 = 5;

fn digit(value: i64) -> char {
    char::from_digit(value as u32, 36).expect("columns and gaps are below 36")
}

/// `cells` may be anywhere, and in any order.
pub(crate) fn encode(cells: impl Iterator<Item = Cell> + Clone) -> String {
    let (left, top) =
        cells.clone().fold((i64::MAX, i64::MAX), |(left, top), (x, y)| (left.min(x), top.min(y)));
    let mut bits: Vec<_> =
        cells.map(|(x, y)| ((y - top) / STRIP_ROWS, x - left, (y - top) % STRIP_ROWS)).collect();
    bits.sort_unstable();
    let (mut text, mut strip, mut x) = (String::new(), 0, 0);
    for column in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        while strip < column[0].0 {
            text.push('z');
            (strip, x) = (strip + 1, 0);
        }
        let mut gap = column[0].1 - x;
        while gap >= 40 {
            text.push_str("yz");
            gap -= 39;
        }
        match gap {
            ..=3 => text.push_str(["", "0", "w", "x"][gap as usize]),
            _ => text.extend(['y', digit(gap - 4)]),
        }
        text.push(digit(column.iter().map(|bit| 1 << bit.2).sum()));
        x = column[0].1 + 1;
    }
    if text.is_empty() { "0".into() } else { text }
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
