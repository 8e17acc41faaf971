//! Telling a file's format from its content, and reading the pattern.

use super::collection::Collection;
use super::error::{Excerpt, Fault, Problem, ReadError, Warning};
use super::heading::{Heading, split_tag};
use super::line::{FOREIGN, Line};
use super::options::ReadOptions;
use super::rule_file::find_rule;
use super::source::Source;
use super::splitter::Piece;
use super::text::{Text, WorkCounter, is_rle_header};
use super::{apgcode, life, lists, macrocell, mcell, plaintext, rle};
use crate::budget::{Budget, Limits};
use crate::pattern::{Pattern, Rule, Tree};
use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

impl ReadOptions {
    /// The rule that `text` names. If that is a rule table, it is looked for in the folders.
    pub(crate) fn find_rule(&self, text: &str, budget: &Budget) -> Result<Rule, ReadError> {
        find_rule(text, Excerpt::NONE, self, budget)
            .map(|found| found.0)
            .map_err(|fault| fault.locate_in(Excerpt::NONE))
    }
}

impl Pattern {
    /// Reads the first pattern of a file in any supported format, gzipped or not.
    pub fn read(source: impl Read, options: &ReadOptions) -> Result<(Self, Vec<Warning>), ReadError> {
        let budget = Budget::new(&Limits { memory_bytes: options.memory_bytes, ..Limits::default() });
        Self::read_within(source, options, &budget)
    }

    /// Like [`read`](Self::read), but it stops at the limits of `budget`. The pattern counts toward the budget's
    /// memory for as long as it exists.
    pub fn read_within(
        source: impl Read,
        options: &ReadOptions,
        budget: &Budget,
    ) -> Result<(Self, Vec<Warning>), ReadError> {
        let mut source = Source::open(source, budget)?;
        while source.pending().len() < macrocell::SIGNATURE.len() && source.fill()? {}
        if !source.pending().starts_with(macrocell::SIGNATURE.as_bytes()) {
            let (piece, has_second) = Collection::new(source, false, budget).first()?;
            let (pattern, mut warnings) = piece.read(options, budget)?;
            warnings.extend(
                (has_second && !warnings.contains(&Warning::SecondPattern)).then_some(Warning::SecondPattern),
            );
            return Ok((pattern, warnings));
        }
        let heading = Heading::for_file(Excerpt::NONE, options, budget)
            .map_err(|fault| fault.locate_in(Excerpt::NONE))?;
        let mut reader = macrocell::Reader::new(heading);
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

impl Piece {
    /// Like [`Pattern::read_within`]. The line of an error counts from the start of the whole file.
    pub fn read(&self, options: &ReadOptions, budget: &Budget) -> Result<(Pattern, Vec<Warning>), ReadError> {
        let (file, counter) = (self.excerpt(), WorkCounter::new(budget));
        let (body, options) =
            (Text { all: file.text, counter: &counter }, &options.clone().with_rule_texts(&self.rule_texts));
        let mut heading = Heading::for_file(file, options, budget).map_err(|fault| fault.locate_in(file))?;
        if body.data_lines().next().is_some_and(|line| line.starts_with(macrocell::SIGNATURE)) {
            let mut reader = macrocell::Reader::new(heading);
            reader.read(file)?;
            return reader.finish();
        }
        let tree = choose_reader(body).map_err(Fault::from).and_then(|read| read(body, &mut heading));
        counter.outcome()?;
        let tree = tree.map_err(|fault| fault.locate_in(file).with_late_header(file, late_header(body)))?;
        Ok(heading.into_pattern(tree)?)
    }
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
    const SIGNED: [(&str, Reader); 3] =
        [("#Life 1.05", life::read_blocks), ("#Life 1.06", life::read_list), (mcell::SIGNATURE, mcell::read)];
    let first_line = body.filled_lines().next().unwrap_or_default();
    // Comments may stand above the signature, but in an RLE file all of them are only comments.
    let most_lines = if body.data_lines().next().is_some_and(is_rle_header) { 1 } else { usize::MAX };
    let mut comments = body.filled_lines().take(most_lines).take_while(|line| line.starts_with('#'));
    if let Some((_, reader)) =
        comments.find_map(|line| SIGNED.iter().find(|(start, _)| line.starts_with(start)))
    {
        return Ok(*reader);
    }
    if let Some((_, name)) = FOREIGN.iter().find(|(start, _)| first_line.starts_with(start)) {
        return Err(Problem::Foreign(name));
    }
    let is_block_start = |line: &str| line.trim().strip_prefix('#').is_some_and(|it| split_tag(it).0 == "P");
    Ok(match body.data_lines().next().ok_or(Problem::NoData)? {
        data if is_rle_header(data) => rle::read,
        data if apgcode::code_in(data).is_some() => apgcode::read,
        data if Line::of(data) == Line::Entry => lists::read,
        data if plaintext::after_cursor_command(data).is_some() => plaintext::read,
        data if data.contains(['b', '$', '!']) || Line::of(data) == Line::Runs => rle::read,
        _ if body.lines().any(is_block_start) => life::read_blocks,
        _ => plaintext::read,
    })
}
