//! One step of a board.

use super::json::{Number, json_line, number};
use crate::{BigUint, Board, Budget};
use serde::Serialize;
use std::io::{self, Write};

#[derive(Serialize)]
struct Line<'a> {
    step: Number,
    board: Vec<&'a [u64]>,
}

pub fn write(step: &BigUint, board: &Board, json: bool, out: impl Write, budget: &Budget) -> io::Result<()> {
    let out = &mut budget.watch(out);
    if json {
        return json_line(&Line { step: number(step), board: board.rows().collect() }, out);
    }
    let width = board.rows().flatten().max().map_or(1, |oldest| oldest.to_string().len());
    writeln!(out, "step {step}")?;
    for row in board.rows() {
        row.iter().enumerate().try_for_each(|(x, age)| write!(out, "{age:0$}", width + x.min(1)))?;
        writeln!(out)?;
    }
    writeln!(out)
}
