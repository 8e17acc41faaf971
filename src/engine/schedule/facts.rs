//! All that the schedule gets to know.

use crate::budget::Engine;

/// What the caller wants its jumps for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// One state goes to a known generation. Progress reports count its generations.
    Run,
    /// Several states go the same way, with no end in sight.
    Search,
    /// Several states go the same way, each to a known generation.
    Probe,
}

/// How one attempt at a jump went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measurement {
    pub engine: Engine,
    pub seconds: f64,
    /// The base-2 logarithm of the jump's length. That of a jump on the quadtree is whole, and at least 3.
    pub length_log2: usize,
    pub work: u64,
    /// The part of the work that a longer jump would not have repeated.
    pub sweep_work: u64,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Outcome {
    Arrived {
        generations: f64,
    },
    /// The engine gave up, with the work of about 2^`generations_log2` generations done and remembered.
    GaveUp {
        generations_log2: f64,
    },
    /// The engine's tables ran out of room, and its work is lost.
    Overflowed,
    /// What the jump had in hand did not fit in memory, even with all memos dropped.
    OutOfMemory,
    /// The engine cannot take the pattern.
    Unfit,
}

/// The state of things between two turns. Some answers are dear, so they are only worked out on request.
pub(crate) trait Survey {
    fn purpose(&self) -> Purpose;

    /// The generations from the first state to this one.
    fn generations_done(&self) -> f64;

    /// The generations from this state to its goal.
    fn generations_left(&self) -> f64;

    /// Whether the tables are so near their limit that collections have begun or soon will.
    fn is_memory_tight(&self) -> bool;

    /// The share of Hashlife's recent work that went into streams of ships which pass each other.
    fn share_of_crossings(&self) -> f64;

    /// The time for advancing one block of tiles by one generation, with all threads at work.
    fn block_seconds(&self) -> f64;

    /// How many blocks of tiles the pattern covers, unless that is more than `most`.
    fn count_blocks(&self, most: f64) -> Option<f64>;

    /// See `Tuning::rotation_seconds`.
    fn rotation_seconds(&self) -> Option<f64> {
        None
    }
}
