//! The pattern library: one SQLite file of patterns and their facts. It prints nothing.

mod archive;
mod earlier;
mod error;
mod examine;
pub mod import;
mod originals;
mod paths;
pub mod query;
mod queue;
mod row;
mod schema;
pub mod sources;
mod store;

pub use earlier::is_earlier;
pub use error::LibraryError;
pub use originals::Original;
pub use paths::{default_path, source_meant, stem};
pub use schema::{Library, ON_WAIT};
