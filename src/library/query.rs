//! Reading a library. What the user types is only ever a bound value.

use super::error::LibraryError;
use super::paths::{BUILTIN, IS_UNDER, source_meant};
use super::schema::Library;
use super::store::{REVISION, hex, seconds};
use crate::report::facts::Facts;
use crate::report::speed::WantedSpeed;
use crate::{BigUint, Identity};
use rusqlite::types::Value;
use rusqlite::{Row, params_from_iter};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// Both ends count. Either may be open.
pub type Span = [Option<BigUint>; 2];

/// Every condition that is set must hold.
#[derive(Default)]
pub struct Filter {
    pub text: Vec<String>,
    pub fates: Vec<String>,
    pub period: Span,
    pub population: Span,
    pub size: Span,
    pub lifespan: Span,
    /// A source, or the folder or archive that holds it.
    pub under: Option<String>,
    pub speed: Option<WantedSpeed>,
    pub rule: Option<String>,
    pub like: Option<Likeness>,
    pub leaves: Option<Remains>,
    /// Values that only the facts have, each with its path there.
    pub ranges: Vec<(&'static str, Span)>,
    pub texts: Vec<(&'static str, String)>,
    /// That of some stream of a gun.
    pub spacing: Option<Span>,
}

/// The least count of each apgcode that a census in `rule` must have.
pub struct Remains {
    pub rule: String,
    pub census: BTreeMap<String, u64>,
}

/// What finds the same object, or the same cells.
#[derive(Clone)]
pub struct Likeness {
    object_keys: Vec<u128>,
    shape_key: Option<u128>,
}

impl Likeness {
    pub fn of(identity: &Identity) -> Self {
        Self {
            object_keys: identity.object_key.iter().chain(&identity.turned_keys).copied().collect(),
            shape_key: identity.shape_key,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.object_keys.is_empty() && self.shape_key.is_none()
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Column {
    #[default]
    File,
    Name,
    Period,
    Population,
    Size,
    Lifespan,
}

#[derive(Clone, Copy, Default)]
pub struct Order {
    pub column: Column,
    pub is_reversed: bool,
    pub limit: Option<u32>,
}

pub struct Found {
    pub id: i64,
    pub facts: Facts,
}

/// How entries are ordered when nothing else tells them apart. The patterns of one file keep their order.
const TIES: &str = "file, rtrim(source, '/0123456789'), length(source), source";
const FOUND: &str = "id, source, facts";

fn found(row: &Row) -> Result<Found, LibraryError> {
    let facts = Facts::from_line(&row.get::<_, String>(2)?)?;
    Ok(Found {
        id: row.get(0)?,
        facts: Facts { source: row.get(1)?, revision: None, rule_digest: None, given_rule: None, ..facts },
    })
}

/// A numeric column is rounded from 2^63 on. This expression has the digits of the facts, as text that sorts like the number.
fn exact(column: &str) -> String {
    match column {
        "size" => format!("max({}, {})", exact("width"), exact("height")),
        field => format!("printf('%09d%s', length(facts -> '$.{field}'), facts -> '$.{field}')"),
    }
}

impl Filter {
    fn to_sql(&self, order: Order) -> (String, Vec<Value>) {
        let (mut conditions, mut values) = (vec!["TRUE".to_owned()], Vec::new());
        let mut require = |condition: &str, bound: Vec<Value>| {
            conditions.push(condition.into());
            values.extend(bound);
        };
        // In quotes, a word is no operator. Each matches the words that it begins.
        let words = self.text.iter().flat_map(|text| text.split_whitespace());
        let words: Vec<String> = words.map(|word| format!("\"{}\"*", word.replace('"', "\"\""))).collect();
        if !words.is_empty() {
            require("id IN (SELECT rowid FROM words WHERE words MATCH ?)", vec![words.join(" ").into()]);
        }
        if !self.fates.is_empty() {
            let condition = format!("fate IN (?{})", ", ?".repeat(self.fates.len() - 1));
            require(&condition, self.fates.iter().cloned().map(Value::from).collect());
        }
        for (column, [least, most]) in [
            ("period", &self.period),
            ("population", &self.population),
            ("size", &self.size),
            ("lifespan", &self.lifespan),
        ] {
            // With both ends given, SQLite prefers the index to one that would save the sorting.
            if least.is_some() || most.is_some() {
                let [low, high] =
                    [least, most].map(|end| end.as_ref().and_then(|end| i64::try_from(end).ok()));
                let low = low.unwrap_or(if least.is_some() { i64::MAX } else { 0 });
                require(
                    &format!("{column} BETWEEN ? AND ?"),
                    vec![low.into(), high.map_or(f64::INFINITY.into(), Value::from)],
                );
            }
            for (end, order) in [(least, ">="), (most, "<=")] {
                if let Some(end) = end.as_ref().filter(|end| end.bits() >= 63).map(BigUint::to_string) {
                    require(
                        &format!("{} {order} ?", exact(column)),
                        vec![format!("{:09}{end}", end.len()).into()],
                    );
                }
            }
        }
        let (speed, direction) = self.speed.clone().map(|speed| (speed.reduced, speed.direction)).unzip();
        let equal = [
            ("speed", speed),
            ("direction", direction.flatten().map(Into::into)),
            ("rule", self.rule.clone()),
        ];
        for (column, value) in equal.into_iter().filter(|(_, value)| value.is_some()) {
            require(&format!("{column} = ?"), vec![value.into()]);
        }
        if let Some(under) = &self.under {
            require(IS_UNDER, vec![under.clone().into()]);
        }
        if let Some(Likeness { object_keys, shape_key }) = &self.like {
            let keys = object_keys.iter().copied().map(Some).chain([*shape_key]);
            let condition = format!("({}shape_key = ?)", "object_key = ? OR ".repeat(object_keys.len()));
            require(&condition, keys.map(|key| key.map(hex).into()).collect());
        }
        if let Some(Remains { rule, census }) = &self.leaves {
            require("rule = ?", vec![rule.clone().into()]);
            for (apgcode, count) in census {
                require(
                    "facts ->> '$.census' ->> ? >= ?",
                    vec![apgcode.clone().into(), count.cast_signed().into()],
                );
            }
        }
        let ends = |span: &Span| {
            Vec::from_iter(span.iter().zip([0, i64::MAX]).map(|(end, open)| {
                end.as_ref().map_or(open, |end| end.try_into().unwrap_or(i64::MAX)).into()
            }))
        };
        for (path, span) in &self.ranges {
            require(&format!("facts ->> '$.{path}' BETWEEN ? AND ?"), ends(span));
        }
        for (path, text) in &self.texts {
            require(&format!("facts ->> '$.{path}' = ?"), vec![text.clone().into()]);
        }
        if let Some(span) = &self.spacing {
            require(
                "EXISTS (SELECT 1 FROM json_each(facts, '$.streams') WHERE value ->> '$.spacing' BETWEEN ? AND ?)",
                ends(span),
            );
        }
        let column = ["file", "name", "period", "population", "size", "lifespan"][order.column as usize];
        let (way, limit) =
            (if order.is_reversed { "DESC" } else { "ASC" }, order.limit.map_or(-1, i64::from));
        let rounded = match order.column {
            Column::File | Column::Name => String::new(),
            _ => format!("iif(typeof({column}) = 'real', {}, '') {way}, ", exact(column)),
        };
        let conditions = conditions.join(" AND ");
        (
            format!(
                "SELECT id FROM entries WHERE {conditions} ORDER BY {column} {way} NULLS LAST, {rounded}{TIES} LIMIT {limit}"
            ),
            values,
        )
    }
}

impl Library {
    /// Only ids, so that a slow reader of the results does not keep an import waiting.
    pub fn search(&self, filter: &Filter, order: Order) -> Result<Vec<i64>, LibraryError> {
        let (query, values) = filter.to_sql(order);
        Ok(self
            .connection
            .prepare(&query)?
            .query_map(params_from_iter(values), |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// The entries with these `ids`. One that has been removed in the meantime is left out.
    pub fn entries(&self, ids: &[i64]) -> impl Iterator<Item = Result<Found, LibraryError>> {
        let entry = |id: &i64| {
            let mut query =
                self.connection.prepare_cached(&format!("SELECT {FOUND} FROM entries WHERE id = ?"))?;
            query.query_and_then([id], found)?.next().transpose()
        };
        ids.iter().filter_map(move |id| entry(id).transpose())
    }

    /// The entries that the best kind of match gives: by source, file, file without extension, name, path, or
    /// file and line.
    fn called(&self, name: &str) -> Result<Vec<(i64, String, String)>, LibraryError> {
        const PLACE: &str = "(file || ':' || (facts ->> '$.line'))";
        let (bare, path) = (name.strip_prefix('@').unwrap_or(name), source_meant(Path::new(name)));
        let by_name = |name| ["source", "file", "stem", "name"].map(|column| (column, name));
        let by_place = [("source", &*path), (PLACE, bare)];
        for (column, value) in by_name(name).into_iter().chain(by_name(bare)).chain(by_place) {
            for exact_case in [format!("AND {column} = ?1 COLLATE BINARY"), String::new()] {
                let query = format!(
                    "SELECT id, digest, source FROM entries WHERE {column} = ?1 {exact_case} ORDER BY source"
                );
                let mut query = self.connection.prepare(&query)?;
                let rows = query.query_map([value], |row| row.try_into())?.collect::<Result<Vec<_>, _>>()?;
                if !rows.is_empty() {
                    return Ok(rows);
                }
            }
        }
        Err(LibraryError::NoEntry(name.into()))
    }

    /// One entry. If it is `only_read`, several with the same bytes count as one, and a user's file comes before
    /// a built-in pattern.
    pub fn find(&self, name: &str, only_read: bool) -> Result<i64, LibraryError> {
        let mut rows = self.called(name)?;
        if only_read && !rows.iter().all(|row| row.2.starts_with(BUILTIN)) {
            rows.retain(|row| !row.2.starts_with(BUILTIN));
        }
        if rows[1..].iter().all(|row| only_read && row.1 == rows[0].1) {
            return Ok(rows[0].0);
        }
        let sources: Vec<String> = rows.into_iter().take(8).map(|row| row.2).collect();
        Err(LibraryError::Ambiguous(name.into(), sources.join(", ")))
    }

    /// The entries that lack values of this release, or that were left unfinished in less time than `timeout`.
    pub fn outdated(&self, timeout: Option<Duration>) -> Result<Vec<i64>, LibraryError> {
        const QUERY: &str =
            "SELECT id FROM entries WHERE coalesce(facts ->> '$.revision', 1) < ? OR unfinished_after < ?";
        let mut query = self.connection.prepare(QUERY)?;
        Ok(query.query_map((REVISION, seconds(timeout)), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// How many entries have no fate, or had something left out.
    pub fn count_unfinished(&self) -> Result<u32, LibraryError> {
        Ok(self.connection.query_row("SELECT count(unfinished_after) FROM entries", [], |row| row.get(0))?)
    }

    /// How many entries of this rule and period were left without the key that finds their other phases.
    pub fn count_without_key(&self, rule: &str, period: &BigUint) -> Result<u32, LibraryError> {
        const QUERY: &str = "SELECT count(unfinished_after) FROM entries
            WHERE period = ? AND rule = ? AND object_key IS NULL AND coalesce(lifespan, 0) = 0";
        Ok(self.connection.query_row(QUERY, (period.to_string(), rule), |row| row.get(0))?)
    }

    pub fn comments(&self, id: i64) -> Result<String, LibraryError> {
        Ok(self.connection.query_row("SELECT comments FROM entries WHERE id = ?", [id], |row| row.get(0))?)
    }

    /// The ids of each group of entries that are the same object, or else the same cells.
    pub fn duplicates(&self) -> Result<Vec<Vec<i64>>, LibraryError> {
        const QUERY: &str = "SELECT json_group_array(id ORDER BY file, source) FROM entries
            GROUP BY coalesce(object_key, shape_key, digest) HAVING count(*) > 1 ORDER BY min(file), min(source)";
        let group = |row: &Row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?);
        self.connection.prepare(QUERY)?.query_and_then([], group)?.collect()
    }

    /// How many entries have each fate, then each rule, the most common first.
    pub fn counts(&self) -> Result<[Vec<(String, u32)>; 2], LibraryError> {
        let by = |column: &str| {
            let query = format!("SELECT {column}, count(*) FROM entries GROUP BY 1 ORDER BY 2 DESC, 1");
            self.connection.prepare(&query)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()
        };
        Ok([by("fate")?, by("rule")?])
    }

    /// Each source that could not be read, with the reason.
    pub fn refusals(&self) -> Result<Vec<(String, String)>, LibraryError> {
        let mut query = self.connection.prepare("SELECT source, reason FROM refusals ORDER BY source")?;
        Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_by_period_and_likeness_use_their_indexes() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library::open_or_create(&folder.path().join("test.db")).unwrap();
        let cases = [
            (
                Filter { period: [Some(3u8.into()), Some(3u8.into())], ..Filter::default() },
                "entries_by_period",
            ),
            (Filter { period: [Some(3u8.into()), None], ..Filter::default() }, "entries_by_period"),
            (
                Filter {
                    like: Some(Likeness { object_keys: vec![1, 3], shape_key: Some(2) }),
                    ..Filter::default()
                },
                "entries_by_object",
            ),
        ];
        for (filter, index) in cases {
            let (query, values) = filter.to_sql(Order::default());
            let mut plan = library.connection.prepare(&format!("EXPLAIN QUERY PLAN {query}")).unwrap();
            let steps: Vec<String> =
                plan.query_map(params_from_iter(values), |row| row.get(3)).unwrap().flatten().collect();
            assert!(steps.concat().contains(index) && !steps.concat().contains("SCAN"), "{steps:?}");
        }
    }
}
