//! `library`: import collections, search them and keep them in order.

mod export;
mod import;
mod search;
mod trouble;
mod upkeep;

use super::outcome::{Failure, Outcome};
use clap::{Args, Subcommand};
use lifequery::Identity;
use lifequery::library::query::{Filter, Likeness, Order};
use lifequery::library::{Library, LibraryError, default_path};
use std::path::PathBuf;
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
        Trouble::Library(error) => Failure::of_file(path, error),
        Trouble::Other(failure) => failure,
    })
}

/// The first few files of the default library that are the same object.
pub fn known_as(identity: &Identity) -> Vec<String> {
    /// Nobody asked for this, so it does not wait for a long merge.
    const PATIENCE: Duration = Duration::from_secs(2);
    let path = default_path();
    let look = |library: Library| {
        let filter = Filter { like: Some(Likeness::of(identity)), ..Filter::default() };
        let ids = library.search(&filter, Order { limit: Some(5), ..Order::default() })?;
        library.entries(&ids).map(|entry| Ok(entry?.facts.file)).collect()
    };
    Library::open_within(&path, PATIENCE).and_then(look).unwrap_or_else(|error| {
        if !matches!(error, LibraryError::Missing) {
            super::console::warn(&path, error);
        }
        Vec::new()
    })
}
