//! What can go wrong with a checkpoint.

use crate::budget::Stopped;
use crate::formats::WriteError;
use crate::pattern::Rule;

/// Why a checkpoint could not be used or saved. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// It exists but could not be read.
    #[error("cannot read the checkpoint: {0}")]
    Read(std::io::Error),
    /// It could not be saved, as on a full disk.
    #[error("cannot save the checkpoint, so any earlier one is kept: {0}")]
    Write(WriteError),
    /// It is some other file.
    #[error("this file is not a lifequery checkpoint")]
    NotACheckpoint,
    /// Its checksum fails.
    #[error("the checkpoint is damaged or cut short")]
    Damaged,
    /// Its format is not known to this release.
    #[error("the checkpoint was written by a newer version of lifequery")]
    NewerVersion,
    /// It started from other cells, another position or another generation, or it has other marks or another table.
    #[error("the checkpoint belongs to another pattern")]
    OtherPattern,
    /// It runs in this rule, which is not the pattern's.
    #[error("the checkpoint belongs to another rule, {0}")]
    OtherRule(Rule),
    /// It is of a search where a run was wanted, or the reverse.
    #[error("the checkpoint belongs to another kind of job: a run and a search cannot share one")]
    OtherJob,
    /// Reading it met a limit.
    #[error("cannot read the checkpoint: {0}")]
    Stopped(#[from] Stopped),
    /// It runs in the rule table of this name, which is not the pattern's rule.
    #[error("the checkpoint belongs to another rule, {0}")]
    OtherTable(String),
    /// Another job, in this process or another, holds its lock.
    #[error("the checkpoint is in use by another job")]
    InUse,
    /// The file beside it that holds its lock could not be opened.
    #[error("the checkpoint's lock cannot be opened: {0}")]
    Lock(std::io::Error),
    /// Its path names a pipe or a device.
    #[error("a checkpoint must be a regular file")]
    NotAFile,
}
