//! Choosing a format, and writing a pattern in it.

use super::error::{Warning, WriteError};
use super::replace::replace_file;
use super::{life, macrocell, plaintext, rle};
use crate::budget::{Budget, Limits};
use crate::pattern::{Pattern, Rule};
use flate2::write::GzEncoder;
use std::io::{BufWriter, Write};
use std::path::Path;

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`.
    Rle,
    /// A picture of the cells, `.cells`. It keeps neither position, rule nor generation.
    Plaintext,
    /// Golly's quadtree format, `.mc`.
    Macrocell,
    /// A list of cells, `.lif`. It keeps only their positions.
    Life106,
}

impl Format {
    /// The format that a file name asks for, looking past a final `.gz`.
    pub fn of_path(path: &Path) -> Result<Self, WriteError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.') {
            Some((_, "rle")) => Ok(Self::Rle),
            Some((_, "cells")) => Ok(Self::Plaintext),
            Some((_, "mc")) => Ok(Self::Macrocell),
            Some((_, "lif" | "life")) => Ok(Self::Life106),
            _ => Err(WriteError::UnknownFormat),
        }
    }

    /// Fails if the format cannot hold the states of `rule`.
    pub(crate) fn vet(self, rule: &Rule) -> Result<(), WriteError> {
        let has_states = matches!(self, Self::Rle | Self::Macrocell);
        if has_states || rule.is_plain() { Ok(()) } else { Err(WriteError::NoStates) }
    }
}

impl Pattern {
    /// Writes the pattern, and says what the format could not keep.
    pub fn write(&self, format: Format, out: impl Write) -> Result<Vec<Warning>, WriteError> {
        self.write_within(format, out, &Budget::new(&Limits::none()))
    }

    /// Like [`write`](Self::write), but it stops at the limits of `budget`.
    pub fn write_within(
        &self,
        format: Format,
        out: impl Write,
        budget: &Budget,
    ) -> Result<Vec<Warning>, WriteError> {
        format.vet(&self.rule)?;
        let scan_bytes = if format == Format::Macrocell { 0 } else { self.dot_tree().scan_bytes() };
        let _memory = (self.reserve_in(budget)?, budget.reserve(scan_bytes)?);
        let mut out = BufWriter::with_capacity(1 << 16, budget.watch(out));
        let mut warnings = match format {
            Format::Rle => rle::write(self, &mut out, budget),
            Format::Plaintext => plaintext::write(self, &mut out),
            Format::Macrocell => macrocell::write(self, &mut out, budget),
            Format::Life106 => life::write_list(self, &mut out),
        }?;
        out.flush()?;
        warnings.extend(self.notes.had_marks.then_some(Warning::MarksNotKept));
        Ok(warnings)
    }

    /// Writes the pattern in the format that `path` names. A failure leaves an existing file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>, WriteError> {
        self.save_within(path, &Budget::new(&Limits::none()))
    }

    /// Like [`save`](Self::save), but it stops at the limits of `budget`.
    pub fn save_within(&self, path: impl AsRef<Path>, budget: &Budget) -> Result<Vec<Warning>, WriteError> {
        let path = path.as_ref();
        let format = Format::of_path(path)?;
        replace_file(path, |file| {
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
                return self.write_within(format, file, budget);
            }
            let mut packer = GzEncoder::new(file, flate2::Compression::default());
            let warnings = self.write_within(format, &mut packer, budget)?;
            packer.finish()?;
            Ok(warnings)
        })
    }
}
