//! Identifies many files at once, and stores the results in batches.

use super::error::LibraryError;
use super::examine::{Report, examine, leftovers, reexamine};
use super::paths::source_of;
use super::queue::Queue;
use super::schema::Library;
use super::sources::Selection;
use super::store::{Change, Entry};
use crate::{Budget, Limits, ReadOptions, workers};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

/// A kill loses no more finished work than this.
const BATCH_TIME: Duration = Duration::from_secs(1);
const BATCH_BYTES: usize = 8 << 20;
const MAX_CACHE_BYTES: u64 = 24 << 20;

#[derive(Default, Serialize)]
pub struct Summary {
    pub stored: u64,
    pub unchanged: u64,
    pub refused: u64,
    pub skipped: u64,
    /// How many stored or unchanged entries have no fate, or had something left out. `fates` counts the same two kinds.
    pub unfinished: u64,
    pub fates: BTreeMap<String, u64>,
}

/// What the caller hears of each pattern.
pub enum Event<'a> {
    Done,
    Stored { source: &'a str, warnings: &'a [String] },
    Refused { source: &'a str, reason: &'a str },
}

/// The threads of an import or a refresh, and the library that their results go into.
struct Jobs<'a> {
    path: &'a Path,
    library: Library,
    count: usize,
    each: Limits,
}

/// What a job found out about one pattern.
type Reports = Vec<Result<Report, LibraryError>>;

/// `limits` has the time for each pattern, and the memory and the threads for all together.
pub fn import(
    path: &Path,
    selection: &Selection,
    options: &ReadOptions,
    limits: &Limits,
    hear: impl FnMut(Event),
) -> Result<Summary, LibraryError> {
    let mut jobs = Jobs::new(path, limits)?;
    let selection = Selection {
        most_bytes: jobs.each.memory_limit() / 4,
        library: path.canonicalize()?,
        ..selection.clone()
    };
    // Old refusals are dropped, since those that still hold will be found again. A shard keeps them, because
    // some may belong to other shards.
    if selection.shard.count == 1 {
        selection.roots.iter().try_for_each(|root| jobs.library.forget_refusals(&source_of(root)))?;
    }
    let queue = Queue::new(selection.sources());
    jobs.run(hear, |library, budget| {
        let item = queue.take(budget)?;
        let leftovers = leftovers(&item, library).transpose();
        Some(leftovers.into_iter().chain([examine(item, library, options, limits.timeout, budget)]).collect())
    })
}

/// Like `import`, for the entries with these `ids`, from the bytes that the library has of them.
pub fn refresh(
    path: &Path,
    ids: &[i64],
    limits: &Limits,
    hear: impl FnMut(Event),
) -> Result<Summary, LibraryError> {
    let taken = AtomicUsize::new(0);
    Jobs::new(path, limits)?.run(hear, |library, budget| {
        let id = *ids.get(taken.fetch_add(1, Relaxed))?;
        Some(vec![reexamine(id, library, limits.timeout, budget)])
    })
}

impl<'a> Jobs<'a> {
    fn new(path: &'a Path, limits: &Limits) -> Result<Self, LibraryError> {
        let library = Library::open_or_create(path)?;
        // The keys are random, so a batch touches pages all over their indexes.
        let cache_bytes = (limits.memory_limit() / 16).min(MAX_CACHE_BYTES);
        library.connection.pragma_update(None, "cache_size", -((cache_bytes >> 10) as i64))?;
        let memory = limits
            .memory_limit()
            .saturating_sub(2 * BATCH_BYTES as u64 + cache_bytes)
            .max(Limits::MIN_JOB_BYTES / 2);
        let (count, each) = limits.clone().with_memory_bytes(memory).split_among_jobs();
        Ok(Self { path, library, count, each })
    }

    /// Each job calls `next` until that has no more to do.
    fn run(
        self,
        mut hear: impl FnMut(Event),
        next: impl Fn(&Library, &Budget) -> Option<Reports> + Sync,
    ) -> Result<Summary, LibraryError> {
        let Self { path, mut library, count, each } = self;
        let job = |sender: SyncSender<_>| {
            let reader = match Library::open(path) {
                Ok(reader) => reader,
                Err(error) => return drop(sender.send(Err(error))),
            };
            // Reading has no deadline, so that a large file is stored even if there is no time to identify it.
            let budget = Budget::new(&Limits { timeout: None, ..each.clone() });
            while let Some(reports) = next(&reader, &budget) {
                // An interrupted search did not have its time, so it is not stored.
                if budget.is_cancelled() || reports.into_iter().any(|report| sender.send(report).is_err()) {
                    return;
                }
            }
        };
        let (mut summary, mut batch, mut bytes, mut begun) =
            (Summary::default(), Vec::new(), 0, Instant::now());
        workers::share(count, 64 * count, job, |report| {
            let report = report.transpose()?.inspect(|report| hear(summary.count(report)));
            if let Some(Report::Changed(change)) = report {
                bytes += size_of::<Entry>();
                if let Change::Store(entry) | Change::Refresh(entry) = &change {
                    bytes += entry.original.len();
                }
                batch.push(change);
            }
            if bytes >= BATCH_BYTES || begun.elapsed() >= BATCH_TIME {
                library.apply(std::mem::take(&mut batch))?;
                (bytes, begun) = (0, Instant::now());
            }
            Ok::<_, LibraryError>(())
        })?;
        library.apply(batch).map(|()| summary)
    }
}

impl Summary {
    fn count<'a>(&mut self, report: &'a Report) -> Event<'a> {
        let (total, found, event) = match report {
            Report::Changed(Change::Refuse { source, reason }) => {
                (&mut self.refused, None, Event::Refused { source, reason })
            }
            Report::Changed(Change::Store(entry) | Change::Refresh(entry)) => {
                let Entry { source, facts, unfinished_after, .. } = &**entry;
                let event = Event::Stored { source, warnings: &facts.warnings };
                (&mut self.stored, Some((facts.fate.fate.to_string(), unfinished_after.is_some())), event)
            }
            Report::Changed(Change::KeepAsEarlier { .. }) => return Event::Done,
            Report::Unchanged { fate, is_unfinished } => {
                (&mut self.unchanged, Some((fate.clone(), *is_unfinished)), Event::Done)
            }
            Report::Skipped => (&mut self.skipped, None, Event::Done),
        };
        *total += 1;
        if let Some((fate, is_unfinished)) = found {
            *self.fates.entry(fate).or_default() += 1;
            self.unfinished += u64::from(is_unfinished);
        }
        event
    }
}
