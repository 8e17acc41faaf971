//! Bytes to patterns and back. When reading, the content decides the format, never the name.

mod allowance;
mod apgcode;
mod builtin;
mod error;
mod heading;
mod life;
mod macrocell;
mod plaintext;
mod rle;
#[cfg(test)]
mod tests;
mod text;

pub use error::{ReadError, Warning, WriteError};

use crate::pattern::{Pattern, Rule, Tree};
use allowance::Allowance;
use error::{Fault, Problem};
use flate2::write::GzEncoder;
use heading::{Heading, split_tag};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::str::FromStr;

const MAX_SIDE: u64 = 1 << 63;
const MAX_WRITTEN_CELLS: u64 = 1_000_000_000;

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
}

/// How to read a pattern. Start from `ReadOptions::default()` and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's own rule, even one that is not supported.
    pub rule: Option<Rule>,
    /// The most memory that reading may take. The default is that of [`Limits`](crate::Limits).
    pub memory_bytes: Option<u64>,
}

impl Pattern {
    /// Reads a pattern in any supported format, gzipped or not.
    pub fn read(source: impl Read, options: &ReadOptions) -> Result<(Self, Vec<Warning>), ReadError> {
        parse(&text::load(source, Allowance::new(options.memory_bytes))?, options)
    }

    /// Writes the pattern, and says what the format could not keep.
    pub fn write(&self, format: Format, out: impl Write) -> Result<Vec<Warning>, WriteError> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let mut warnings = match format {
            Format::Rle => rle::write(self, &mut out),
            Format::Plaintext => plaintext::write(self, &mut out),
            Format::Macrocell => macrocell::write(self, &mut out),
            Format::Life106 => life::write_list(self, &mut out),
        }?;
        out.flush()?;
        warnings.extend(self.notes.had_marks.then_some(Warning::MarksNotKept));
        Ok(warnings)
    }

    /// Writes the pattern in the format that `path` names. A failure leaves an existing file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>, WriteError> {
        let path = path.as_ref();
        let format = Format::of_path(path)?;
        replace_file(path, |file| {
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
                return self.write(format, file);
            }
            let mut packer = GzEncoder::new(file, flate2::Compression::default());
            let warnings = self.write(format, &mut packer)?;
            packer.finish()?;
            Ok(warnings)
        })
    }
}

/// Reads the text of a pattern file, dropping any warnings.
impl FromStr for Pattern {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        parse(text, &ReadOptions::default()).map(|(pattern, _)| pattern)
    }
}

/// Fills a temporary file beside `path`, and renames it once it is safely on disk. So a failure leaves an
/// existing file whole.
pub fn replace_file<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut std::fs::File) -> Result<T, E>,
) -> Result<T, E> {
    // Renaming onto a symbolic link would replace the link.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    // `File::create_new` gives the user's usual permissions, where a temporary file would be private.
    let mut file = tempfile::Builder::new()
        .prefix(".lifequery-")
        .make_in(path.parent().unwrap_or(Path::new(".")), |name| std::fs::File::create_new(name))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    let result = fill(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|error| error.error)?;
    Ok(result)
}

type Reader = for<'a> fn(&'a str, &mut Heading) -> Result<Tree, Fault<'a>>;

fn parse(file: &str, options: &ReadOptions) -> Result<(Pattern, Vec<Warning>), ReadError> {
    // DOS ended text files with a Ctrl-Z.
    let file = file.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let (body, after_fence) = if file.starts_with("[M2]") { (file, "") } else { text::unfence(file) };
    let mut heading = Heading::default();
    heading.allowance = Allowance::new(options.memory_bytes).after(file.len());
    heading.forced_rule = options.rule.clone();
    let tree = choose_reader(body)
        .map_err(ReadError::from)
        .and_then(|read| read(body, &mut heading).map_err(|fault| fault.locate_in(file)))
        .map_err(|error| error.with_late_header(file, late_header(body)))?;
    if rle::find_header(after_fence).is_some() {
        heading.warn(Warning::SecondPattern);
    }
    Ok(heading.into_pattern(tree)?)
}

/// An RLE header that comes after prose, or in the comment that a paste without line breaks has become.
fn late_header(body: &str) -> Option<&str> {
    match text::data_lines(body).next() {
        Some(first) if text::is_rle_header(first) => None,
        Some(_) => text::data_lines(body).find_map(rle::find_header),
        None => rle::find_header(body),
    }
}

fn choose_reader(body: &str) -> Result<Reader, Problem> {
    const FOREIGN: [(&str, &str); 4] =
        [("#MCell", "an MCell file"), ("3D", "a 3D pattern"), ("<", "an HTML page"), ("PK", "a zip archive")];
    const SIGNED: [(&str, Reader); 3] =
        [("[M2]", macrocell::read), ("#Life 1.05", life::read_blocks), ("#Life 1.06", life::read_list)];
    let first_line = text::lines(body).map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    if let Some((_, reader)) = SIGNED.iter().find(|(start, _)| first_line.starts_with(start)) {
        return Ok(*reader);
    }
    if let Some((_, name)) = FOREIGN.iter().find(|(start, _)| first_line.starts_with(start)) {
        return Err(Problem::Foreign(name));
    }
    let is_block_start = |line: &str| line.trim().strip_prefix('#').is_some_and(|it| split_tag(it).0 == "P");
    Ok(match text::data_lines(body).next().ok_or(Problem::NoData)? {
        data if text::is_rle_header(data) => rle::read,
        data if apgcode::is_apgcode(data) => apgcode::read,
        data if plaintext::after_cursor_command(data).is_some() => plaintext::read,
        data if data.contains(['b', '$', '!']) => rle::read,
        _ if text::lines(body).any(is_block_start) => life::read_blocks,
        _ => plaintext::read,
    })
}
