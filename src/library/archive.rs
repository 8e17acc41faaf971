//! What an import needs to know of a zip archive's members: their names, and which of them are rule files.

use crate::formats::RuleText;
use ahash::AHashSet;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use zip::ZipArchive;

const SIGNATURE: &[u8] = b"PK\x01\x02";
const HEADER_BYTES: usize = 46;
/// Where a header has the lengths of the name, the extra field and the comment, which follow it in this order.
const LENGTHS_AT: [usize; 3] = [28, 30, 32];

/// Some programs for Windows write a backslash after a folder.
pub(super) fn member_name(archive: &ZipArchive<impl Read + Seek>, index: usize) -> Option<String> {
    Some(
        archive
            .name_for_index(index)?
            .map_or_else(|_| format!("member {index}.rle"), |name| name.replace('\\', "/")),
    )
}

/// The members called `NAME.rule` with their rules, as far as `most_bytes` go for all together.
pub(super) fn rule_files(
    archive: &mut ZipArchive<impl Read + Seek>,
    mut most_bytes: u64,
) -> Vec<(String, Arc<RuleText>)> {
    let count = archive.len();
    let read = |index: usize| {
        let (member, mut bytes) = (member_name(archive, index)?, Vec::new());
        let name = member.rsplit('/').next()?.strip_suffix(".rule")?;
        most_bytes -= archive.by_index(index).ok()?.take(most_bytes).read_to_end(&mut bytes).ok()? as u64;
        let text = RuleText::of_file(name, &String::from_utf8_lossy(&bytes)).filter(|_| most_bytes > 0)?;
        Some((member, text))
    };
    (0..count).filter_map(read).collect()
}

/// A name for each member that a later one of the same name shadows. The `zip` crate keeps only the last, so the others
/// are found in the archive's central directory, which begins at `directory_start`.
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
