//! Proved answers about Game of Life patterns, by Hashlife.
//!
//! Get a [`Pattern`] by [reading](Pattern::read) a file, parsing its text or [listing](Pattern::from_cells)
//! its cells. Then:
//!
//! | To learn | Call |
//! | --- | --- |
//! | its least period, how it glides, or when it dies | [`find_fate`] |
//! | that, with its lifespan, census and statistics | [`identify`] |
//! | which independent parts it has, and where | [`objects()`] |
//! | where a smaller pattern stands in it | [`Needle::find_in`] |
//! | whether a claim about generation n holds | [`check`] |
//! | what it is after n generations | [`run`], or a [`Simulation`] to look on the way |
//! | that, for thousands of patterns in a loop | a [`Session`] |
//! | what it was n generations ago | [`rewind`] |
//! | each generation in turn | [`generations`] |
//! | each pattern of a file of many | a [`Collection`] |
//! | what millions of soups leave | `soups::search`, with the feature `reports` |
//!
//! Patterns can be [moved](Pattern::offset), [turned](Pattern::transform), [cropped](Pattern::crop) and
//! [combined](Pattern::combine) at any size. With the feature `reports`, which is on by default, results have a method
//! `to_json` that gives the line of the matching command.
//!
//! [`Limits`] bounds time, memory and threads, and a [`Budget`] lets several calls share one set of limits.
//! Generations, coordinates and populations are exact at any size. [`Board`] is a separate model: a bounded
//! grid whose cells have ages.
//!
//! The library never prints or exits, and it changes no setting of the process that it runs in.
//!
//! ```
//! use lifequery::{Fate, Limits, Pattern, find_fate};
//!
//! let pulsar = Pattern::builtin("pulsar").unwrap();
//! let Fate::Cycle(cycle) = find_fate(&pulsar, &Limits::default()) else { panic!("it oscillates") };
//! assert_eq!(cycle.period, 3u8.into());
//! ```

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "parts of most modules serve only the command")
)]

/// The examples of the README are tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(not(target_pointer_width = "64"))]
compile_error!("lifequery supports only 64-bit targets");

mod analysis;
mod board;
mod budget;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod formats;
#[cfg(feature = "cli")]
mod library;
#[cfg(test)]
mod naive;
mod pattern;
#[cfg(any(feature = "cli", feature = "python"))]
mod picture;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "reports")]
mod report;
#[cfg(feature = "reports")]
pub mod soups;
mod storage;
mod workers;

pub use analysis::{
    Answer, Claim, Cycle, Emitter, Escape, Fate, Growth, Identity, Input, Match, Matches, Needle,
    NeedleError, Object, Part, Peak, Proved, Reason, RewindError, RuleRange, Session, Simulation, Source,
    Split, Stream, Symmetry, Trend, Verdict, cell_periods, check, find_fate, generations, identify, objects,
    prove, rewind, run,
};
pub use board::{Board, BoardError};
pub use budget::{Budget, Engine, Limits, Progress, Reservation, Stopped};
#[cfg(feature = "cli")]
pub use cli::main as command_main;

pub use formats::{Collection, Format, Piece, ReadError, ReadOptions, Warning, WriteError, replace_file};
pub use num_bigint::{BigInt, BigUint};
pub use num_rational::Ratio;
pub use pattern::{
    Bounds, CountError, Operation, Orientation, OrientationError, Pattern, Rule, RuleError, parse_count,
};
pub use storage::{Checkpoint, CheckpointError};
