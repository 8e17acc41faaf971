//! Where the rows of a time series go, and how a resumed run knows which it has already written.
//!
//! A CSV file is its own record. Standard output cannot be read back, so a journal beside the checkpoint
//! names each row just before it is printed, with the place in the output file where it will stand.

use super::console;
use super::outcome::Failure;
use lifequery::picture::plot::Series;
use lifequery::report::sample::{self, CSV_HEADER, Sample, Style};
use lifequery::{BigUint, Pattern};
use serde::{Deserialize, Serialize};
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

/// By default the rows only go into the series.
#[derive(Default)]
pub struct Rows {
    style: Option<Style>,
    pub series: Series,
    /// The CSV file or, when rows go to standard output, the journal.
    record: Option<(PathBuf, File)>,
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

impl Rows {
    pub fn to_csv(path: &Path, is_resumed: bool) -> Result<Self, Failure> {
        let prepare = || {
            let (mut file, mut series) = (open(path, is_resumed)?, Series::default());
            let (length, last) =
                if is_resumed { keep_whole_rows(&mut file, &mut series)? } else { (0, None) };
            if length == 0 {
                file.write_all(CSV_HEADER.as_bytes())?;
            }
            Ok::<Self, io::Error>(Self {
                style: Some(Style::Csv),
                series,
                record: Some((path.into(), file)),
                last,
            })
        };
        prepare().map_err(|error| Failure::of_file(path, error))
    }

    pub fn to_stdout(style: Style, checkpoint: Option<&Path>, is_resumed: bool) -> Result<Self, Failure> {
        let rows = Self { style: Some(style), ..Self::default() };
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
        let sample = Sample::from(pattern);
        let bounds = sample.bounds.clone().unwrap_or_default();
        self.series.add([&sample.generation, &sample.population, &bounds.width, &bounds.height]);
        self.style.into_iter().try_for_each(|style| self.write_as(style, &sample))?;
        self.last = Some(sample.generation);
        Ok(())
    }

    fn write_as(&mut self, style: Style, sample: &Sample) -> Result<(), Failure> {
        // One write for each row, so that a kill does not split it.
        let mut row = Vec::new();
        sample::write(sample, None, style, &mut row)?;
        if let Some((path, file)) = &mut self.record {
            let written = if style == Style::Csv {
                file.write_all(&row)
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
        Ok(())
    }

    /// Puts the record on disk, so that a checkpoint is never ahead of it.
    pub fn sync(&self) {
        // A pipe cannot be synced, and a row that is lost all the same is found missing on resuming.
        self.record.iter().for_each(|(_, file)| _ = file.sync_data());
    }
}

/// Cuts an unfinished line off a CSV file, and adds the others to `series`. Returns the file's length and the generation of its last row.
fn keep_whole_rows(file: &mut File, series: &mut Series) -> io::Result<(u64, Option<BigUint>)> {
    let foreign =
        || io::Error::other("it was not written by `run --csv`, so the resumed run cannot add to it");
    if !file.metadata()?.is_file() {
        return Err(foreign());
    }
    let (mut reader, mut line, mut length, mut last) = (BufReader::new(&*file), String::new(), 0, None);
    while reader.read_line(&mut line)? > 0 {
        if length == 0 && !CSV_HEADER.starts_with(&line) {
            return Err(foreign());
        }
        if line.ends_with('\n') {
            if length > 0 {
                let field = |column: usize| line.trim_end().split(',').nth(column)?.parse::<BigUint>().ok();
                let generation = last.insert(field(0).ok_or_else(foreign)?);
                let [population, width, height] = [1, 4, 5].map(|column| field(column).unwrap_or_default());
                series.add([generation, &population, &width, &height]);
            }
            length += line.len() as u64;
        }
        line.clear();
    }
    file.set_len(length)?;
    file.seek(io::SeekFrom::End(0))?;
    Ok((length, last))
}
