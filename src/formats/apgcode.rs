//! Catagolue's codes for still lifes, oscillators and spaceships, such as `xq4_153`.

use super::error::{Fault, Problem};
use super::heading::Heading;
use super::text::{Text, comment};
use crate::pattern::state_of_value;
use crate::pattern::{Cell, CellList, Point, Tree, wechsler};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Whether `text` is meant as a code, even one that holds no cells.
fn is_apgcode(text: &str) -> bool {
    let Some((prefix, _)) = text.split_once('_') else { return false };
    let prefix = prefix.to_ascii_lowercase();
    let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    if kind == prefix { ["ov", "zz"].contains(&kind) } else { ["xs", "xp", "xq", "yl"].contains(&kind) }
}

/// The fields of a line of a census or a list, without their quotes.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t', ' ', '"']).filter(|field| !field.is_empty())
}

/// The find in a line of apgsearch's log, without the colours that it is printed in.
fn announced_in(line: &str) -> Option<&str> {
    let find = line.strip_prefix("Rare ")?.split_once(" detected: ")?.1;
    find[find.find('x')?..].split('\x1b').next()
}

/// The code of a line that announces it, or that has only numbers before it, such as a count or a rank.
pub(crate) fn code_in(line: &str) -> Option<&str> {
    fields(announced_in(line).unwrap_or(line))
        .find(|field| !field.bytes().all(|byte| byte.is_ascii_digit()))
        .filter(|field| is_apgcode(field))
}

/// Whether `line` is a row of a census that has the names of the columns, or no values at all.
pub(crate) fn is_heading_row(line: &str) -> bool {
    let mut cells = line.split([',', ';', '\t']).map(|cell| cell.trim_matches([' ', '"']));
    fields(line).next().is_none() || cells.any(|cell| cell.eq_ignore_ascii_case("apgcode"))
}

pub(crate) fn read<'a>(text: Text<'a>, heading: &mut Heading) -> Result<Arc<Tree>, Fault<'a>> {
    text.lines().filter_map(comment).try_for_each(|note| heading.add_comment_line(note))?;
    let line = text.data_lines().next().unwrap_or(text.all);
    if let Some(second) = fields(line).filter(|field| is_apgcode(field)).nth(1) {
        return Err(Problem::Expected("one apgcode on a line").at(second));
    }
    let mut code = code_in(line).unwrap_or(line);
    // Catagolue's pages are called `CODE/RULE`.
    if let Some((bare, rule)) = code.split_once('/') {
        heading.set_rule(rule)?;
        code = bare;
    }
    let (prefix, body) = code.split_once('_').unwrap_or((code, code));
    if !prefix.starts_with(['x', 'X']) {
        return Err(Problem::Apgcode("names a class of patterns and holds no cells").at(code));
    }
    let rule = heading.rule().clone();
    if let Some(at) = body.find('_').filter(|_| rule.states().is_none()) {
        return Err(Problem::Apgcode("has a second `_`, so it has more than two states; give its rule too")
            .at(&body[at..]));
    }
    let _memory = heading.budget.reserve(5 * 4 * size_of::<Cell>() * body.len())?;
    let mut cells = BTreeMap::<Point, u16>::new();
    for (layer, bit) in body.split('_').zip(0..) {
        let value = 1u16.checked_shl(bit).ok_or(Problem::Apgcode("has too many layers").at(layer))?;
        for (x, y) in wechsler::decode(layer)
            .map_err(|rest| Problem::unexpected(rest, "a digit or letter of an apgcode"))?
        {
            heading.budget.spend(4)?;
            *cells.entry(Point { x, y }).or_default() |= value;
        }
    }
    if prefix[1..].strip_prefix(['s', 'S']).is_some_and(|population| population.parse() != Ok(cells.len())) {
        return Err(Problem::Apgcode("does not have the population that its prefix states").at(code));
    }
    if body.is_empty() {
        return Err(Problem::Apgcode("ends at its `_`").at(body));
    }
    heading.notes.apgcode = Some(code.to_ascii_lowercase());
    let states: Option<Vec<u8>> = cells.values().map(|&value| state_of_value(value, &rule)).collect();
    let states = states.ok_or(Problem::Apgcode("has a state that the rule lacks").at(code))?;
    let pattern = CellList::of_states(cells.into_keys().zip(states)).to_pattern(&rule, &heading.budget)?;
    (heading.grain, heading.corner) = (rule.grain(), Some(pattern.corner.clone()));
    Ok(pattern.dot_tree().clone())
}
