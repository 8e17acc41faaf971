//! `render --period-map`: an oscillator's cells, sorted by their own periods.

use crate::cli::console;
use crate::cli::outcome::{Failure, Status};
use crate::picture::{css, united};
use crate::report::{json_line, text};
use crate::{Bounds, Fate, Limits, Pattern, cell_periods, find_fate, run};
use num_traits::ToPrimitive;
use std::io::{self, Write};
use std::path::Path;

pub(super) struct PeriodMap {
    pub period: u64,
    /// Each period that some cells have, with those cells.
    pub layers: Vec<(u64, Pattern)>,
}

impl PeriodMap {
    pub fn new(path: &Path, pattern: &Pattern, limits: &Limits) -> Result<Self, Failure> {
        if pattern.rule().has_walls_or_marks() {
            return Err(Failure::of_file(path, "a period map needs a rule without walls or marks"));
        }
        let cycle = match find_fate(pattern, limits) {
            Fate::Cycle(cycle) if !cycle.moves() => cycle,
            Fate::Unknown { stopped, .. } => return Err(stopped.into()),
            _ => {
                return Err(Failure::of_file(
                    path,
                    "a period map needs an oscillator, and this does not become one",
                ));
            }
        };
        let oscillator = run(pattern, &cycle.start, limits)?;
        let of_period = |period| Some(Self { period, layers: cell_periods(&oscillator, period, limits)? });
        let cause = "its period map is past the limits of time or memory, or its rule has B0";
        let map = cycle.period.to_u64().and_then(of_period);
        map.ok_or_else(|| Failure { status: Status::Undecided, ..Failure::of_file(path, cause) })
    }

    pub fn bounds(&self) -> Option<Bounds> {
        united(self.layers.iter().filter_map(|layer| layer.1.bounds()))
    }

    /// The words for each layer, with its colour.
    pub fn key(&self, colours: &[[u8; 3]]) -> Vec<([u8; 3], String)> {
        let label =
            |(own, cells): &(u64, Pattern)| format!("period {own}: {}", text::cells(cells.population()));
        colours.iter().copied().zip(self.layers.iter().map(label)).collect()
    }

    pub fn print_key(&self, colours: &[[u8; 3]], json: bool) -> io::Result<()> {
        console::print(|out| {
            if !json {
                return self
                    .key(colours)
                    .iter()
                    .try_for_each(|(colour, label)| writeln!(out, "{} {label}", css(*colour)));
            }
            self.layers.iter().zip(colours).try_for_each(|((own, cells), &colour)| {
                let cells = cells.population().to_u64();
                json_line(&serde_json::json!({ "period": own, "cells": cells, "colour": css(colour) }), out)
            })
        })
    }
}
