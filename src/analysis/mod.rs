//! Questions about a pattern. Each returns a plain result.

mod check;
mod factors;
mod fate;
mod lookout;
mod refine;
mod scout;
mod search;
mod simulation;
mod strides;
#[cfg(test)]
mod tests;

pub use check::{Claim, Verdict, check};
pub use fate::{Answer, Cycle, Fate};
pub use search::find_fate;
pub(crate) use search::{Bookmark, Search};
pub use simulation::{Simulation, generations, run};
