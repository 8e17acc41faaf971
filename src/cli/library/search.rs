//! `library search`, `show` and `duplicates`.

use super::trouble::Trouble;
use crate::cli::meter::Meter;
use crate::cli::options::{EngineOptions, MemoryOption, Timeout, timeout};
use crate::cli::outcome::{Failure, Status};
use crate::cli::{console, input, signals};
use clap::Args;
use lifequery::library::query::{Column, Filter, Likeness, Order, Span};
use lifequery::library::{Library, LibraryError, source_meant};
use lifequery::report::facts::Facts;
use lifequery::report::fate::FATES;
use lifequery::report::speed::WantedSpeed;
use lifequery::report::text::harmless;
use lifequery::report::{identity, json_line, listing};
use lifequery::{Budget, CountError, Cycle, Emitter, Fate, Rule, identify, parse_count};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Conditions {
    /// Words, or their beginnings, that the file name, name, author or comments must have
    text: Vec<String>,
    /// One fate, or several with commas between
    #[arg(long, value_parser = FATES, value_delimiter = ',')]
    fate: Vec<String>,
    /// A period, or a range such as 10..20, 100.. or ..4
    #[arg(long, value_name = "RANGE", value_parser = span)]
    period: Option<Span>,
    /// A speed such as c/4, "c/4 diagonal" or "(2,1)c/6"; 2c/4 is c/2
    #[arg(long)]
    speed: Option<WantedSpeed>,
    /// A rule, in any spelling
    #[arg(long)]
    rule: Option<Rule>,
    /// The number of cells as given, or a range
    #[arg(long, value_name = "RANGE", value_parser = span)]
    population: Option<Span>,
    /// The longer side of the bounding box as given, or a range
    #[arg(long, value_name = "RANGE", value_parser = span)]
    size: Option<Span>,
    /// The generations until it settles, or a range; 0 leaves out what only turns into a ship or an oscillator
    #[arg(long, value_name = "RANGE", value_parser = span)]
    lifespan: Option<Span>,
    /// The folder or archive that it came from
    #[arg(long, value_name = "PATH")]
    under: Option<PathBuf>,
    /// The same object as this, in any phase, place or orientation
    #[arg(long, value_name = "PATTERN")]
    like: Option<PathBuf>,
    /// The time for identifying the pattern of --like, and for converting each entry; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    timeout: Timeout,
    #[command(flatten)]
    memory: MemoryOption,
    /// What to sort by
    #[arg(long, value_enum, default_value_t, value_name = "COLUMN")]
    sort: Column,
    /// Put the largest first
    #[arg(long)]
    reverse: bool,
    /// Stop after N entries
    #[arg(long, value_name = "N", value_parser = limit)]
    limit: Option<u32>,
}

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    conditions: Conditions,
    /// Print CSV in place of a table
    #[arg(long)]
    csv: bool,
}

fn span(text: &str) -> Result<Span, String> {
    let (least, most) = text
        .split_once("..")
        .or_else(|| text.split_once('-').filter(|(least, _)| least.parse::<u64>().is_ok()))
        .unwrap_or((text, text));
    let end = |end: &str| {
        (!end.trim().is_empty()).then(|| parse_count(end)).transpose().map_err(|error| error.to_string())
    };
    match [end(least)?, end(most)?] {
        [Some(least), Some(most)] if least > most => Err("the range ends before it begins".into()),
        [None, None] => Err("expected a number, or a range such as 10..20".into()),
        span => Ok(span),
    }
}

fn limit(text: &str) -> Result<u32, CountError> {
    Ok(parse_count(text)?.try_into().unwrap_or(u32::MAX))
}

impl Conditions {
    /// For the work on one pattern.
    pub(super) fn budget(&self) -> Budget {
        Budget::new(&self.memory.limits(self.timeout))
    }

