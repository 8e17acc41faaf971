//! The fields of a LifeWiki infobox.

use super::facts::Facts;
use super::json::digits;
use super::text::{decimals, harmless};
use std::io::{self, Write};

/// Keeps a name from being read as wiki markup.
fn literal(text: &str) -> String {
    let escape = |c: char| if "{}[]|<>&'~=".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() };
    harmless(text).chars().map(escape).collect()
}

pub fn write(facts: &Facts, out: &mut impl Write) -> io::Result<()> {
    let fate = &facts.fate;
    let is_predecessor = fate.start.as_ref().is_some_and(|start| !start.is_zero());
    let template = match &*fate.fate {
        "stabilises" | "dies" => "Methuselah",
        _ if is_predecessor => "Methuselah",
        "still-life" => "Stilllife",
        "oscillator" => "Oscillator",
        "spaceship" => "Spaceship",
        "gun" => "Gun",
        "puffer" => "Puffer",
        _ => "Pattern",
    };
    let is_cycle = fate.start.is_some() && template != "Methuselah";
    let of_cycle = |value: Option<String>| value.filter(|_| is_cycle);
    let mut fields = vec![
        ("name", facts.name.as_deref().map(literal)),
        ("discoverer", facts.author.as_deref().map(literal)),
        ("c", of_cycle(digits(&facts.min_population)).or(digits(&facts.population))),
        ("bx", of_cycle(digits(&facts.cycle_width)).or(digits(&facts.width))),
        ("by", of_cycle(digits(&facts.cycle_height)).or(digits(&facts.height))),
    ];
    match template {
        "Methuselah" => {
            fields.extend([("life", digits(&facts.lifespan)), ("fpop", digits(&facts.final_population))])
        }
        "Stilllife" => {}
        _ => fields.extend([
            ("dir", facts.direction.as_ref().map(|word| word[..1].to_uppercase() + &word[1..])),
            ("p", digits(&fate.period)),
            ("m", digits(&facts.modulus)),
            ("s", facts.speed.clone()),
            ("z", facts.unreduced_speed.clone()),
            ("h", facts.heat.map(decimals)),
            ("v", facts.volatility.map(decimals)),
            ("sv", facts.strict_volatility.map(decimals)),
        ]),
    }
    fields.extend([
        ("symmetry", of_cycle(facts.symmetry.clone())),
        ("apgcode", of_cycle(facts.apgcode.clone().filter(|code| !code.starts_with("ov_")))),
        ("rule", Some(facts.rule.clone()).filter(|rule| rule != "B3/S23")),
    ]);
    writeln!(out, "{{{{{template}")?;
    for (field, value) in fields.into_iter().filter_map(|(field, value)| Some((field, value?))) {
        writeln!(out, "|{field:<10} = {value}")?;
    }
    writeln!(out, "}}}}")
}
