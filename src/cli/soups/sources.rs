//! Searches the soups of a seed, or the patterns of a file.

use super::collector::Collector;
use crate::cli::input::Unread;
use crate::cli::meter::Meter;
use crate::cli::options::EngineOptions;
use crate::cli::outcome::{Failure, Status};
use crate::cli::{input, signals};
use lifequery::report::Place;
use lifequery::soups::{Batch, Haul, Searcher, SoupSymmetry, Span, deal};
use lifequery::{Budget, Stopped};
use std::path::Path;
use twox_hash::XxHash3_128;

/// A file is known by so many of its first patterns, which a search that was stopped has most likely read too.
const DIGEST_PATTERNS: usize = 64;

/// `examine` adds one item to a batch.
fn search<T: Send>(
    mut collector: Collector,
    items: impl Iterator<Item = T> + Send,
    budget: &Budget,
    examine: impl Fn(&mut Searcher, T, &mut Batch<Failure>) -> Result<(), Stopped> + Sync,
) -> (Haul, Status) {
    let (rule, to_beat) = (collector.haul.rule.clone(), collector.haul.tally.lifespan_to_beat());
    let stopped = deal(items, &rule, to_beat, budget, examine, |batch| collector.take(batch)).err();
    collector.finish(stopped)
}

pub fn search_span(
    collector: Collector,
    symmetry: SoupSymmetry,
    span: &Span,
    budget: &Budget,
) -> (Haul, Status) {
    signals::deferred(|| {
        search(collector, span.first..span.end(), budget, |searcher, number, batch| {
            searcher.add_soup(symmetry, &span.id(number), &mut batch.tally)
        })
    })
}

/// Without `--rule`, the first pattern that can be read decides the rule.
pub fn search_file(path: &Path, engine: &EngineOptions, budget: &Budget) -> Result<(Haul, Status), Failure> {
    let (mut pieces, mut status) = (input::pieces(path, engine, budget).peekable(), Status::Done);
    let rule = loop {
        let failure = match pieces.peek() {
            None if status == Status::Done => break input::rule(engine, budget)?,
            None => {
                return Err(Failure {
                    status,
                    ..Failure::of_file(path, "it has no pattern that can be read")
                });
            }
            Some(Ok(piece)) => match piece.read(budget) {
                Ok((pattern, _)) => break pattern.rule().clone(),
                Err(failure) => failure,
            },
            Some(Err(_)) => return Err(pieces.find_map(Result::err).expect("it was peeked at")),
        };
        status = status.max(failure.report());
        pieces.next();
    };
    Searcher::vet(&rule).map_err(Failure::bad_input)?;
    let file = &*path.to_string_lossy();
    let span = Span::new(file, 0, 0);
    let meter = engine.logging(Meter::for_soups(0, None));
    let collector = Collector::new(Haul::new(rule.clone(), None), &span, None, meter);
    let examine = |searcher: &mut Searcher, piece: Result<Unread, Failure>, batch: &mut Batch<Failure>| {
        match piece
            .and_then(|unread| Ok((unread.read(budget)?.0, Place { file, line: Some(unread.piece.line()) })))
        {
            Ok((pattern, place)) if *pattern.rule() == rule => {
                searcher.add_pattern(&pattern, &place.to_string(), &mut batch.tally)?
            }
            Ok((pattern, place)) => batch.failures.push(Failure::bad_input(format_args!(
                "{place}: left out, since its rule is {} and the census is of {rule}; --rule runs all in one",
                pattern.rule()
            ))),
            Err(failure) => budget.check().map(|()| batch.failures.push(failure))?,
        }
        Ok(())
    };
    let (mut digest, mut count) = (XxHash3_128::new(), 0);
    let pieces = pieces.inspect(|piece| {
        count += 1;
        piece
            .iter()
            .filter(|_| count <= DIGEST_PATTERNS)
            .for_each(|unread| digest.write(unread.piece.text().trim().as_bytes()));
    });
    let (mut haul, ending) = signals::deferred(|| search(collector, pieces, budget, examine));
    haul.spans.iter_mut().for_each(|span| span.digest = Some(format!("{:032x}", digest.finish_128())));
    Ok((haul, status.max(ending)))
}
