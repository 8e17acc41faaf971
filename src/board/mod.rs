//! The bounded board, whose cells count how long they have lived.

mod ages;
mod error;
mod read;

pub use ages::Board;
pub use error::BoardError;
