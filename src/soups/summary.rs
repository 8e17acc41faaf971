//! A haul for people to read, as CSV, or as patterns.

use super::haul::Haul;
use super::tally::{Growing, Occurrences, Tally};
use crate::analysis::name_in;
use crate::formats::{Format, ReadOptions};
use crate::pattern::Pattern;
use crate::report::columns::write_columns;
use crate::report::kinds::FateKind;
use crate::report::listing::write_csv_rows;
use crate::report::text::{harmless, inert, shortened};
use indicatif::HumanCount;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

const COMMONEST_SHOWN: usize = 15;
const RAREST_SHOWN: usize = 10;
const PERIODS_SHOWN: usize = 5;
const IDS_SHOWN: usize = 10;
/// Until a search has run this many soups, nearly every object is new to it.
const SOUPS_BEFORE_NEWS: u64 = 1000;
/// Smaller still lifes are too many to be news.
const MIN_NOTABLE_STILL_LIFE: u64 = 24;
/// A new ship or oscillator is news while its period has fewer kinds than this.
const MAX_NOTABLE_KINDS: usize = 8;
/// So many soups can show that a rule is explosive.
const SOUPS_TO_JUDGE: u64 = 20;

/// The commonest first.
fn ranked(tally: &Tally) -> Vec<(&String, &Occurrences)> {
    let mut objects = Vec::from_iter(&tally.objects);
    objects.sort_by_key(|&(apgcode, seen)| (Reverse(seen.count), apgcode.len(), apgcode));
    objects
}

/// What to give another command to see this soup.
fn argument(haul: &Haul, id: &str) -> String {
    harmless(&haul.symmetry.map_or_else(|| id.into(), |symmetry| symmetry.argument(id)))
}

fn title(haul: &Haul, apgcode: &str) -> String {
    harmless(
        &name_in(&haul.rule, apgcode)
            .map_or_else(|| shortened(apgcode), |name| format!("{name} ({apgcode})")),
    )
}

fn frequency(count: u64, soups: u64) -> String {
    match count as f64 / soups as f64 {
        per_soup @ 0.1.. => format!("{per_soup:.2} a soup"),
        per_soup => format!("1 in {} soups", HumanCount(per_soup.recip().round() as u64)),
    }
}

/// The soups that grow, by their `yl` code or else by their fate and period, the commonest first.
fn growth_kinds(growing: &[Growing]) -> Vec<(String, Vec<&Growing>)> {
    let mut kinds = BTreeMap::<String, Vec<&Growing>>::new();
    growing.iter().for_each(|soup| {
        kinds.entry(soup.linear_code.clone().unwrap_or_else(|| growth_title(soup))).or_default().push(soup)
    });
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|(_, soups)| Reverse(soups.len()));
    kinds
}

fn growth_title(Growing { fate, period, linear_code, .. }: &Growing) -> String {
    let kind = if *fate == FateKind::Grows { "pattern that grows".into() } else { fate.to_string() };
    let [period, code] = [
        period.as_ref().map(|it| format!(" of period {it}")),
        linear_code.as_ref().map(|it| format!(" ({it})")),
    ];
    harmless(&format!("{kind}{}{}", period.unwrap_or_default(), code.unwrap_or_default()))
}

/// The class of an apgcode, such as `xp`, and the population or the period that follows it.
fn class_of(apgcode: &str) -> (&str, u64) {
    let prefix = apgcode.split('_').nth(apgcode.starts_with("ov_").into()).unwrap_or_default();
    let class = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    (class.trim_start_matches('x'), prefix[class.len()..].parse().unwrap_or(0))
}

/// A line for each rare find of `batch`, which is about to be added to `haul`.
pub fn news(haul: &Haul, batch: &Tally) -> Vec<String> {
    let Tally { soups, objects, growing, .. } = &haul.tally;
    // Some rules have no end of still lifes, or of oscillators of one period.
    let is_rare = |apgcode: &str| match class_of(apgcode) {
        ("s", cells) => {
            cells >= MIN_NOTABLE_STILL_LIFE
                && objects.keys().all(|known| class_of(known).0 != "s" || class_of(known).1 < cells)
        }
        class => objects.keys().filter(|known| class_of(known) == class).count() < MAX_NOTABLE_KINDS,
    };
    let is_news = |(apgcode, _): &(&String, &Occurrences)| {
        *soups >= SOUPS_BEFORE_NEWS && !objects.contains_key(*apgcode) && is_rare(apgcode)
    };
    let leaves = |(apgcode, seen): (&String, &Occurrences)| {
        format!("{} leaves {}", argument(haul, &seen.samples[0]), title(haul, apgcode))
    };
    let new_growth = growth_kinds(&batch.growing).into_iter().map(|(_, soups)| soups[0]);
    let new_growth =
        new_growth.filter(|soup| growing.iter().all(|known| growth_title(known) != growth_title(soup)));
    let becomes = |soup: &Growing| format!("{} becomes a {}", argument(haul, &soup.id), growth_title(soup));
    ranked(batch).into_iter().filter(is_news).map(leaves).chain(new_growth.map(becomes)).collect()
}

