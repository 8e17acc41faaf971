//! How far a caller lets a computation go, and how it hears of the progress.

use super::account::{Account, limit_bytes};
use super::clock::Clock;
use num_bigint::BigUint;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// Bounds on a search, a check or a run. The default has no timeout.
///
/// ```
/// use lifequery::Limits;
/// use std::time::Duration;
///
/// let limits = Limits::default().with_timeout(Duration::from_secs(10)).with_memory_bytes(1 << 30);
/// assert_eq!(limits.memory_limit(), 1 << 30);
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Stop after this long.
    pub timeout: Option<Duration>,
    /// Searches never look past this generation.
    pub max_generation: Option<BigUint>,
    /// A search ends when it sees a generation with more cells than this. It does not look at every one.
    pub max_population: Option<u64>,
    /// The most memory that the job may take, with room for the program itself. The default is half of what
    /// the machine, or its control group, has available.
    pub memory_bytes: Option<u64>,
    /// The default is every core. Answers never depend on it.
    pub threads: Option<NonZeroUsize>,
    /// Run on this engine wherever it can. The default measures and switches. Answers never depend on it.
    pub engine: Option<Engine>,
    /// Stop within a fraction of a second once this is set.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called about ten times a second.
    pub progress: Option<OnProgress>,
    /// The job is cancelled at this time. Unlike a timeout, this has no effect on what it attempts before then.
    pub(crate) cancel_at: Option<Instant>,
    pub(crate) shared: Option<Shared>,
}

/// What a part of a job has in common with the whole. See `Budget::limits`.
#[derive(Clone)]
pub(crate) struct Shared {
    pub(super) clock: Clock,
    pub(super) deadline_nanos: u64,
    pub(super) memory: Arc<Account>,
}

impl Limits {
    /// The command line and the Python package refuse more.
    pub(crate) const MAX_THREADS: usize = 1024;

    /// Fewer jobs run at once if each would get less memory than this.
    pub(crate) const MIN_JOB_BYTES: u64 = 32 << 20;

    /// Sets [`timeout`](Self::timeout).
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sets [`max_generation`](Self::max_generation).
    pub fn with_max_generation(self, generation: impl Into<BigUint>) -> Self {
        Self { max_generation: Some(generation.into()), ..self }
    }

    /// Sets [`max_population`](Self::max_population).
    pub fn with_max_population(self, population: u64) -> Self {
        Self { max_population: Some(population), ..self }
    }

    /// Sets [`memory_bytes`](Self::memory_bytes).
    pub fn with_memory_bytes(self, bytes: u64) -> Self {
        Self { memory_bytes: Some(bytes), ..self }
    }

    /// Sets [`threads`](Self::threads). Zero stands for every core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Sets [`engine`](Self::engine).
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// Sets [`cancel`](Self::cancel).
    pub fn with_cancel(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Sets [`progress`](Self::progress).
    pub fn with_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(listener)), ..self }
    }

    /// [`memory_bytes`](Self::memory_bytes), or else its default on this machine, but no more than half of what
    /// `ulimit -v` allows.
    pub fn memory_limit(&self) -> u64 {
        limit_bytes(self.memory_bytes)
    }

    /// A size as people type it, such as `500M`, in bytes.
    #[cfg(any(feature = "cli", feature = "python"))]
    pub(crate) fn parse_memory(text: &str) -> Result<u64, &'static str> {
        const MIN_BYTES: u64 = 16 << 20;
        // A comma may be a decimal mark or group digits.
        match parse_size::Config::new().with_binary().parse_size(text) {
            Ok(bytes @ MIN_BYTES..) if !text.contains(',') => Ok(bytes),
            _ => Err("expected a size of at least 16M, with its unit, such as 500M or 1.5G"),
        }
    }

    /// How many jobs of one thread can run at once, and the limits for one of them.
    pub(crate) fn split_among_jobs(&self) -> (usize, Self) {
        let jobs = (self.memory_limit() / Self::MIN_JOB_BYTES).clamp(1, self.thread_count() as u64);
        let each = Self { shared: None, ..self.clone() };
        (jobs as usize, each.with_memory_bytes(self.memory_limit() / jobs).with_threads(1))
    }

    /// No limits at all, not even the default one on memory.
    pub(crate) fn none() -> Self {
        Self::default().with_memory_bytes(u64::MAX)
    }

    /// `threads`, or else the number of cores.
    pub(crate) fn thread_count(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

/// A way to advance a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Remembers what each square becomes. It is the fastest on regular patterns and far futures.
    Hashlife,
    /// Hashlife that keeps opposite streams of ships apart.
    Streamlife,
    /// Brute force on the parts that are changing, for chaos.
    Tiles,
}

type OnProgress = Arc<dyn Fn(&Progress) + Send + Sync>;

/// How far a computation has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Generations run so far, estimated inside a jump. In a search, the periods ruled out.
    pub generations: BigUint,
    /// The memory in use, most of which is the engine's tables.
    pub memory_bytes: u64,
}
