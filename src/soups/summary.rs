//! A haul for people to read, as CSV, or as patterns.

use super::haul::Haul;
use super::tally::{Growing, Occurrences, Tally};
use crate::analysis::name_in;
use crate::formats::Format;
use crate::pattern::Pattern;
use crate::report::listing::{write_columns, write_csv_rows};
use crate::report::text::{harmless, inert};
use indicatif::HumanCount;
use std::cmp::Reverse;
use std::io::{self, Write};

const COMMONEST_SHOWN: usize = 15;
const RAREST_SHOWN: usize = 10;
const IDS_SHOWN: usize = 10;
/// Until a search has run this many soups, nearly every object is new to it.
const SOUPS_BEFORE_NEWS: u64 = 1000;
/// Smaller still lifes are too many to be news.
const MIN_NOTABLE_STILL_LIFE: u32 = 24;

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
        &name_in(&haul.rule, apgcode).map_or_else(|| apgcode.into(), |name| format!("{name} ({apgcode})")),
    )
}

fn frequency(count: u64, soups: u64) -> String {
    match count as f64 / soups as f64 {
        per_soup @ 0.1.. => format!("{per_soup:.2} a soup"),
        per_soup => format!("1 in {} soups", HumanCount(per_soup.recip().round() as u64)),
    }
}

fn growth(haul: &Haul, Growing { id, fate, period, .. }: &Growing) -> String {
    let period = period.as_ref().map(|period| format!(" of period {period}")).unwrap_or_default();
    format!("{} becomes a {}", argument(haul, id), harmless(&format!("{fate}{period}")))
}

/// A line for each rare find of `batch`, which is about to be added to `haul`.
pub fn news(haul: &Haul, batch: &Tally) -> Vec<String> {
    let is_notable = |apgcode: &str| {
        let cells = apgcode.strip_prefix("xs").and_then(|rest| rest.split('_').next()?.parse::<u32>().ok());
        cells.is_none_or(|cells| cells >= MIN_NOTABLE_STILL_LIFE)
    };
    let is_news = |(apgcode, _): &(&String, &Occurrences)| {
        haul.tally.soups >= SOUPS_BEFORE_NEWS
            && !haul.tally.objects.contains_key(*apgcode)
            && is_notable(apgcode)
    };
    let objects = ranked(batch).into_iter().filter(is_news);
    let objects = objects.map(|(apgcode, seen)| {
        format!("{} leaves {}", argument(haul, &seen.samples[0]), title(haul, apgcode))
    });
    objects.chain(batch.growing.iter().map(|soup| growth(haul, soup))).collect()
}

pub fn write_text(haul: &Haul, out: &mut impl Write) -> io::Result<()> {
    let (tally, objects) = (&haul.tally, ranked(&haul.tally));
    let total = objects.iter().fold(0u64, |total, (_, seen)| total.saturating_add(seen.count));
    let [soups, total, kinds] = [tally.soups, total, objects.len() as u64].map(HumanCount);
    writeln!(out, "{soups} {} left {total} objects of {kinds} kinds.", haul.subject())?;
    let (commonest, others) = objects.split_at(objects.len().min(COMMONEST_SHOWN));
    let rarest = &others[others.len().saturating_sub(RAREST_SHOWN)..];
    for (heading, objects) in
        [("commonest", commonest), ("rarest", rarest)].into_iter().filter(|it| !it.1.is_empty())
    {
        let width = HumanCount(objects[0].1.count).to_string().len().max("count".len());
        let row = |&(apgcode, seen): &(&String, &Occurrences)| {
            let count = format!("{:>width$}", HumanCount(seen.count).to_string());
            [
                count,
                frequency(seen.count, tally.soups),
                argument(haul, &seen.samples[0]),
                title(haul, apgcode),
            ]
        };
        let heading =
            [&format!("{:>width$}", "count"), "frequency", "first seen in", &format!("{heading} objects")];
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
    write_some("growing for ever", tally.growing.iter().map(|soup| growth(haul, soup)), out)?;
    write_some("undecided", tally.undecided.iter().map(|id| argument(haul, id)), out)?;
    if tally.undecided.len() as u64 > tally.soups / 2 {
        writeln!(out, "Most of them did not settle, so the rule is probably explosive and has no census.")?;
    }
    Ok(())
}

fn write_some(
    heading: &str,
    lines: impl ExactSizeIterator<Item = String>,
    out: &mut impl Write,
) -> io::Result<()> {
    match lines.len() {
        0 => return Ok(()),
        count @ ..=IDS_SHOWN => writeln!(out, "{count} {heading}:")?,
        count => writeln!(out, "{} {heading}, of which --json lists all:", HumanCount(count as u64))?,
    }
    lines.take(IDS_SHOWN).try_for_each(|line| writeln!(out, "  {line}"))
}

/// A row for each object, the commonest first.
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
    write_csv_rows(ranked(&haul.tally).into_iter().map(row), out)
}

/// One RLE pattern after another. An object that is too large for an apgcode cannot be drawn, and is left out.
pub fn write_finds(haul: &Haul, out: &mut impl Write) -> io::Result<()> {
    for (apgcode, seen) in ranked(&haul.tally) {
        let Ok(object) = apgcode.parse::<Pattern>() else { continue };
        writeln!(out, "#N {}", harmless(name_in(&haul.rule, apgcode).unwrap_or(apgcode)))?;
        let (soups, first) = (haul.tally.soups, argument(haul, &seen.samples[0]));
        writeln!(out, "#C {} in {soups} {}, first in {first}", seen.count, haul.subject())?;
        object.with_rule(haul.rule.clone()).write(Format::Rle, &mut *out).map_err(io::Error::other)?;
    }
    Ok(())
}
