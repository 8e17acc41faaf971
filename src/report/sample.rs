//! A generation's population and bounding box, as `run` gives them, and the window that `render` drew.

use super::json::{Number, json_line, number};
use super::kinds::Cause;
use crate::{BigUint, Bounds, Pattern, Stopped};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Write};

pub const CSV_HEADER: &str = "generation,population,x,y,width,height\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Text,
    Json,
    Csv,
}

#[derive(Serialize)]
struct Line {
    generation: Number,
    population: Number,
    r#box: Option<Rectangle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<BTreeMap<u8, Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Cause>,
}

#[derive(Serialize)]
pub(super) struct Rectangle {
    x: Number,
    y: Number,
    width: Number,
    height: Number,
}

impl From<&Bounds> for Rectangle {
    fn from(Bounds { x, y, width, height }: &Bounds) -> Self {
        Self { x: number(x), y: number(y), width: number(width), height: number(height) }
    }
}

pub struct Sample<'a> {
    pattern: &'a Pattern,
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<Bounds>,
}

impl<'a> From<&'a Pattern> for Sample<'a> {
    fn from(pattern: &'a Pattern) -> Self {
        Self {
            pattern,
            generation: pattern.generation().clone(),
            population: pattern.population(),
            bounds: pattern.bounds(),
        }
    }
}

/// The value of the JSON field `states`.
pub(super) fn state_counts(pattern: &Pattern) -> Option<BTreeMap<u8, Number>> {
    Some(pattern.state_counts()?.into_iter().map(|(state, count)| (state, number(&count))).collect())
}

/// `stopped` is set when this is where a run ended short of its goal.
pub fn write(
    sample: &Sample,
    stopped: Option<Stopped>,
    style: Style,
    out: &mut impl Write,
) -> io::Result<()> {
    let Sample { pattern, generation, population, bounds } = sample;
    match (style, bounds.clone()) {
        (Style::Text, None) => writeln!(out, "generation {generation}: population 0"),
        (Style::Text, Some(Bounds { x, y, width, height })) => {
            writeln!(
                out,
                "generation {generation}: population {population}, box {width} x {height} at ({x}, {y})"
            )
        }
        (Style::Csv, None) => writeln!(out, "{generation},0,,,,"),
        (Style::Csv, Some(Bounds { x, y, width, height })) => {
            writeln!(out, "{generation},{population},{x},{y},{width},{height}")
        }
        (Style::Json, bounds) => {
            let (generation, population) = (number(generation), number(population));
            json_line(
                &Line {
                    generation,
                    population,
                    r#box: bounds.as_ref().map(Into::into),
                    states: state_counts(pattern),
                    stopped: stopped.map(Into::into),
                },
                out,
            )
        }
    }
}

/// The JSON line of `render`.
pub fn write_view(
    generation: &BigUint,
    scale: &str,
    window: &Bounds,
    out: &mut impl Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        generation: Number,
        scale: &'a str,
        window: Rectangle,
    }
    json_line(&Line { generation: number(generation), scale, window: window.into() }, out)
}
