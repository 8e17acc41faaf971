//! How far a computation may go, and how it reports on its way.

use crate::pattern::MAX_COUNT_BITS;
use num_bigint::BigUint;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// Bounds on a search, a check or a run. The default has no timeout: set the fields that you need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Stop after this long.
    pub timeout: Option<Duration>,
    /// Searches never look past this generation.
    pub max_generation: Option<BigUint>,
    /// The most memory that the process may use. The default is half of what the machine, or its
    /// control group, has available.
    pub memory_bytes: Option<u64>,
    /// The default is every core. Answers never depend on it.
    pub threads: Option<NonZeroUsize>,
    /// Run on this engine wherever it can. The default measures and switches. Answers never depend on it.
    pub engine: Option<Engine>,
    /// Stop within a fraction of a second once this is set.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called about ten times a second.
    pub progress: Option<OnProgress>,
}

impl Limits {
    /// [`memory_bytes`](Self::memory_bytes), or else its default on this machine.
    pub fn memory_limit(&self) -> u64 {
        memory_limit(self.memory_bytes)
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
    /// The size of the engine's tables.
    pub memory_bytes: u64,
}

/// Why a computation ended without its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stopped {
    /// [`Limits::timeout`] passed.
    #[error("the time ran out")]
    Timeout,
    /// The search reached [`Limits::max_generation`].
    #[error("the generation limit was reached")]
    GenerationLimit,
    /// The live pattern does not fit in [`Limits::memory_bytes`], or the system refused memory.
    #[error("the pattern does not fit in {} MiB of memory", .limit_bytes >> 20)]
    OutOfMemory {
        /// The limit in force.
        limit_bytes: u64,
    },
    /// One level of the live pattern has 2^31 distinct nodes, which is as many as can be numbered.
    #[error("the pattern needs more than 2^31 nodes of one size")]
    OutOfNodeIds,
    /// [`Limits::cancel`] was set.
    #[error("interrupted")]
    Cancelled,
    /// The count is past the limit that [`parse_count`](crate::parse_count) also has.
    #[error("the count is past the limit of 2^{MAX_COUNT_BITS} - 1")]
    CountTooLarge,
    /// Showing that a period is the least needs its prime factors, and they were out of reach.
    #[error("the count has a factor too large to split into primes")]
    Unfactored,
    /// The pattern was given a rule whose bounded grid does not hold it.
    #[error("the pattern has live cells outside its bounded grid")]
    OutsideGrid,
    /// On a grid that is infinite in one direction, the pattern is longer than about 2^33 cells.
    #[error("the pattern is past the limit of 2^33 cells along an infinite strip")]
    StripTooLong,
}

/// Code, stacks, buffers and the allocator's slack.
pub(crate) const PROCESS_BYTES: usize = 6 << 20;

/// What is safe to assume of any machine, so that small jobs need not ask the system.
pub(crate) const MODEST_BYTES: u64 = 32 << 20;

/// The default where the system does not say how much memory it has.
const UNKNOWN_MACHINE_BYTES: u64 = 2 << 30;

/// The given limit, or else the default one.
pub(crate) fn memory_limit(given_bytes: Option<u64>) -> u64 {
    static DEFAULT: LazyLock<u64> = LazyLock::new(|| {
        let Ok(mut system) = sysinfo::System::new() else { return UNKNOWN_MACHINE_BYTES };
        system.refresh_memory();
        let own = sysinfo::get_current_pid().ok().and_then(|pid| {
            let (which, what) =
                (sysinfo::ProcessesToUpdate::Some(&[pid]), sysinfo::ProcessRefreshKind::nothing());
            system.refresh_processes_specifics(which, false, what);
            system.process(pid)?.cgroup_limits()
        });
        let groups = [own, system.cgroup_limits()].into_iter().flatten().map(|group| group.total_memory);
        (groups.fold(system.available_memory(), u64::min) / 2).max(MODEST_BYTES)
    });
    given_bytes.unwrap_or_else(|| *DEFAULT)
}
