//! Deals out soups to all threads in batches, and takes the batches back in order.

use super::searcher::Searcher;
use super::tally::Tally;
use crate::budget::{Budget, Stopped};
use crate::ordered;
use crate::pattern::Rule;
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

/// `examine` adds one item to a batch. `take` gets each batch, and returns the longest lifespan so far. Before the first
/// batch that is `lifespan_to_beat`. A batch that was stopped is the last, so the batches that are taken have no gaps.
pub fn deal<T: Send, Failure: Send>(
    items: impl Iterator<Item = T> + Send,
    rule: &Rule,
    lifespan_to_beat: u64,
    budget: &Budget,
    examine: impl Fn(&mut Searcher, T, &mut Batch<Failure>) -> Result<(), Stopped> + Sync,
    mut take: impl FnMut(Batch<Failure>) -> u64,
) -> Result<(), Stopped> {
    let (jobs, each) = Searcher::share(&budget.limits());
    let (size, to_beat, mut items) = (AtomicUsize::new(1), AtomicU64::new(lifespan_to_beat), items.fuse());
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
    ordered::map_with(
        batches,
        jobs,
        || Searcher::new(rule, &each),
        work,
        |(batch, outcome)| {
            to_beat.store(take(batch), Relaxed);
            outcome
        },
    )
}
