//! The independent parts of a pattern, each with its place and its fate.

mod reach;
mod split;

pub use split::{Part, Split, objects};
