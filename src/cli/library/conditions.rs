//! The conditions by which `library search`, `export` and `report` choose entries.

use super::error::CommandError;
use crate::cli::meter::Meter;
use crate::cli::options::{EngineOptions, MemoryOption, Timeout, timeout};
use crate::cli::outcome::{Failure, Status};
use crate::cli::rules::RuleText;
use crate::cli::{console, input, signals};
use crate::library::query::{Column, Filter, Found, Likeness, Order, Remains, Span};
use crate::library::{Library, LibraryError, source_meant};
use crate::pattern::{Rule, RuleSpace};
use crate::report::Place;
use crate::report::facts::Facts;
use crate::report::kinds::FateKind;
use crate::report::speed::WantedSpeed;
use crate::report::text::remedy;
use crate::{
    Budget, CountError, Cycle, Emitter, Fate, Identity, Needle, Pattern, Stopped, identify, parse_count,
};
use clap::Args;
use num_traits::Zero;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Conditions {
    /// Words, or their beginnings, that the file name, name, author or comments must have
    text: Vec<String>,
    /// One fate, or several with commas between
    #[arg(long, value_enum, value_delimiter = ',')]
    fate: Vec<FateKind>,
    /// A period, or a range such as 10..20, 100.. or ..4
    #[arg(long, value_name = "RANGE", value_parser = span)]
    period: Option<Span>,
    /// A speed such as c/4, "c/4 diagonal" or "(2,1)c/6"; 2c/4 is c/2
    #[arg(long)]
    speed: Option<WantedSpeed>,
    /// A rule in any spelling, or the name of a rule table
    #[arg(long)]
    rule: Option<RuleText>,
    /// Entries that run in this isotropic rule just as they do in their own
    #[arg(long, value_name = "RULE")]
    works_in: Option<Rule>,
    /// The number of cells as given, or a range
    #[arg(long, value_name = "RANGE", value_parser = span)]
    population: Option<Span>,
    /// The longer side of the bounding box as given, or a range
    #[arg(long, value_name = "RANGE", value_parser = span)]
    size: Option<Span>,
    /// The generations until it settles, or a range; 0 leaves out what only turns into a ship or an oscillator
    #[arg(long, value_name = "RANGE", value_parser = span)]
    lifespan: Option<Span>,
    /// Guns with a stream whose ships are so many generations apart, or a range
    #[arg(long, value_name = "RANGE", value_parser = span)]
    spacing: Option<Span>,
    /// Circuits with this repeat time, or a range
    #[arg(long, value_name = "RANGE", value_parser = span)]
    repeat_time: Option<Span>,
    /// Circuits that turn a ship by so many degrees, such as 90 or 180
    #[arg(long, value_name = "DEGREES", value_parser = span)]
    turn: Option<Span>,
    /// Reflectors that keep a glider's colour, or change it
    #[arg(long, visible_alias = "color", value_parser = ["preserving", "changing"])]
    colour: Option<String>,
    /// Syntheses whose final product is this still life, oscillator or spaceship
    #[arg(long, value_name = "PATTERN")]
    makes: Option<PathBuf>,
    /// Complete syntheses that take so many gliders, or a range
    #[arg(long, value_name = "RANGE", value_parser = span)]
    cost: Option<Span>,
    /// The folder or archive that it came from
    #[arg(long, value_name = "PATH")]
    under: Option<PathBuf>,
    /// The same object as this, in any phase, place or orientation
    #[arg(long, value_name = "PATTERN")]
    like: Option<PathBuf>,
    /// Entries of this pattern's rule in which it stands, in any phase and orientation
    #[arg(long, value_name = "PATTERN")]
    contains: Option<PathBuf>,
    /// Entries of this pattern's rule whose census has its objects
    #[arg(long, value_name = "PATTERN")]
    leaves: Option<PathBuf>,
    /// The time for identifying a PATTERN, and for searching or converting each entry; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    timeout: Timeout,
    #[command(flatten)]
    memory: MemoryOption,
    /// What to sort by; a table shows that column
    #[arg(long, value_enum, default_value_t, value_name = "COLUMN")]
    pub(super) sort: Column,
    /// Put the largest first
    #[arg(long)]
    reverse: bool,
    /// Stop after N entries
    #[arg(long, value_name = "N", value_parser = limit)]
    limit: Option<u32>,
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

/// Those of `ids` whose rule range has `rule`.
fn working_in(library: &Library, ids: &[i64], rule: &Rule) -> Result<Vec<i64>, CommandError> {
    let (wanted, mut working) = (RuleSpace::between(rule, rule).map_err(Failure::bad_input)?, Vec::new());
    for entry in library.entries(ids) {
        let Found { id, facts } = entry?;
        let [min, max] = [facts.rule_min, facts.rule_max].map(|end| end?.parse::<Rule>().ok());
        let range = min.zip(max).and_then(|(min, max)| RuleSpace::between(&min, &max).ok());
        working.extend(range.and_then(|range| range.and(wanted)).map(|_| id));
    }
    Ok(working)
}

impl Conditions {
    /// For the work on one pattern.
    pub(super) fn budget(&self) -> Budget {
        Budget::new(&self.memory.limits(self.timeout))
    }

    fn identify(&self, library_path: &Path, path: &Path) -> Result<(Pattern, Identity), Failure> {
        let engine = EngineOptions::for_library(self.rule.clone(), self.memory, library_path);
        let budget = self.budget();
        let pattern = input::load(path, &engine, &budget)?;
        let limits = engine.metered(&budget, Meter::for_search(self.timeout.0));
        let identity = signals::deferred(|| identify(&pattern, &limits));
        if signals::was_received() { Err(Stopped::Cancelled.into()) } else { Ok((pattern, identity)) }
    }

    /// The rule and the objects of `--leaves`.
    fn remains(&self, library_path: &Path, path: &Path) -> Result<Remains, Failure> {
        let (pattern, identity) = self.identify(library_path, path)?;
        let is_settled = identity.lifespan.as_ref().is_some_and(Zero::is_zero);
        let census = Facts::new(Place { file: "", line: None }, &pattern, &identity).census;
        let census = census.filter(|census| is_settled && !census.is_empty());
        let cause = "--leaves takes still lifes, oscillators and spaceships, and this is not known to be one";
        Ok(Remains { rule: pattern.rule().to_string(), census: census.ok_or(Failure::of_file(path, cause))? })
    }

    /// The rule and the apgcode of `--makes`.
    fn product(&self, library_path: &Path, path: &Path) -> Result<(String, String), Failure> {
        let (pattern, identity) = self.identify(library_path, path)?;
        let apgcode = identity
            .apgcode
            .or(identity.linear_code)
            .ok_or(Failure::of_file(path, "--makes takes an object that has an apgcode"))?;
        Ok((pattern.rule().to_string(), apgcode))
    }

    /// The rule and the needle of `--contains`.
    fn needle(&self, library_path: &Path, path: &Path) -> Result<(String, Needle), Failure> {
        let (pattern, identity) = self.identify(library_path, path)?;
        let needle = match identity.fate {
            Fate::Cycle(cycle) if cycle.start.is_zero() => Needle::in_any_phase,
            _ => Needle::new,
        }(&pattern, true, &self.budget().limits());
        Ok((pattern.rule().to_string(), needle.map_err(|error| Failure::of_needle(path, error))?))
    }

    /// The first few of `ids`, up to the limit, that are entries of `rule` in which `needle` stands. The status is not
    /// `Done` if some could not be searched.
    fn holding(
        &self,
        library: &Library,
        ids: &[i64],
        rule: &str,
        needle: &Needle,
    ) -> Result<(Vec<i64>, Status), LibraryError> {
        let (mut holders, mut status) = (Vec::new(), Status::Done);
        for entry in library.entries(ids) {
            let Found { id, facts } = entry?;
            if self.limit.is_some_and(|limit| holders.len() >= limit as usize) {
                break;
            }
            if facts.rule != rule {
                continue;
            }
            let budget = self.budget();
            let pattern = library.original(id)?.read(&budget);
            let found = pattern
                .map_err(|error| error.to_string())
                .and_then(|pattern| needle.find_in(&pattern, &budget.limits()).map_err(remedy));
            match found {
                Ok(found) => holders.extend((!found.count().is_zero()).then_some(id)),
                Err(cause) => {
                    console::warn(facts.file.as_ref(), format_args!("it was not searched: {cause}"));
                    status = Status::Undecided;
                }
            }
        }
        Ok((holders, status))
    }

    fn likeness(
        &self,
        library: &Library,
        library_path: &Path,
        path: &Path,
    ) -> Result<Likeness, CommandError> {
        let (pattern, identity) = self.identify(library_path, path)?;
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

    /// The entries that match, and the status `Undecided` if others may match too.
    pub(super) fn select(&self, path: &Path) -> Result<(Library, Vec<i64>, Status), CommandError> {
        let library = Library::open(path)?;
        let ranges = [
            ("circuit.repeat_time", &self.repeat_time),
            ("circuit.turn", &self.turn),
            ("synthesis.gliders", &self.cost),
        ];
        let (rule, product) =
            self.makes.as_ref().map(|object| self.product(path, object)).transpose()?.unzip();
        let texts = [
            ("circuit.colour", self.colour.clone()),
            ("rule", rule),
            ("synthesis.product", product),
            ("synthesis.given", self.cost.as_ref().map(|_| "[]".into())),
        ];
        let filter = Filter {
            ranges: ranges.into_iter().filter_map(|(path, span)| Some((path, span.clone()?))).collect(),
            texts: texts.into_iter().filter_map(|(path, text)| Some((path, text?))).collect(),
            spacing: self.spacing.clone(),
            text: self.text.clone(),
            fates: self.fate.iter().map(FateKind::to_string).collect(),
            period: self.period.clone().unwrap_or_default(),
            population: self.population.clone().unwrap_or_default(),
            size: self.size.clone().unwrap_or_default(),
            lifespan: self.lifespan.clone().unwrap_or_default(),
            under: self.under.as_deref().map(source_meant),
            speed: self.speed.clone(),
            rule: self.rule.as_ref().map(RuleText::to_string),
            like: self.like.as_ref().map(|like| self.likeness(&library, path, like)).transpose()?,
            leaves: self.leaves.as_ref().map(|object| self.remains(path, object)).transpose()?,
        };
        let needle = self.contains.as_ref().map(|object| self.needle(path, object)).transpose()?;
        let limit = self.limit.filter(|_| needle.is_none() && self.works_in.is_none());
        let ids = library.search(&filter, Order { column: self.sort, is_reversed: self.reverse, limit })?;
        let mut ids =
            self.works_in.as_ref().map_or(Ok(ids.clone()), |rule| working_in(&library, &ids, rule))?;
        ids.truncate(self.limit.filter(|_| needle.is_none()).map_or(usize::MAX, |limit| limit as usize));
        let (ids, status) = match needle {
            Some((rule, needle)) => self.holding(&library, &ids, &rule, &needle)?,
            None => (ids, Status::Done),
        };
        if ids.is_empty() && status == Status::Done {
            console::note("no entry matches");
        }
        Ok((library, ids, status))
    }
}
