//! What it takes to read an entry again: its bytes, and the rule table that it ran in.
//!
//! Rule tables are in a table of their own, which is made when the first one is stored. So the format stays the same for
//! a library that has none, and an earlier release can still open one that has some.

use super::error::LibraryError;
use super::schema::Library;
use crate::formats::RuleText;
use crate::{Budget, Pattern, ReadError, ReadOptions};
use rusqlite::{Connection, OptionalExtension};

const TABLE: &str = "rule_files";

pub struct Original {
    pub bytes: Vec<u8>,
    /// The text of a rule file.
    pub rule_text: Option<String>,
    /// The rule that replaced the one in the bytes.
    pub given_rule: Option<String>,
    has_marks: bool,
}

impl Original {
    /// `options`, with the entry's rule unless they give one, and with its rule table ahead of any in their folders.
    pub fn attach_rule(&self, options: ReadOptions) -> ReadOptions {
        let rule_name =
            options.rule_name.clone().or(self.given_rule.clone().filter(|_| options.rule.is_none()));
        ReadOptions { rule_name, ..options }
            .with_rule_texts(&RuleText::all_in(self.rule_text.as_deref().unwrap_or_default(), 0))
    }

    /// Whether the bytes, read beside their rule table, run in `rule`.
    pub fn names_its_rule(&self, rule: &str, budget: &Budget) -> bool {
        let options = || ReadOptions { rule_name: None, ..self.reading() };
        self.given_rule.is_none()
            || Pattern::read_within(&self.bytes[..], &options(), budget)
                .is_ok_and(|read| read.0.rule().to_string() == rule)
    }

    fn reading(&self) -> ReadOptions {
        self.attach_rule(ReadOptions { marks: self.has_marks, ..ReadOptions::default() })
    }

    /// The pattern as it was imported.
    pub fn read(&self, budget: &Budget) -> Result<Pattern, ReadError> {
        Ok(Pattern::read_within(&self.bytes[..], &self.reading(), budget)?.0)
    }
}

impl Library {
    pub fn original(&self, id: i64) -> Result<Original, LibraryError> {
        const QUERY: &str = "SELECT original, facts ->> '$.states' IS NOT NULL, facts ->> '$.given_rule',
            facts ->> '$.rule_digest' FROM entries WHERE id = ?";
        let (bytes, has_marks, given_rule, digest): (_, _, _, Option<String>) =
            self.connection.query_row(QUERY, [id], |row| row.try_into())?;
        let text = |digest| {
            self.connection.query_row(
                &format!("SELECT text FROM {TABLE} WHERE digest = ?"),
                [digest],
                |row| row.get(0),
            )
        };
        let digest = digest.filter(|_| self.connection.table_exists(None, TABLE).unwrap_or(true));
        Ok(Original {
            bytes,
            rule_text: digest.map(text).transpose().optional()?.flatten(),
            given_rule,
            has_marks,
        })
    }
}

pub(super) fn store_rule(library: &Connection, digest: &str, text: &str) -> Result<(), LibraryError> {
    library.execute(
        &format!("CREATE TABLE IF NOT EXISTS {TABLE} (digest TEXT PRIMARY KEY, text TEXT NOT NULL)"),
        [],
    )?;
    library
        .prepare_cached(&format!("INSERT OR IGNORE INTO {TABLE} VALUES (?, ?)"))?
        .execute([digest, text])?;
    Ok(())
}

pub(super) fn copy_rules(from: &Connection, to: &Connection) -> Result<(), LibraryError> {
    if from.table_exists(None, TABLE)? {
        for row in
            from.prepare(&format!("SELECT digest, text FROM {TABLE}"))?.query_map([], |row| row.try_into())?
        {
            let (digest, text): (String, String) = row?;
            store_rule(to, &digest, &text)?;
        }
    }
    Ok(())
}
