//! What outlives a run.

#![expect(clippy::result_large_err, reason = "the public `CheckpointError` holds a rule by value")]

mod checkpoint;
mod error;
mod lock;
mod record;

pub use checkpoint::Checkpoint;
pub use error::CheckpointError;
pub(crate) use lock::Lock;
