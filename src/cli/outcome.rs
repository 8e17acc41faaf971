//! How a command ends.

use super::console;
use crate::report::text::{harmless, remedy};
use crate::{Answer, CheckpointError, NeedleError, Stopped, WriteError};
use std::fmt::Display;
use std::io;
use std::path::Path;

/// With several patterns, the highest is returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    No = 1,
    BadInput = 2,
    Undecided = 3,
    Interrupted = 130,
    /// What a shell reports for any program whose reader has gone. It cannot be taken for a yes.
    ClosedPipe = 141,
}

impl From<Answer> for Status {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Yes => Self::Done,
            Answer::No => Self::No,
            Answer::Undecided => Self::Undecided,
        }
    }
}

impl From<Stopped> for Status {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::Cancelled => Self::Interrupted,
            Stopped::NoSuchState(_) | Stopped::OppositeBackgrounds => Self::BadInput,
            _ => Self::Undecided,
        }
    }
}

pub type Outcome = Result<Status, Failure>;

pub struct Failure {
    pub status: Status,
    pub message: String,
    /// A line of the file, before the fault and from the fault on.
    pub excerpt: Option<[String; 2]>,
}

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self { status: Status::BadInput, message: message.to_string(), excerpt: None }
    }

    pub fn of_file(path: &Path, cause: impl Display) -> Self {
        Self::bad_input(format_args!("{}: {cause}", path.display()))
    }

    /// A limit that was met while working on a file.
    pub fn of_limit(path: &Path, stopped: Stopped) -> Self {
        Self { status: stopped.into(), ..Self::of_file(path, remedy(stopped)) }
    }

    /// The file could not be written, perhaps because of a limit.
    pub fn of_write(path: &Path, error: impl Into<WriteError>) -> Self {
        match error.into() {
            WriteError::Stopped(stopped) => Self::of_limit(path, stopped),
            error => Self::of_file(path, error),
        }
    }

    pub fn of_needle(path: &Path, error: NeedleError) -> Self {
        match error {
            NeedleError::Stopped(stopped) => Self::of_limit(path, stopped),
            error => Self::of_file(path, error),
        }
    }

    pub fn of_checkpoint(path: &Path, error: CheckpointError) -> Self {
        match error {
            CheckpointError::Stopped(stopped) | CheckpointError::Write(WriteError::Stopped(stopped)) => {
                Self::of_limit(path, stopped)
            }
            error => Self::of_file(path, error),
        }
    }

    pub fn warn(self) {
        console::note(format_args!("warning: {}", self.message));
    }

    pub fn report(self) -> Status {
        if self.status != Status::ClosedPipe {
            console::note(&self.message);
        }
        if let Some([before, after]) = self.excerpt.map(|parts| parts.map(|part| harmless(&part))) {
            console::say(&format!("  {before}{after}\n  {}^", " ".repeat(before.chars().count())));
        }
        self.status
    }
}

/// An error of standard output. Those of named files go through `Failure::of_file`.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let error = match error.downcast::<Stopped>() {
            Ok(stopped) => return stopped.into(),
            Err(error) => error,
        };
        let status =
            if error.kind() == io::ErrorKind::BrokenPipe { Status::ClosedPipe } else { Status::BadInput };
        Self { status, ..Self::bad_input(format_args!("cannot write the output: {error}")) }
    }
}

impl From<Stopped> for Failure {
    fn from(stopped: Stopped) -> Self {
        Self { status: stopped.into(), ..Self::bad_input(remedy(stopped)) }
    }
}
