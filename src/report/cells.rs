//! Every live cell of a generation, streamed.

use super::json::{Number, json_line, number};
use crate::{Budget, Pattern};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

#[derive(Serialize)]
struct Line<'a> {
    generation: Number,
    #[serde(serialize_with = "pairs")]
    cells: &'a Pattern,
}

fn pairs<S: Serializer>(pattern: &&Pattern, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(pattern.cells().map(|(x, y)| [number(&x), number(&y)]))
}

pub fn write(pattern: &Pattern, json: bool, out: impl Write, budget: &Budget) -> io::Result<()> {
    let (_memory, out) = (budget.reserve(pattern.tree.scan_bytes())?, &mut budget.watch(out));
    if json {
        return json_line(&Line { generation: number(pattern.generation()), cells: pattern }, out);
    }
    write!(out, "generation {}:", pattern.generation())?;
    pattern.cells().try_for_each(|(x, y)| write!(out, " ({x}, {y})"))?;
    writeln!(out, "{}", if pattern.is_empty() { " empty" } else { "" })
}
