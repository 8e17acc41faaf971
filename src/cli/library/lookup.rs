//! What the default library knows about a pattern that another command is working on.

use crate::cli::console;
use crate::library::query::{Filter, Likeness, Order};
use crate::library::{Library, LibraryError, default_path, stem};
use crate::report::facts::Facts;
use crate::{Budget, Identity, Pattern, Rule, identify};
use std::cell::Cell;
use std::collections::HashMap;
use std::time::Duration;

/// Nobody asked for a lookup, so it does not wait for a long merge.
const PATIENCE: Duration = Duration::from_millis(500);

thread_local! {
    /// It is opened once for all the patterns of a thread, and given up at the first error.
    static LIBRARY: Cell<Option<Result<Library, LibraryError>>> = Cell::new(Some(Library::open_within(&default_path(), Some(PATIENCE))));
}

/// The first few entries that are the same object. `likeness` is called only if there is a library.
fn entries_like(likeness: impl FnOnce() -> Option<Likeness>) -> Vec<Facts> {
    let look = |library: Library| {
        let mut ids = Vec::new();
        if let like @ Some(_) = likeness() {
            ids = library.search(
                &Filter { like, ..Filter::default() },
                Order { limit: Some(5), ..Order::default() },
            )?;
        }
        let entries = library.entries(&ids).map(|entry| Ok(entry?.facts)).collect();
        LIBRARY.set(Some(Ok(library)));
        entries
    };
    LIBRARY.take().map_or(Ok(Vec::new()), |opened| opened.and_then(look)).unwrap_or_else(|error| {
        if !matches!(error, LibraryError::Missing) {
            console::warn(&default_path(), error);
        }
        Vec::new()
    })
}

/// The first few files that are the same object.
pub fn known_as(identity: &Identity) -> Vec<String> {
    entries_like(|| Some(Likeness::of(identity))).into_iter().map(|entry| entry.place().to_string()).collect()
}

/// The names that the library has for the objects of one rule.
pub struct Names {
    rule: Rule,
    budget: Budget,
    known: HashMap<String, Option<String>>,
}

impl Names {
    pub fn new(rule: &Rule, budget: &Budget) -> Self {
        Self { rule: rule.clone(), budget: budget.clone(), known: HashMap::new() }
    }

    /// The name of an entry that is this object, or else the name of its file. A file of many patterns names none of them.
    pub fn of(&mut self, apgcode: &str) -> Option<String> {
        let likeness = || {
            let object = apgcode.parse::<Pattern>().ok()?.with_rule(self.rule.clone());
            Some(Likeness::of(&identify(&object, &self.budget.limits())))
        };
        let look_up = || {
            let entries = entries_like(likeness);
            let file =
                || entries.iter().find(|entry| entry.line.is_none()).map(|entry| stem(&entry.file).into());
            entries.iter().find_map(|entry| entry.name.clone()).or_else(file)
        };
        self.known.entry(apgcode.into()).or_insert_with(look_up).clone()
    }
}
