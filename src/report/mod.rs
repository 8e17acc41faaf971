//! Results as text, JSON, CSV or HTML, into any `Write`.

pub mod board;
pub mod cells;
pub mod circuit;
pub mod columns;
mod counts;
pub mod facts;
pub mod fate;
pub mod finds;
#[cfg(feature = "cli")]
pub mod gallery;
pub mod identity;
pub mod infobox;
mod json;
pub mod kinds;
pub mod listing;
pub mod matches;
pub mod parts;
mod place;
mod results;
pub mod sample;
pub mod speed;
pub mod synthesis;
pub mod text;
pub mod verdict;

pub use json::{Number, digits, json_line, number};
pub use place::Place;
pub use results::line_of;
