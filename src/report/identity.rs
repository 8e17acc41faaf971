//! A pattern's facts, for a person to read at a glance.

use super::circuit::CircuitLine;
use super::facts::{Facts, InputLine, ObjectLine, StreamLine};
use super::fate::{EngineLine, EscapeLine};
use super::json::digits;
use super::kinds::{Cause, FateKind};
use super::speed::{Speed, compass};
use super::synthesis::SynthesisLine;
use super::text::{cells, decimals, explained, harmless, shortened};
use crate::analysis::name_in;
use crate::budget::ceiling_bytes;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// A census may have thousands of kinds. `--json` has them all.
const MAX_OBJECT_LINES: usize = 24;

fn headline(facts: &Facts) -> String {
    let fate = &facts.fate;
    let text = |value| digits(value).unwrap_or_default();
    let period = text(&fate.period);
    let motion = facts
        .speed_in_words()
        .map(|speed| format!(", {speed}, moving ({}, {})", text(&fate.dx), text(&fate.dy)));
    let start = text(&fate.start);
    let since =
        if ["", "0"].contains(&&*start) { String::new() } else { format!(", from generation {start} on") };
    match (fate.fate, &facts.lifespan) {
        (FateKind::StillLife, _) => format!("still life{since}"),
        (FateKind::Dies, _) => format!("dies at generation {}", text(&fate.dies_at)),
        (FateKind::Stabilises, Some(lifespan)) => {
            format!("stabilises at generation {lifespan}, with escaping ships")
        }
        (FateKind::Stabilises, None) => "stabilises, with escaping ships".into(),
        (FateKind::Grows, _) => "grows for ever".into(),
        (FateKind::Unknown, _) => {
            let remedy = match fate.stopped {
                Some(Cause::Memory) if ceiling_bytes().is_some() => "raise `ulimit -v` to go further",
                Some(Cause::Memory) => "raise --memory to go further",
                Some(Cause::Timeout) => "raise --timeout to go further",
                Some(Cause::MaxGens) => "raise --max-gens to go further",
                Some(Cause::MaxPopulation) => "raise --max-population to go further",
                Some(Cause::Interrupted) => "interrupted",
                Some(Cause::Limit) | None => "a limit was reached",
            };
            let remedy = fate.trend_in_words().unwrap_or(remedy.into());
            format!(
                "unknown: it neither comes back nor dies in {} generations ({remedy})",
                text(&fate.searched)
            )
        }
        (fate, _) => {
            let kind = facts
                .kind
                .as_ref()
                .filter(|kind| **kind != fate.to_string())
                .map(|kind| format!(" ({kind})"));
            format!(
                "{fate}{} of period {period}{}{since}",
                kind.unwrap_or_default(),
                motion.unwrap_or_default()
            )
        }
    }
}

fn titled(apgcode: &str, name: Option<&str>) -> String {
    name.map_or(shortened(apgcode), |name| format!("{name} ({})", shortened(apgcode)))
}

fn abridged(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = Vec::from_iter(lines);
    if lines.len() > MAX_OBJECT_LINES {
        let hidden = lines.drain(MAX_OBJECT_LINES - 1..).count();
        lines.push(format!("and {hidden} more kinds (all with --json)"));
    }
    lines
}

fn object_lines<'a>(objects: impl Iterator<Item = &'a ObjectLine>) -> Vec<String> {
    abridged(objects.map(|ObjectLine { apgcode, name, count, dx, dy, .. }| {
        format!("{count} x {} {}", titled(apgcode, name.as_deref()), compass(*dx, *dy)).trim_end().into()
    }))
}

fn stream_lines(facts: &Facts) -> Vec<String> {
    abridged(facts.streams.iter().flatten().map(
        |StreamLine { apgcode, direction, ships_per_period, spacing, lane }| {
            let ship = facts.output.iter().flatten().find(|object| object.apgcode == *apgcode);
            let ship = ship.and_then(|ship| ship.name.clone()).unwrap_or(shortened(apgcode));
            let lane = lane.as_ref().map(|lane| format!(" on lane {lane}")).unwrap_or_default();
            let timing = spacing.map_or(format!("{ships_per_period} a period, unevenly spaced"), |spacing| {
                format!("one every {spacing} generations")
            });
            format!("{ship} {direction}{lane}, {timing}")
        },
    ))
}

