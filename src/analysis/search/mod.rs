//! The one way to a proof. The tactics take turns in the order that the schedule gives, until one of them has it.

mod analysis;
mod schedule;
#[cfg(test)]
pub(super) mod tests;
mod turns;

pub(super) use analysis::Analysis;
pub(crate) use turns::Search;
pub use turns::{Proved, find_fate, prove};
