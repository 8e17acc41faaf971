//! What outlives a run.

mod checkpoint;
mod record;

pub use checkpoint::{Checkpoint, CheckpointError};
