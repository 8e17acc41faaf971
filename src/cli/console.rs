//! Standard output and standard error, kept clear of the progress bar.

use crate::report::text::harmless;
use indicatif::MultiProgress;
use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;
use std::sync::OnceLock;

static BARS: OnceLock<MultiProgress> = OnceLock::new();

pub fn bars() -> &'static MultiProgress {
    BARS.get_or_init(MultiProgress::new)
}

fn without_bars<T>(action: impl FnOnce() -> T) -> T {
    match BARS.get() {
        Some(bars) => bars.suspend(action),
        None => action(),
    }
}

/// Writes to standard output and flushes it.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> io::Result<()> {
    without_bars(|| {
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out)?;
        out.flush()
    })
}

/// One line on standard error. It may quote a file.
pub fn note(message: impl Display) {
    say(&format!("lifequery: {}", harmless(&message.to_string())));
}

pub fn warn(path: &Path, warning: impl Display) {
    note(format_args!("{}: warning: {warning}", path.display()));
}

/// Text that is already harmless. If standard error is closed there is nobody to tell.
pub fn say(text: &str) {
    without_bars(|| _ = io::stderr().write_all(format!("{text}\n").as_bytes()));
}
