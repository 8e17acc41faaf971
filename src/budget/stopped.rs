//! The ways in which a computation can meet a limit.

use std::io;

/// Counts stay below 2 to this power. The cost of a run grows with the square of it.
pub(crate) const MAX_COUNT_BITS: u64 = 100_000;

/// Why a computation ended without its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stopped {
    /// The [timeout](crate::Limits::timeout) passed.
    #[error("the time ran out")]
    Timeout,
    /// The search reached its [last generation](crate::Limits::max_generation).
    #[error("the generation limit was reached")]
    GenerationLimit,
    /// The work does not fit in the [memory limit](crate::Limits::memory_bytes), or the system refused memory.
    #[error("the pattern does not fit in {} MiB of memory", .limit_bytes >> 20)]
    OutOfMemory {
        /// The limit in force.
        limit_bytes: u64,
    },
    /// One level of the live pattern has 2^31 distinct nodes, which is as many as can be numbered.
    #[error("the pattern needs more than 2^31 nodes of one size")]
    OutOfNodeIds,
    /// The [cancel flag](crate::Limits::cancel) was set.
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
    /// The second of two patterns to [combine](crate::Pattern::combine) has a state that the first one's rule lacks.
    #[error("the first pattern's rule lacks state {0}, which the other pattern has")]
    NoSuchState(u8),
    /// Two patterns to combine have rules with B0, and only one of them has a live background.
    #[error("one pattern has a live background and the other a dead one, so they cannot be combined")]
    OppositeBackgrounds,
    /// The search saw more cells than its [limit](crate::Limits::max_population).
    #[error("the population limit was passed")]
    PopulationLimit,
}

/// Lets a limit end a read or a write. [`io::Error::downcast`] gives the cause back.
impl From<Stopped> for io::Error {
    fn from(stopped: Stopped) -> Self {
        Self::other(stopped)
    }
}
