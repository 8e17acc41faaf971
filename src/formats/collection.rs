//! The patterns of a stream, one at a time.

use super::error::{Problem, ReadError};
use super::source::Source;
use super::splitter::{Piece, Splitter};
use super::text::first_line;
use crate::budget::Budget;
use std::io::Read;

/// Gives each pattern of a file as a piece of text. Its memory does not grow with the number of patterns.
/// An error is one of the stream itself, and is the last item.
pub struct Collection<R> {
    source: Source<R>,
    splitter: Splitter,
    /// Whether a pattern is handed out as soon as it has ended, when there is no more input for the moment.
    is_eager: bool,
    has_ended: bool,
    budget: Budget,
}

impl<R: Read> Collection<R> {
    /// Prose around the patterns is passed over.
    pub fn open(stream: R, budget: &Budget) -> Result<Self, ReadError> {
        Ok(Self::new(Source::open(stream, budget)?, true, budget))
    }

    /// For a pipe from a program that writes patterns as it finds them.
    pub fn eager(self) -> Self {
        Self { is_eager: true, ..self }
    }

    pub(super) fn new(source: Source<R>, skips_prose: bool, budget: &Budget) -> Self {
        let splitter = Splitter::new(skips_prose, budget);
        Self { source, splitter, is_eager: false, has_ended: false, budget: budget.clone() }
    }

    /// The first pattern, and whether another follows. It reads no further than it must.
    pub(super) fn first(mut self) -> Result<(Piece, bool), Problem> {
        while !self.has_ended && !self.splitter.has_second {
            self.read_lines()?;
        }
        Ok((self.splitter.pieces.pop_front().ok_or(Problem::NoData)?, self.splitter.has_second))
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
        if self.is_eager && self.source.is_drained() {
            self.splitter.flush()?;
        }
        self.source.vet_length(held..self.splitter.held_bytes())
    }
}

impl<R: Read> Iterator for Collection<R> {
    type Item = Result<Piece, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.splitter.pieces.is_empty() && !self.has_ended {
            if let Err(problem) = self.read_lines() {
                self.has_ended = true;
                self.splitter.pieces.clear();
                return Some(Err(problem.into()));
            }
        }
        self.splitter.pieces.pop_front().map(Ok)
    }
}
