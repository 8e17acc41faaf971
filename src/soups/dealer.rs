//! Deals out soups to all threads in batches, and takes the batches back in order.

use super::haul::Haul;
use super::searcher::Searcher;
use super::span::Span;
use super::symmetry::SoupSymmetry;
use super::tally::Tally;
use crate::budget::{Budget, Limits, Stopped};
use crate::pattern::Rule;
use crate::workers;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

/// Batches grow and shrink to take about this long, since a soup may take microseconds or seconds.
const BATCH_TIME: Duration = Duration::from_millis(20);
const LARGEST_BATCH: usize = 1 << 12;

/// What one thread made of some items that follow each other.
pub struct Batch<Failure> {
    pub tally: Tally,
    /// Those of the items that were no soups after all.
    pub failures: Vec<Failure>,
}

/// Why a search has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The rule has no census, for this reason.
    #[error("{0}")]
    Rule(String),
    /// A limit other than the timeout was met.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// Takes the census of the soups whose ids are `seed` followed by each of `numbers`, on every core. If the timeout ends the
/// search, the result covers the soups that were finished.
pub fn search(
    rule: &Rule,
    symmetry: SoupSymmetry,
    seed: &str,
    numbers: Range<u64>,
    limits: &Limits,
) -> Result<Haul, SearchError> {
    Searcher::vet(rule).map_err(SearchError::Rule)?;
    let mut haul = Haul::new(rule.clone(), Some(symmetry), limits);
    let span = Span::new(seed, numbers.start, numbers.end.saturating_sub(numbers.start));
    match haul.search_span(symmetry, &span, &Budget::new(limits), |_, _: &mut Batch<()>| ()) {
        Ok(()) | Err(Stopped::Timeout) => Ok(haul),
        Err(stopped) => Err(stopped.into()),
    }
}

impl Haul {
    /// Like `search_items`, for the soups of `span`.
    pub(crate) fn search_span<Failure: Send>(
        &mut self,
        symmetry: SoupSymmetry,
        span: &Span,
        budget: &Budget,
        hear: impl FnMut(&Self, &mut Batch<Failure>),
    ) -> Result<(), Stopped> {
        let examine = |searcher: &mut Searcher, number, batch: &mut Batch<_>| {
            searcher.add_soup(symmetry, &span.id(number), &mut batch.tally)
        };
        self.search_items(span.first..span.end(), span, budget, examine, hear)
    }

    /// Adds `items`, which are numbered from the start of `span`. `examine` adds one to a batch, and `hear` sees each batch before
    /// it is added. A batch that was stopped is the last, so the haul has no gaps.
    pub(crate) fn search_items<T: Send, Failure: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        span: &Span,
        budget: &Budget,
        examine: impl Fn(&mut Searcher, T, &mut Batch<Failure>) -> Result<(), Stopped> + Sync,
        mut hear: impl FnMut(&Self, &mut Batch<Failure>),
    ) -> Result<(), Stopped> {
        let ((jobs, each), rule, mut first) =
            (Searcher::share(&budget.limits()), self.rule.clone(), span.first);
        let (size, to_beat, mut items) =
            (AtomicUsize::new(1), AtomicU64::new(self.tally.lifespan_to_beat()), items.fuse());
        let batches = std::iter::from_fn(|| {
            // A batch takes only the items that are ready, since a pipe may keep the next one back for long.
            let first = items.next()?;
            let more = items.size_hint().0.min(size.load(Relaxed) - 1);
            Some(Vec::from_iter(std::iter::once(first).chain(items.by_ref().take(more))))
        });
        let work = |searcher: &mut Searcher, items: Vec<T>| {
            let (started, count) = (Instant::now(), items.len());
            let mut batch = Batch { tally: Tally::default(), failures: Vec::new() };
            searcher.lifespan_to_beat = to_beat.load(Relaxed);
            let run = |()| items.into_iter().try_for_each(|item| examine(searcher, item, &mut batch));
            let outcome = budget.check().and_then(run);
            let next = if started.elapsed() < BATCH_TIME { 2 * count } else { count / 2 };
            size.store(next.clamp(1, LARGEST_BATCH), Relaxed);
            (batch, outcome)
        };

        let take = |(mut batch, outcome): (Batch<Failure>, _)| {
            hear(self, &mut batch);
            let count = batch.tally.soups;
            self.add(Span { first, count, ..span.clone() }, batch.tally);
            first += count;
            to_beat.store(self.tally.lifespan_to_beat(), Relaxed);
            outcome
        };
        workers::map_with(batches, jobs, || Searcher::new(&rule, &each), work, take)
    }
}
