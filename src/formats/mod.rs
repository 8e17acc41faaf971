//! Bytes to patterns and back. When reading, the content decides the format, never the name.

mod apgcode;
mod builtin;
mod collection;
mod error;
mod heading;
mod life;
mod line;
mod lists;
pub(crate) mod macrocell;
mod mcell;
mod options;
mod pipe;
mod plaintext;
mod read;
mod replace;
mod rle;
mod rule_file;
mod sizes;
mod source;
mod splitter;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use collection::Collection;
pub(crate) use error::{Excerpt, Problem};
pub use error::{ReadError, Warning, WriteError};
pub use options::ReadOptions;
pub(crate) use pipe::Pipe;
pub(crate) use replace::Destination;
pub use replace::replace_file;
pub(crate) use rule_file::RuleText;
pub(crate) use source::Source;
pub use splitter::Piece;
pub use write::Format;
