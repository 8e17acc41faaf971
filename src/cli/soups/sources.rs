//! Searches the patterns of a file.

use super::collector::Collector;
use crate::Budget;
use crate::cli::input::Unread;
use crate::cli::meter::Meter;
use crate::cli::options::EngineOptions;
use crate::cli::outcome::{Failure, Status};
use crate::cli::{input, signals};
use crate::report::Place;
use crate::soups::{Batch, Haul, Searcher, Span};
use std::path::Path;
use twox_hash::XxHash3_128;

/// A file is known by so many of its first patterns, which a search that was stopped has most likely read too.
const DIGEST_PATTERNS: usize = 64;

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
    let meter = engine.logging(Meter::for_items("soups", 0, None));
    let (mut haul, mut collector) =
        (Haul::new(rule.clone(), None, budget.given()), Collector::new(None, meter));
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
    let ending = signals::deferred(|| {
        let stopped = haul
            .search_items(pieces, &span, budget, examine, |haul, batch| collector.hear(haul, batch))
            .err();
        collector.finish(&haul, stopped)
    });
    haul.spans.iter_mut().for_each(|span| span.digest = Some(format!("{:032x}", digest.finish_128())));
    Ok((haul, status.max(ending)))
}
