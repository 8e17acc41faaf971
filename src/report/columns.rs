//! Text in columns.

use super::text::harmless;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Each column is as wide as its widest cell, unless that is far wider than is usual.
pub fn write_columns(rows: &[impl AsRef<[String]>], out: &mut impl Write) -> io::Result<()> {
    const WIDEST: usize = 40;
    let rows =
        Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.as_ref().iter().map(|cell| harmless(cell)))));
    let widest =
        |column: usize| rows.iter().map(|row| row[column].width()).filter(|&width| width <= WIDEST).max();
    let widths =
        Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(|column| widest(column).unwrap_or(0)));
    for row in &rows {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width()) + 2)));
        writeln!(out, "{}", padded.collect::<String>().trim_end())?;
    }
    Ok(())
}
