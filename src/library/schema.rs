//! Opening a library, and bringing its tables up to date.

use super::error::LibraryError;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use std::path::Path;
use std::time::Duration;

/// Step n takes format n to format n + 1. A released step never changes.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Life");

/// Another import holds the file for a second at a time, but a merge may take minutes.
const PATIENCE: Duration = Duration::from_secs(3600);

pub struct Library {
    pub(super) connection: Connection,
}

fn format_of(connection: &Connection) -> Result<usize, LibraryError> {
    const QUERY: &str = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                         FROM pragma_application_id, pragma_user_version";
    match connection.query_row(QUERY, [], |row| <(i32, u32, u32)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, format, _) if format as usize <= MIGRATIONS.len() => Ok(format as usize),
        (APPLICATION_ID, format, _) => Err(LibraryError::Newer(format as usize)),
        _ => Err(LibraryError::Foreign),
    }
}

impl Library {
    pub fn open(path: &Path) -> Result<Self, LibraryError> {
        Self::open_within(path, PATIENCE)
    }

    /// Waits no longer than `patience` for each lock.
    pub fn open_within(path: &Path, patience: Duration) -> Result<Self, LibraryError> {
        let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
        if has_content { Self::connect(path, patience) } else { Err(LibraryError::Missing) }
    }

    pub fn open_or_create(path: &Path) -> Result<Self, LibraryError> {
        Self::connect(path, PATIENCE)
    }

    /// The journal stays SQLite's default, which leaves one file and works on network file systems.
    fn connect(path: &Path, patience: Duration) -> Result<Self, LibraryError> {
        // An absolute path cannot be taken for `:memory:` or a URI.
        let path = std::path::absolute(path)?;
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut connection =
            Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
        connection.busy_timeout(patience)?;
        if format_of(&connection)? < MIGRATIONS.len() {
            let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // Another process may have been first.
            MIGRATIONS[format_of(&change)?..].iter().try_for_each(|step| change.execute_batch(step))?;
            change.pragma_update(None, "application_id", APPLICATION_ID)?;
            change.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            change.commit()?;
        }
        Ok(Self { connection })
    }
}
