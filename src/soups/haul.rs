//! The result of a search, and its file. Checkpoints have the same format.

use super::span::Span;
use super::symmetry::{SoupSymmetry, is_hexagonal};
use super::tally::{Growing, Longest, Occurrences, Tally};
use crate::budget::{Budget, Limits};
use crate::formats::{ReadError, Source};
use crate::pattern::Rule;
use crate::report::{json_line, line_of};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Read, Write};

/// Format 2 differs from format 1 only in its hexagonal soups, so other results still have format 1.
const FORMAT: u32 = 2;
/// Parsed JSON takes up to this many times the room of its text.
const BYTES_PER_BYTE: usize = 8;

/// What the soups of a search left.
#[derive(Clone)]
pub struct Haul {
    pub(crate) rule: Rule,
    /// `None` for the patterns of a file.
    pub(crate) symmetry: Option<SoupSymmetry>,
    /// In order, with no id twice.
    pub(crate) spans: Vec<Span>,
    pub(crate) tally: Tally,
    /// All the soups that it is to run, if it is one shard of a search.
    pub(crate) shard: Option<Span>,
    /// A soup that passed one of these is undecided.
    pub(crate) max_gens: Option<u64>,
    pub(crate) max_population: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum HaulError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it is not a result of `lifequery soups`: {0}")]
    Malformed(String),
    #[error("it has format {0}, which only a later release of lifequery can read")]
    Newer(u32),
    #[error("it is a search of {found}, not of {wanted}")]
    OtherSearch { found: String, wanted: String },
    #[error("it overlaps another result: both have {0}")]
    Overlap(String),
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    rule: String,
    symmetry: Option<String>,
    ranges: Vec<Span>,
    soups: u64,
    census: BTreeMap<String, u64>,
    samples: BTreeMap<String, Vec<String>>,
    growing: Vec<Growing>,
    undecided: Vec<String>,
    longest: Option<Longest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Span>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    growth_exponent_estimates: BTreeMap<String, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_gens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_population: Option<u64>,
}

fn malformed(cause: impl ToString) -> HaulError {
    HaulError::Malformed(cause.to_string())
}

impl Haul {
    pub(crate) fn new(rule: Rule, symmetry: Option<SoupSymmetry>, limits: &Limits) -> Self {
        Self {
            rule,
            symmetry,
            spans: Vec::new(),
            tally: Tally::default(),
            shard: None,
            max_gens: limits.max_generation.as_ref().and_then(BigUint::to_u64),
            max_population: limits.max_population,
        }
    }

    /// How many soups were run.
    pub fn soups(&self) -> u64 {
        self.tally.soups
    }

    /// The count of each apgcode.
    pub fn census(&self) -> BTreeMap<&str, u64> {
        self.tally.objects.iter().map(|(apgcode, seen)| (&**apgcode, seen.count)).collect()
    }

    /// The ids of the first ten soups that leave the object.
    pub fn samples(&self, apgcode: &str) -> &[String] {
        self.tally.objects.get(apgcode).map_or(&[], |seen| &seen.samples)
    }

    /// The line of `lifequery soups --json`, which `--merge` reads.
    pub fn to_json(&self) -> String {
        line_of(|out| self.write_json(out))
    }

    /// Such as `C1 soups in B3/S23`.
    pub(crate) fn subject(&self) -> String {
        let kind = self.symmetry.map_or("patterns".into(), |symmetry| format!("{symmetry} soups"));
        let limits = [(self.max_gens, "generations"), (self.max_population, "cells")];
        let limits =
            Vec::from_iter(limits.iter().filter_map(|(most, unit)| Some(format!("{} {unit}", (*most)?))));
        let within =
            if limits.is_empty() { String::new() } else { format!(" (up to {})", limits.join(" and ")) };
        format!("{kind} in {}{within}", self.rule)
    }

    pub(crate) fn vet_same_subject(&self, other: &Self) -> Result<(), HaulError> {
        if self.rule == other.rule && self.subject() == other.subject() {
            return Ok(());
        }
        Err(HaulError::OtherSearch { found: other.subject(), wanted: self.subject() })
    }

    /// Adds the soups of `span`, which are new.
    pub(crate) fn add(&mut self, span: Span, tally: Tally) {
        self.add_span(span);
        self.tally.add(tally);
    }

