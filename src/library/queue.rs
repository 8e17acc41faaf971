//! Hands the patterns of an import to its jobs. A file of many patterns is shared among them.

use super::sources::Source;
use crate::formats::RuleText;
use crate::{Budget, Collection, Piece, ReadError};
use std::io::Cursor;
use std::sync::{Arc, Mutex, RwLock};

/// One pattern of a file, or the reason why the file gave none.
pub(super) struct Item {
    pub file: Arc<File>,
    /// Its place in the file, from 1.
    pub number: usize,
    pub is_last: bool,
    pub piece: Result<Piece, String>,
}

/// A source that has been read.
pub(super) struct File {
    pub path: String,
    pub name: String,
    pub is_meant: bool,
    pub bytes: Arc<[u8]>,
    pub rule_texts: Vec<Arc<RuleText>>,
}

impl File {
    /// The first pattern is known by the file's own path. The others lie under it, like the members of an archive.
    pub fn source(&self, number: usize) -> String {
        if number == 1 { self.path.clone() } else { format!("{}/{number}", self.path) }
    }
}

/// A file that is being cut into its patterns.
struct OpenFile {
    file: Arc<File>,
    rest: Option<Collection<Cursor<Arc<[u8]>>>>,
    next: Option<Result<Piece, String>>,
    number: usize,
}

impl OpenFile {
    fn new(Source { path, file: name, is_meant, bytes, rule_texts }: Source, budget: &Budget) -> Self {
        let bytes = bytes.map(Arc::<[u8]>::from).map_err(|error| error.to_string());
        let file =
            Arc::new(File { path, name, is_meant, bytes: bytes.clone().unwrap_or_default(), rule_texts });
        let open = |bytes| Collection::open(Cursor::new(bytes), budget).map_err(|error| error.to_string());
        match bytes.and_then(open) {
            Ok(mut rest) => Self { file, next: next_piece(&mut rest), rest: Some(rest), number: 0 },
            Err(reason) => Self { file, next: Some(Err(reason)), rest: None, number: 0 },
        }
    }

    fn take(&mut self) -> Option<Item> {
        let piece = std::mem::replace(&mut self.next, self.rest.as_mut().and_then(next_piece))?;
        self.number += 1;
        Some(Item { file: self.file.clone(), number: self.number, is_last: self.next.is_none(), piece })
    }
}

fn next_piece(pieces: &mut impl Iterator<Item = Result<Piece, ReadError>>) -> Option<Result<Piece, String>> {
    pieces.next().map(|piece| piece.map_err(|error| error.to_string()))
}

pub(super) struct Queue<S> {
    sources: Mutex<S>,
    /// Files that have more patterns to give. They come before any new file.
    open: Mutex<Vec<OpenFile>>,
    /// Each job reads this while it opens a file. A job that finds no work waits for them all before it leaves.
    opening: RwLock<()>,
}

impl<S: Iterator<Item = Source>> Queue<S> {
    pub fn new(sources: S) -> Self {
        Self { sources: Mutex::new(sources), open: Mutex::default(), opening: RwLock::default() }
    }

    /// `budget` covers the text of a file that this call opens.
    pub fn take(&self, budget: &Budget) -> Option<Item> {
        self.take_from_open_file().or_else(|| self.open_file(budget)).or_else(|| {
            drop(self.opening.write());
            self.take_from_open_file()
        })
    }

    fn take_from_open_file(&self) -> Option<Item> {
        let mut open = self.open.lock().ok()?;
        let item = open.last_mut()?.take()?;
        open.pop_if(|_| item.is_last);
        Some(item)
    }

    fn open_file(&self, budget: &Budget) -> Option<Item> {
        let _opening = self.opening.read();
        let source = self.sources.lock().ok()?.next()?;
        let mut file = OpenFile::new(source, budget);
        let item = file.take()?;
        self.open.lock().ok()?.extend((!item.is_last).then_some(file));
        Some(item)
    }
}
