//! The figures of a circuit, as JSON or as a table.

use super::columns::write_columns;
use super::json::{Number, digits, number};
use super::speed::compass;
use crate::analysis::{Circuit, Signal};
use crate::pattern::Point;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

/// The library stores this, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct CircuitLine {
    pub period: u64,
    pub inputs_per_cycle: usize,
    pub repeat_time: Option<i64>,
    pub overclock: Vec<i64>,
    pub repeat_time_glider_eaten: Option<i64>,
    pub turn: Option<u16>,
    pub colour: Option<String>,
    pub name: Option<String>,
    pub offset: Option<[i64; 2]>,
    pub input: SignalLine,
    pub outputs: Vec<SignalLine>,
    pub population: u64,
    pub width: u64,
    pub height: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SignalLine {
    /// `Herschel`, or a ship's name or apgcode.
    pub what: String,
    pub apgcode: Option<String>,
    pub direction: String,
    pub lane: Option<Number>,
    pub x: Number,
    pub y: Number,
    pub generation: i64,
    /// The generations since the input came in.
    pub delay: i64,
    /// Which input of the cycle, counted from 1.
    pub signal: usize,
}

impl From<&Circuit> for CircuitLine {
    fn from(circuit: &Circuit) -> Self {
        let line = |signal: &Signal| SignalLine {
            what: signal.ship.as_ref().map_or("Herschel", |ship| ship.name.unwrap_or(&ship.apgcode)).into(),
            apgcode: signal.ship.as_ref().map(|ship| ship.apgcode.clone()),
            direction: compass(signal.heading.x, signal.heading.y).into(),
            lane: signal.lane.as_ref().map(number),
            x: number(&signal.at[0]),
            y: number(&signal.at[1]),
            generation: signal.generation,
            delay: signal.generation - circuit.input.generation,
            signal: signal.input + 1,
        };
        let ((name, offset), [population, width, height]) = (circuit.conduit().unzip(), circuit.apparatus);
        Self {
            period: circuit.period,
            inputs_per_cycle: circuit.inputs_per_cycle,
            repeat_time: circuit.repeat_time,
            overclock: circuit.overclock.clone(),
            repeat_time_glider_eaten: circuit.repeat_time_glider_eaten,
            turn: circuit.turn(),
            colour: circuit
                .preserves_colour()
                .map(|is_kept| if is_kept { "preserving" } else { "changing" }.into()),
            name,
            offset: offset.map(Point::axes),
            input: line(&circuit.input),
            outputs: circuit.outputs.iter().map(line).collect(),
            population,
            width,
            height,
        }
    }
}

impl SignalLine {
    fn in_words(&self) -> String {
        let Self { what, direction, x, y, generation, .. } = self;
        let lane = self.lane.as_ref().map(|lane| format!(" on lane {lane}")).unwrap_or_default();
        format!("{what} {direction}{lane}, at ({x}, {y}) in generation {generation}")
    }
}

impl CircuitLine {
    fn kind(&self) -> String {
        let kind = match (&self.name, self.turn) {
            (Some(name), _) => format!("conduit {name}"),
            (_, Some(turn @ 1..)) => format!("{turn}-degree reflector"),
            _ => if self.outputs.is_empty() { "eater" } else { "converter" }.into(),
        };
        let period = if self.period == 1 { "stable".into() } else { format!("period-{}", self.period) };
        let colour = self.colour.as_ref().map(|colour| format!(" colour-{colour}")).unwrap_or_default();
        format!("{period}{colour} {kind}")
    }

    pub fn headline(&self) -> String {
        self.repeat_time.map_or(self.kind(), |time| format!("{}, repeat time {time}", self.kind()))
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let mut rows = vec![("circuit", self.kind()), ("input", self.input.in_words())];
        rows.extend(
            (self.inputs_per_cycle > 1).then(|| ("inputs per cycle", self.inputs_per_cycle.to_string())),
        );
        rows.extend(self.outputs.iter().map(|output| {
            let signal = if self.inputs_per_cycle > 1 {
                format!(" after input {}", output.signal)
            } else {
                String::new()
            };
            ("output", format!("{}, delay {}{signal}", output.in_words(), output.delay))
        }));
        rows.extend(self.offset.map(|[x, y]| ("offset", format!("({x}, {y})"))));
        rows.push((
            "repeat time",
            digits(&self.repeat_time).unwrap_or("none: some long spacings fail, or its streams cross".into()),
        ));
        rows.extend(
            self.repeat_time_glider_eaten
                .map(|time| ("", format!("{time} if the output's first glider is eaten"))),
        );
        let overclock = Vec::from_iter(self.overclock.iter().map(i64::to_string));
        rows.extend((!overclock.is_empty()).then(|| ("overclock", overclock.join(", "))));
        write_columns(&Vec::from_iter(rows.into_iter().map(|(label, value)| [label.to_owned(), value])), out)
    }
}
