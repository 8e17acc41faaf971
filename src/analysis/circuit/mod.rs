//! Reflectors, eaters and conduits: what they send out, and how closely signals may follow each other.
//!
//! A file is read as a `Layout`. Signals are sent through it one at a time until it is restored, which gives a `Passage` for each.
//! A `Train` then repeats those signals at each spacing. All generations count from the file's own.

mod answer;
mod conduits;
mod demonstration;
mod error;
mod herschel;
mod layout;
mod passage;
mod replay;
mod spacings;
mod survey;
#[cfg(test)]
mod tests;
mod train;

pub(crate) use answer::{Circuit, Signal};
pub(crate) use demonstration::demonstration;
pub(crate) use error::CircuitError;
pub(super) use herschel::has_herschel;
pub(super) use survey::circuit_of;
pub(crate) use survey::circuits;
