//! What `identify` found, as its JSON line has it. The library stores the same line, and every other
//! report of a pattern is made from it.

use super::circuit::CircuitLine;
use super::counts::counts;
use super::fate::FateFields;
use super::json::{Number, exact_float, fields, number};
use super::kinds::FateKind;
use super::place::Place;
use super::sample::state_counts;
use super::speed::{Speed, compass};
use super::synthesis::SynthesisLine;
use crate::analysis::Reason;
use crate::{Fate, Identity, Input, Object, Pattern, Ratio, Rule, Stream};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;

/// Stored lines must go on parsing: a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub name: Option<String>,
    pub author: Option<String>,
    pub rule: String,
    /// A Generations rule as Catagolue spells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub catagolue_rule: Option<String>,
    pub population: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<BTreeMap<u8, Number>>,
    pub width: Option<Number>,
    pub height: Option<Number>,
    /// `from_line` reads these, because a number of any size cannot be read through `flatten`.
    #[serde(flatten, skip_deserializing)]
    pub fate: FateFields,
    pub speed: Option<String>,
    pub unreduced_speed: Option<String>,
    pub direction: Option<String>,
    pub slope: Option<String>,
    pub lifespan: Option<Number>,
    pub final_population: Option<Number>,
    pub peak_population: Option<u64>,
    pub peak_generation: Option<u64>,
    pub min_population: Option<u64>,
    pub max_population: Option<u64>,
    pub cycle_width: Option<u64>,
    pub cycle_height: Option<u64>,
    #[serde(rename = "mod")]
    pub modulus: Option<u64>,
    pub symmetry: Option<String>,
    pub kinetic_symmetry: Option<String>,
    pub symmetry_symbol: Option<String>,
    #[serde(deserialize_with = "exact_float")]
    pub heat: Option<f64>,
    #[serde(deserialize_with = "exact_float")]
    pub temperature: Option<f64>,
    #[serde(deserialize_with = "exact_float")]
    pub volatility: Option<f64>,
    #[serde(deserialize_with = "exact_float")]
    pub strict_volatility: Option<f64>,
    pub rotor_cells: Option<u64>,
    pub stator_cells: Option<u64>,
    pub rule_min: Option<String>,
    pub rule_max: Option<String>,
    pub totalistic_rule_min: Option<String>,
    pub totalistic_rule_max: Option<String>,
    pub apgcode: Option<String>,
    pub census: Option<BTreeMap<String, u64>>,
    pub objects: Option<Vec<ObjectLine>>,
    pub output: Option<Vec<ObjectLine>>,
    pub streams: Option<Vec<StreamLine>>,
    pub kind: Option<String>,
    pub linear_code: Option<String>,
    pub input: Option<InputLine>,
    pub apparatus: Option<Apparatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub circuit: Option<CircuitLine>,
    /// Only entries of the library have this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synthesis: Option<SynthesisLine>,
    #[serde(deserialize_with = "exact_float")]
    pub growth_per_period: Option<f64>,
    #[serde(deserialize_with = "exact_float")]
    pub growth_exponent_estimate: Option<f64>,
    pub left_out: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out_reasons: Vec<Reason>,
    /// The library leaves this out, since it may differ from run to run.
    pub proved_by: Option<String>,
    /// What reading an entry's file warned of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Entries of the library that are the same object.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub known_as: Vec<String>,
    /// The comments of an entry's file, which only `library show` gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comments: Option<Vec<String>>,
    /// Where an entry of the library came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Which set of values a stored line has. Only the library's own tables show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    /// Which of the library's rule files an entry runs in. Only the library's own tables show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule_digest: Option<String>,
    /// The `--rule` with which an entry was imported. Only the library's own tables show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given_rule: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ObjectLine {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StreamLine {
    pub apgcode: String,
    pub direction: String,
    pub ships_per_period: u64,
    pub spacing: Option<u64>,
    pub lane: Option<Number>,
}

