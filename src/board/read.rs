//! Boards as people type them, or as spreadsheets and programs save them.

use super::Board;
use std::str::FromStr;

/// Why a board was refused. Rows and columns count from 1, without blank lines and comments.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields are")]
pub enum BoardError {
    /// The rule names a bounded grid.
    #[error("a board has its own dead border, so its rule cannot have a bounded grid")]
    RuleHasGrid,
    #[error("the board is empty")]
    Empty,
    #[error("row {row}, column {column}: the row has {length} values, but the first row has {width}")]
    Ragged { row: usize, column: usize, length: usize, width: usize },
    #[error("row {row}, column {column}: a border cell is alive; the outermost rows and columns must be 0")]
    LiveBorder { row: usize, column: usize },
    #[error("row {row}, column {column}: the value is negative; an age is 0 or more")]
    Negative { row: usize, column: usize },
    #[error("row {row}, column {column}: the age is past the limit of 2^63 - 1")]
    TooOld { row: usize, column: usize },
    #[error("row {row}, column {column}: expected a whole number, found {found:?}")]
    NotANumber { row: usize, column: usize, found: String },
    #[error("expected a JSON array of rows of numbers: {0}")]
    Json(String),
    #[error("the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text")]
    NotText,
}

/// Reads rows of integers separated by blanks, commas or semicolons, or a JSON array of rows.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.contains('\0') {
            return Err(BoardError::NotText);
        }
        let rows: Result<Vec<Vec<u64>>, BoardError> = if text.starts_with('[') {
            let rows: Vec<Vec<serde_json::Number>> =
                serde_json::from_str(text).map_err(|error| BoardError::Json(error.to_string()))?;
            rows.iter()
                .zip(1..)
                .map(|(values, row)| ages(values.iter().map(serde_json::Number::as_str), row))
                .collect()
        } else {
            // A spreadsheet pads rows with empty cells, and may name its separator on the first line.
            let is_padding = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
            let lines = text.split(['\n', '\r']).map(|line| line.trim_end_matches(is_padding).trim_start());
            let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#') && *line != "sep=");
            lines.zip(1..).map(|(line, row)| ages(values(line), row)).collect()
        };
        Board::new(rows?)
    }
}

/// Beside semicolons a comma is a decimal mark. An empty cell stays, so that it is refused.
fn values(line: &str) -> impl Iterator<Item = &str> {
    let cells = line.split(if line.contains(';') { ';' } else { ',' }).map(str::trim);
    cells
        .flat_map(|cell| cell.split_whitespace().chain(cell.is_empty().then_some(cell)))
        .map(|value| value.trim_matches('"'))
}

fn ages<'a>(values: impl Iterator<Item = &'a str>, row: usize) -> Result<Vec<u64>, BoardError> {
    let age = |(value, column): (&str, usize)| {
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
