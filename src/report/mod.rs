//! Results as text, JSON or CSV, into any `Write`.

pub mod board;
pub mod cells;
pub mod facts;
pub mod fate;
pub mod identity;
pub mod infobox;
pub mod listing;
pub mod sample;
pub mod speed;
pub mod text;
pub mod verdict;

use num_traits::ToPrimitive;
use serde::Serialize;
use serde_json::Number;
use std::fmt::Display;
use std::io::{self, Write};

/// An integer of any size, in full digits.
fn number(value: &(impl Display + ToPrimitive)) -> Number {
    let parse = || value.to_string().parse().expect("an integer prints as a JSON number");
    value.to_i64().map_or_else(parse, Number::from)
}

pub fn digits(value: &Option<impl Display>) -> Option<String> {
    value.as_ref().map(ToString::to_string)
}

pub fn json_line(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
