//! Why a value is missing from a result.

use crate::budget::Stopped;

/// Why a value was left out. A higher limit helps only with the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "reports",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Reason {
    /// The time ran out, or clearly would have.
    Timeout,
    /// The work does not fit in memory.
    Memory,
    /// The job was cancelled.
    Interrupted,
    /// The work is past a fixed cap, or no proof of this release covers the case.
    Cap,
    /// The pattern's rule does not allow it.
    Rule,
}

impl From<Stopped> for Reason {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::Timeout => Self::Timeout,
            Stopped::OutOfMemory { .. } => Self::Memory,
            Stopped::Cancelled => Self::Interrupted,
            _ => Self::Cap,
        }
    }
}
