//! What a job may still spend: time, work and memory, and whether it was cancelled.
//!
//! Every loop that can run long or allocate much takes a [`Budget`]. That is the one reason why the limits
//! hold in every command. A caller states them as [`Limits`], and a job that meets one ends with [`Stopped`].

mod account;
mod clock;
mod limits;
mod stopped;
#[cfg(test)]
mod tests;

pub use account::Reservation;
pub(crate) use account::ceiling_bytes;
pub(crate) use clock::Clock;
pub use limits::{Engine, Limits, Progress};
pub(crate) use stopped::MAX_COUNT_BITS;
pub use stopped::Stopped;

use account::Account;
use limits::Shared;
use num_bigint::BigUint;
use std::cmp::Ordering;
use std::io::{self, Write};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// `spend` looks at the clock once in this much work, which takes a fraction of a millisecond.
const WORK_PER_CHECK: u64 = 1 << 14;
const ITEMS_PER_PIECE: usize = 1 << 12;
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// [`Limits`] whose clock has started, with the memory that is in use under them.
///
/// Each function that takes `Limits` makes its own budget. Make one yourself so that several calls keep to
/// one deadline and one memory limit. Clones share everything.
///
/// ```
/// use lifequery::{Budget, Format, Limits, Pattern, run};
/// use std::time::Duration;
///
/// let budget = Budget::new(&Limits::default().with_timeout(Duration::from_secs(60)));
/// let later = run(&Pattern::builtin("acorn").unwrap(), &1000u32.into(), &budget.limits())?;
/// later.write_within(Format::Rle, std::io::sink(), &budget)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Budget(Arc<BudgetState>);

// A panic can leave nothing in a budget half changed.
impl std::panic::UnwindSafe for Budget {}
impl std::panic::RefUnwindSafe for Budget {}

struct BudgetState {
    limits: Limits,
    clock: Clock,
    memory: Arc<Account>,
    /// On the clock, in nanoseconds. It is `u64::MAX` when there is no timeout.
    deadline_nanos: AtomicU64,
    work: Arc<AtomicU64>,
    /// The job that this one works for, whose limits of time hold too, and which hears of the progress.
    client: RwLock<Option<Budget>>,
    report: Mutex<Report>,
}

/// What the next call of `Limits::progress` will say, and when the last one was.
struct Report {
    generations: BigUint,
    sent_at: Duration,
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl BudgetState {
    fn new(limits: &Limits, clock: Clock) -> Self {
        let (now, shared) = (clock.now(), limits.shared.as_ref());
        let own_deadline = limits.timeout.map_or(u64::MAX, |timeout| nanos(now.saturating_add(timeout)));
        let deadline = shared.map_or(own_deadline, |shared| shared.deadline_nanos.min(own_deadline));
        let memory = shared.map(|shared| &shared.memory).filter(|it| it.given_bytes == limits.memory_bytes);
        Self {
            memory: memory.cloned().unwrap_or_else(|| Account::new(limits.memory_bytes)),
            limits: limits.clone(),
            clock,
            deadline_nanos: deadline.into(),
            work: Arc::default(),
            client: RwLock::default(),
            report: Mutex::new(Report { generations: BigUint::ZERO, sent_at: now }),
        }
    }
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: &Limits) -> Self {
        let clock = limits.shared.as_ref().map_or_else(Clock::system, |shared| shared.clock.clone());
        Self::with_clock(limits, clock)
    }

    pub(crate) fn with_clock(limits: &Limits, clock: Clock) -> Self {
        Self(Arc::new(BudgetState::new(limits, clock)))
    }

    /// A part of this job whose time is its own work, so that it stops at the same place on any machine.
    pub(crate) fn for_work(&self, most_work: u64, limits: &Limits) -> Self {
        const NANOS_PER_WORK: u64 = 20;
        let work = Arc::<AtomicU64>::default();
        let counted = work.clone();
        let clock = Clock::new(move || Duration::from_nanos(NANOS_PER_WORK * counted.load(Relaxed)));
        let deadline_nanos = (NANOS_PER_WORK * most_work).into();
        Self(Arc::new(BudgetState {
            work,
            client: Some(self.clone()).into(),
            deadline_nanos,
            ..BudgetState::new(limits, clock)
        }))
    }

