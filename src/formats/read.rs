//! Telling a file's format from its content, and reading the pattern.

use super::error::{Excerpt, Fault, Problem, ReadError, Warning};
use super::heading::{Heading, split_tag};
use super::source::Source;
use super::text::{Text, Toll, is_rle_header, unfence};
use super::{apgcode, life, macrocell, plaintext, rle};
use crate::budget::{Budget, Limits};
use crate::pattern::{Pattern, Rule, Tree};
use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

/// How to read a pattern. Start from `ReadOptions::default()` and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's own rule, even one that is not supported.
    pub rule: Option<Rule>,
    /// The most memory that reading may take. The default is that of [`Limits`](crate::Limits).
    pub memory_bytes: Option<u64>,
}

impl Pattern {
    /// Reads a pattern in any supported format, gzipped or not.
    pub fn read(source: impl Read, options: &ReadOptions) -> Result<(Self, Vec<Warning>), ReadError> {
        let budget = Budget::new(&Limits { memory_bytes: options.memory_bytes, ..Limits::default() });
        Self::read_within(source, options.rule.as_ref(), &budget)
    }

    /// Like [`read`](Self::read), but it stops at the limits of `budget`. The pattern counts toward the budget's
    /// memory for as long as it exists. `rule` replaces the file's own.
    pub fn read_within(
        source: impl Read,
        rule: Option<&Rule>,
        budget: &Budget,
    ) -> Result<(Self, Vec<Warning>), ReadError> {
        let mut source = Source::open(source, budget)?;
        while source.pending().len() < macrocell::SIGNATURE.len() && source.fill()? {}
        if !source.pending().starts_with(macrocell::SIGNATURE.as_bytes()) {
            return parse(source.take_rest()?.excerpt(), rule, budget);
        }
        let mut reader = macrocell::Reader::new(rule.cloned(), budget);
        while let Some(passage) = source.take_lines()? {
            reader.read(passage.excerpt())?;
        }
        drop(source);
        reader.finish()
    }
}

/// Reads the text of a pattern file, dropping any warnings.
impl FromStr for Pattern {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes(), &ReadOptions::default()).map(|(pattern, _)| pattern)
    }
}

type Reader = for<'a> fn(Text<'a>, &mut Heading) -> Result<Arc<Tree>, Fault<'a>>;

fn parse(file: Excerpt, rule: Option<&Rule>, budget: &Budget) -> Result<(Pattern, Vec<Warning>), ReadError> {
    let toll = Toll::new(budget);
    let whole = Text { all: file.text, toll: &toll };
    let (body, after_fence) = unfence(whole);
    let body = whole.with(body);
    if body.filled_lines().next().is_some_and(|line| line.starts_with(macrocell::SIGNATURE)) {
        let mut reader = macrocell::Reader::new(rule.cloned(), budget);
        reader.read(file.part(body.all))?;
        return reader.finish();
    }
    let mut heading = Heading::new(rule.cloned(), budget);
    let tree = choose_reader(body).map_err(Fault::from).and_then(|read| read(body, &mut heading));
    toll.outcome()?;
    let tree = tree.map_err(|fault| fault.locate_in(file).with_late_header(file, late_header(body)))?;
    if rle::find_header(after_fence).is_some() {
        heading.warn(Warning::SecondPattern);
    }
    Ok(heading.into_pattern(tree)?)
}

/// An RLE header that comes after prose, or in the comment that a paste without line breaks has become.
fn late_header(body: Text<'_>) -> Option<&str> {
    match body.data_lines().next() {
        Some(first) if is_rle_header(first) => None,
        Some(_) => body.data_lines().find_map(rle::find_header),
        None => rle::find_header(body.all),
    }
}

fn choose_reader(body: Text) -> Result<Reader, Problem> {
    const FOREIGN: [(&str, &str); 4] =
        [("#MCell", "an MCell file"), ("3D", "a 3D pattern"), ("<", "an HTML page"), ("PK", "a zip archive")];
    const SIGNED: [(&str, Reader); 2] = [("#Life 1.05", life::read_blocks), ("#Life 1.06", life::read_list)];
    let first_line = body.filled_lines().next().unwrap_or_default();
    if let Some((_, reader)) = SIGNED.iter().find(|(start, _)| first_line.starts_with(start)) {
        return Ok(*reader);
    }
    if let Some((_, name)) = FOREIGN.iter().find(|(start, _)| first_line.starts_with(start)) {
        return Err(Problem::Foreign(name));
    }
    let is_block_start = |line: &str| line.trim().strip_prefix('#').is_some_and(|it| split_tag(it).0 == "P");
    Ok(match body.data_lines().next().ok_or(Problem::NoData)? {
        data if is_rle_header(data) => rle::read,
        data if apgcode::is_apgcode(data) => apgcode::read,
        data if plaintext::after_cursor_command(data).is_some() => plaintext::read,
        data if data.contains(['b', '$', '!']) => rle::read,
        _ if body.lines().any(is_block_start) => life::read_blocks,
        _ => plaintext::read,
    })
}
