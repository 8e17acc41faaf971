//! The fields of a LifeWiki infobox.

use super::circuit::CircuitLine;
use super::facts::{Apparatus, Facts, InputLine};
use super::json::{Number, digits};
use super::kinds::FateKind;
use super::text::{decimals, harmless};
use crate::budget::Budget;
use crate::formats::Format;
use crate::pattern::{CellList, Pattern, Point, Rule};
use std::io::{self, Write};

/// Keeps a name from being read as wiki markup.
fn literal(text: &str) -> String {
    let escape = |c: char| if "{}[]|<>&'~=".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() };
    harmless(text).chars().map(escape).collect()
}

/// Most of LifeWiki's own files give their file name as the pattern's name.
fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|_| Format::of_path(name.as_ref()).is_ok()).map_or(name, |(stem, _)| stem)
}

/// The name of the pattern's page and files on the wiki.
fn page_name(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Two decimals, or as many more as it takes to show that the value is not zero.
fn ratio(value: f64) -> String {
    match decimals(value).parse().unwrap_or(value) {
        0.0 if value > 0.0 => format!("{value:.*}", (-value.log10()).ceil() as usize),
        rounded => format!("{rounded:.2}"),
    }
}

/// Whether one ship goes in, a ship of its kind comes out, and the targets are as they were.
fn is_reflector(facts: &Facts, InputLine { ships, targets, .. }: &InputLine) -> bool {
    let is_restored =
        facts.census.as_ref() == Some(&ships.clone().into_iter().chain(targets.clone()).collect());
    ships.values().sum::<u64>() == 1 && is_restored
}

fn template(facts: &Facts) -> &'static str {
    let is_predecessor = facts.fate.start.as_ref().is_some_and(|start| !start.is_zero());
    match (facts.fate.fate, &facts.input) {
        _ if facts.circuit.as_ref().is_some_and(|it| it.turn.is_some()) => "Reflector",
        _ if facts.circuit.as_ref().is_some_and(|it| !it.outputs.is_empty()) => "Conduit",
        _ if facts.circuit.is_some() => "Pattern",
        (FateKind::Grows, _) => "Pattern",
        (FateKind::Gun, _) => "Gun",
        (FateKind::Puffer, _) => "Puffer",
        (_, Some(input)) if is_reflector(facts, input) => "Reflector",
        // Ships that crash into a mess are a methuselah. With a target or a single product, they are a recipe.
        (FateKind::Stabilises, Some(input)) if input.targets.is_empty() => "Methuselah",
        (_, Some(_)) => "Pattern",
        (FateKind::Stabilises | FateKind::Dies, _) => "Methuselah",
        _ if is_predecessor => "Methuselah",
        (FateKind::StillLife, _) => "Stilllife",
        (FateKind::Oscillator, _) => "Oscillator",
        (FateKind::Spaceship, _) => "Spaceship",
        _ => "Pattern",
    }
}

/// The wiki's word for a still life of several objects. It is `pseudo` if overcrowded dead cells join them all.
fn still_life_type(facts: &Facts, pattern: &Pattern) -> Option<&'static str> {
    const MAX_CELLS: u32 = 100_000;
    facts.census.as_ref().filter(|census| census.values().sum::<u64>() > 1)?;
    let is_joined = |budget: &Budget| {
        let cells = CellList::of(&pattern.at_origin().0, budget)?.unwrap_or_default();
        let is_link =
            |cell: &Point| cells.has(*cell) || cell.around().filter(|&near| cells.has(near)).count() > 3;
        let linked: CellList = cells.iter().flat_map(|cell| cell.around()).filter(is_link).collect();
        Ok(linked.clusters(1, budget)?.len() == 1)
    };
    Some(if pattern.population() <= MAX_CELLS.into() && Budget::unlimited(is_joined) {
        "pseudo"
    } else {
        "constellation"
    })
}

/// The names of an author line such as `A. Name, March 1971`, and its year.
fn split_year(author: &str) -> (String, Option<&str>) {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let words = Vec::from_iter(author.split_inclusive([' ', ',', ';']));
    fn year_in(word: &str) -> Option<&str> {
        let is_year = |digits: &&str| digits.parse().is_ok_and(|year: u16| (1969..2100).contains(&year));
        word.split(|c: char| !c.is_ascii_digit())
            .find(is_year)
            .filter(|_| !word.contains(char::is_alphabetic))
    }
    let Some(at) = words.iter().position(|word| year_in(word).is_some()) else {
        return (author.into(), None);
    };
    let is_in_date = |word: &&str| {
        let letters = word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        let is_day = word.starts_with(|c: char| c.is_ascii_digit()) && letters.len() <= 2;
        is_day
            || ["", "in", "on"].contains(&&*letters)
            || MONTHS.split(' ').any(|month| letters.len() > 2 && month.starts_with(&letters))
    };
    let before = words[..at].iter().rposition(|word| !is_in_date(word)).map_or(0, |last| last + 1);
    let names = [words[..before].concat(), words[at + 1..].concat()];
    let names =
        names.iter().map(|names| names.trim_matches([' ', ',', ';'])).filter(|names| !names.is_empty());
    (Vec::from_iter(names).join("; "), year_in(words[at]))
}

