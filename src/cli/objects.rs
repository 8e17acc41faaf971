//! `objects`: the independent parts of a generation.

use super::library::Names;
use super::meter::Meter;
use super::options::{EngineOptions, PATTERN_HELP, Timeout, timeout};
use super::outcome::{Failure, Outcome, Status};
use super::{console, input, output, splitting};
use crate::cli::options::signed_count;
use crate::report::fate::FateFields;
use crate::report::parts::{self, Entry};
use crate::report::text::remedy;
use crate::{Budget, Fate, Format, Part, objects};
use clap::Args;
use num_bigint::BigInt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Parts are printed, and a table's columns fitted, this many at a time.
const PAGE: usize = 4096;
/// A search that takes all the time leaves few parts, and this is enough to save them.
const MIN_SAVING_TIME: Duration = Duration::from_millis(200);

#[derive(Args)]
pub struct Options {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Split generation N
    #[arg(long, value_name = "N", value_parser = signed_count, default_value = "0")]
    gens: BigInt,
    /// Split the generation of the lifespan, where the parts are the objects of the census
    #[arg(long, conflicts_with = "gens")]
    settled: bool,
    /// Save each part in FOLDER, as RLE that keeps its position
    #[arg(long, value_name = "FOLDER")]
    to: Option<PathBuf>,
    /// Give up proving and saving after this long; `none` for no limit
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "60")]
    timeout: Timeout,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn split(options: &Options, json: bool) -> Outcome {
    let Options { engine, pattern: path, .. } = options;
    let (budget, began) = (&engine.budget(options.timeout), Instant::now());
    let pattern = input::load(path, engine, budget)?;
    splitting::vet(path, &pattern)?;
    if let Some(folder) = &options.to {
        std::fs::create_dir_all(folder).map_err(|error| Failure::of_file(folder, error))?;
        if folder.read_dir().is_ok_and(|mut files| files.next().is_some()) {
            console::warn(folder, "the folder already has files, which stay beside the new parts");
        }
    }
    let searching = || engine.metered(budget, Meter::for_search(options.timeout.0));
    let generations = if options.settled {
        splitting::lifespan(path, &pattern, &searching())?.into()
    } else {
        options.gens.clone()
    };
    let pattern = engine.advance(&pattern, &generations, budget)?;
    let split = objects(&pattern, &searching());

    // What has been proved is printed in full, even when the time is up. Files take longer, so they keep to it.
    let saving = &engine.budget(Timeout(
        options.timeout.0.map(|time| time.saturating_sub(began.elapsed()).max(MIN_SAVING_TIME)),
    ));
    let (writing, mut names) = (&engine.budget(Timeout(None)), Names::new(pattern.rule(), budget));
    let (mut parts, mut stopped, mut unsaved) = (split.parts().zip(1..).peekable(), None, 0);
    let digits = split.parts().len().to_string().len();
    while parts.peek().is_some() {
        let mut page = Vec::new();
        for (part, number) in parts.by_ref().take(PAGE) {
            if let Fate::Unknown { stopped: cause, .. } = part.fate {
                stopped = Some(FateFields::new(&part.fate).trend_in_words().unwrap_or_else(|| remedy(cause)));
            }
            let name = splitting::name_of(&part, &mut names);
            let stem = || format!("part-{number:0digits$}");
            let folder = options.to.as_ref().filter(|_| saving.check().is_ok());
            let path = folder.map(|folder| save(&part, folder, &stem(), writing)).transpose()?;
            unsaved += usize::from(options.to.is_some() && path.is_none());
            page.push(Entry { part, name, path });
        }
        console::print(|out| match json {
            true => page.iter().try_for_each(|entry| parts::write_json(entry, out, writing)),
            false => parts::write_table(&page, out),
        })?;
    }
    split.reason().map(splitting::not_finest).inspect(|remark| console::note(remark));
    stopped.as_ref().inspect(|why| console::note(format_args!("the fate of a part is unknown: {why}")));
    if let Err(cause) = saving.check()
        && unsaved > 0
    {
        console::note(format_args!("the last {unsaved} parts were not saved: {}", remedy(cause)));
    }
    Ok(if stopped.is_some() || unsaved > 0 || !split.is_finest() { Status::Undecided } else { Status::Done })
}

/// No other file is overwritten.
fn save(part: &Part, folder: &Path, stem: &str, budget: &Budget) -> Result<String, Failure> {
    let (bytes, _memory) = output::in_memory(&folder.join(stem), &part.pattern, Format::Rle, budget)?;
    let path = output::free_path(folder, stem, ".rle", &bytes);
    output::save(&path, |out| out.write_all(&bytes))?;
    Ok(path.to_string_lossy().into())
}
