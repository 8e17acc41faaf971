//! The parts that `objects` found.

use super::columns::write_columns;
use super::fate::FateFields;
use super::json::{Number, digits, json_line, number};
use super::kinds::FateKind;
use super::sample::Rectangle;
use super::speed::{Speed, compass};
use super::text::shortened;
use crate::{BigInt, Budget, Cycle, Emitter, Fate, Format, Part, Pattern, Stopped, WriteError};
use num_traits::{Signed, ToPrimitive};
use serde::Serialize;
use std::io::{self, Write};

/// A part, with what only the command knows about it.
pub struct Entry {
    pub part: Part,
    pub name: Option<String>,
    /// The file that the part was saved in.
    pub path: Option<String>,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    fate: FateFields,
    apgcode: Option<&'a str>,
    name: Option<&'a str>,
    population: Number,
    r#box: Rectangle,
    rle: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
}

/// From the header on, since the box says where the part is. A part past the limits of the format has none.
fn rle(pattern: &Pattern, budget: &Budget) -> io::Result<Option<String>> {
    let mut buffer = budget.buffer();
    match pattern.write_within(Format::Rle, &mut buffer, budget) {
        Err(WriteError::TooLarge(_) | WriteError::Stopped(Stopped::OutOfMemory { .. })) => return Ok(None),
        Err(WriteError::Stopped(stopped)) => return Err(stopped.into()),
        written => written.map_err(io::Error::other)?,
    };
    let text = String::from_utf8_lossy(&buffer.bytes);
    Ok(Some(text.split_inclusive('\n').skip_while(|line| line.starts_with('#')).collect()))
}

pub fn write_json(
    Entry { part, name, path }: &Entry,
    out: &mut impl Write,
    budget: &Budget,
) -> io::Result<()> {
    let line = Line {
        fate: FateFields::new(&part.fate),
        apgcode: part.apgcode.as_deref(),
        name: name.as_deref(),
        population: number(&part.pattern.population()),
        r#box: (&part.pattern.bounds().unwrap_or_default()).into(),
        rle: rle(&part.pattern, budget)?,
        path: path.as_deref(),
    };
    json_line(&line, out)
}

/// Such as `spaceship p4, c/4 south-east`, or `still-life from 30`.
pub fn fate_in_words(fate: &Fate) -> String {
    let fields = FateFields::new(fate);
    let mut words = fields.fate.to_string();
    if let Fate::Cycle(Cycle { period, dx, dy, .. }) | Fate::Emits(Emitter { period, dx, dy, .. }) = fate {
        let sign = |along: &BigInt| along.signum().to_i64().unwrap_or(0);
        let motion = Speed::new(dx, dy, period)
            .map(|it| format!(", {} {}", it.reduced(), compass(sign(dx), sign(dy))));
        words.extend(
            (fields.fate != FateKind::StillLife).then(|| format!(" p{period}")).into_iter().chain(motion),
        );
    }
    words.extend(digits(&fields.start).filter(|start| start != "0").map(|start| format!(" from {start}")));
    words.extend(digits(&fields.dies_at).map(|generation| format!(" at {generation}")));
    words
}

pub fn write_table(entries: &[Entry], out: &mut impl Write) -> io::Result<()> {
    let row = |Entry { part, name, path }: &Entry| {
        let bounds = part.pattern.bounds().unwrap_or_default();
        [
            bounds.x.to_string(),
            bounds.y.to_string(),
            format!("{} x {}", bounds.width, bounds.height),
            part.pattern.population().to_string(),
            fate_in_words(&part.fate),
            name.clone().or(part.apgcode.as_deref().map(shortened)).unwrap_or_default(),
            path.clone().unwrap_or_default(),
        ]
    };
    let has_files = entries.iter().any(|entry| entry.path.is_some());
    let heading =
        ["x", "y", "box", "cells", "fate", "object", if has_files { "file" } else { "" }].map(String::from);
    write_columns(&Vec::from_iter(std::iter::once(heading).chain(entries.iter().map(row))), out)
}
