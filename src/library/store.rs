//! Every change to a library. Each is one transaction, so a kill leaves the library sound.

use super::earlier::{forget_earlier, keep_as_earlier};
use super::error::LibraryError;
use super::originals::{copy_rules, store_rule};
use super::paths::{IS_UNDER, stem};
use super::row::{Row, insert};
use super::schema::Library;
use crate::report::{digits, facts::Facts};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

/// This rises whenever `identify` gains or corrects values, so that `library refresh` knows which entries lack them. Facts without
/// a revision have the first.
pub(super) const REVISION: u32 = 3;

/// A timeout as the column `unfinished_after` has it.
pub(super) fn seconds(timeout: Option<Duration>) -> f64 {
    timeout.map_or(f64::INFINITY, |timeout| timeout.as_secs_f64())
}

pub struct Entry {
    pub source: String,
    pub digest: String,
    /// The seconds that were allowed, if they were not enough.
    pub unfinished_after: Option<f64>,
    pub comments: String,
    pub keys: [Option<u128>; 2],
    pub facts: Facts,
    pub original: Vec<u8>,
    /// The text of the rule file that `facts` has the digest of.
    pub rule_text: Option<Arc<str>>,
}

pub enum Change {
    Store(Box<Entry>),
    /// New facts for an entry that is there, unless its file has been imported anew in the meantime.
    Refresh(Box<Entry>),
    Refuse {
        source: String,
        reason: String,
    },
    /// The file of these entries has become shorter.
    KeepAsEarlier {
        sources: Vec<String>,
    },
}

pub fn hex(hash: u128) -> String {
    format!("{hash:032x}")
}

impl Entry {
    fn into_row(self) -> Result<Row, LibraryError> {
        let facts = Facts { revision: Some(REVISION), ..self.facts };
        let (line, size) = (serde_json::to_string(&facts)?, digits(&facts.size()));
        // The columns are NUMERIC, so SQLite turns digits into numbers.
        let searched = vec![
            stem(&facts.file).to_owned().into(),
            facts.author.into(),
            self.comments.into(),
            facts.rule.into(),
            facts.fate.fate.to_string().into(),
            digits(&facts.fate.period).into(),
            facts.speed.into(),
            facts.direction.into(),
            digits(&facts.population).into(),
            size.into(),
            digits(&facts.lifespan).into(),
            self.keys[0].map(hex).into(),
        ];
        Ok(Row {
            source: self.source,
            digest: self.digest,
            imported_at: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(),
            unfinished_after: self.unfinished_after,
            file: facts.file,
            name: facts.name,
            shape_key: self.keys[1].map(hex),
            facts: line,
            original: self.original,
            searched,
        })
    }
}

/// Adds the row, unless its source has a better one. Returns whether it did. Where the two are different patterns of a
/// file of many, the other one stays as an earlier entry.
fn put(change: &Transaction, row: Row) -> Result<bool, LibraryError> {
    let old = Row::of_source(change, &row.source)?;
    let keeps_both = old
        .as_ref()
        .is_some_and(|old| old.original != row.original && (old.is_one_of_many() || row.is_one_of_many()));
    let is_taken = old.as_ref().is_none_or(|old| row.beats(old));
    if is_taken {
        change.prepare_cached(REMOVE)?.execute([&row.source])?;
        forget_earlier(change, &row)?;
        insert(change, &row)?;
    }
    let other = if is_taken { old } else { Some(row) };
    other.into_iter().filter(|_| keeps_both).try_for_each(|other| keep_as_earlier(change, other))?;
    Ok(is_taken)
}

const REMOVE: &str = "DELETE FROM entries WHERE source = ?";
const REFUSE: &str = "INSERT OR REPLACE INTO refusals (source, reason) VALUES (?, ?)";
const ACCEPT: &str = "DELETE FROM refusals WHERE source = ?";

