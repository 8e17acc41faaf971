//! The pattern library: one SQLite file of patterns and their facts. It prints nothing.

pub mod import;
pub mod query;
mod schema;
pub mod sources;
mod store;

pub use store::stem;

use rusqlite::Connection;
use std::path::{Path, PathBuf};

/// What the source of a built-in pattern starts with.
const BUILTIN: &str = "builtin:";

/// That a row's source is the parameter, or lies in that folder or archive.
const IS_UNDER: &str =
    r"instr(replace(source, '\', '/') || '/', rtrim(replace(?, '\', '/'), '/') || '/') = 1";

pub struct Library {
    connection: Connection,
}

#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("an entry is damaged: {0}")]
    Facts(#[from] serde_json::Error),
    #[error("there is no library here; `lifequery library import` makes one")]
    Missing,
    #[error("this is a database of some other program")]
    Foreign,
    #[error("this library has format {0}, from a newer lifequery; upgrade to open it")]
    Newer(usize),
    #[error("no entry is called {0:?}")]
    NoEntry(String),
    #[error("several entries are called {0:?}; give one of their sources: {1}")]
    Ambiguous(String, String),
}

/// The source of a file. Debug quoting spells out bytes that are not UTF-8, so two paths never get the same text.
fn source_of(path: &Path) -> String {
    path.to_str().map_or_else(|| format!("{path:?}"), Into::into)
}

/// The source that a user means by `path`, which may lead into an archive or be gone.
pub fn source_meant(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let resolved = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    source_of(&path.ancestors().find_map(resolved).unwrap_or(path.clone()).components().collect::<PathBuf>())
}

/// `LIFEQUERY_DB`, or else a file in the user's data folder.
pub fn default_path() -> PathBuf {
    let chosen = std::env::var_os("LIFEQUERY_DB").filter(|path| !path.is_empty());
    chosen.map_or_else(|| dirs::data_dir().unwrap_or_default().join("lifequery/library.db"), PathBuf::from)
}
