//! Keeps two jobs from sharing one checkpoint.
//!
//! Each save replaces the checkpoint's file, so the lock is on another file beside it.

use super::error::CheckpointError;
use crate::formats::Destination;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// The system lets go of it when the process ends, however that happens.
pub(crate) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// On a file system without locks there is none, and the job runs unguarded.
    pub fn on(checkpoint: &Path) -> Result<Option<Self>, CheckpointError> {
        let path = match Destination::of(checkpoint).map_err(CheckpointError::Read)? {
            Destination::File(file) => file.with_added_extension("lock"),
            Destination::Stream(_) => return Err(CheckpointError::NotAFile),
        };
        loop {
            let file =
                File::options().append(true).create(true).open(&path).map_err(CheckpointError::Lock)?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &path) => return Ok(Some(Self { path, _file: file })),
                // The job before this one has just removed the file.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Err(CheckpointError::InUse),
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
    }
}

fn is_at(_file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        path.metadata().is_ok_and(|named| _file.metadata().is_ok_and(|open| open.ino() == named.ino()))
    }
    #[cfg(not(unix))]
    path.exists()
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}
