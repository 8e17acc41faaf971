//! An entry as a row of the table `entries`.

use super::error::LibraryError;
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, ToSql, params, params_from_iter};

pub(super) struct Row {
    pub source: String,
    pub digest: String,
    pub imported_at: f64,
    /// The seconds that were allowed, if they were not enough.
    pub unfinished_after: Option<f64>,
    pub file: String,
    pub name: Option<String>,
    pub shape_key: Option<String>,
    pub facts: String,
    pub original: Vec<u8>,
    /// The values of `SEARCHED`, which only searches read.
    pub searched: Vec<Value>,
}

const NAMED: &str = "source, digest, imported_at, unfinished_after, file, name, shape_key, facts, original";
const NAMED_COUNT: usize = 9;
const SEARCHED: [&str; 12] = [
    "stem",
    "author",
    "comments",
    "rule",
    "fate",
    "period",
    "speed",
    "direction",
    "population",
    "size",
    "lifespan",
    "object_key",
];

impl Row {
    /// The query for all rows, which a condition may follow.
    pub fn select() -> String {
        format!("SELECT {NAMED}, {} FROM entries", SEARCHED.join(", "))
    }

    /// Takes a result of `select`.
    pub fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let (source, digest, imported_at, unfinished_after, file, name, shape_key, facts, original) =
            row.try_into()?;
        let searched =
            (NAMED_COUNT..NAMED_COUNT + SEARCHED.len()).map(|at| row.get(at)).collect::<Result<_, _>>()?;
        Ok(Self {
            source,
            digest,
            imported_at,
            unfinished_after,
            file,
            name,
            shape_key,
            facts,
            original,
            searched,
        })
    }

    pub fn of_source(library: &Connection, source: &str) -> Result<Option<Self>, LibraryError> {
        Ok(library
            .prepare_cached(&(Self::select() + " WHERE source = ?"))?
            .query_row([source], Self::read)
            .optional()?)
    }

    pub fn is_one_of_many(&self) -> bool {
        #[derive(serde::Deserialize)]
        struct Place {
            line: Option<u64>,
        }
        serde_json::from_str(&self.facts).is_ok_and(|place: Place| place.line.is_some())
    }

    /// Whether this row is of a newer file than `other`, or of the same file with more time.
    pub fn beats(&self, other: &Self) -> bool {
        match (self.digest == other.digest, self.unfinished_after, other.unfinished_after) {
            (false, ..) => self.imported_at > other.imported_at,
            (true, Some(own), Some(theirs)) => (own, self.imported_at) > (theirs, other.imported_at),
            (true, own, theirs) => own.is_none() && theirs.is_some(),
        }
    }
}

pub(super) fn insert(library: &Connection, row: &Row) -> Result<(), LibraryError> {
    let Row {
        source,
        digest,
        imported_at,
        unfinished_after,
        file,
        name,
        shape_key,
        facts,
        original,
        searched,
    } = row;
    let named =
        params![source, digest, imported_at, unfinished_after, file, name, shape_key, facts, original];
    let values = named.iter().copied().chain(searched.iter().map(|value| value as &dyn ToSql));
    let blanks = ", ?".repeat(NAMED_COUNT + SEARCHED.len() - 1);
    let statement = format!("INSERT INTO entries ({NAMED}, {}) VALUES (?{blanks})", SEARCHED.join(", "));
    library.prepare_cached(&statement)?.execute(params_from_iter(values))?;
    Ok(())
}
