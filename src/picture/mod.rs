//! Patterns and boards as coloured squares, and those as text, PNG, GIF or SVG. It prints nothing.

mod colours;
#[cfg(feature = "cli")]
mod film;
#[cfg(feature = "cli")]
mod font;
mod labels;
#[cfg(feature = "cli")]
pub mod plot;
mod raster;
mod squares;
mod svg;
#[cfg(feature = "cli")]
pub mod terminal;
mod viewport;

pub use colours::css;
#[cfg(feature = "cli")]
pub use film::Film;
pub use labels::Labels;
pub use squares::Picture;
pub use viewport::{Viewport, united};