    fn likeness(&self, library: &Library, library_path: &Path, path: &Path) -> Result<Likeness, Trouble> {
        let engine = EngineOptions::for_library(self.rule.clone(), self.memory, library_path);
        let budget = self.budget();
        let pattern = input::load(path, &engine, &budget)?;
        let limits = engine.metered(&budget, Meter::for_search(self.timeout.0));
        let identity = signals::deferred(|| identify(&pattern, &limits));
        if signals::was_received() {
            return Err(Failure::from(lifequery::Stopped::Cancelled).into());
        }
        let (likeness, rule) = (Likeness::of(&identity), pattern.rule().to_string());
        if likeness.is_blank() {
            let cause = match rule.contains(':') {
                true => "a pattern on a bounded grid cannot be looked up",
                false => "it is too large to look up in the time",
            };
            return Err(Failure::of_file(path, cause).into());
        }
        if identity.object_key.is_none()
            && (matches!(identity.fate, Fate::Unknown { .. }) || !identity.left_out.is_empty())
        {
            console::warn(path, "its other phases are not known, so only this one is looked for");
        }
        if let Fate::Cycle(Cycle { period, .. }) | Fate::Emits(Emitter { period, .. }) = &identity.fate
            && let count @ 1.. = library.count_without_key(&rule, period)?
        {
            let advice = "can be compared only in the stored phase; import again with a longer --timeout";
            console::warn(library_path, format_args!("{count} unfinished of period {period} {advice}"));
        }
        Ok(likeness)
    }

    pub(super) fn select(&self, path: &Path) -> Result<(Library, Vec<i64>), Trouble> {
        let library = Library::open(path)?;
        let filter = Filter {
            text: self.text.clone(),
            fates: self.fate.clone(),
            period: self.period.clone().unwrap_or_default(),
            population: self.population.clone().unwrap_or_default(),
            size: self.size.clone().unwrap_or_default(),
            lifespan: self.lifespan.clone().unwrap_or_default(),
            under: self.under.as_deref().map(source_meant),
            speed: self.speed.clone(),
            rule: self.rule.as_ref().map(Rule::to_string),
            like: self.like.as_ref().map(|like| self.likeness(&library, path, like)).transpose()?,
        };
        let ids = library
            .search(&filter, Order { column: self.sort, is_reversed: self.reverse, limit: self.limit })?;
        if ids.is_empty() {
            console::note("no entry matches");
        }
        Ok((library, ids))
    }
}

fn facts_of(library: &Library, ids: &[i64]) -> Result<Vec<Facts>, LibraryError> {
    library.entries(ids).map(|entry| Ok(entry?.facts)).collect()
}

pub(super) fn search(path: &Path, options: &Options, json: bool) -> Result<Status, Trouble> {
    /// Entries are read, and a table's columns fitted, this many at a time.
    const PAGE: usize = 4096;
    // Clap would not see the conflict when `--json` comes before the subcommand.
    if json && options.csv {
        return Err(Failure::bad_input("--csv cannot be used with --json").into());
    }
    let (library, ids) = options.conditions.select(path)?;
    if options.csv {
        console::print(|out| listing::write_csv_header(out))?;
    }
    for page in ids.chunks(PAGE) {
        let page = facts_of(&library, page)?;
        console::print(|out| match (json, options.csv) {
            (true, _) => page.iter().try_for_each(|facts| json_line(facts, out)),
            (_, true) => listing::write_csv(&page, out),
            _ => listing::write_table(&page, out),
        })?;
    }
    Ok(Status::Done)
}

pub(super) fn show(path: &Path, name: &str, json: bool) -> Result<Status, Trouble> {
    let library = Library::open(path)?;
    let id = library.find(name, true)?;
    let comments = library.comments(id)?;
    for facts in facts_of(&library, &[id])? {
        console::print(|out| {
            if json {
                return json_line(
                    &Facts { comments: Some(comments.lines().map(Into::into).collect()), ..facts },
                    out,
                );
            }
            identity::write_text(&facts, &[], out)?;
            comments.lines().try_for_each(|line| writeln!(out, "  # {}", harmless(line)))
        })?;
    }
    Ok(Status::Done)
}

pub(super) fn duplicates(path: &Path, json: bool) -> Result<Status, Trouble> {
    let library = Library::open(path)?;
    for (group, index) in library.duplicates()?.iter().zip(0..) {
        let sources: Vec<String> =
            facts_of(&library, group)?.into_iter().filter_map(|facts| facts.source).collect();
        console::print(|out| {
            if json {
                return json_line(&serde_json::json!({ "sources": sources }), out);
            }
            write!(out, "{}", if index > 0 { "\n" } else { "" })?;
            sources.iter().try_for_each(|source| writeln!(out, "{}", harmless(source)))
        })?;
    }
    Ok(Status::Done)
}