    /// Lets a budget that lasts for many jobs end with the one that is under way.
    pub(crate) fn work_for(&self, client: Option<Self>) {
        *self.0.client.write().unwrap_or_else(PoisonError::into_inner) = client;
    }

    /// The result of `work` with no limits, for the functions that cannot fail.
    pub(crate) fn unlimited<T>(work: impl FnOnce(&Self) -> Result<T, Stopped>) -> T {
        work(&Self::new(&Limits::none())).expect("there is no limit to meet")
    }

    /// Limits for a part of the job. That part ends at this budget's deadline, or at its own timeout if that
    /// comes first. It counts toward the same memory, unless it is given a memory limit of its own.
    pub fn limits(&self) -> Limits {
        let BudgetState { limits, clock, memory, deadline_nanos, .. } = &*self.0;
        let shared = Shared {
            clock: clock.clone(),
            memory: memory.clone(),
            deadline_nanos: deadline_nanos.load(Relaxed),
        };
        Limits { timeout: None, shared: Some(shared), ..limits.clone() }
    }

    /// The same memory with no deadline and no cancellation, for saving what is known once a job has stopped.
    pub(crate) fn overtime(&self) -> Self {
        let mut limits = Limits { cancel: None, cancel_at: None, progress: None, ..self.limits() };
        limits.shared.iter_mut().for_each(|shared| shared.deadline_nanos = u64::MAX);
        Self::new(&limits)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.given().cancel.as_ref().is_some_and(|flag| flag.load(Relaxed))
    }

    /// The limits as they were given.
    pub(crate) fn given(&self) -> &Limits {
        &self.0.limits
    }

    /// The time on this budget's clock. Only differences have a meaning.
    pub(crate) fn now(&self) -> Duration {
        self.0.clock.now()
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        let deadline = Some(self.0.deadline_nanos.load(Relaxed)).filter(|&nanos| nanos < u64::MAX)?;
        Some(Duration::from_nanos(deadline).saturating_sub(self.now()))
    }

    /// Moves the deadline by the time that `wait` takes. Waiting for another program's output is not work.
    pub(crate) fn uncounted<T>(&self, wait: impl FnOnce() -> T) -> T {
        let (started, result) = (self.now(), wait());
        let waited = nanos(self.now() - started);
        self.0.deadline_nanos.update(Relaxed, Relaxed, |deadline| deadline.saturating_add(waited));
        result
    }

    /// Fails if the job was cancelled or its time has run out. It also reports progress when that is due.
    pub fn check(&self) -> Result<(), Stopped> {
        self.check_reporting(BigUint::clone)
    }

