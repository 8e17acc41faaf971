//! Proved answers about Game of Life patterns, by Hashlife.
//!
//! Get a [`Pattern`] by [reading](Pattern::read) a file, parsing its text or [listing](Pattern::from_cells)
//! its cells. Then:
//!
//! | To learn | Call |
//! | --- | --- |
//! | its least period, how it glides, or when it dies | [`find_fate`] |
//! | that, with its lifespan, census and statistics | [`identify`] |
//! | whether a claim about generation n holds | [`check`] |
//! | what it is after n generations | [`run`], or a [`Simulation`] to look on the way |
//! | each generation in turn | [`generations`] |
//!
//! [`Limits`] bounds time, memory and threads. Generations, coordinates and populations are exact at any
//! size. [`Board`] is a separate model: a bounded grid whose cells have ages.
//!
//! ```
//! use lifequery::{Fate, Limits, Pattern, find_fate};
//!
//! let pulsar = Pattern::builtin("pulsar").unwrap();
//! let Fate::Cycle(cycle) = find_fate(&pulsar, &Limits::default()) else { panic!("it oscillates") };
//! assert_eq!(cycle.period, 3u8.into());
//! ```

mod analysis;
mod board;
mod engine;
mod formats;
mod limits;
#[cfg(test)]
mod naive;
mod pattern;
mod storage;

pub use analysis::{
    Answer, Claim, Cycle, Emitter, Fate, Identity, Object, Simulation, Symmetry, Verdict, cell_periods,
    check, find_fate, generations, identify, run,
};
pub use board::{Board, BoardError};
pub use formats::{Format, ReadError, ReadOptions, Warning, WriteError, replace_file};
pub use limits::{Engine, Limits, Progress, Stopped};
pub use num_bigint::{BigInt, BigUint};
pub use num_rational::Ratio;
pub use pattern::{Bounds, CountError, Pattern, Rule, RuleError, parse_count};
pub use storage::{Checkpoint, CheckpointError};
