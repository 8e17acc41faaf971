//! The answer to `period`, `glide` or `disappear`.

use super::json::{Number, exact_float, json_line, number};
use super::kinds::{Cause, FateKind};
use super::place::Place;
use super::speed::compass;
use super::text::{remedy, shortened};
use crate::analysis::{Escape, Object, Proved};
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
    proved_by: Option<&'a str>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FateFields {
    pub fate: FateKind,
    pub start: Option<Number>,
    pub period: Option<Number>,
    pub dx: Option<Number>,
    pub dy: Option<Number>,
    pub dies_at: Option<Number>,
    pub searched: Option<Number>,
    pub stopped: Option<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth_trend_estimate: Option<Trend>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escapes: Option<Vec<EscapeLine>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EscapeLine {
    pub apgcode: String,
    pub name: Option<String>,
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
    pub clear_from: Number,
}

impl From<&Escape> for EscapeLine {
    fn from(Escape { ship, clear_from }: &Escape) -> Self {
        let Object { period, dx, dy, .. } = *ship;
        Self {
            apgcode: ship.apgcode.clone(),
            name: ship.name.map(Into::into),
            period,
            dx,
            dy,
            clear_from: number(clear_from),
        }
    }
}

impl EscapeLine {
    pub fn in_words(&self) -> String {
        let ship =
            self.name.as_ref().map_or_else(|| format!("ship {}", shortened(&self.apgcode)), Clone::clone);
        format!(
            "a {ship} going {} is out of reach from generation {} on",
            compass(self.dx, self.dy),
            self.clear_from
        )
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EngineLine {
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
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
        let look = match self.growth_trend_estimate? {
            Trend::Sawtooth => "looks like a sawtooth",
            Trend::Logarithmic => "seems to grow like log t",
            Trend::Irregular => "seems to grow like neither t nor t^2",
        };
        (self.stopped != Some(Cause::Interrupted))
            .then(|| format!("its population {look}; if so, more time will not help"))
    }

    pub fn new(fate: &Fate) -> Self {
        let growth = fate.growth().map(Self::of_growth).unwrap_or_default();
        let known = Self { fate: FateKind::of(fate), ..growth };
        let repeating = |period: &BigUint, dx: &BigInt, dy: &BigInt| Self {
            period: Some(number(period)),
            dx: Some(number(dx)),
            dy: Some(number(dy)),
            ..known.clone()
        };
        match fate {
            Fate::Cycle(cycle) => {
                Self { start: Some(number(&cycle.start)), ..repeating(&cycle.period, &cycle.dx, &cycle.dy) }
            }
            Fate::Dies { at, .. } => Self {
                dies_at: Some(number(at)),
                start: at.is_zero().then(|| number(&0)),
                period: at.is_zero().then(|| number(&1)),
                ..known
            },
            Fate::Stabilises { .. } => known,
            Fate::Emits(engine) => repeating(&engine.period, &engine.dx, &engine.dy),
            Fate::Grows(_) => known,
            Fate::Unknown { searched, stopped, trend, escapes } => Self {
                escapes: (!escapes.is_empty()).then(|| escapes.iter().map(Into::into).collect()),
                growth_trend_estimate: *trend,
                searched: Some(number(searched)),
                stopped: Some((*stopped).into()),
                ..known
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

pub fn write_json(
    place: Place,
    rule: &Rule,
    answer: Answer,
    Proved { fate, proved_by, .. }: &Proved,
    out: &mut impl Write,
) -> io::Result<()> {
    json_line(
        &Line {
            place,
            rule: rule.to_string(),
            answer: answer_name(answer),
            fate: FateFields::new(fate),
            proved_by: *proved_by,
        },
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
            match FateKind::of(fate) {
                FateKind::StillLife => format!("no: {when}it is a still life"),
                FateKind::Oscillator => format!("no: {when}it is an oscillator of {}", repeat(cycle)),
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
        (Answer::No, Fate::Unknown { escapes, .. }) => {
            let ships =
                Vec::from_iter(escapes.iter().take(2).map(|escape| EscapeLine::from(escape).in_words()));
            format!("no: {}; the fate of the rest is unknown", ships.join(", and "))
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