impl From<&Stream> for StreamLine {
    fn from(Stream { ship, spacing, lane }: &Stream) -> Self {
        Self {
            apgcode: ship.apgcode.clone(),
            direction: compass(ship.dx, ship.dy).into(),
            ships_per_period: ship.count,
            spacing: *spacing,
            lane: lane.as_ref().map(number),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct InputLine {
    pub ships: BTreeMap<String, u64>,
    pub targets: BTreeMap<String, u64>,
    pub from_infinity: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stray_cells: Option<u64>,
}

impl From<&Input> for InputLine {
    fn from(Input { ships, targets, from_infinity, stray_cells }: &Input) -> Self {
        Self {
            ships: counts(ships),
            targets: counts(targets),
            from_infinity: *from_infinity,
            stray_cells: Some(*stray_cells).filter(|&count| count > 0),
        }
    }
}

/// A gun without its streams, or the targets of an input without its ships.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Apparatus {
    pub population: u64,
    pub width: u64,
    pub height: u64,
}

fn lines(objects: &Option<Vec<Object>>) -> Option<Vec<ObjectLine>> {
    let line = |object: &Object| {
        let Object { count, period, dx, dy, .. } = *object;
        ObjectLine {
            apgcode: object.apgcode.clone(),
            name: object.name.map(Into::into),
            count,
            period,
            dx,
            dy,
        }
    };
    Some(objects.as_ref()?.iter().map(line).collect())
}

impl Facts {
    pub fn from_line(line: &str) -> serde_json::Result<Self> {
        Ok(Self { fate: serde_json::from_str(line)?, ..serde_json::from_str(line)? })
    }

    pub fn new(Place { file, line }: Place, pattern: &Pattern, identity: &Identity) -> Self {
        let speed = match &identity.fate {
            Fate::Cycle(cycle) => Speed::new(&cycle.dx, &cycle.dy, &cycle.period),
            Fate::Emits(engine) => Speed::new(&engine.dx, &engine.dy, &engine.period),
            Fate::Dies { .. } | Fate::Stabilises {} | Fate::Grows(_) | Fate::Unknown { .. } => None,
        };
        let decimal =
            |ratio: Option<Ratio<u64>>| ratio.map(|ratio| *ratio.numer() as f64 / *ratio.denom() as f64);
        let (bounds, symmetry) = (pattern.bounds().unwrap_or_default(), identity.symmetry.as_ref());
        let spelt = |ends: Option<&[Rule; 2]>| [0, 1].map(|end| ends.map(|ends| ends[end].to_string()));
        let range = identity.rule_range.as_ref();
        let [rule_min, rule_max] = spelt(range.map(|range| &range.isotropic));
        let [totalistic_rule_min, totalistic_rule_max] =
            spelt(range.and_then(|range| range.totalistic.as_ref()));
        Self {
            file: file.into(),
            line,
            name: pattern.name().map(Into::into),
            author: pattern.author().map(Into::into),
            rule: pattern.rule().to_string(),
            catagolue_rule: pattern.rule().on_catagolue(),
            population: Some(number(&pattern.population())),
            states: state_counts(pattern),
            width: Some(number(&bounds.width)),
            height: Some(number(&bounds.height)),
            fate: FateFields::new(&identity.fate),
            speed: speed.as_ref().map(|speed| speed.reduced().to_string()),
            unreduced_speed: speed.as_ref().map(Speed::to_string),
            slope: speed.as_ref().and_then(Speed::slope),
            direction: speed.map(|speed| speed.direction().into()),
            lifespan: identity.lifespan.as_ref().map(number),
            final_population: identity.final_population.as_ref().map(number),
            peak_population: identity.peak.map(|peak| peak.population),
            peak_generation: identity.peak.map(|peak| peak.generation),
            min_population: identity.population_range.map(|[least, _]| least),
            max_population: identity.population_range.map(|[_, most]| most),
            cycle_width: identity.size.map(|[width, _]| width),
            cycle_height: identity.size.map(|[_, height]| height),
            modulus: symmetry.map(|symmetry| symmetry.modulus),
            symmetry: symmetry.map(|symmetry| symmetry.fixed.into()),
            kinetic_symmetry: symmetry.and_then(|symmetry| symmetry.kinetic).map(Into::into),
            symmetry_symbol: symmetry.map(|symmetry| symmetry.symbols.concat()),
            heat: decimal(identity.heat),
            temperature: decimal(identity.temperature),
            volatility: decimal(identity.volatility),
            strict_volatility: decimal(identity.strict_volatility),
            rotor_cells: identity.rotor_cells,
            stator_cells: identity.stator_cells,
            rule_min,
            rule_max,
            totalistic_rule_min,
            totalistic_rule_max,
            apgcode: identity.apgcode.clone(),
            census: identity.census.as_deref().map(counts),
            objects: lines(&identity.census),
            output: lines(&identity.output),
            linear_code: identity.linear_code.clone(),
            streams: identity.streams.as_ref().map(|streams| streams.iter().map(Into::into).collect()),
            kind: identity.is_rake.map(|is_rake| if is_rake { "rake" } else { "puffer" }.into()),
            input: identity.input.as_ref().map(Into::into),
            apparatus: identity.apparatus.map(|[population, width, height]| Apparatus {
                population,
                width,
                height,
            }),
            circuit: identity.circuit.as_ref().map(Into::into),
            synthesis: None,
            growth_per_period: decimal(identity.growth_per_period),
            growth_exponent_estimate: identity.growth_exponent.map(|slope| (slope * 100.0).round() / 100.0),
            left_out: identity.left_out.iter().map(|&what| what.into()).collect(),
            left_out_reasons: identity.left_out_reasons.clone(),
            proved_by: identity.proved_by.map(Into::into),
            warnings: Vec::new(),
            known_as: Vec::new(),
            comments: None,
            source: None,
            revision: None,
            rule_digest: None,
            given_rule: None,
        }
    }

    /// Whether every value that `other` has is here too, whatever it is.
    pub fn has_all_of(&self, other: &Self) -> io::Result<bool> {
        const ONLY_WHILE_UNFINISHED: [&str; 6] = [
            "searched",
            "stopped",
            "growth_exponent_estimate",
            "growth_trend_estimate",
            "left_out_reasons",
            "escapes",
        ];
        let own = fields(self)?;
        let theirs = fields(other)?;
        let mut known =
            theirs.iter().filter(|(_, value)| value.get() != "null").map(|(name, _)| name.as_str());
        let is_kept = |name| {
            ONLY_WHILE_UNFINISHED.contains(&name) || own.get(name).is_some_and(|it| it.get() != "null")
        };
        Ok((self.fate.fate != FateKind::Unknown || other.fate.fate == FateKind::Unknown)
            && known.all(is_kept))
    }

    /// Gives each object without a name the one that `name_of` has for its apgcode.
    pub fn name_objects(&mut self, mut name_of: impl FnMut(&str) -> Option<String>) {
        let objects = [&mut self.objects, &mut self.output].into_iter().flatten().flatten();
        objects.filter(|it| it.name.is_none()).for_each(|object| object.name = name_of(&object.apgcode));
    }

    pub fn place(&self) -> Place<'_> {
        Place { file: &self.file, line: self.line }
    }

    /// The longer side of the box as given.
    pub fn size(&self) -> Option<&Number> {
        [&self.width, &self.height]
            .into_iter()
            .flatten()
            .max_by_key(|side| (side.as_str().len(), side.as_str()))
    }

    /// Such as `c/2 orthogonal (2c/4)`.
    pub fn speed_in_words(&self) -> Option<String> {
        let (speed, unreduced) = (self.speed.as_ref()?, self.unreduced_speed.as_ref()?);
        let direction = self.direction.as_ref().filter(|direction| *direction != "oblique");
        let words = direction.map_or(speed.clone(), |direction| format!("{speed} {direction}"));
        Some(if unreduced == speed { words } else { format!("{words} ({unreduced})") })
    }
}
