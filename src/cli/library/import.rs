//! `library import` and `refresh`.

use super::error::CommandError;
use crate::Limits;
use crate::budget::Budget;
use crate::cli::options::{MemoryOption, Timeout, shard, thread_count, timeout};
use crate::cli::outcome::{Failure, Status};
use crate::cli::rules::{RuleText, StateOptions};
use crate::cli::{console, input, meter, signals};
use crate::library::Library;
use crate::library::import::{self, Event};
use crate::library::sources::{Selection, Shard};
use crate::report::json_line;
use clap::Args;
use serde_json::json;
use std::io;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Options {
    /// Pattern files, folders and zip archives, or `-` for pasted text
    #[arg(value_name = "PATH", required_unless_present = "builtin")]
    paths: Vec<PathBuf>,
    /// Import the built-in patterns
    #[arg(long)]
    builtin: bool,
    /// Run every pattern in this rule, in place of its own; a list of apgcodes names none
    #[arg(long, value_parser = |text: &str| text.parse::<RuleText>().map(|_| text.trim().to_owned()))]
    rule: Option<String>,
    #[command(flatten)]
    states: StateOptions,
    #[command(flatten)]
    effort: Effort,
    /// Take only part K of N, counted from 1; the parts are the same on every machine
    #[arg(long, value_name = "K/N", value_parser = shard, default_value = "1/1", hide_default_value = true)]
    shard: Shard,
}

#[derive(Args)]
pub struct Effort {
    /// The time for each pattern; a later run with more tries the undecided ones again
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "1")]
    timeout: Timeout,
    /// How many patterns to work on at once [default: all cores]
    #[arg(long, visible_alias = "threads", value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    memory: MemoryOption,
}

impl Effort {
    fn limits(&self) -> Limits {
        let mut limits = self.memory.limits(self.timeout);
        limits.threads = self.jobs;
        limits
    }
}

pub(super) fn refresh(path: &Path, effort: &Effort, json: bool) -> Result<Status, CommandError> {
    let (limits, library) = (effort.limits(), Library::open(path)?);
    let ids = library.outdated(limits.timeout)?;
    let bar = meter::files_bar(|| ids.len());
    let summary = signals::deferred(|| import::refresh(path, &ids, &limits, |_| bar.inc(1)))?;
    bar.finish_and_clear();
    let (refreshed, kept, unfinished) = (summary.stored, summary.unchanged, summary.unfinished);
    console::print(|out| match json {
        true => json_line(&json!({ "refreshed": refreshed, "kept": kept, "unfinished": unfinished }), out),
        false => writeln!(out, "{refreshed} refreshed, {kept} kept as they were"),
    })?;
    Ok(conclude("refresh", unfinished))
}

/// Says what running `command` again would do.
fn conclude(command: &str, unfinished: u64) -> Status {
    if signals::was_received() {
        console::note(format_args!("interrupted; the same command completes the {command}"));
        return Status::Interrupted;
    }
    if unfinished > 0 {
        console::note(format_args!(
            "{unfinished} unfinished; {command} again with a longer --timeout to find out more"
        ));
    }
    Status::Done
}

/// The time for each pattern is no limit on a user who is still pasting.
fn pasted(pipe: &Path, effort: &Effort) -> Result<Vec<u8>, Failure> {
    let budget = &Budget::new(&effort.memory.limits(Timeout(None)));
    let mut text = budget.buffer();
    let copied = input::open(pipe, budget).and_then(|mut pipe| io::copy(&mut pipe, &mut text));
    copied.map_err(|error| Failure::of_write(pipe, error))?;
    Ok(text.bytes)
}

pub(super) fn import(path: &Path, options: &Options, json: bool) -> Result<Status, CommandError> {
    let (pipes, files): (Vec<_>, Vec<_>) = options.paths.iter().partition(|given| *given == "-");
    let absolute = |given: &PathBuf| given.canonicalize().map_err(|error| Failure::of_file(given, error));
    let selection = Selection {
        roots: files.into_iter().map(absolute).collect::<Result<_, _>>()?,
        pasted: pipes.first().map(|pipe| pasted(pipe, &options.effort)).transpose()?,
        builtin: options.builtin,
        library: path.into(),
        shard: options.shard,
        most_bytes: 0,
    };
    let (limits, mut reading) = (options.effort.limits(), options.states.reading(None));
    // The text is stored with each entry, so that reading it again gives the same pattern.
    reading.rule_name = options.rule.clone();

    let bar = meter::files_bar(|| selection.sources().count());
    let hear = |event: Event| {
        // A file may hold any number of patterns.
        bar.inc(1);
        bar.set_length(bar.length().unwrap_or(0).max(bar.position()));
        match event {
            Event::Refused { source, reason } => console::note(format_args!("refused {source}: {reason}")),
            Event::Stored { source, warnings } => {
                warnings.iter().for_each(|warning| console::warn(source.as_ref(), warning))
            }
            Event::Done => {}
        }
    };
    let summary = signals::deferred(|| import::import(path, &selection, &reading, &limits, hear))?;
    bar.finish_and_clear();
    console::print(|out| {
        if json {
            return json_line(&summary, out);
        }
        let import::Summary { stored, unchanged, refused, skipped, fates, .. } = &summary;
        writeln!(
            out,
            "{stored} stored, {unchanged} unchanged, {refused} refused, {skipped} skipped as not patterns"
        )?;
        fates.iter().try_for_each(|(fate, count)| writeln!(out, "{count:>9} {fate}"))
    })?;
    Ok(conclude("import", summary.unfinished))
}
