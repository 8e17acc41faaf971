//! Where a pattern came from.

use super::json::json_line;
use serde::Serialize;
use std::fmt;
use std::io::{self, Write};

#[derive(Clone, Copy, Serialize)]
pub struct Place<'a> {
    pub file: &'a str,
    /// Where the pattern begins, if the file was read as one of many patterns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.file)?;
        self.line.iter().try_for_each(|line| write!(out, ":{line}"))
    }
}

impl Place<'_> {
    /// The line of a pattern that could not be read, so that lines and patterns still pair up.
    pub fn write_json_error(self, error: &str, out: &mut impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            place: Place<'a>,
            error: &'a str,
        }
        json_line(&Line { place: self, error }, out)
    }
}