    /// Like `check`. `generations` turns the count last given to `note_generations` into the one to report.
    pub(crate) fn check_reporting(
        &self,
        generations: impl FnOnce(&BigUint) -> BigUint,
    ) -> Result<(), Stopped> {
        let BudgetState { limits, memory, deadline_nanos, client, .. } = &*self.0;
        client.read().unwrap_or_else(PoisonError::into_inner).iter().try_for_each(Self::check)?;
        let is_late = limits.cancel_at.is_some_and(|time| Instant::now() >= time);
        if is_late || limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Stopped::Cancelled);
        }
        let now = self.now();
        if nanos(now) > deadline_nanos.load(Relaxed) {
            return Err(Stopped::Timeout);
        }
        let Some(listener) = &limits.progress else { return Ok(()) };
        let mut report = self.report();
        if now.saturating_sub(report.sent_at) >= REPORT_INTERVAL {
            report.sent_at = now;
            listener(&Progress {
                generations: generations(&report.generations),
                memory_bytes: memory.held_bytes() as u64,
            });
        }
        Ok(())
    }

    /// Sets the count for later progress reports.
    pub(crate) fn note_generations(&self, generations: &BigUint) {
        self.report().generations.clone_from(generations);
        let client = self.0.client.read().unwrap_or_else(PoisonError::into_inner);
        client.iter().for_each(|client| client.note_generations(generations));
    }

    fn report(&self) -> MutexGuard<'_, Report> {
        self.0.report.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All the work so far. Its unit is one lookup in a large hash table, or about 20 ns.
    pub(crate) fn work(&self) -> u64 {
        self.0.work.load(Relaxed)
    }

    /// Counts work, and returns the total before it.
    #[inline]
    pub(crate) fn count(&self, work: u64) -> u64 {
        self.0.work.fetch_add(work, Relaxed)
    }

    /// Counts work, and calls `check` now and then. It is cheap enough for a loop, and a tiny job always ends.
    #[inline]
    pub(crate) fn spend(&self, work: usize) -> Result<(), Stopped> {
        let before = self.count(work as u64);
        if before % WORK_PER_CHECK + work as u64 >= WORK_PER_CHECK { self.check() } else { Ok(()) }
    }

    /// `items` in short pieces, each of which is paid for before it is handed out.
    #[inline]
    pub(crate) fn pieces<'a, T>(
        &self,
        items: &'a [T],
        work_per_item: usize,
    ) -> impl Iterator<Item = Result<&'a [T], Stopped>> {
        items
            .chunks(ITEMS_PER_PIECE)
            .map(move |piece| self.spend(piece.len() * work_per_item).map(|()| piece))
    }

    /// Like `items.iter().map(convert).collect()`.
    #[inline]
    pub(crate) fn map<T, U>(&self, items: &[T], mut convert: impl FnMut(&T) -> U) -> Result<Vec<U>, Stopped> {
        let mut converted = Vec::with_capacity(items.len());
        for piece in self.pieces(items, 1) {
            converted.extend(piece?.iter().map(&mut convert));
        }
        Ok(converted)
    }

    /// Like `items.collect()`, for items that cost about a unit of work each.
    pub(crate) fn collect<T>(&self, mut items: impl Iterator<Item = T>) -> Result<Vec<T>, Stopped> {
        let mut all = Vec::new();
        loop {
            let before = all.len();
            all.extend(items.by_ref().take(ITEMS_PER_PIECE));
            self.spend(all.len() - before)?;
            if all.len() - before < ITEMS_PER_PIECE {
                return Ok(all);
            }
        }
    }

    /// An unstable sort. A long slice is first split at its median, so that there are moments to stop at.
    pub(crate) fn sort_by<T>(
        &self,
        items: &mut [T],
        order: impl Fn(&T, &T) -> Ordering + Copy,
    ) -> Result<(), Stopped> {
        const LONGEST_PLAIN_SORT: usize = 1 << 17;
        self.spend(items.len())?;
        if items.len() <= LONGEST_PLAIN_SORT || items.is_sorted_by(|a, b| order(a, b).is_le()) {
            items.sort_unstable_by(order);
            return Ok(());
        }
        let (lower, _, upper) = items.select_nth_unstable_by(items.len() / 2, order);
        self.sort_by(lower, order).and_then(|()| self.sort_by(upper, order))
    }

    pub(crate) fn sort_by_key<T, K: Ord>(
        &self,
        items: &mut [T],
        key: impl Fn(&T) -> K + Copy,
    ) -> Result<(), Stopped> {
        self.sort_by(items, |a, b| key(a).cmp(&key(b)))
    }

    /// Wraps `out` so that a write fails once the job has met a limit.
    pub fn watch<W: Write>(&self, out: W) -> impl Write + use<W> {
        Watched { out, budget: self.clone() }
    }

    /// A writer into memory, which fails once its bytes no longer fit.
    pub(crate) fn buffer(&self) -> Buffer {
        Buffer { bytes: Vec::new(), memory: self.reservation() }
    }

    /// Counts `bytes` as in use until the result is dropped, or fails if they do not fit.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Stopped> {
        let mut reservation = self.reservation();
        reservation.cover(bytes).map(|()| reservation)
    }

    /// A reservation of no bytes, which can grow.
    pub(crate) fn reservation(&self) -> Reservation {
        Reservation::new(&self.0.memory)
    }

    pub(crate) fn memory(&self) -> &Account {
        &self.0.memory
    }
}

pub(crate) struct Buffer {
    pub bytes: Vec<u8>,
    pub memory: Reservation,
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.memory.cover(self.bytes.len() + bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Watched<W> {
    out: W,
    budget: Budget,
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const BYTES_PER_WORK: usize = 8;
        self.budget.spend(bytes.len().div_ceil(BYTES_PER_WORK))?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
