//! Lets a resumed run tell its own CSV rows from those of another run.
//!
//! A file beside the checkpoint gets a checksum of each row, just before the row is written.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use twox_hash::XxHash3_128;

type Sum = [u8; 8];

pub struct RowSums {
    file: BufReader<File>,
    /// A checkpoint from a release that kept no sums has none to compare with.
    is_new: bool,
    count: u64,
}

fn sum(row: &[u8]) -> Sum {
    (XxHash3_128::oneshot(row) as u64).to_le_bytes()
}

impl RowSums {
    pub fn open(checkpoint: &Path, is_resumed: bool) -> io::Result<Self> {
        let path = checkpoint.with_added_extension("sums");
        let is_new = !is_resumed || !path.exists();
        let file = File::options().read(true).write(true).create(true).truncate(is_new).open(path)?;
        Ok(Self { file: BufReader::new(file), is_new, count: 0 })
    }

    /// Whether `row`, the next one of the CSV file, is the one that this run wrote there.
    pub fn vouches_for(&mut self, row: &[u8]) -> io::Result<bool> {
        if self.is_new {
            return self.add(row).map(|()| true);
        }
        let mut known = Sum::default();
        self.count += 1;
        Ok(self.file.read_exact(&mut known).is_ok() && known == sum(row))
    }

    /// `row` comes after those seen so far. It takes the place of any sum whose row was lost.
    pub fn add(&mut self, row: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.count * size_of::<Sum>() as u64))?;
        self.count += 1;
        self.file.get_mut().write_all(&sum(row))
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.get_ref().sync_data()
    }
}
