//! Where the rows of a time series go, and how a resumed run knows which it has already written.
//!
//! A CSV file is its own record. Standard output cannot be read back, so a journal beside the checkpoint
//! names each row just before it is printed, with the place in the output file where it will stand.

use super::console;
use super::outcome::Failure;
use super::row_sums::RowSums;
use crate::formats::Destination;
use crate::picture::plot::Series;
use crate::report::sample::{self, CSV_HEADER, Sample, Style};
use crate::{BigUint, Pattern};
use serde::{Deserialize, Serialize};
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

pub struct Rows {
    style: Style,
    /// The CSV file or, when rows go to standard output, the journal.
    record: Option<(PathBuf, File)>,
    sums: Option<RowSums>,
    /// The generation of the last row written, by this process or an earlier one.
    pub last: Option<BigUint>,
}

#[derive(Serialize, Deserialize)]
struct JournalEntry {
    previous: Option<String>,
    generation: String,
    output_before: Option<[u64; 2]>,
}

/// The inode and length of standard output, if it is a regular file.
fn output_position() -> Option<[u64; 2]> {
    #[cfg(unix)]
    {
        use std::os::{fd::AsFd, unix::fs::MetadataExt};
        let facts = File::from(io::stdout().as_fd().try_clone_to_owned().ok()?).metadata().ok()?;
        facts.is_file().then(|| [facts.ino(), facts.len()])
    }
    #[cfg(not(unix))]
    None
}

fn open(path: &Path, is_resumed: bool) -> io::Result<File> {
    OpenOptions::new().read(is_resumed).write(true).create(true).truncate(!is_resumed).open(path)
}

fn row(sample: &Sample, style: Style) -> io::Result<Vec<u8>> {
    let mut row = Vec::new();
    sample::write(sample, None, style, &mut row).map(|()| row)
}

impl Rows {
    fn new(style: Style) -> Self {
        Self { style, record: None, sums: None, last: None }
    }

    /// `known` are generations of this run. Any rows that the file has for them must agree. All its rows go into `series`.
    pub fn to_csv(
        path: &Path,
        checkpoint: Option<&Path>,
        is_resumed: bool,
        known: &[&Pattern],
        series: Option<&mut Series>,
    ) -> Result<Self, Failure> {
        let prepare = || {
            let (destination, mut rows) = (Destination::of(path)?, Self::new(Style::Csv));
            if is_resumed && matches!(destination, Destination::Stream(_)) {
                return Err(io::Error::other(
                    "it is not a regular file, so a resumed run cannot find its last row",
                ));
            }
            rows.sums = checkpoint.map(|checkpoint| RowSums::open(checkpoint, is_resumed)).transpose()?;
            let mut file = if is_resumed { open(path, true)? } else { destination.open()? };
            if !is_resumed || rows.keep_whole_rows(&mut file, known, series)? == 0 {
                file.write_all(CSV_HEADER.as_bytes())?;
            }
            Ok(Self { record: Some((path.into(), file)), ..rows })
        };
        prepare().map_err(|error| Failure::of_file(path, error))
    }

    /// Cuts an unfinished line off a CSV file, and takes in the others. Returns the file's length.
    fn keep_whole_rows(
        &mut self,
        file: &mut File,
        known: &[&Pattern],
        mut series: Option<&mut Series>,
    ) -> io::Result<u64> {
        let foreign = |cause: &str| io::Error::other(format!("{cause}, so the resumed run cannot add to it"));
        let not_csv = || foreign("it was not written by `run --csv`");
        let known =
            known.iter().map(|&pattern| Ok((pattern.generation(), row(&pattern.into(), Style::Csv)?)));
        let known = known.collect::<io::Result<Vec<_>>>()?;
        let (mut reader, mut line, mut length) = (BufReader::new(&*file), String::new(), 0);
        while reader.read_line(&mut line)? > 0 {
            if length == 0 && !CSV_HEADER.starts_with(&line) {
                return Err(not_csv());
            }
            if length > 0 && line.ends_with('\n') {
                let field = |column: usize| line.trim_end().split(',').nth(column)?.parse::<BigUint>().ok();
                let generation = &*self.last.insert(field(0).ok_or_else(not_csv)?);
                let agrees = known.iter().all(|(at, row)| *at != generation || row == line.as_bytes());
                if !agrees
                    || !self.sums.as_mut().map_or(Ok(true), |sums| sums.vouches_for(line.as_bytes()))?
                {
                    return Err(foreign("it has the rows of another run"));
                }
                let [population, width, height] = [1, 4, 5].map(|column| field(column).unwrap_or_default());
                series
                    .iter_mut()
                    .for_each(|series| series.recall(generation, [&population, &width, &height]));
            }
            length += if line.ends_with('\n') { line.len() as u64 } else { 0 };
            line.clear();
        }
        file.set_len(length)?;
        file.seek(io::SeekFrom::End(0))
    }

    pub fn to_stdout(style: Style, checkpoint: Option<&Path>, is_resumed: bool) -> Result<Self, Failure> {
        let rows = Self::new(style);
        let Some(checkpoint) = checkpoint else { return Ok(rows) };
        let path = checkpoint.with_added_extension("rows");
        let file = open(&path, is_resumed).map_err(|error| Failure::of_file(&path, error))?;
        // A shorter entry leaves the end of a longer one behind, so only the first value counts.
        let entry =
            serde_json::Deserializer::from_reader(BufReader::new(&file)).into_iter::<JournalEntry>().next();
        let last = entry.and_then(Result::ok).and_then(|entry| {
            let was_lost = entry.output_before.is_some() && entry.output_before == output_position();
            if was_lost { entry.previous } else { Some(entry.generation) }?.parse().ok()
        });
        Ok(Self { record: Some((path, file)), last, ..rows })
    }

    pub fn write(&mut self, pattern: &Pattern) -> Result<(), Failure> {
        let (sample, style) = (Sample::from(pattern), self.style);
        // One write for each row, so that a kill does not split it.
        let row = row(&sample, style)?;
        if let Some((path, file)) = &mut self.record {
            let written = if style == Style::Csv {
                self.sums.iter_mut().try_for_each(|sums| sums.add(&row)).and_then(|()| file.write_all(&row))
            } else {
                let (previous, generation) =
                    (self.last.as_ref().map(BigUint::to_string), sample.generation.to_string());
                let entry = JournalEntry { previous, generation, output_before: output_position() };
                file.rewind().and_then(|()| file.write_all(&serde_json::to_vec(&entry)?))
            };
            written.map_err(|error| Failure::of_file(path, error))?;
        }
        if style != Style::Csv {
            console::print(|out| out.write_all(&row))?;
        }
        self.last = Some(sample.generation);
        Ok(())
    }

    /// Puts the record on disk, so that a checkpoint is never ahead of it.
    pub fn sync(&self) {
        // A pipe cannot be synced, and a row that is lost all the same is found missing on resuming.
        self.sums.iter().for_each(|sums| _ = sums.sync());
        self.record.iter().for_each(|(_, file)| _ = file.sync_data());
    }
}
