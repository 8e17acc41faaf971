//! `library`: import collections, search them and keep them in order.

mod conditions;
mod error;
mod export;
mod import;
mod lookup;
mod report;
mod search;
mod upkeep;

pub use lookup::{Names, known_as};

use super::outcome::{Failure, Outcome};
use super::{console, signals};
use crate::Stopped;
use crate::library::default_path;
use clap::{Args, Subcommand};
use error::CommandError;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    command: Command,
    /// The library's file [default: $LIFEQUERY_DB, or lifequery/library.db in your data folder]
    #[arg(long, global = true, value_name = "FILE")]
    db: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Identify and store files, folders and zip archives
    #[command(after_help = "Example: lifequery library import --builtin")]
    Import(import::Options),
    /// Identify entries again, to fill in values that an earlier release did not store
    #[command(after_help = "Example: lifequery library refresh --timeout 10")]
    Refresh(import::Effort),
    /// List the entries that match every condition
    #[command(
        after_help = "Example: lifequery library search --fate spaceship --speed c/2 --sort population"
    )]
    Search(search::Options),
    /// Give all that is stored about an entry
    #[command(after_help = "Example: lifequery library show pulsar")]
    Show {
        /// A file name, with or without its extension, a pattern's name, or its path
        name: String,
    },
    /// Write the entries that match into a folder
    #[command(
        after_help = "Example: lifequery library export --fate oscillator --to oscillators --format cells"
    )]
    Export(export::Options),
    /// Write a web page with a picture, the facts and the RLE of each entry that matches
    #[command(after_help = "Example: lifequery library report --fate spaceship --to ships")]
    Report(report::Options),
    /// List the groups of entries that are the same object
    #[command(after_help = "Example: lifequery library duplicates")]
    Duplicates,
    /// Count the entries by fate and by rule, and list the files that were refused
    #[command(after_help = "Example: lifequery library stats")]
    Stats,
    /// Take entries out
    #[command(after_help = "Example: lifequery library remove pulsar")]
    Remove(upkeep::Removal),
    /// Add the entries of other libraries, such as the shards of an import
    #[command(after_help = "Example: lifequery library merge shard-1.db shard-2.db --db all.db")]
    Merge {
        #[arg(value_name = "DB", required = true)]
        others: Vec<PathBuf>,
    },
}

pub fn run(options: &Options, json: bool) -> Outcome {
    let path = &options.db.clone().unwrap_or_else(default_path);
    let result = match &options.command {
        Command::Import(options) => import::import(path, options, json),
        Command::Refresh(effort) => import::refresh(path, effort, json),
        Command::Search(options) => search::search(path, options, json),
        Command::Show { name } => search::show(path, name, json),
        Command::Export(options) => export::export(path, options, json),
        Command::Report(options) => report::report(path, options, json),
        Command::Duplicates => search::duplicates(path, json),
        Command::Stats => upkeep::stats(path, json),
        Command::Remove(removal) => upkeep::remove(path, removal, json),
        Command::Merge { others } => upkeep::merge(path, others, json),
    };
    result.map_err(|error| match error {
        CommandError::Library(_) if signals::was_received() => Stopped::Cancelled.into(),
        CommandError::Library(error) => Failure::of_file(path, error),
        CommandError::Other(failure) => failure,
    })
}

/// An import holds the lock for a second at a time, but a merge may take minutes.
pub fn on_wait(waited: Duration) -> bool {
    const QUIET_TIME: Duration = Duration::from_secs(1);
    /// After Ctrl-C, a short wait still lets an import store what it has finished.
    const GRACE: Duration = Duration::from_millis(300);
    static NOTICE: Once = Once::new();
    if waited >= QUIET_TIME {
        NOTICE.call_once(|| console::note("waiting for another process, which has the library locked"));
    }
    waited < GRACE || !signals::was_received()
}
