//! Boards as people type them, or as spreadsheets and programs save them.

use super::ages::Board;
use super::error::BoardError;
use crate::budget::{Budget, Limits, Reservation};
use serde_json::value::RawValue;
use std::str::FromStr;

/// Reads rows of integers separated by blanks, commas or semicolons, or a JSON array of rows.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::parse_within(text, &Budget::new(&Limits::none())).map(|(board, _)| board)
    }
}

impl Board {
    /// Like `parse`, but it stops at the limits of `budget`. The reservation covers the board and one clone.
    pub(crate) fn parse_within(text: &str, budget: &Budget) -> Result<(Self, Reservation), BoardError> {
        const BYTES_PER_VALUE: usize = 4 * size_of::<u64>();
        let mut value_count = 1;
        for piece in budget.pieces(text.as_bytes(), 1) {
            value_count +=
                piece?.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count().div_ceil(2);
        }
        let memory = budget.reserve(value_count * BYTES_PER_VALUE)?;
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.contains('\0') {
            return Err(BoardError::NotText);
        }
        let rows: Result<Vec<Vec<u64>>, BoardError> = if text.starts_with('[') {
            let rows: Vec<Vec<&RawValue>> =
                serde_json::from_str(text).map_err(|error| BoardError::Json(error.to_string()))?;
            rows.iter()
                .zip(1..)
                .map(|(values, row)| ages(values.iter().map(|value| value.get()), row, budget))
                .collect()
        } else {
            // A spreadsheet pads rows with empty cells, and may name its separator on the first line.
            let is_padding = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
            let lines = text.split(['\n', '\r']).map(|line| line.trim_end_matches(is_padding).trim_start());
            let lines = lines.filter(|line| !line.is_empty() && *line != "sep=");
            let width =
                lines.clone().find(|line| !line.starts_with('#')).map_or(0, |line| values(line).count());
            let lines = lines.filter(|line| !is_comment(line, width));
            lines.zip(1..).map(|(line, row)| ages(values(line), row, budget)).collect()
        };
        Ok((Board::new(rows?)?, memory))
    }
}

/// A row whose first cell is a spreadsheet's error, such as `#N/A`, also starts with `#`.
fn is_comment(line: &str, width: usize) -> bool {
    let is_cell = |value: &str| value.starts_with('#') || value.starts_with(|c: char| c.is_ascii_digit());
    line.starts_with('#') && (values(line).count() != width || !values(line).all(is_cell))
}

/// Beside semicolons a comma is a decimal mark. An empty cell stays, so that it is refused.
fn values(line: &str) -> impl Iterator<Item = &str> {
    let cells = line.split(if line.contains(';') { ';' } else { ',' }).map(str::trim);
    cells
        .flat_map(|cell| cell.split_whitespace().chain(cell.is_empty().then_some(cell)))
        .map(|value| value.trim_matches('"'))
}

fn ages<'a>(
    values: impl Iterator<Item = &'a str>,
    row: usize,
    budget: &Budget,
) -> Result<Vec<u64>, BoardError> {
    let age = |(value, column): (&str, usize)| {
        budget.spend(1)?;
        // `3.0` and `3,00` are 3, but `3.000` may be three thousand.
        let whole =
            [".0", ",0", ".00", ",00"].iter().find_map(|zeros| value.strip_suffix(zeros)).unwrap_or(value);
        // NumPy saves 3 as 3.000000000000000000e+00. A float is exact only up to 2^53.
        let is_exact = |float: &f64| value.contains(['e', 'E']) && float.fract() == 0.0 && float.abs() < 9e15;
        match whole
            .parse::<i128>()
            .or_else(|error| value.parse().ok().filter(is_exact).map(|float| float as i128).ok_or(error))
        {
            Ok(..0) => Err(BoardError::Negative { row, column }),
            Ok(age) => u64::try_from(age).map_err(|_| BoardError::TooOld { row, column }),
            Err(_) => Err(BoardError::NotANumber { row, column, found: value.chars().take(40).collect() }),
        }
    };
    values.zip(1..).map(age).collect()
}
