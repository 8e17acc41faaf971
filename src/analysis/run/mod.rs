//! A pattern at a given generation.

mod check;
mod cycle_skipper;
mod far;
mod rewind;
mod session;
mod share;
mod simulation;
#[cfg(test)]
mod tests;

pub use check::{Claim, Verdict, check};
pub use rewind::{RewindError, rewind};
pub use session::Session;
pub use simulation::{Simulation, generations, run};
