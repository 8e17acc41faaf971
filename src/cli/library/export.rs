//! `library export`.

use super::Trouble;
use super::search::Conditions;
use crate::cli::convert::Target;
use crate::cli::outcome::{Failure, Status};
use crate::cli::{console, output};
use crate::library::stem;
use crate::report::facts::Facts;
use crate::report::json_line;
use crate::report::text::harmless;
use clap::Args;
use lifequery::{Pattern, ReadOptions};
use std::error::Error;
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
    let copy = |number: u32| if number == 1 { String::new() } else { format!("-{number}") };
    let mut paths = (1..).map(|number| folder.join(format!("{name}{}{extension}", copy(number))));
    let is_usable = |path: &PathBuf| {
        path.symlink_metadata().is_err() || std::fs::read(path).is_ok_and(|old| old == bytes)
    };
    paths.find(is_usable).expect("some number is free")
}

fn converted(original: Vec<u8>, facts: &Facts, target: Option<Target>) -> Result<Vec<u8>, Box<dyn Error>> {
    let Some(target) = target else { return Ok(original) };
    let Some(format) = target.format() else {
        if facts.fate.start.as_ref().is_none_or(|start| start.as_u64() != Some(0)) {
            return Err("it has no apgcode: it is not known to repeat from its first generation".into());
        }
        let code = facts.apgcode.as_ref().filter(|code| !code.starts_with("ov_"));
        return Ok(format!("{}\n", code.ok_or("it has no apgcode")?).into());
    };
    let mut bytes = Vec::new();
    for warning in Pattern::read(&original[..], &ReadOptions::default())?.0.write(format, &mut bytes)? {
        console::warn(Path::new(&facts.file), warning);
    }
    Ok(bytes)
}

pub(super) fn export(path: &Path, options: &Options, json: bool) -> Result<Status, Trouble> {
    let (library, ids) = options.conditions.select(path)?;
    if !ids.is_empty() {
        std::fs::create_dir_all(&options.to).map_err(|error| Failure::of_file(&options.to, error))?;
    }
    let mut status = Status::Done;
    for entry in library.entries(&ids) {
        let entry = entry?;
        let bytes = match converted(library.original(entry.id)?, &entry.facts, options.format) {
            Ok(bytes) => bytes,
            Err(error) => {
                status = Failure::of_file(Path::new(&entry.facts.file), error).report();
                continue;
            }
        };
        let written = place(&options.to, &entry.facts.file, options.format, &bytes);
        output::save(&written, |out| out.write_all(&bytes))?;
        let written = written.to_string_lossy();
        console::print(|out| match json {
            true => json_line(&serde_json::json!({ "source": entry.facts.source, "written": written }), out),
            false => writeln!(out, "{}", harmless(&written)),
        })?;
    }
    Ok(status)
}