pub fn write_text(haul: &Haul, out: &mut impl Write) -> io::Result<()> {
    let (tally, objects) = (&haul.tally, ranked(&haul.tally));
    let total = objects.iter().fold(0u64, |total, (_, seen)| total.saturating_add(seen.count));
    let [soups, total, kinds] = [tally.soups, total, objects.len() as u64].map(HumanCount);
    writeln!(out, "{soups} {} left {total} objects of {kinds} kinds.", haul.subject())?;
    let (commonest, others) = objects.split_at(objects.len().min(COMMONEST_SHOWN));
    let rarest = &others[others.len().saturating_sub(RAREST_SHOWN)..];
    let of_class = |class: &str| {
        Vec::from_iter(objects.iter().copied().filter(|(apgcode, _)| class_of(apgcode).0 == class))
    };
    let (ships, mut oscillators) = (of_class("q"), of_class("p"));
    oscillators.sort_by_key(|(apgcode, _)| Reverse(class_of(apgcode).1));
    oscillators.dedup_by_key(|(apgcode, _)| class_of(apgcode).1);
    oscillators.truncate(PERIODS_SHOWN);
    let tables = [
        ("commonest objects", commonest),
        ("rarest objects", rarest),
        ("spaceships", &ships),
        ("highest periods", &oscillators),
    ];
    for (heading, objects) in tables.into_iter().filter(|it| !it.1.is_empty()) {
        let width = HumanCount(objects.iter().map(|it| it.1.count).max().unwrap_or(0))
            .to_string()
            .len()
            .max("count".len());
        let row = |&(apgcode, seen): &(&String, &Occurrences)| {
            let count = format!("{:>width$}", HumanCount(seen.count).to_string());
            [
                count,
                frequency(seen.count, tally.soups),
                argument(haul, &seen.samples[0]),
                title(haul, apgcode),
            ]
        };
        let heading = [&format!("{:>width$}", "count"), "frequency", "first seen in", heading];
        writeln!(out)?;
        write_columns(
            &Vec::from_iter(std::iter::once(heading.map(String::from)).chain(objects.iter().map(row))),
            out,
        )?;
    }
    writeln!(out)?;
    if let Some(longest) = &tally.longest {
        writeln!(
            out,
            "The longest-lived is {}, with {} generations.",
            argument(haul, &longest.id),
            longest.lifespan
        )?;
    }
    let growth = |(_, soups): (_, Vec<&Growing>)| {
        format!("{} x {}, first in {}", soups.len(), growth_title(soups[0]), argument(haul, &soups[0].id))
    };
    write_some(
        "growing for ever",
        tally.growing.len(),
        growth_kinds(&tally.growing).into_iter().map(growth),
        out,
    )?;
    let estimate = |id: &String| {
        tally
            .estimates
            .get(id)
            .map(|power| format!(", which grows like t^{power} (an estimate)"))
            .unwrap_or_default()
    };
    write_some(
        "undecided",
        tally.undecided.len(),
        tally.undecided.iter().map(|id| argument(haul, id) + &estimate(id)),
        out,
    )?;
    if tally.soups >= SOUPS_TO_JUDGE
        && tally.undecided.len() as u64 > tally.soups / 2
        && haul.max_gens.or(haul.max_population).is_none()
    {
        writeln!(out, "Most of them did not settle, so the rule is probably explosive and has no census.")?;
    }
    Ok(())
}

fn write_some(
    heading: &str,
    count: usize,
    lines: impl ExactSizeIterator<Item = String>,
    out: &mut impl Write,
) -> io::Result<()> {
    match lines.len() {
        0 => return Ok(()),
        1..=IDS_SHOWN => writeln!(out, "{count} {heading}:")?,
        _ => writeln!(out, "{} {heading}, of which --json lists all:", HumanCount(count as u64))?,
    }
    lines.take(IDS_SHOWN).try_for_each(|line| writeln!(out, "  {line}"))
}

/// A row for each object, the commonest first, and then one for each `yl` code.
pub fn write_csv(haul: &Haul, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "apgcode,name,count,per_soup,first_seen_in")?;
    let row = |(apgcode, seen): (&String, &Occurrences)| {
        Ok([
            inert(apgcode),
            name_in(&haul.rule, apgcode).unwrap_or_default().into(),
            seen.count.to_string(),
            ((seen.count as f64 / haul.tally.soups as f64) as f32).to_string(),
            inert(&argument(haul, &seen.samples[0])),
        ])
    };
    let coded =
        growth_kinds(&haul.tally.growing).into_iter().filter(|(_, soups)| soups[0].linear_code.is_some());
    let growth = Vec::from_iter(coded.map(|(code, soups)| {
        (code, Occurrences { count: soups.len() as u64, samples: vec![soups[0].id.clone()] })
    }));
    write_csv_rows(
        ranked(&haul.tally).into_iter().chain(growth.iter().map(|(code, seen)| (code, seen))).map(row),
        out,
    )
}

/// One RLE pattern after another. An object that is too large for an apgcode cannot be drawn, and is left out. Each
/// kind of growth is drawn as its first soup.
pub fn write_finds(haul: &Haul, out: &mut impl Write) -> io::Result<()> {
    for (apgcode, seen) in ranked(&haul.tally) {
        let options = ReadOptions { rule: Some(haul.rule.clone()), ..ReadOptions::default() };
        let Ok((object, _)) = Pattern::read(apgcode.as_bytes(), &options) else { continue };
        writeln!(out, "#N {}", harmless(name_in(&haul.rule, apgcode).unwrap_or(apgcode)))?;
        let (soups, first) = (haul.tally.soups, argument(haul, &seen.samples[0]));
        writeln!(out, "#C {} in {soups} {}, first in {first}", seen.count, haul.subject())?;
        object.write(Format::Rle, &mut *out).map_err(io::Error::other)?;
    }
    for (code, soups) in growth_kinds(&haul.tally.growing) {
        let Some(symmetry) = haul.symmetry else { break };
        let (title, first) = (growth_title(soups[0]), argument(haul, &soups[0].id));
        writeln!(
            out,
            "#N {}\n#C {first}, the first of {} soups that become a {title}",
            harmless(&code),
            soups.len()
        )?;
        symmetry
            .soup(&soups[0].id, &haul.rule)
            .with_rule(haul.rule.clone())
            .write(Format::Rle, &mut *out)
            .map_err(io::Error::other)?;
    }
    Ok(())
}
