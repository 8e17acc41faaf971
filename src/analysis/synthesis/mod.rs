//! Sheets of glider syntheses, and salvos: their steps, and the cheapest way through them.

mod chain;
mod sheet;
mod step;
#[cfg(test)]
mod tests;

pub(crate) use sheet::{Synthesis, synthesis};
pub(crate) use step::Step;
