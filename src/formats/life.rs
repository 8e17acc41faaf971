//! Life 1.05, which is blocks of rows, and Life 1.06, which is a cell to a line.

use super::error::{Fault, Problem, Warning, WriteError};
use super::heading::{Heading, losses, split_tag};
use super::sizes::MAX_WRITTEN_CELLS;
use super::text::{Text, is_live, split_word};
use crate::pattern::{Cell, Pattern, Tree};
use num_bigint::BigInt;
use std::io::Write;
use std::sync::Arc;

/// It leaves room for the width of any row.
const MAX_COORDINATE: u64 = 1 << 62;

fn read_point(text: &str) -> Result<Cell, Fault<'_>> {
    let number = |word: &str| word.parse().ok().filter(|along: &i64| along.unsigned_abs() <= MAX_COORDINATE);
    let (x, y) = split_word(text);
    number(x)
        .zip(number(y))
        .ok_or(Problem::Expected("a position: two whole numbers of at most 2^62").at(text))
}

pub(crate) fn read_blocks<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    let (mut left, mut y) = (0, 0);
    read_lines(text, heading, |line, cells| {
        if let Some(position) = line.strip_prefix('#').map(|line| split_tag(line).1) {
            (left, y) = if position.is_empty() { (0, 0) } else { read_point(position)? };
            return Ok(());
        }
        for (at, symbol) in line.char_indices().take_while(|_| text.counter.pay()) {
            match symbol {
                '.' => {}
                _ if is_live(symbol) => cells.push((left + at as i64, y)),
                _ => return Err(Problem::unexpected(&line[at..], "`.` or `*` in a Life 1.05 row")),
            }
        }
        y += 1;
        Ok(())
    })
}

pub(crate) fn read_list<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    read_lines(text, heading, |line, cells| read_point(line).map(|cell| cells.push(cell)))
}

fn read_lines<'a>(
    text: Text<'a>,
    heading: &mut Heading,
    mut read_data: impl FnMut(&'a str, &mut Vec<Cell>) -> Result<(), Fault<'a>>,
) -> Result<Arc<Tree>, Fault<'a>> {
    let (mut cells, mut memory) = (Vec::new(), heading.budget.reservation());
    for line in text.filled_lines() {
        match line.strip_prefix('#').map(split_tag) {
            Some(("Life", _)) => {}
            Some(("N", "")) => heading.set_life().map_err(|problem| problem.at(line))?,
            Some(("R", rule)) => heading.set_rule(rule)?,
            Some((tag, _)) if tag != "P" => heading.add_comment_line(&line[1..])?,
            _ => {
                memory.cover(size_of::<Cell>() * (cells.len() + line.len()))?;
                read_data(line, &mut cells)?;
            }
        }
    }
    Ok(heading.place_cells(cells)?)
}

pub(crate) fn write_list(pattern: &Pattern, out: &mut impl Write) -> Result<Vec<Warning>, WriteError> {
    let bounds = pattern.bounds().unwrap_or_default();
    let far = [&bounds.x + BigInt::from(bounds.width), &bounds.y + BigInt::from(bounds.height)];
    let fit =
        |along: &BigInt| i64::try_from(along).ok().filter(|along| along.unsigned_abs() <= MAX_COORDINATE);
    let ([Some(left), Some(top), Some(_), Some(_)], true) =
        ([&bounds.x, &bounds.y, &far[0], &far[1]].map(fit), pattern.population() <= MAX_WRITTEN_CELLS.into())
    else {
        return Err(WriteError::TooLarge(
            "Life 1.06, whose limits are 10^9 live cells and coordinates of 2^62",
        ));
    };
    writeln!(out, "#Life 1.06")?;
    pattern.cells_in_box().try_for_each(|(x, y)| writeln!(out, "{} {}", left + x as i64, top + y as i64))?;
    Ok(losses(pattern, &["position"]))
}
