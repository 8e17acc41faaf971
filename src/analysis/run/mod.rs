//! A pattern at a given generation.

mod check;
mod cycle_skipper;
mod session;
mod simulation;

pub use check::{Claim, Verdict, check};
pub use session::Session;
pub use simulation::{Simulation, generations, run};
