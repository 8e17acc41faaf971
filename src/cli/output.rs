//! Files that appear whole or not at all.

use super::outcome::Failure;
use super::{console, signals};
use flate2::write::GzEncoder;
use lifequery::{Format, Pattern, Stopped, WriteError};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Fails once a signal has come, which lets the temporary file be removed.
pub struct Interruptible<'a> {
    file: &'a mut File,
    /// What is written after a signal is what that signal asked for.
    was_signalled: bool,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if signals::was_received() && !self.was_signalled {
            return Err(io::Error::other(Stopped::Cancelled));
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A failure or a signal leaves an existing file as it was.
pub fn save<T, E: From<io::Error> + Display>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<Interruptible>) -> Result<T, E>,
) -> Result<T, Failure> {
    let was_signalled = signals::was_received();
    let write = |file: &mut File| {
        let mut out = BufWriter::new(Interruptible { file, was_signalled });
        let result = fill(&mut out)?;
        Ok::<T, E>(out.flush().map(|()| result)?)
    };
    let saved = signals::deferred(|| lifequery::replace_file(path, write));
    if signals::was_received() && !was_signalled {
        return Err(Stopped::Cancelled.into());
    }
    saved.map_err(|error| Failure::of_file(path, error))
}

/// Like `Pattern::save`, but a signal can stop it cleanly. It gives the warnings itself.
pub fn save_pattern(path: &Path, pattern: &Pattern) -> Result<(), Failure> {
    let warnings = save(path, |out| {
        let format = Format::of_path(path)?;
        if !has_extension(path, "gz") {
            return pattern.write(format, out);
        }
        let mut packer = GzEncoder::new(out, flate2::Compression::default());
        let warnings = pattern.write(format, &mut packer)?;
        Ok::<_, WriteError>(packer.finish().map(|_| warnings)?)
    })?;
    warnings.iter().for_each(|warning| console::warn(path, warning));
    Ok(())
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Before any long work: which of `extensions` the name has, if a file can be made there.
pub fn vet(path: &Path, extensions: &[&'static str]) -> Result<&'static str, Failure> {
    vet_place(path)?;
    let found = extensions.iter().find(|wanted| has_extension(path, wanted));
    found.copied().ok_or_else(|| {
        Failure::of_file(path, format_args!("the name must end in .{}", extensions.join(" or .")))
    })
}

pub fn vet_place(path: &Path) -> Result<(), Failure> {
    let has_folder = std::path::absolute(path).is_ok_and(|full| full.parent().is_some_and(Path::is_dir));
    if path == "-" || path.is_dir() || !has_folder {
        return Err(Failure::of_file(path, "expected the name of a file in a folder that exists"));
    }
    Ok(())
}