impl Library {
    /// Taking the lock at once lets writers queue up, where they could otherwise deadlock.
    fn begin(&mut self) -> Result<Transaction<'_>, LibraryError> {
        Ok(self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?)
    }

    /// The fate and whether the entry is unfinished, if the library has these bytes from this source and
    /// `seconds` would not find out more.
    pub(super) fn settled(
        &self,
        source: &str,
        digest: &str,
        seconds: f64,
    ) -> Result<Option<(String, bool)>, LibraryError> {
        const QUERY: &str =
            "SELECT fate, unfinished_after IS NOT NULL FROM entries WHERE source = ?1 AND digest = ?2
            AND (unfinished_after IS NULL OR unfinished_after >= ?3)
            AND NOT EXISTS (SELECT 1 FROM refusals WHERE source = ?1)";
        Ok(self
            .connection
            .prepare_cached(QUERY)?
            .query_row((source, digest, seconds), |row| row.try_into())
            .optional()?)
    }

    /// The sources of the patterns that the file at `path` had after its first `count`.
    pub(super) fn numbered_after(&self, path: &str, count: usize) -> Result<Vec<String>, LibraryError> {
        // A colon is the character after the digits.
        const QUERY: &str = "SELECT source FROM entries WHERE source > ?1 || '/0' AND source < ?1 || '/:'";
        let mut query = self.connection.prepare_cached(QUERY)?;
        let is_later =
            |source: &String| source[path.len() + 1..].parse().is_ok_and(|number: usize| number > count);
        let sources = query.query_map([path], |row| row.get(0))?;
        Ok(sources.filter(|source| source.as_ref().map_or(true, is_later)).collect::<Result<_, _>>()?)
    }

    pub(super) fn apply(&mut self, changes: Vec<Change>) -> Result<(), LibraryError> {
        if changes.is_empty() {
            return Ok(());
        }
        let transaction = self.begin()?;
        for change in changes {
            match change {
                Change::Store(entry) => {
                    transaction.prepare_cached(ACCEPT)?.execute([&entry.source])?;
                    if let Some((digest, text)) =
                        entry.facts.rule_digest.as_ref().zip(entry.rule_text.as_ref())
                    {
                        store_rule(&transaction, digest, text)?;
                    }
                    put(&transaction, entry.into_row()?)?;
                }
                Change::Refresh(entry) => {
                    let row = entry.into_row()?;
                    if let Some(old) =
                        Row::of_source(&transaction, &row.source)?.filter(|old| old.digest == row.digest)
                    {
                        transaction.prepare_cached(REMOVE)?.execute([&row.source])?;
                        insert(&transaction, &Row { imported_at: old.imported_at, ..row })?;
                    }
                }
                // An entry from before the file was damaged stays.
                Change::Refuse { source, reason } => _ = transaction.execute(REFUSE, (source, reason))?,
                Change::KeepAsEarlier { sources } => {
                    for source in sources {
                        let row = Row::of_source(&transaction, &source)?;
                        transaction.prepare_cached(REMOVE)?.execute([source])?;
                        row.into_iter().try_for_each(|row| keep_as_earlier(&transaction, row))?;
                    }
                }
            }
        }
        Ok(transaction.commit()?)
    }

    /// Returns how many entries were added or replaced.
    pub fn merge(&mut self, other: &Library) -> Result<u64, LibraryError> {
        let (change, mut taken) = (self.begin()?, 0);
        for row in other.connection.prepare(&Row::select())?.query_map([], Row::read)? {
            let row = row?;
            let source = row.source.clone();
            if put(&change, row)? {
                change.prepare_cached(ACCEPT)?.execute([source])?;
                taken += 1;
            }
        }
        copy_rules(&other.connection, &change)?;
        // A file that one library refused and only the other could read has most likely been mended.
        let has_entry = |library: &Connection, source: &str| {
            library.prepare_cached("SELECT 1 FROM entries WHERE source = ?")?.exists([source])
        };
        for (source, reason) in other.refusals()? {
            if has_entry(&other.connection, &source)? || !has_entry(&change, &source)? {
                change.execute(REFUSE, (source, reason))?;
            }
        }
        change.commit()?;
        Ok(taken)
    }

    pub fn forget_refusals(&mut self, under: &str) -> Result<(), LibraryError> {
        self.connection.execute(&format!("DELETE FROM refusals WHERE {IS_UNDER}"), [under])?;
        Ok(())
    }

    pub fn remove(&mut self, ids: &[i64]) -> Result<usize, LibraryError> {
        let change = self.begin()?;
        let removed = ids
            .iter()
            .map(|id| change.execute("DELETE FROM entries WHERE id = ?", [id]))
            .sum::<Result<_, _>>()?;
        change.commit()?;
        Ok(removed)
    }
}
