//! The error of a library command.

use crate::cli::outcome::Failure;
use crate::library::LibraryError;

/// Why a library command failed. The library's errors get its path when they are reported.
pub(super) enum CommandError {
    Library(LibraryError),
    Other(Failure),
}

impl From<LibraryError> for CommandError {
    fn from(error: LibraryError) -> Self {
        Self::Library(error)
    }
}

impl From<Failure> for CommandError {
    fn from(failure: Failure) -> Self {
        Self::Other(failure)
    }
}

impl From<std::io::Error> for CommandError {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.into())
    }
}
