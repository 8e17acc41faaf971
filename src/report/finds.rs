//! What `rulespace` found, as JSON or as lines of the 5S collection.

use super::json::json_line;
use crate::analysis::Find;
use crate::formats::Format;
use crate::pattern::{CellList, Pattern, Point, RuleSpace};
use serde::Serialize;
use std::io;
use std::io::Write;

#[derive(Serialize)]
struct Line {
    rule: String,
    period: u64,
    dx: i64,
    dy: i64,
    population: usize,
    rle: String,
    #[serde(flatten)]
    range: Option<RangeLine>,
}

#[derive(Serialize)]
struct RangeLine {
    rule_min: String,
    rule_max: String,
    free_transitions: u32,
}

impl From<RuleSpace> for RangeLine {
    fn from(space: RuleSpace) -> Self {
        let [rule_min, rule_max] = [space.min, space.max].map(|set| RuleSpace::rule_of(set).to_string());
        Self { rule_min, rule_max, free_transitions: space.free().count_ones() }
    }
}

pub fn write_range(space: RuleSpace, json: bool, out: &mut impl Write) -> io::Result<()> {
    let line = RangeLine::from(space);
    match json {
        true => json_line(&line, out),
        false => writeln!(
            out,
            "{} to {}, with {} free transitions",
            line.rule_min, line.rule_max, line.free_transitions
        ),
    }
}

/// The cells as RLE on one line, with no header.
pub fn bare_rle(cells: &CellList) -> io::Result<String> {
    let mut text = Vec::new();
    Pattern::from_cells(cells.iter().map(|cell| (cell.x, cell.y)))
        .write(Format::Rle, &mut text)
        .map_err(io::Error::other)?;
    Ok(String::from_utf8_lossy(&text).lines().filter(|line| !line.starts_with(['#', 'x'])).collect())
}

/// The rule of a find is the least of its range. The JSON line has that range if it `is_branch`.
pub fn write(find: &Find, is_branch: bool, json: bool, out: &mut impl Write) -> io::Result<()> {
    let Find { rules, period, moved: Point { x: dx, y: dy }, ref cells } = *find;
    let (rule, population, rle) = (RuleSpace::rule_of(rules.min).to_string(), cells.len(), bare_rle(cells)?);
    match json {
        true => json_line(
            &Line { rule, period, dx, dy, population, rle, range: is_branch.then(|| rules.into()) },
            out,
        ),
        false => writeln!(out, "{population}, {rule}, {dx}, {dy}, {period}, {rle}"),
    }
}
