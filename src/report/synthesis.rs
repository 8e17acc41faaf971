//! The steps of a synthesis and its summary, as JSON or as text.

use super::counts::counts;
use super::fate::FateFields;
use super::json::{Number, json_line, number};
use super::kinds::FateKind;
use super::parts::fate_in_words;
use super::speed::compass;
use super::text::{cells, shortened};
use crate::analysis::{Object, Step, Synthesis, name_in};
use crate::pattern::Rule;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

#[derive(Serialize)]
struct ShipLine<'a> {
    apgcode: &'a str,
    direction: &'static str,
    lane: Option<Number>,
    arrives: Option<i64>,
}

#[derive(Serialize)]
struct StepLine<'a> {
    step: usize,
    x: Number,
    y: Number,
    ships: Vec<ShipLine<'a>>,
    target: Option<&'a str>,
    targets: BTreeMap<String, u64>,
    fate: FateKind,
    product: Option<&'a str>,
    clean: bool,
    census: BTreeMap<String, u64>,
    from_infinity: bool,
    slow: bool,
    generations: Option<Number>,
}

/// The library stores this, so a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SynthesisLine {
    pub step_count: usize,
    pub product: Option<String>,
    pub name: Option<String>,
    pub gliders: Option<u64>,
    /// What the recipe needs besides, since the sheet does not make it.
    pub given: Vec<String>,
    /// The numbers of its steps.
    pub recipe: Vec<usize>,
    pub stray_cells: usize,
}

fn step_line(index: usize, step: &Step) -> StepLine<'_> {
    let ships = step.ships.iter().map(|arrival| ShipLine {
        apgcode: &arrival.ship.apgcode,
        direction: compass(arrival.ship.dx, arrival.ship.dy),
        lane: arrival.lane.as_ref().map(number),
        arrives: arrival.generation,
    });
    StepLine {
        step: index + 1,
        x: number(&step.at[0]),
        y: number(&step.at[1]),
        ships: ships.collect(),
        target: step.targets.apgcode.as_deref(),
        targets: counts(&step.targets.objects),
        fate: FateFields::new(&step.fate).fate,
        product: step.product.as_deref(),
        clean: step.is_clean,
        census: counts(&step.result.objects),
        from_infinity: step.from_infinity,
        slow: step.is_slow,
        generations: step.lifespan.as_ref().map(number),
    }
}

impl SynthesisLine {
    pub(crate) fn new(Synthesis { steps, recipe, stray_cells }: &Synthesis, rule: &Rule) -> Self {
        let line = Self { step_count: steps.len(), stray_cells: *stray_cells, ..Self::default() };
        let Some(recipe) = recipe.clone() else { return line };
        Self {
            name: name_in(rule, &recipe.product).map(Into::into),
            product: Some(recipe.product),
            gliders: Some(recipe.gliders),
            given: recipe.given,
            recipe: recipe.steps.iter().map(|index| index + 1).collect(),
            ..line
        }
    }

    pub fn in_words(&self) -> String {
        let Some((product, gliders)) = self.name.as_ref().or(self.product.as_ref()).zip(self.gliders) else {
            return if self.step_count == 0 {
                "no ship meets anything"
            } else {
                "no step is clean and comes from infinity"
            }
            .into();
        };
        let given = BTreeSet::from_iter(&self.given).into_iter().map(|code| {
            format!(" and {} x {}", self.given.iter().filter(|it| *it == code).count(), shortened(code))
        });
        let given = String::from_iter(given);
        let steps = Vec::from_iter(self.recipe.iter().map(usize::to_string));
        let [gliders_end, steps_end] =
            [gliders == 1, steps.len() == 1].map(|is_one| if is_one { "" } else { "s" });
        format!(
            "{} from {gliders} glider{gliders_end}{given}, by step{steps_end} {}",
            shortened(product),
            steps.join(", ")
        )
    }
}

/// A line for each step, and then the summary.
pub(crate) fn write_json(synthesis: &Synthesis, rule: &Rule, out: &mut impl Write) -> io::Result<()> {
    synthesis
        .steps
        .iter()
        .enumerate()
        .try_for_each(|(index, step)| json_line(&step_line(index, step), out))?;
    json_line(&SynthesisLine::new(synthesis, rule), out)
}

fn listed<'a>(objects: impl Iterator<Item = &'a Object>) -> String {
    let mut totals = BTreeMap::<String, u64>::new();
    objects.for_each(|it| {
        *totals.entry(it.name.map_or(shortened(&it.apgcode), Into::into)).or_default() += it.count
    });
    Vec::from_iter(totals.iter().map(|(name, count)| format!("{count} x {name}"))).join(", ")
}

fn outcome(step: &Step) -> String {
    let time = step
        .lifespan
        .as_ref()
        .map(|generations| format!(" in {generations} generations"))
        .unwrap_or_default();
    match (&step.product, &step.result.objects[..]) {
        (_, [only]) if step.is_clean && only.count == 1 => {
            format!("{}{time}, clean", only.name.map_or(shortened(&only.apgcode), Into::into))
        }
        (Some(product), _) if step.is_clean => format!("{}{time}, clean", shortened(product)),
        (_, []) => fate_in_words(&step.fate),
        (_, objects) => format!("{}{time}, not clean", listed(objects.iter())),
    }
}

/// With `lists_ships`, each step is followed by its ships in their order of arrival.
pub(crate) fn write_text(
    synthesis: &Synthesis,
    rule: &Rule,
    lists_ships: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    for (step, number) in synthesis.steps.iter().zip(1..) {
        let input = listed(step.ships.iter().map(|it| &it.ship).chain(&step.targets.objects));
        let slow = if step.is_slow && step.ships.len() > 1 { ", slow" } else { "" };
        let origin = if step.from_infinity { "" } else { ", not from infinity" };
        writeln!(
            out,
            "step {number} at ({}, {}): {input} -> {}{slow}{origin}",
            step.at[0],
            step.at[1],
            outcome(step)
        )?;
        for (arrival, order) in step.ships.iter().zip(1..).filter(|_| lists_ships) {
            let Object { name, apgcode, dx, dy, .. } = &arrival.ship;
            let lane = arrival.lane.as_ref().map(|lane| format!(" on lane {lane}")).unwrap_or_default();
            let time =
                arrival.generation.map_or("never arrives".into(), |it| format!("arrives in generation {it}"));
            writeln!(out, "{order:>5}. {} {}{lane}, {time}", name.unwrap_or(apgcode), compass(*dx, *dy))?;
        }
    }
    if synthesis.stray_cells > 0 {
        writeln!(out, "left out: {} that are neither ships nor targets", cells(synthesis.stray_cells))?;
    }
    writeln!(out, "{}", SynthesisLine::new(synthesis, rule).in_words())
}