type Field = (&'static str, Option<String>);

/// The wiki's `p` is the repeat time of a stable reflector, and the period of any other.
fn reflector_fields(circuit: &CircuitLine) -> [Field; 5] {
    let is_stable = circuit.period == 1;
    [
        ("type", is_stable.then(|| "stable".into())),
        ("a", digits(&circuit.turn)),
        ("p", if is_stable { digits(&circuit.repeat_time) } else { Some(circuit.period.to_string()) }),
        ("px", digits(&Some(circuit.inputs_per_cycle).filter(|&count| count > 1))),
        ("colour", circuit.colour.clone()),
    ]
}

/// The wiki's recovery time ignores the output's first glider.
fn conduit_fields(circuit: &CircuitLine) -> [Field; 7] {
    let (turn, step) =
        circuit.name.as_ref().and_then(|name| Some(name.split_at(name.find(char::is_numeric)?))).unzip();
    let output = circuit
        .outputs
        .iter()
        .min_by_key(|output| output.apgcode.is_some())
        .map(|output| output.what.clone());
    [
        ("conduitfor", Some(circuit.input.what.clone())),
        ("convertsto", output.filter(|what| *what != circuit.input.what)),
        ("m", turn.map(Into::into)),
        ("dx", circuit.offset.map(|[x, _]| x.to_string())),
        ("dy", circuit.offset.map(|[_, y]| y.to_string())),
        ("step", step.map(Into::into)),
        ("recovery", digits(&circuit.repeat_time_glider_eaten.or(circuit.repeat_time))),
    ]
}

/// The infobox of `pattern` as this `circuit`, whose cells run in `rule`.
pub fn write_circuit(
    circuit: CircuitLine,
    rule: &Rule,
    pattern: &Pattern,
    out: &mut impl Write,
) -> io::Result<()> {
    let (name, author) = (pattern.name().map(Into::into), pattern.author().map(Into::into));
    write(
        &Facts { name, author, rule: rule.to_string(), circuit: Some(circuit), ..Facts::default() },
        pattern,
        out,
    )
}

pub fn write(facts: &Facts, pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    let template = template(facts);
    let is_cycle = ["Stilllife", "Oscillator", "Spaceship"].contains(&template);
    let of_cycle = |value: Option<String>| value.filter(|_| is_cycle);
    let of_circuit = facts.circuit.as_ref().map(|&CircuitLine { population, width, height, .. }| Apparatus {
        population,
        width,
        height,
    });
    let apparatus = of_circuit.or(facts.apparatus.filter(|_| ["Gun", "Reflector"].contains(&template)));
    let measure = |bare: fn(Apparatus) -> u64, in_cycle: &Option<u64>, as_given: &Option<Number>| {
        digits(&apparatus.map(bare)).or(of_cycle(digits(in_cycle))).or(digits(as_given))
    };
    let name = facts.name.as_deref().map(without_extension);
    let mut fields = vec![
        ("name", name.map(literal)),
        ("pname", name.map(page_name).filter(|name| !name.is_empty())),
        (
            "type",
            (template == "Stilllife").then(|| still_life_type(facts, pattern)).flatten().map(Into::into),
        ),
        ("c", measure(|it| it.population, &facts.min_population, &facts.population)),
        ("bx", measure(|it| it.width, &facts.cycle_width, &facts.width)),
        ("by", measure(|it| it.height, &facts.cycle_height, &facts.height)),
    ];
    match template {
        "Methuselah" => {
            fields.extend([("l", digits(&facts.lifespan)), ("fpop", digits(&facts.final_population))])
        }
        "Reflector" => fields.extend(facts.circuit.iter().flat_map(reflector_fields)),
        "Conduit" => fields.extend(facts.circuit.iter().flat_map(conduit_fields)),
        "Stilllife" | "Pattern" => {}
        _ => fields.extend([
            ("dir", facts.direction.as_ref().map(|word| word[..1].to_uppercase() + &word[1..])),
            ("slope", facts.slope.clone()),
            ("p", digits(&facts.fate.period)),
            ("m", digits(&facts.modulus)),
            ("s", facts.speed.clone()),
            ("z", facts.unreduced_speed.clone()),
            ("h", facts.heat.map(ratio)),
            ("v", facts.volatility.map(ratio)),
            ("sv", facts.strict_volatility.map(ratio)),
            ("barrels", digits(&facts.streams.as_ref().map(Vec::len))),
        ]),
    }
    let (names, year) = split_year(facts.author.as_deref().unwrap_or_default());
    // The wiki has the static group of a still life, and the kinetic symbol of anything that changes.
    let symmetry = if template == "Stilllife" { &facts.symmetry } else { &facts.symmetry_symbol };
    fields.extend([
        ("symmetry", of_cycle(symmetry.clone())),
        ("discoverer", Some(literal(&names)).filter(|names| !names.is_empty())),
        ("discoveryear", year.map(Into::into)),
        ("rule", Some(literal(&facts.rule)).filter(|rule| rule != "B3/S23")),
        ("rulemin", facts.totalistic_rule_min.clone()),
        ("rulemax", facts.totalistic_rule_max.clone()),
        ("isorulemin", facts.rule_min.clone()),
        ("isorulemax", facts.rule_max.clone()),
        ("apgcode", of_cycle(facts.apgcode.clone().filter(|code| !code.starts_with("ov_")))),
    ]);
    writeln!(out, "{{{{{template}")?;
    for (field, value) in fields.into_iter().filter_map(|(field, value)| Some((field, value?))) {
        writeln!(out, "|{field:<10} = {value}")?;
    }
    writeln!(out, "}}}}")
}

#[test]
fn a_date_is_taken_out_of_the_author_line() {
    let cases = [
        ("First Author, Second Author; 1970", "First Author, Second Author", Some("1970")),
        ("An Author, 3rd Mar. 1991", "An Author", Some("1991")),
        ("An Author (2004-05-17)", "An Author", Some("2004")),
        ("An Author in May 1998, with another", "An Author; with another", Some("1998")),
        ("user1999", "user1999", None),
    ];
    for (line, names, year) in cases {
        assert_eq!(split_year(line), (names.into(), year));
    }
}