    fn add_span(&mut self, span: Span) {
        self.spans.extend(Some(span).filter(|span| span.count > 0));
        self.spans.sort();
        self.spans.dedup_by(|later, earlier| {
            let is_next = later.seed == earlier.seed && later.first == earlier.end();
            earlier.count = earlier.count.saturating_add(if is_next { later.count } else { 0 });
            is_next
        });
    }

    pub(crate) fn merge(mut self, other: Self) -> Result<Self, HaulError> {
        self.vet_same_subject(&other)?;
        for span in other.spans {
            let overlap = self.spans.iter().find_map(|own| match self.symmetry {
                Some(symmetry) => own.shared_id(&span).map(|id| symmetry.argument(&id)),
                None => own.is_of_same_file(&span).then(|| format!("the patterns of {}", own.seed)),
            });
            overlap.map_or(Ok(()), |what| Err(HaulError::Overlap(what)))?;
            self.add_span(span);
        }
        self.tally.add(other.tally);
        Ok(self)
    }

    pub(crate) fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let Tally { soups, objects, growing, undecided, estimates, longest } = self.tally.clone();
        let record = Record {
            format: if self.symmetry.is_some() && is_hexagonal(&self.rule) { FORMAT } else { 1 },
            rule: self.rule.to_string(),
            symmetry: self.symmetry.map(|symmetry| symmetry.to_string()),
            ranges: self.spans.clone(),
            soups,
            census: objects.iter().map(|(apgcode, seen)| (apgcode.clone(), seen.count)).collect(),
            samples: objects.into_iter().map(|(apgcode, seen)| (apgcode, seen.samples)).collect(),
            growing,
            undecided,
            longest,
            shard: self.shard.clone(),
            growth_exponent_estimates: estimates,
            max_gens: self.max_gens,
            max_population: self.max_population,
        };
        json_line(&record, out)
    }

    pub(crate) fn read(stream: impl Read, table: Option<&Rule>, budget: &Budget) -> Result<Self, HaulError> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let read = || -> Result<_, ReadError> {
            let mut source = Source::open(stream, budget)?;
            while source.fill()? {}
            let length = source.pending().len();
            Ok((source.take(length)?, budget.reserve(BYTES_PER_BYTE * length)?))
        };
        let (text, _memory) = read()?;
        let Head { format } = serde_json::from_str(text.content()).map_err(malformed)?;
        if format > FORMAT {
            return Err(HaulError::Newer(format));
        }
        Self::of(serde_json::from_str(text.content()).map_err(malformed)?, table)
    }

    fn of(record: Record, table: Option<&Rule>) -> Result<Self, HaulError> {
        let Record {
            rule,
            symmetry,
            ranges,
            soups,
            census,
            mut samples,
            growing,
            undecided,
            longest,
            shard,
            format,
            growth_exponent_estimates: estimates,
            max_gens,
            max_population,
        } = record;
        if ranges.iter().map(|span| u128::from(span.count)).sum::<u128>() != u128::from(soups) {
            return Err(malformed("its ranges do not add up to its number of soups"));
        }
        if longest.as_ref().is_some_and(|it| !it.lifespan.as_str().bytes().all(|byte| byte.is_ascii_digit()))
        {
            return Err(malformed("its longest lifespan is not a whole number"));
        }
        let with_samples = |(apgcode, count): (String, u64)| match samples.remove(&apgcode) {
            Some(samples) if !samples.is_empty() => Ok((apgcode, Occurrences { count, samples })),
            _ => Err(malformed(format_args!("it has no sample of {apgcode}"))),
        };
        let objects = census.into_iter().map(with_samples).collect::<Result<_, _>>()?;
        // A rule table is not stored, so it must be the one that the caller has at hand.
        let rule = table
            .filter(|table| table.to_string() == rule)
            .cloned()
            .map_or_else(|| rule.parse(), Ok)
            .map_err(malformed)?;
        let symmetry = symmetry.map(|name| name.parse::<SoupSymmetry>()).transpose().map_err(malformed)?;
        // In format 1, the ids of a hexagonal rule stood for the mirror images of Catagolue's soups.
        let is_mirrored = format == 1 && is_hexagonal(&rule);
        Ok(Self {
            symmetry: symmetry.map(|symmetry| if is_mirrored { symmetry.mirror_image() } else { symmetry }),
            rule,
            spans: ranges,
            tally: Tally { soups, objects, growing, undecided, estimates, longest },
            shard,
            max_gens,
            max_population,
        })
    }
}
