//! The members of a zip archive that a later member of the same name shadows.
//!
//! The `zip` crate keeps one member for each name, so the others are found in the archive's directory itself.

use ahash::AHashSet;
use std::io::{self, Read, Seek, SeekFrom};

const SIGNATURE: &[u8] = b"PK\x01\x02";
const HEADER_BYTES: usize = 46;
/// Where a header has the lengths of the name, the extra field and the comment, which follow it in this order.
const LENGTHS_AT: [usize; 3] = [28, 30, 32];

/// A name for each shadowed member. `directory_start` is where the archive's central directory begins.
pub(super) fn shadowed_members(
    mut archive: impl Read + Seek,
    directory_start: u64,
) -> io::Result<Vec<String>> {
    let (mut seen, mut shadowed, mut header) = (AHashSet::new(), Vec::new(), [0; HEADER_BYTES]);
    archive.seek(SeekFrom::Start(directory_start))?;
    while archive.read_exact(&mut header).is_ok() && header.starts_with(SIGNATURE) {
        let [length, extra, comment] = LENGTHS_AT.map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; length.into()];
        archive.read_exact(&mut name)?;
        archive.seek_relative(i64::from(extra) + i64::from(comment))?;
        shadowed.extend(seen.replace(name).map(|name| String::from_utf8_lossy(&name).into_owned()));
    }
    Ok(shadowed)
}
