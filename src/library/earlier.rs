//! Entries for the patterns that a file of many no longer has.
//!
//! An entry is known by its place in its file, and a rewritten file has other patterns in those places. The entry that was
//! there then gets the source `PATH/earlier-HASH`, where it stays until the user removes it or the file has the pattern again.

use super::error::LibraryError;
use super::row::{Row, insert};
use rusqlite::Connection;
use twox_hash::XxHash3_128;

const PREFIX: &str = "earlier-";

/// Whether the entry of this source is of a pattern that its file had at an earlier import, and not at the last.
pub fn is_earlier(source: &str) -> bool {
    source
        .rsplit('/')
        .next()
        .and_then(|last| last.strip_prefix(PREFIX))
        .is_some_and(|hash| hash.len() == 32 && u128::from_str_radix(hash, 16).is_ok())
}

impl Row {
    /// The source of the entry's file.
    fn file_source(&self) -> &str {
        match self.source.rsplit_once('/') {
            Some((path, last)) if last != self.file && self.is_one_of_many() => path,
            _ => &self.source,
        }
    }

    /// It is the same for the same cells under the same name, so a change of comments only updates an entry.
    fn earlier_source(&self) -> String {
        let key = format!(
            "{} {}",
            self.shape_key.as_ref().unwrap_or(&self.digest),
            self.name.as_deref().unwrap_or_default()
        );
        format!("{}/{PREFIX}{:032x}", self.file_source(), XxHash3_128::oneshot(key.as_bytes()))
    }
}

/// Takes out the earlier entry for the pattern of `row`, which is about to be stored.
pub(super) fn forget_earlier(library: &Connection, row: &Row) -> Result<(), LibraryError> {
    library.prepare_cached("DELETE FROM entries WHERE source = ?")?.execute([row.earlier_source()])?;
    Ok(())
}

/// Stores `row`, which has lost its place, unless its file has the same pattern in another place.
pub(super) fn keep_as_earlier(library: &Connection, row: Row) -> Result<(), LibraryError> {
    const HAS_PATTERN: &str = "SELECT 1 FROM entries INDEXED BY entries_by_shape
        WHERE shape_key = ?1 AND name IS ?2 COLLATE BINARY AND (source = ?3 OR substr(source, 1, length(?3) + 1) = ?3 || '/')
        UNION ALL SELECT 1 FROM entries WHERE source = ?4";
    let source = row.earlier_source();
    if library.prepare_cached(HAS_PATTERN)?.exists((&row.shape_key, &row.name, row.file_source(), &source))? {
        return Ok(());
    }
    insert(library, &Row { source, ..row })
}
