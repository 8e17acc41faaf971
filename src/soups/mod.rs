//! Soup searches: Catagolue's random patterns, and the census of what they leave.
//!
//! ```
//! use lifequery::soups::{SoupSymmetry, search};
//! use lifequery::{Limits, Rule};
//!
//! let haul = search(&Rule::LIFE, SoupSymmetry::C1, "k_test", 0..100, &Limits::default())?;
//! assert_eq!(haul.soups(), 100);
//! assert!(haul.census()["xs4_33"] > haul.census()["xs6_696"]);
//! # Ok::<(), lifequery::soups::SearchError>(())
//! ```

mod dealer;
mod haul;
mod searcher;
mod span;
#[cfg(feature = "cli")]
pub(crate) mod summary;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;

pub use dealer::{SearchError, search};
pub use haul::Haul;
pub use symmetry::SoupSymmetry;
pub(crate) use {dealer::Batch, haul::HaulError, searcher::Searcher, span::Span};
