//! The binary, end to end.

mod circuits;
mod commands;
#[cfg(unix)]
mod destinations;
mod library;
mod limits;
#[cfg(unix)]
mod long_runs;
#[cfg(unix)]
mod manual;
mod many;
mod parts;
mod pictures;
mod rulespace;
#[cfg(unix)]
mod soups;
mod states;
mod stored;

use signal_hook::consts::SIGINT;
use signal_hook::flag::register_conditional_default;
use std::process::{Command, Output};
use std::sync::{Arc, Once};

/// An empty folder to run the binary in.
struct Sandbox(tempfile::TempDir);

struct Ended {
    status: i32,
    out: String,
    err: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // A shell shows a death by signal n as the status 128 + n.
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status);
        #[cfg(not(unix))]
        let signal = None::<i32>;
        Self { status: output.status.code().or(signal.map(|number| 128 + number)).unwrap(), out, err }
    }
}

impl Sandbox {
    fn new() -> Self {
        // Tests that a shell starts in the background ignore Ctrl-C. A child would inherit that, but it inherits no handler.
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| _ = register_conditional_default(SIGINT, Arc::new(true.into())).unwrap());
        Self(tempfile::tempdir().unwrap())
    }

    /// Keeps a command away from the user's own files and library.
    fn prepare<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.current_dir(&self.0).env("LIFEQUERY_DB", self.path("library.db"))
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lifequery"));
        self.prepare(command.args(line.split(' ')));
        command
    }

    fn run(&self, line: &str) -> Ended {
        self.command(line).output().unwrap().into()
    }

    /// The output of a command that must succeed.
    fn output(&self, line: &str) -> String {
        let ended = self.run(line);
        assert_eq!(ended.status, 0, "{line}: {}", ended.err);
        ended.out
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}
