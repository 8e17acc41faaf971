//! Keeps two jobs from sharing one checkpoint.
//!
//! Each save replaces the checkpoint's file, so the lock is on another file beside it.

use super::outcome::Failure;
use lifequery::Destination;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// The system lets go of it when the process ends, however that happens.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// On a file system without locks there is none, and the job runs unguarded.
    pub fn on(checkpoint: &Path) -> Result<Option<Self>, Failure> {
        let path = match Destination::of(checkpoint).map_err(|error| Failure::of_file(checkpoint, error))? {
            Destination::File(file) => file.with_added_extension("lock"),
            Destination::Stream(_) => {
                return Err(Failure::of_file(checkpoint, "a checkpoint must be a regular file"));
            }
        };
        loop {
            let file = File::options().append(true).create(true).open(&path);
            let file = file.map_err(|error| {
                Failure::of_file(&path, format_args!("the checkpoint's lock cannot be opened: {error}"))
            })?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &path) => return Ok(Some(Self { path, _file: file })),
                // The job before this one has just removed the file.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    return Err(Failure::of_file(checkpoint, "the checkpoint is in use by another job"));
                }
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
