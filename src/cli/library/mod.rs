//! `library`: import collections, search them and keep them in order.

mod export;
mod import;
mod search;
mod trouble;
mod upkeep;

use super::outcome::{Failure, Outcome};
use super::{console, signals};
use clap::{Args, Subcommand};
use lifequery::library::query::{Filter, Likeness, Order};
use lifequery::library::{Library, LibraryError, default_path};
use lifequery::{Identity, Stopped};
use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;
use trouble::Trouble;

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
        Command::Search(options) => search::search(path, options, json),
        Command::Show { name } => search::show(path, name, json),
        Command::Export(options) => export::export(path, options, json),
        Command::Duplicates => search::duplicates(path, json),
        Command::Stats => upkeep::stats(path, json),
        Command::Remove(removal) => upkeep::remove(path, removal, json),
        Command::Merge { others } => upkeep::merge(path, others, json),
    };
    result.map_err(|trouble| match trouble {
        Trouble::Library(_) if signals::was_received() => Stopped::Cancelled.into(),
        Trouble::Library(error) => Failure::of_file(path, error),
        Trouble::Other(failure) => failure,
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

/// The first few files of the default library that are the same object.
pub fn known_as(identity: &Identity) -> Vec<String> {
    /// Nobody asked for this, so it does not wait for a long merge.
    const PATIENCE: Duration = Duration::from_millis(500);
    thread_local! {
        /// It is opened once for all the patterns of a thread, and given up at the first error.
        static LIBRARY: Cell<Option<Result<Library, LibraryError>>> = Cell::new(Some(Library::open_within(&default_path(), Some(PATIENCE))));
    }
    let look = |library: Library| {
        let filter = Filter { like: Some(Likeness::of(identity)), ..Filter::default() };
        let ids = library.search(&filter, Order { limit: Some(5), ..Order::default() })?;
        let files = library.entries(&ids).map(|entry| Ok(entry?.facts.file)).collect();
        LIBRARY.set(Some(Ok(library)));
        files
    };
    LIBRARY.take().map_or(Ok(Vec::new()), |opened| opened.and_then(look)).unwrap_or_else(|error| {
        if !matches!(error, LibraryError::Missing) {
            console::warn(&default_path(), error);
        }
        Vec::new()
    })
}
