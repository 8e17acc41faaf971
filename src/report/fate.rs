//! The answer to `period`, `glide` or `disappear`.

use super::json::{Number, exact_float, json_line, number};
use super::place::Place;
use super::text::{cause, remedy};
use crate::{Answer, BigInt, BigUint, Cycle, Emitter, Fate, Growth, Rule, Source, Trend};
use num_traits::{One, ToPrimitive, Zero};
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth_trend_estimate: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth_degree: Option<u8>,
    #[serde(default, deserialize_with = "exact_float", skip_serializing_if = "Option::is_none")]
    pub growth_coefficient: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth_fraction: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engines: Option<Vec<EngineLine>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regular_from: Option<Number>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EngineLine {
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
}

/// Every value of the field `fate`.
pub const FATES: [&str; 9] =
    ["still-life", "oscillator", "spaceship", "dies", "stabilises", "gun", "puffer", "grows", "unknown"];

fn trend_name(trend: Trend) -> &'static str {
    match trend {
        Trend::Sawtooth => "sawtooth",
        Trend::Logarithmic => "logarithmic",
        Trend::Irregular => "irregular",
    }
}

impl FateFields {
    fn of_growth(Growth { degree, coefficient, engines, regular_from }: &Growth) -> Self {
        let [over, under] =
            [coefficient.numer(), coefficient.denom()].map(|it| it.to_f64().unwrap_or(f64::MAX));
        Self {
            growth_degree: Some(*degree),
            growth_coefficient: Some(over / under),
            growth_fraction: Some(coefficient.to_string()),
            engines: Some(
                engines.iter().map(|&Source { period, dx, dy }| EngineLine { period, dx, dy }).collect(),
            ),
            regular_from: Some(number(regular_from)),
            ..Self::default()
        }
    }

    /// Such as `1/4 t^2`.
    pub fn growth_in_words(&self) -> Option<String> {
        let power = if self.growth_degree? == 1 { "t" } else { "t^2" };
        Some(format!("{} {power}", self.growth_fraction.as_ref()?))
    }

    /// For an unknown fate that more time is unlikely to decide: why.
    pub fn trend_in_words(&self) -> Option<String> {
        let look = match self.growth_trend_estimate.as_deref()? {
            "sawtooth" => "looks like a sawtooth",
            "logarithmic" => "seems to grow like log t",
            _ => "seems to grow like neither t nor t^2",
        };
        (self.stopped.as_deref() != Some("interrupted"))
            .then(|| format!("its population {look}; if so, more time will not help"))
    }

    pub fn new(fate: &Fate) -> Self {
        let growth = fate.growth().map(Self::of_growth).unwrap_or_default();
        let named = |fate: &str| Self { fate: fate.into(), ..growth.clone() };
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
            Fate::Grows(_) => named("grows"),
            Fate::Unknown { searched, stopped, trend } => Self {
                growth_trend_estimate: trend.map(|trend| trend_name(trend).into()),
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
        (_, Fate::Grows(_)) => {
            format!(
                "no: it grows for ever, and its population is about {}",
                FateFields::new(fate).growth_in_words().unwrap_or_default()
            )
        }
        (_, Fate::Unknown { searched, stopped, .. }) => {
            format!(
                "undecided: it neither comes back nor dies in {searched} generations ({})",
                FateFields::new(fate).trend_in_words().unwrap_or_else(|| remedy(*stopped))
            )
        }
    }
}

/// A remark on a pattern that was given as an apgcode, if its `fate` is not what that code says.
pub fn misfit(pattern: &crate::Pattern, fate: &Fate) -> Option<String> {
    let prefix = pattern.notes.apgcode.as_ref()?.split('_').next()?;
    let fits = match fate {
        Fate::Cycle(cycle) if cycle.start.is_zero() => {
            match (cycle.dx.is_zero() && cycle.dy.is_zero(), cycle.period.is_one()) {
                (true, true) => prefix.starts_with("xs"),
                (true, false) => prefix == format!("xp{}", cycle.period),
                (false, _) => prefix == format!("xq{}", cycle.period),
            }
        }
        Fate::Unknown { .. } => true,
        _ => pattern.is_empty(),
    };
    let rule = pattern.rule();
    (!fits && rule.grid.is_none()).then(|| {
        format!("it is no {prefix} in {rule}; give the code's own rule with --rule, or as CODE/RULE")
    })
}
