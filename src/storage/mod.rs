//! What outlives a run.

mod checkpoint;
mod error;
mod record;

pub use checkpoint::Checkpoint;
pub use error::CheckpointError;
