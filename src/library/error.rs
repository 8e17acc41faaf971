//! What can go wrong with a library.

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
