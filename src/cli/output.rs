//! Files that appear whole or not at all.

use super::outcome::Failure;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// A failure leaves an existing file as it was.
pub fn save(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<(), Failure> {
    let saved = lifequery::replace_file(path, |file| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    });
    saved.map_err(|error| Failure::of_file(path, error))
}
