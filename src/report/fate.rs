//! The answer to `period`, `glide` or `disappear`.

use super::text::{cause, remedy};
use super::{json_line, number};
use lifequery::{Answer, Cycle, Fate, Rule};
use num_traits::{One, Zero};
use serde::Serialize;
use serde_json::Number;
use std::io::{self, Write};

#[derive(Default, Serialize)]
struct Line<'a> {
    file: &'a str,
    rule: String,
    answer: &'a str,
    fate: &'a str,
    start: Option<Number>,
    period: Option<Number>,
    dx: Option<Number>,
    dy: Option<Number>,
    dies_at: Option<Number>,
    searched: Option<Number>,
    stopped: Option<&'a str>,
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
    file: &str,
    rule: &Rule,
    answer: Answer,
    fate: &Fate,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut line = Line {
        file,
        rule: rule.to_string(),
        answer: answer_name(answer),
        fate: "unknown",
        ..Line::default()
    };
    match fate {
        Fate::Cycle(cycle) => {
            line.fate = kind(cycle);
            (line.start, line.period) = (Some(number(&cycle.start)), Some(number(&cycle.period)));
            (line.dx, line.dy) = (Some(number(&cycle.dx)), Some(number(&cycle.dy)));
        }
        Fate::Dies { at, .. } => {
            (line.fate, line.dies_at) = ("dies", Some(number(at)));
            if at.is_zero() {
                (line.start, line.period) = (Some(0.into()), Some(1.into()));
            }
        }
        Fate::Unknown { searched, stopped, .. } => {
            (line.searched, line.stopped) = (Some(number(searched)), Some(cause(*stopped)));
        }
        _ => {}
    }
    json_line(&line, out)
}

/// The line of a pattern that could not be read, so that lines and patterns still pair up.
pub fn write_json_error(file: &str, error: &str, out: &mut impl Write) -> io::Result<()> {
    json_line(&serde_json::json!({ "file": file, "error": error }), out)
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
        (_, Fate::Unknown { searched, stopped, .. }) => {
            format!(
                "undecided: it neither comes back nor dies in {searched} generations ({})",
                remedy(*stopped)
            )
        }
        _ => answer_name(answer).into(),
    }
}
