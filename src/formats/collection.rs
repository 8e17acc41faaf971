//! The patterns of a stream, one at a time.

use super::error::{Problem, ReadError};
use super::options::ReadOptions;
use super::source::Source;
use super::splitter::{Piece, Splitter};
use super::text::first_line;
use crate::budget::Budget;
use crate::pattern::Rule;
use std::io::Read;

/// A pattern whose rule may be a table waits for that until so much of the text after it is held.
const LOOKAHEAD_BYTES: usize = 1 << 20;

/// Gives each pattern of a file as a piece of text. Its memory does not grow with the number of patterns.
/// An error is one of the stream itself, and is the last item.
pub struct Collection<R> {
    source: Source<R>,
    splitter: Splitter,
    /// With these, a pattern that they can read is handed out as soon as it has ended, when there is no more input for the moment.
    eager_options: Option<ReadOptions>,
    has_ended: bool,
    /// What ended the stream early. It comes after the pieces that were whole by then.
    error: Option<ReadError>,
    budget: Budget,
}

impl<R: Read> Collection<R> {
    /// Prose around the patterns is passed over.
    pub fn open(stream: R, budget: &Budget) -> Result<Self, ReadError> {
        Ok(Self::new(Source::open(stream, budget)?, true, budget))
    }

    /// For a pipe from a program that writes patterns as it finds them, which are to be read with `options`.
    pub fn eager(self, options: &ReadOptions) -> Self {
        Self { eager_options: Some(options.clone()), ..self }
    }

    pub(super) fn new(source: Source<R>, skips_prose: bool, budget: &Budget) -> Self {
        let splitter = Splitter::new(skips_prose, budget);
        Self { source, splitter, eager_options: None, has_ended: false, error: None, budget: budget.clone() }
    }

    /// The first pattern, and whether another follows. It reads no further than it must.
    pub(super) fn first(mut self) -> Result<(Piece, bool), Problem> {
        while !self.has_ended && (!self.splitter.has_second || self.awaits_table()) {
            self.read_lines()?;
        }
        Ok((self.splitter.pop().ok_or(Problem::NoData)?, self.splitter.has_second))
    }

    /// Whether the next piece may need a rule table that stands later in the text.
    fn awaits_table(&self) -> bool {
        let Some(name) = self.splitter.pieces.front().and_then(Piece::missing_table) else { return false };
        let is_elsewhere = |options: &ReadOptions| {
            options.rule.is_some() || options.rule_name.is_some() || options.rule_paths(name).next().is_some()
        };
        self.splitter.piece_bytes < LOOKAHEAD_BYTES
            && name.parse::<Rule>().is_err()
            && !self.eager_options.as_ref().is_some_and(is_elsewhere)
    }

    fn read_lines(&mut self) -> Result<(), Problem> {
        let Some(passage) = self.source.take_lines()? else {
            self.has_ended = true;
            return Ok(self.splitter.finish()?);
        };
        let (mut text, mut lines_before, held) =
            (passage.content(), passage.lines_before, self.splitter.held_bytes());
        while let Some((line, rest)) = first_line(text) {
            self.splitter.add_line(line, lines_before)?;
            (text, lines_before) = (rest, lines_before + 1);
        }
        self.budget.spend(4 * (lines_before - passage.lines_before))?;
        if self.eager_options.is_some() && self.source.is_drained() {
            self.splitter.flush()?;
        }
        self.source.vet_length(held..self.splitter.held_bytes())
    }
}

impl<R: Read> Iterator for Collection<R> {
    type Item = Result<Piece, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_ended && (self.splitter.pieces.is_empty() || self.awaits_table()) {
            if let Err(problem) = self.read_lines() {
                self.has_ended = true;
                self.error = Some(problem.into());
            }
        }
        self.splitter.pop().map(Ok).or_else(|| self.error.take().map(Err))
    }

    /// The lower bound is the pieces that are ready without a wait for the stream.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.splitter.pieces.len(), None)
    }
}
