//! The answer to `period`, `glide` or `disappear`.

use super::json::{Number, json_line, number};
use super::place::Place;
use super::text::{cause, remedy};
use crate::{Answer, BigInt, BigUint, Cycle, Emitter, Fate, Rule};
use num_traits::{One, Zero};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    rule: String,
    answer: &'a str,
    #[serde(flatten)]
    fate: FateFields,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FateFields {
    pub fate: String,
    pub start: Option<Number>,
    pub period: Option<Number>,
    pub dx: Option<Number>,
    pub dy: Option<Number>,
    pub dies_at: Option<Number>,
    pub searched: Option<Number>,
    pub stopped: Option<String>,
}

/// Every value of the field `fate`.
pub const FATES: [&str; 8] =
    ["still-life", "oscillator", "spaceship", "dies", "stabilises", "gun", "puffer", "unknown"];

impl FateFields {
    pub fn new(fate: &Fate) -> Self {
        let named = |fate: &str| Self { fate: fate.into(), ..Self::default() };
        let repeating = |fate: &str, period: &BigUint, dx: &BigInt, dy: &BigInt| Self {
            period: Some(number(period)),
            dx: Some(number(dx)),
            dy: Some(number(dy)),
            ..named(fate)
        };
        match fate {
            Fate::Cycle(cycle) => Self {
                start: Some(number(&cycle.start)),
                ..repeating(kind(cycle), &cycle.period, &cycle.dx, &cycle.dy)
            },
            Fate::Dies { at, .. } => Self {
                dies_at: Some(number(at)),
                start: at.is_zero().then(|| number(&0)),
                period: at.is_zero().then(|| number(&1)),
                ..named("dies")
            },
            Fate::Stabilises { .. } => named("stabilises"),
            Fate::Emits(engine) => repeating(
                if engine.moves() { "puffer" } else { "gun" },
                &engine.period,
                &engine.dx,
                &engine.dy,
            ),
            Fate::Unknown { searched, stopped, .. } => Self {
                searched: Some(number(searched)),
                stopped: Some(cause(*stopped).into()),
                ..named("unknown")
            },
        }
    }
}

pub fn answer_name(answer: Answer) -> &'static str {
    match answer {
        Answer::Yes => "yes",
        Answer::No => "no",
        Answer::Undecided => "undecided",
    }
}

fn kind(cycle: &Cycle) -> &'static str {
    match (cycle.moves(), cycle.period.is_one()) {
        (true, _) => "spaceship",
        (false, true) => "still-life",
        (false, false) => "oscillator",
    }
}

pub fn write_json(
    place: Place,
    rule: &Rule,
    answer: Answer,
    fate: &Fate,
    out: &mut impl Write,
) -> io::Result<()> {
    json_line(
        &Line { place, rule: rule.to_string(), answer: answer_name(answer), fate: FateFields::new(fate) },
        out,
    )
}

pub fn sentence(answer: Answer, fate: &Fate) -> String {
    let repeat = |cycle: &Cycle| {
        let motion =
            if cycle.moves() { format!(", moving ({}, {})", cycle.dx, cycle.dy) } else { String::new() };
        format!("period {}{motion}", cycle.period)
    };
    match (answer, fate) {
        (Answer::Yes, Fate::Cycle(cycle)) => repeat(cycle),
        (_, Fate::Cycle(cycle)) => {
            let when = if cycle.start.is_zero() {
                String::new()
            } else {
                format!("from generation {} on, ", cycle.start)
            };
            match kind(cycle) {
                "still-life" => format!("no: {when}it is a still life"),
                "oscillator" => format!("no: {when}it is an oscillator of {}", repeat(cycle)),
                _ => format!("no: {when}it is a spaceship of {}", repeat(cycle)),
            }
        }
        (Answer::Yes, Fate::Dies { at, .. }) if at.is_zero() => {
            "empty: period 1, gone at generation 0".into()
        }
        (Answer::Yes, Fate::Dies { at, .. }) => format!("gone at generation {at}"),
        (_, Fate::Dies { at, .. }) => format!("no: it is gone at generation {at}"),
        (_, Fate::Stabilises { .. }) => "no: it stabilises, with ships that escape for ever".into(),
        (_, Fate::Emits(engine)) if engine.moves() => {
            let Emitter { period, dx, dy, .. } = engine;
            format!("no: it is a puffer of period {period}, moving ({dx}, {dy}), and grows for ever")
        }
        (_, Fate::Emits(engine)) => {
            format!("no: it is a gun of period {}, and grows for ever", engine.period)
        }
        (_, Fate::Unknown { searched, stopped, .. }) => {
            format!(
                "undecided: it neither comes back nor dies in {searched} generations ({})",
                remedy(*stopped)
            )
        }
    }
}
