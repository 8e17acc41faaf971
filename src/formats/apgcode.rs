//! Catagolue's codes for still lifes, oscillators and spaceships, such as `xq4_153`.

use super::error::{Fault, Problem};
use super::heading::Heading;
use super::text::{Text, comment};
use crate::pattern::{Cell, Tree, wechsler};
use std::sync::Arc;

/// Whether `text` is meant as a code, even one that holds no cells.
pub(crate) fn is_apgcode(text: &str) -> bool {
    let Some((prefix, _)) = text.split_once('_') else { return false };
    let prefix = prefix.to_ascii_lowercase();
    let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    if kind == prefix { ["ov", "zz"].contains(&kind) } else { ["xs", "xp", "xq", "yl"].contains(&kind) }
}

/// The first field of a line of a census or a list, without its quotes, and what follows it.
pub(crate) fn first_field(line: &str) -> (&str, &str) {
    let (field, rest) = line.split_at(line.find([',', ';', '\t', ' ']).unwrap_or(line.len()));
    (field.trim_matches('"'), rest)
}

pub(crate) fn read<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    text.lines().filter_map(comment).try_for_each(|note| heading.add_comment_line(note))?;
    let (code, rest) = first_field(text.data_lines().next().unwrap_or(text.all));
    if rest.split([',', ';', '\t', ' ', '"']).any(is_apgcode) {
        return Err(Problem::Expected("one apgcode on a line").at(rest));
    }
    let (prefix, body) = code.split_once('_').unwrap_or((code, code));
    if !prefix.starts_with(['x', 'X']) {
        return Err(Problem::Apgcode("names a class of patterns and holds no cells").at(code));
    }
    if let Some(at) = body.find('_') {
        return Err(Problem::Apgcode("has a second `_`, so it has more than two states").at(&body[at..]));
    }
    let _memory = heading.budget.reserve(5 * size_of::<Cell>() * body.len())?;
    let cells = wechsler::decode(body)
        .map_err(|rest| Problem::unexpected(rest, "a digit or letter of an apgcode"))?;
    if prefix[1..].strip_prefix(['s', 'S']).is_some_and(|population| population.parse() != Ok(cells.len())) {
        return Err(Problem::Apgcode("does not have the population that its prefix states").at(code));
    }
    if body.is_empty() {
        return Err(Problem::Apgcode("ends at its `_`").at(body));
    }
    Ok(heading.place_cells(cells)?)
}
