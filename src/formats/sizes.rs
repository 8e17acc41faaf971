//! The largest patterns that the formats without a tree can hold.

/// The most cells along one side.
pub(super) const MAX_SIDE: u64 = 1 << 63;
/// A file that spells out more live cells than this would fill a disk.
pub(super) const MAX_WRITTEN_CELLS: u64 = 1_000_000_000;
