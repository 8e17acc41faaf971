//! `library search`, `show` and `duplicates`.

use super::conditions::Conditions;
use super::error::CommandError;
use crate::cli::console;
use crate::cli::outcome::{Failure, Status};
use crate::library::query::Column;
use crate::library::{Library, LibraryError};
use crate::report::facts::Facts;
use crate::report::text::harmless;
use crate::report::{identity, json_line, listing};
use clap::Args;
use std::io::Write;
use std::path::Path;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    conditions: Conditions,
    /// Print CSV in place of a table
    #[arg(long)]
    csv: bool,
}

fn facts_of(library: &Library, ids: &[i64]) -> Result<Vec<Facts>, LibraryError> {
    library.entries(ids).map(|entry| Ok(entry?.facts)).collect()
}

pub(super) fn search(path: &Path, options: &Options, json: bool) -> Result<Status, CommandError> {
    /// Entries are read, and a table's columns fitted, this many at a time.
    const PAGE: usize = 4096;
    // Clap would not see the conflict when `--json` comes before the subcommand.
    if json && options.csv {
        return Err(Failure::bad_input("--csv cannot be used with --json").into());
    }
    let (library, ids, status) = options.conditions.select(path)?;
    let extra: Option<listing::Extra> = match options.conditions.sort {
        Column::Size => Some(("size", Facts::size)),
        Column::Lifespan => Some(("lifespan", |facts| facts.lifespan.as_ref())),
        Column::File | Column::Name | Column::Period | Column::Population => None,
    };
    if options.csv {
        console::print(|out| listing::write_csv_header(out))?;
    }
    for page in ids.chunks(PAGE) {
        let page = facts_of(&library, page)?;
        console::print(|out| match (json, options.csv) {
            (true, _) => page.iter().try_for_each(|facts| json_line(facts, out)),
            (_, true) => listing::write_csv(&page, out),
            _ => listing::write_table(&page, extra, out),
        })?;
    }
    Ok(status)
}

pub(super) fn show(path: &Path, name: &str, json: bool) -> Result<Status, CommandError> {
    let library = Library::open(path)?;
    let id = library.find(name, true)?;
    let comments = library.comments(id)?;
    for facts in facts_of(&library, &[id])? {
        console::print(|out| {
            if json {
                return json_line(
                    &Facts { comments: Some(comments.lines().map(Into::into).collect()), ..facts },
                    out,
                );
            }
            identity::write_text(&facts, &[], out)?;
            comments.lines().try_for_each(|line| writeln!(out, "  # {}", harmless(line)))
        })?;
    }
    Ok(Status::Done)
}

pub(super) fn duplicates(path: &Path, json: bool) -> Result<Status, CommandError> {
    let library = Library::open(path)?;
    for (group, index) in library.duplicates()?.iter().zip(0..) {
        let entries = facts_of(&library, group)?;
        console::print(|out| {
            if json {
                let sources = Vec::from_iter(entries.iter().filter_map(|facts| facts.source.as_ref()));
                return json_line(&serde_json::json!({ "sources": sources }), out);
            }
            let name = |facts: &Facts| match (facts.line, &facts.source) {
                (None, Some(source)) => source.clone(),
                _ => facts.place().to_string(),
            };
            write!(out, "{}", if index > 0 { "\n" } else { "" })?;
            entries.iter().try_for_each(|facts| writeln!(out, "{}", harmless(&name(facts))))
        })?;
    }
    Ok(Status::Done)
}
