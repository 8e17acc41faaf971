//! `library export`.

use super::conditions::Conditions;
use super::error::CommandError;
use crate::cli::convert::Target;
use crate::cli::outcome::{Failure, Status};
use crate::cli::{console, input, output, signals};
use crate::library::{Original, stem};
use crate::report::facts::Facts;
use crate::report::json_line;
use crate::report::text::harmless;
use crate::{Budget, Format, Reservation, Rule};
use clap::Args;
use std::io::Write;
use std::path::{Path, PathBuf};

const LONGEST_STEM: usize = 48;

#[derive(Args)]
pub struct Options {
    /// The folder to write into; no file in it is overwritten
    #[arg(long, visible_alias = "output", value_name = "FOLDER")]
    to: PathBuf,
    /// Convert to this format [default: the bytes that were imported]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Target>,
    #[command(flatten)]
    conditions: Conditions,
}

/// Keeps only what no file system or shell takes for anything else.
fn plain(text: &str) -> String {
    let keep = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' };
    text.chars().map(keep).take(LONGEST_STEM).collect()
}

fn is_windows_device(name: &str) -> bool {
    let name = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let port = name.strip_suffix(|c: char| c.is_ascii_digit());
    ["con", "prn", "aux", "nul"].contains(&&*name) || matches!(port, Some("com" | "lpt"))
}

/// A name in `folder` that is free, or already has these bytes.
fn place(folder: &Path, file: &str, format: Option<Target>, bytes: &[u8]) -> PathBuf {
    let (name, extension) = file.split_at(stem(file).len());
    let extension = format.map_or(plain(extension), |format| format!(".{}", format.extension()));
    let name = plain(name);
    let is_safe = name.starts_with(char::is_alphanumeric) && !is_windows_device(&name);
    let name = if is_safe { name } else { format!("_{name}") };
    output::free_path(folder, &name, &extension, bytes)
}

/// The format that was asked for, or else one that names the entry's rule if its own bytes do not.
fn target_for(original: &Original, facts: &Facts, asked: Option<Target>, budget: &Budget) -> Option<Target> {
    let is_macrocell = Format::of_path(facts.file.as_ref()).is_ok_and(|format| format == Format::Macrocell);
    let with_rule = if is_macrocell { Target::Mc } else { Target::Rle };
    asked.or_else(|| (!original.names_its_rule(&facts.rule, budget)).then_some(with_rule))
}

/// The entry in the format of `target`, or as it was imported, with the memory that it takes.
fn converted(
    original: Original,
    facts: &Facts,
    target: Option<Target>,
    budget: &Budget,
) -> Result<(Vec<u8>, Reservation), Failure> {
    let file = Path::new(&facts.file);
    let memory = budget.reserve(original.bytes.len()).map_err(|stopped| Failure::of_limit(file, stopped))?;
    let Some(target) = target else { return Ok((original.bytes, memory)) };
    let Some(format) = target.format() else {
        if facts.fate.start.as_ref().is_none_or(|start| !start.is_zero()) {
            return Err(Failure::of_file(
                file,
                "it has no apgcode: it is not known to repeat from its first generation",
            ));
        }
        let code = facts.apgcode.as_ref().filter(|code| !code.starts_with("ov_"));
        let code = code.ok_or_else(|| Failure::of_file(file, "it has no apgcode"))?;
        let rule = if facts.rule == "B3/S23" { String::new() } else { format!("/{}", facts.rule) };
        return Ok((format!("{code}{rule}\n").into(), memory));
    };
    let pattern = original.read(budget).map_err(|error| input::unreadable(file, &error))?;
    drop((original, memory));
    output::in_memory(file, &pattern, format, budget)
}

/// Saves an entry's rule table, and returns the folder in which the entry will find it. That is a folder within `folder`
/// if the table's name is taken there.
fn save_rule(folder: &Path, facts: &Facts, text: &str) -> Result<PathBuf, Failure> {
    let name = Rule::table_name_in(&facts.rule).unwrap_or_default();
    let subfolders = (2..).map(|number| folder.join(format!("{}-{number}", plain(name))));
    let file_in = |folder: &Path| folder.join(format!("{name}.rule"));
    let is_free =
        |folder: &PathBuf| output::free_path(folder, name, ".rule", text.as_bytes()) == file_in(folder);
    let folder = std::iter::once(folder.into()).chain(subfolders).find(is_free).expect("some number is free");
    std::fs::create_dir_all(&folder).map_err(|error| Failure::of_file(&folder, error))?;
    output::save(&file_in(&folder), |out| out.write_all(text.as_bytes())).map(|()| folder)
}

pub(super) fn export(path: &Path, options: &Options, json: bool) -> Result<Status, CommandError> {
    let (library, ids, mut status) = options.conditions.select(path)?;
    if !ids.is_empty() {
        std::fs::create_dir_all(&options.to).map_err(|error| Failure::of_file(&options.to, error))?;
    }
    for entry in library.entries(&ids) {
        let entry = entry?;
        let budget = options.conditions.budget();
        let original = library.original(entry.id)?;
        let target = target_for(&original, &entry.facts, options.format, &budget);
        let folder = original
            .rule_text
            .as_ref()
            .map_or(Ok(options.to.clone()), |text| save_rule(&options.to, &entry.facts, text));
        let prepared =
            folder.and_then(|folder| Ok((folder, converted(original, &entry.facts, target, &budget)?)));
        let (folder, (bytes, _memory)) = match prepared {
            Ok(prepared) => prepared,
            Err(failure) => {
                status = status.max(failure.report());
                continue;
            }
        };
        let written = place(&folder, &entry.facts.file, target, &bytes);
        output::save(&written, |out| out.write_all(&bytes))?;
        let written = written.to_string_lossy();
        console::print(|out| match json {
            true => json_line(&serde_json::json!({ "source": entry.facts.source, "written": written }), out),
            false => writeln!(out, "{}", harmless(&written)),
        })?;
        if signals::was_received() {
            return Ok(Status::Interrupted);
        }
    }
    Ok(status)
}
