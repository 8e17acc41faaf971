//! Plaintext (`.cells`): a picture of the pattern, a character to a cell.

use super::error::{Fault, Problem, Warning, WriteError};
use super::heading::{Heading, write_notes};
use super::text::{comment, lines};
use crate::pattern::{Pattern, Raster, Rule, Tree};
use num_traits::{ToPrimitive, Zero};
use std::io::{self, Read, Write};

const MAX_WRITTEN_AREA: u64 = 1_000_000_000;

pub(crate) fn read<'a>(text: &'a str, heading: &mut Heading<'a>) -> Result<Tree, Fault<'a>> {
    for note in lines(text).filter_map(comment) {
        let tagged = |label: &str, tag: &str| {
            note.trim_start().strip_prefix(label).map(|rest| format!("{tag} {rest}"))
        };
        heading.add_note(&tagged("Name:", "N").or(tagged("Author:", "O")).unwrap_or(format!("C {note}")));
    }
    let rows = lines(text).filter(|line| comment(line).is_none()).map(str::trim_end);
    let indentation = |row: &str| row.chars().take_while(|c| c.is_whitespace()).count();
    let shared = rows.clone().filter(|row| !row.is_empty()).map(indentation).min().unwrap_or(0);
    let has_dots = rows.clone().any(|row| row.contains('.'));
    let mut raster = Raster::new();
    for (row, y) in rows.zip(0..) {
        for ((offset, symbol), x) in row.char_indices().skip(shared).zip(0..) {
            match symbol {
                'O' | 'o' | '*' | 'X' | 'x' => raster.add_run(y, x, x),
                '.' => {}
                ' ' if !has_dots => {}
                _ => return Err(Problem::unexpected(&row[offset..], "`.` or `O` in a plaintext row")),
            }
            heading.allowance.check(raster.bytes()).map_err(|problem| problem.at(&row[offset..]))?;
        }
    }
    Ok(raster.finish())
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
    let lost = [
        (pattern.rule != Rule::LIFE, "rule"),
        (!bounds.x.is_zero() || !bounds.y.is_zero(), "position"),
        (!pattern.generation.is_zero(), "generation"),
    ];
    Ok(lost.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(Warning::NotKept(what))).collect())
}

/// An empty row gets a dot, because other programs skip empty lines.
fn end_row(length: u64, out: &mut impl Write) -> io::Result<()> {
    out.write_all(if length == 0 { b".\n" } else { b"\n" })
}
