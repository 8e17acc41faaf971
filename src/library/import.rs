//! Identifies many files at once, and stores the results in batches.

use super::error::LibraryError;
use super::paths::source_of;
use super::schema::Library;
use super::sources::{Selection, Source};
use super::store::{Change, Entry, hex};
use crate::report::facts::Facts;
use crate::{Budget, Fate, Limits, Pattern, Stopped, Warning, identify};
use serde::Serialize;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};
use twox_hash::XxHash3_128;

/// A kill loses no more finished work than this.
const BATCH_TIME: Duration = Duration::from_secs(1);
const BATCH_BYTES: usize = 8 << 20;
const MOST_CACHE_BYTES: u64 = 24 << 20;
const LEAST_JOB_BYTES: u64 = 32 << 20;

#[derive(Default, Serialize)]
pub struct Summary {
    pub stored: u64,
    pub unchanged: u64,
    pub refused: u64,
    pub skipped: u64,
    /// Of the stored and the unchanged, like `fates`: those with no fate, or with something left out.
    pub unfinished: u64,
    pub fates: BTreeMap<String, u64>,
}

enum Report {
    Changed(Change),
    Unchanged { fate: String, is_unfinished: bool },
    Skipped,
}

/// What the caller hears of each file.
pub enum Event<'a> {
    Done,
    Stored { source: &'a str, warnings: &'a [String] },
    Refused { source: &'a str, reason: &'a str },
}

fn seconds(limits: &Limits) -> f64 {
    limits.timeout.map_or(f64::INFINITY, |timeout| timeout.as_secs_f64())
}

fn is_cancelled(limits: &Limits) -> bool {
    limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed))
}

fn examine(source: Source, library: &Library, limits: &Limits) -> Result<Report, LibraryError> {
    let Source { path, file, is_meant, bytes } = source;
    let refuse = |reason: String| match is_meant {
        true => Ok(Report::Changed(Change::Refuse { source: path.clone(), reason })),
        false => Ok(Report::Skipped),
    };
    let original = match bytes {
        Ok(bytes) => bytes,
        Err(error) => return refuse(error.to_string()),
    };
    let digest = hex(XxHash3_128::oneshot(&original));
    if let Some((fate, is_unfinished)) = library.settled(&path, &digest, seconds(limits))? {
        return Ok(Report::Unchanged { fate, is_unfinished });
    }
    // Reading has no deadline, so that a large file is stored even if there is no time to identify it.
    let budget = Budget::new(&Limits { timeout: None, ..limits.clone() });
    let _memory = budget.reserve(original.len());
    let (pattern, warnings) = match Pattern::read_within(&original[..], None, &budget) {
        Ok(read) if is_meant || !read.0.is_empty() => read,
        Ok(_) => return Ok(Report::Skipped),
        Err(error) => return refuse(error.to_string()),
    };
    let identity = identify(&pattern, &Limits { timeout: limits.timeout, ..budget.limits() });
    let unfinished_after = match identity.fate {
        // The next import may have more memory, whatever its time.
        Fate::Unknown { stopped: Stopped::OutOfMemory { .. }, .. } => Some(0.0),
        Fate::Unknown { .. } => Some(seconds(limits)),
        _ => (!identity.left_out.is_empty()).then(|| seconds(limits)),
    };
    Ok(Report::Changed(Change::Store(Box::new(Entry {
        source: path,
        digest,
        unfinished_after,
        comments: pattern.comments().join("\n"),
        keys: [identity.object_key, identity.shape_key],
        facts: Facts {
            warnings: warnings.iter().map(Warning::to_string).collect(),
            ..Facts::new(&file, &pattern, &identity)
        },
        original,
    }))))
}

fn work(
    sources: &Mutex<impl Iterator<Item = Source>>,
    library: Library,
    limits: &Limits,
    reports: SyncSender<Result<Report, LibraryError>>,
) {
    let next = || sources.lock().ok()?.next();
    while let Some(source) = next() {
        let report = examine(source, &library, limits);
        // An interrupted search did not have its time, so it is not stored.
        if is_cancelled(limits) || reports.send(report).is_err() {
            return;
        }
    }
}

/// `limits` has the time for each file, and the memory and the threads for all together.
pub fn import(
    path: &Path,
    selection: &Selection,
    limits: &Limits,
    mut hear: impl FnMut(Event),
) -> Result<Summary, LibraryError> {
    let mut library = Library::open_or_create(path)?;
    // The keys are random, so a batch touches pages all over their indexes.
    let cache_bytes = (limits.memory_limit() / 16).min(MOST_CACHE_BYTES);
    library.connection.pragma_update(None, "cache_size", -((cache_bytes >> 10) as i64))?;
    let memory =
        limits.memory_limit().saturating_sub(2 * BATCH_BYTES as u64 + cache_bytes).max(LEAST_JOB_BYTES / 2);
    let jobs = (memory / LEAST_JOB_BYTES).clamp(1, limits.thread_count() as u64);
    let mut each = limits.clone();
    (each.memory_bytes, each.threads) = (Some(memory / jobs), NonZeroUsize::new(1));
    let selection =
        Selection { most_bytes: memory / jobs / 4, library: path.canonicalize()?, ..selection.clone() };
    // Those that still hold are found again. Other shards may share the library, and theirs would not be.
    if selection.shard.count == 1 {
        selection.roots.iter().try_for_each(|root| library.forget_refusals(&source_of(root)))?;
    }
    let sources = Mutex::new(selection.sources());

    std::thread::scope(|scope| {
        let (sender, reports) = sync_channel(64 * jobs as usize);
        for _ in 0..jobs {
            let (reader, sender, sources, each) = (Library::open(path)?, sender.clone(), &sources, &each);
            scope.spawn(move || work(sources, reader, each, sender));
        }
        drop(sender);
        let (mut summary, mut batch, mut bytes, mut begun) =
            (Summary::default(), Vec::new(), 0, Instant::now());
        loop {
            match reports.recv_timeout(BATCH_TIME) {
                Ok(report) => {
                    let report = report?;
                    hear(summary.count(&report));
                    if let Report::Changed(change) = report {
                        bytes += size_of::<Entry>()
                            + if let Change::Store(entry) = &change { entry.original.len() } else { 0 };
                        batch.push(change);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return library.apply(batch).map(|()| summary),
            }
            if bytes >= BATCH_BYTES || begun.elapsed() >= BATCH_TIME {
                library.apply(std::mem::take(&mut batch))?;
                (bytes, begun) = (0, Instant::now());
            }
        }
    })
}

impl Summary {
    fn count<'a>(&mut self, report: &'a Report) -> Event<'a> {
        let (total, found, event) = match report {
            Report::Changed(Change::Refuse { source, reason }) => {
                (&mut self.refused, None, Event::Refused { source, reason })
            }
            Report::Changed(Change::Store(entry)) => {
                let Entry { source, facts, unfinished_after, .. } = &**entry;
                let event = Event::Stored { source, warnings: &facts.warnings };
                (&mut self.stored, Some((&facts.fate.fate, unfinished_after.is_some())), event)
            }
            Report::Unchanged { fate, is_unfinished } => {
                (&mut self.unchanged, Some((fate, *is_unfinished)), Event::Done)
            }
            Report::Skipped => (&mut self.skipped, None, Event::Done),
        };
        *total += 1;
        if let Some((fate, is_unfinished)) = found {
            *self.fates.entry(fate.clone()).or_default() += 1;
            self.unfinished += u64::from(is_unfinished);
        }
        event
    }
}
