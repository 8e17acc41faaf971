//! Bytes to patterns and back. When reading, the content decides the format, never the name.

mod apgcode;
mod builtin;
mod error;
mod heading;
mod life;
pub(crate) mod macrocell;
mod plaintext;
mod read;
mod replace;
mod rle;
mod sizes;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub(crate) use error::{Excerpt, Problem};
pub use error::{ReadError, Warning, WriteError};
pub use read::ReadOptions;
pub use replace::replace_file;
pub(crate) use source::Source;
pub use write::Format;
