//! Plaintext (`.cells`): a picture of the pattern, a character to a cell. With counts, it is dblife.

use super::error::{Fault, Problem, Warning, WriteError};
use super::heading::{Heading, losses, write_notes};
use super::sizes::MAX_SIDE;
use super::text::{Text, comment, is_live};
use crate::pattern::{Pattern, Raster, Tree};
use num_traits::ToPrimitive;
use std::io::{self, Read, Write};
use std::sync::Arc;

const MAX_WRITTEN_AREA: u64 = 1_000_000_000;

/// What follows a dblife cursor command, such as `5k10h@`, if `line` starts with one.
pub(crate) fn after_cursor_command(line: &str) -> Option<&str> {
    line.trim_start_matches(|c: char| c.is_ascii_digit() || "hjkl ".contains(c)).strip_prefix('@')
}

pub(crate) fn read<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    for line in text.lines().map(str::trim) {
        let Some(note) = comment(line) else { continue };
        match note.trim_start().split_once(':') {
            Some(("Name", name)) => heading.add_note("N", name),
            Some(("Author", author)) => heading.add_note("O", author),
            _ if line.starts_with('#') => heading.add_comment_line(note),
            _ => heading.add_note("C", note),
        }?;
    }
    let has_counts = text.all.trim_start().starts_with('!');
    let mut rows = text.lines().filter(|line| comment(line).is_none()).map(str::trim_end).peekable();
    let first_row = rows.clone().find(|row| !row.is_empty()).and_then(after_cursor_command);
    if first_row.is_some() {
        rows.find(|row| !row.is_empty());
    }
    let rows = first_row.filter(|row| !row.is_empty() && comment(row).is_none()).into_iter().chain(rows);
    let indentation = |row: &str| row.chars().take_while(|c| c.is_whitespace()).count();
    let shared = rows.clone().filter(|row| !row.is_empty()).map(indentation).min().unwrap_or(0);
    let has_dots = rows.clone().any(|row| row.contains('.'));
    let mut raster = Raster::new(&heading.budget);
    for (row, y) in rows.zip(0..) {
        let (mut x, mut count) = (0u64, None::<u64>);
        for (offset, symbol) in row.char_indices().skip(shared).take_while(|_| text.counter.pay()) {
            if let Some(digit) = symbol.to_digit(10).filter(|_| has_counts) {
                count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
                continue;
            }
            let (place, end) = (&row[offset..], x.saturating_add(count.take().unwrap_or(1)));
            match symbol {
                _ if end == x => return Err(Problem::ZeroCount.at(place)),
                _ if end > MAX_SIDE => return Err(Problem::CountTooLarge.at(place)),
                _ if is_live(symbol) => raster.add_run(y, x, end - 1)?,
                '.' => {}
                ' ' if !has_dots => {}
                _ => return Err(Problem::unexpected(place, "`.` or `O` in a plaintext row")),
            }
            x = end;
        }
        if count.is_some() {
            return Err(Problem::Expected("`.` or `O` after this count").at(&row[row.len()..]));
        }
    }
    Ok(raster.finish()?.into())
}

pub(crate) fn write(pattern: &Pattern, out: &mut impl Write) -> Result<Vec<Warning>, WriteError> {
    let bounds = pattern.bounds().unwrap_or_default();
    if (&bounds.width * &bounds.height).to_u64().is_none_or(|area| area > MAX_WRITTEN_AREA) {
        return Err(WriteError::TooLarge("plaintext, whose limit is a box of 10^9 cells"));
    }
    write_notes(&pattern.notes, ["!Name: ", "!Author: ", "!"], out)?;
    let (mut x, mut y) = (0, 0);
    for (next_x, next_y) in pattern.cells_in_box() {
        while y < next_y {
            end_row(x, out)?;
            (x, y) = (0, y + 1);
        }
        if next_x > x {
            io::copy(&mut io::repeat(b'.').take(next_x - x), out)?;
        }
        out.write_all(b"O")?;
        x = next_x + 1;
    }
    end_row(x, out)?;
    Ok(losses(pattern, &["name and comments"]))
}

/// An empty row gets a dot, because other programs skip empty lines.
fn end_row(length: u64, out: &mut impl Write) -> io::Result<()> {
    out.write_all(if length == 0 { b".\n" } else { b"\n" })
}
