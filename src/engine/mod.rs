//! Advances patterns. The rest of the crate sees only a `Universe` with its `State`s, and a `FixedGrid` for small patterns.
//!
//! Three engines, `hashlife`, `streamlife` and `tiles`, implement the trait in `advance`. They share one `heap` of
//! nodes and one `kernel`. For each jump, the `driver` runs the engine that the `schedule` names.

mod advance;
mod crop;
mod driver;
mod fingerprint;
mod fixed_grid;
mod hashlife;
mod heap;
mod kernel;
mod prefetch;
mod schedule;
mod state;
mod streamlife;
#[cfg(test)]
mod tests;
mod threads;
mod tiles;
mod tuning;
mod universe;

pub(crate) use fixed_grid::{Envelope, FixedGrid, Overflow};
pub(crate) use schedule::Purpose;
pub(crate) use state::State;
pub(crate) use tuning::Tuning;
pub(crate) use universe::{KnownCycle, Universe};
