//! Opening a library, and bringing its tables up to date.

use super::error::LibraryError;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

/// Step n takes format n to format n + 1. A released step never changes.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Life");

const TIME_BETWEEN_TRIES: Duration = Duration::from_millis(20);

/// While another process has a library locked, this hears how long the wait has been, and says whether to go on.
/// SQLite takes a plain function for the purpose, so there is one for the whole process.
pub static ON_WAIT: OnceLock<fn(Duration) -> bool> = OnceLock::new();

fn wait(tries: i32) -> bool {
    std::thread::sleep(TIME_BETWEEN_TRIES);
    ON_WAIT.get().is_none_or(|goes_on| goes_on(TIME_BETWEEN_TRIES * tries.unsigned_abs()))
}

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
        Self::open_within(path, None)
    }

    /// Waits no longer than `patience` for each lock.
    pub fn open_within(path: &Path, patience: Option<Duration>) -> Result<Self, LibraryError> {
        let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
        if has_content { Self::connect(path, patience) } else { Err(LibraryError::Missing) }
    }

    pub fn open_or_create(path: &Path) -> Result<Self, LibraryError> {
        Self::connect(path, None)
    }

    /// The journal stays SQLite's default, which leaves one file and needs no memory that machines share.
    fn connect(path: &Path, patience: Option<Duration>) -> Result<Self, LibraryError> {
        // An absolute path cannot be taken for `:memory:` or a URI.
        let path = std::path::absolute(path)?;
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut connection =
            Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
        match patience {
            Some(patience) => connection.busy_timeout(patience),
            None => connection.busy_handler(Some(wait)),
        }?;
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