fn engine_lines(facts: &Facts) -> Vec<String> {
    abridged(facts.fate.engines.iter().flatten().map(|&EngineLine { period, dx, dy }| {
        let motion = Speed::new(&dx.into(), &dy.into(), &period.into())
            .map(|it| format!("{} {}", it.reduced(), compass(dx, dy)));
        format!("period {period}, {}", motion.as_deref().unwrap_or("standing"))
    }))
}

fn input_rows(facts: &Facts) -> [(&'static str, Vec<String>); 3] {
    let lines = |counts: fn(&InputLine) -> &BTreeMap<String, u64>| {
        let name = |apgcode| facts.rule.parse().ok().and_then(|rule| name_in(&rule, apgcode));
        let counts = facts.input.iter().flat_map(counts);
        abridged(counts.map(|(apgcode, count)| format!("{count} x {}", titled(apgcode, name(apgcode)))))
    };
    let arrival = |input: &InputLine| match input.from_infinity {
        true => &["yes"][..],
        false => &[
            "no: a ship would have met something on its way in",
            "(if these are several syntheses, `lifequery synthesis` checks each)",
        ],
    };
    [
        ("input ships", lines(|input| &input.ships)),
        ("input targets", lines(|input| &input.targets)),
        ("from infinity", facts.input.iter().flat_map(arrival).map(|&line| line.into()).collect()),
    ]
}

/// An entry of an older library has no reasons.
fn left_out_lines(facts: &Facts) -> Vec<String> {
    let why = |index: usize| {
        facts.left_out_reasons.get(index).map_or("past the limits", |&reason| explained(reason))
    };
    facts.left_out.iter().enumerate().map(|(index, what)| format!("{what} ({})", why(index))).collect()
}

/// Each label, with its lines. One that does not apply has none.
pub(super) fn rows(facts: &Facts) -> Vec<(&'static str, Vec<String>)> {
    let one = |value: Option<String>| Vec::from_iter(value);
    let range = facts.min_population.zip(facts.max_population).map(|(least, most)| match least == most {
        true => least.to_string(),
        false => format!("{least} to {most}"),
    });
    let is_ash = facts.fate.fate == FateKind::Stabilises;
    let final_population = facts.final_population.as_ref().filter(|_| is_ash).map(|count| match &range {
        Some(range) if *range != count.to_string() => format!("{count} (then {range})"),
        _ => count.to_string(),
    });
    let given = facts.population.as_ref().zip(facts.width.as_ref().zip(facts.height.as_ref()));
    let symmetry = facts.symmetry.as_ref().map(|fixed| match facts.kinetic_symmetry.as_deref() {
        None => fixed.clone(),
        Some("glide_+") => format!("{fixed}, glide-reflective about an orthogonal axis"),
        Some("glide_x") => format!("{fixed}, glide-reflective about a diagonal axis"),
        Some(kinetic) => format!("{fixed}, kinetic {kinetic}"),
    });
    let volatility = facts.volatility.zip(facts.strict_volatility).map(|(all, strict)| {
        format!(
            "{}, strict {}{}",
            decimals(all),
            decimals(strict),
            if strict == 0.0 { " (trivial)" } else { "" }
        )
    });
    let objects = facts.objects.as_deref().unwrap_or_default();
    let is_itself = matches!(objects, [only] if only.count == 1) && !is_ash;
    let objects_that = |escape: bool| {
        object_lines(
            objects
                .iter()
                .filter(|object| !is_itself && escape == (is_ash && (object.dx, object.dy) != (0, 0))),
        )
    };
    let common_name = objects.first().and_then(|only| only.name.as_ref()).filter(|_| is_itself);
    let apgcode = facts.apgcode.as_deref().filter(|_| facts.fate.fate != FateKind::Dies).map(shortened);
    let span = |least: &Option<String>, most: &Option<String>| {
        Some(format!("{} to {}", least.as_ref()?, most.as_ref()?))
    };
    let peak = facts.peak_population.zip(facts.peak_generation);
    let is_grower = facts.fate.fate == FateKind::Grows;
    let rotor = facts.rotor_cells.zip(facts.stator_cells);
    let [ships, targets, arrival] = input_rows(facts);
    vec![
        ("fate", vec![headline(facts)]),
        (
            "rule",
            vec![
                facts
                    .catagolue_rule
                    .as_ref()
                    .map_or(facts.rule.clone(), |name| format!("{} ({name} on Catagolue)", facts.rule)),
            ],
        ),
        ("author", one(facts.author.clone())),
        (
            "as given",
            one(given.map(|(count, (width, height))| format!("{} in {width} x {height}", cells(count)))),
        ),
        (
            "states",
            abridged(facts.states.iter().flatten().map(|(state, count)| format!("{count} x state {state}"))),
        ),
        ships,
        targets,
        arrival,
        (
            "stray",
            one(facts
                .input
                .as_ref()
                .and_then(|it| it.stray_cells)
                .map(|count| format!("{}, left out of the input", cells(count)))),
        ),
        ("circuit", one(facts.circuit.as_ref().map(CircuitLine::headline))),
        ("synthesis", one(facts.synthesis.as_ref().map(SynthesisLine::in_words))),
        (
            "peak population",
            one(peak.map(|(count, generation)| format!("{count}, in generation {generation}"))),
        ),
        ("population", one(range.filter(|_| !is_ash))),
        ("final population", one(final_population)),
        (
            "bounding box",
            one(facts
                .cycle_width
                .zip(facts.cycle_height)
                .map(|(width, height)| format!("{width} x {height}"))),
        ),
        (
            "mod",
            one(facts
                .modulus
                .filter(|_| facts.fate.fate != FateKind::StillLife)
                .map(|modulus| modulus.to_string())),
        ),
        ("symmetry", one(symmetry)),
        ("heat", one(facts.heat.filter(|&heat| heat > 0.0).map(decimals))),
        ("temperature", one(facts.temperature.map(decimals))),
        ("volatility", one(volatility)),
        ("rotor", one(rotor.map(|(rotor, stator)| format!("{}, and {stator} in the stator", cells(rotor))))),
        ("slope", one(facts.slope.clone())),
        ("rule range", one(span(&facts.rule_min, &facts.rule_max))),
        ("totalistic range", one(span(&facts.totalistic_rule_min, &facts.totalistic_rule_max))),
        (
            "apgcode",
            one(apgcode.map(|code| common_name.map_or(code.clone(), |name| format!("{code} ({name})")))),
        ),
        ("census", objects_that(false)),
        ("escaping", objects_that(true)),
        ("escaping", facts.fate.escapes.iter().flatten().map(EscapeLine::in_words).collect()),
        ("growth", one(facts.growth_per_period.map(|gain| format!("{} a period", cells(decimals(gain)))))),
        (
            "growth",
            one(facts
                .fate
                .growth_in_words()
                .filter(|_| is_grower)
                .map(|rate| format!("about {rate} cells in generation t"))),
        ),
        ("engines", if is_grower { engine_lines(facts) } else { Vec::new() }),
        (
            "regular from",
            one(digits(&facts.fate.regular_from)
                .filter(|_| is_grower)
                .map(|it| format!("generation {it} at the latest"))),
        ),
        ("output a period", object_lines(facts.output.iter().flatten())),
        ("streams", stream_lines(facts)),
        ("yl code", one(facts.linear_code.clone())),
        (
            "growth",
            one(facts
                .growth_exponent_estimate
                .map(|power| format!("like t^{power} (an estimate, not proved)"))),
        ),
        ("left out", left_out_lines(facts)),
        ("warning", facts.warnings.clone()),
        ("in your library", facts.known_as.clone()),
        ("source", one(facts.source.clone())),
    ]
}

/// `picture` has lines of one width, which go to the left of the facts.
pub fn write_text(facts: &Facts, picture: &[String], out: &mut impl Write) -> io::Result<()> {
    let place = facts.place();
    let title = facts.name.as_ref().map_or(place.to_string(), |name| format!("{place}: {name}"));
    writeln!(out, "{}", harmless(&title))?;
    let mut lines = Vec::new();
    for (label, values) in rows(facts) {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        lines.extend(labels.zip(values).map(|(label, value)| format!("{label:<17}{}", harmless(&value))));
    }
    let margin = picture.first().map_or(0, |line| line.chars().count() + 3);
    for at in 0..lines.len().max(picture.len()) {
        let [drawn, fact] = [picture, &lines].map(|column| column.get(at).map_or("", String::as_str));
        writeln!(out, "{}", format!("  {drawn:<margin$}{fact}").trim_end())?;
    }
    Ok(())
}
