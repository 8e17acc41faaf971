//! From a `PATTERN` argument to a pattern.

use super::options::{EngineOptions, Timeout};
use super::outcome::{Failure, Outcome, Status};
use super::{console, signals};
use lifequery::library::{Library, default_path};
use lifequery::report::fate::write_json_error;
use lifequery::report::text::advice;
use lifequery::{Budget, Format, Pattern, ReadError};
use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};

/// The file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin().lock()) } else { Box::new(File::open(path)?) })
}

pub fn load(path: &Path, engine: &EngineOptions, budget: &Budget) -> Result<Pattern, Failure> {
    let source = match open(path) {
        Ok(source) => source,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => {
            Box::new(Cursor::new(named(path, engine)?))
        }
        Err(error) => return Err(Failure::of_file(path, error)),
    };
    let (pattern, warnings) = Pattern::read_within(source, engine.rule.as_ref(), budget)
        .map_err(|error| unreadable(path, &error))?;
    warnings.iter().for_each(|warning| console::warn(path, warning));
    Ok(pattern)
}

/// Answers for each pattern, past those that cannot be read, and returns the highest status.
pub fn for_each(
    paths: &[PathBuf],
    engine: &EngineOptions,
    timeout: Timeout,
    json: bool,
    mut answer: impl FnMut(&str, Pattern, &Budget) -> Outcome,
) -> Outcome {
    let mut highest = Status::Done;
    for path in paths {
        let (file, budget) = (path.to_string_lossy(), engine.budget(timeout));
        highest = highest.max(match load(path, engine, &budget) {
            Ok(pattern) => signals::deferred(|| answer(&file, pattern, &budget))?,
            Err(failure) => {
                if json && paths.len() > 1 {
                    console::print(|out| write_json_error(&file, &failure.message, out))?;
                }
                failure.report()
            }
        });
        if signals::was_received() {
            return Ok(Status::Interrupted);
        }
    }
    Ok(highest)
}

pub fn unreadable(path: &Path, error: &ReadError) -> Failure {
    if let Some(stopped) = error.stopped() {
        return Failure {
            status: stopped.into(),
            ..Failure::of_file(path, format_args!("{error}{}", advice(stopped)))
        };
    }
    let excerpt = error.excerpt().map(|(before, after)| [before, after].map(|part| part.replace('\t', " ")));
    Failure { excerpt, ..Failure::of_file(path, error) }
}

/// The built-in pattern that an argument names.
pub fn builtin_name(path: &Path) -> Option<&'static str> {
    let text = path.to_string_lossy().to_lowercase();
    Pattern::builtin_names().find(|&name| name == text.strip_suffix(".rle").unwrap_or(&text))
}

/// The file that an argument stands for, when there is none of that name.
fn named(path: &Path, engine: &EngineOptions) -> Result<Vec<u8>, Failure> {
    if let Some(name) = path.to_string_lossy().strip_prefix('@') {
        let path = &engine.library.clone().unwrap_or_else(default_path);
        let read = |library: Library| library.original(library.find(name, true)?);
        return Library::open(path).and_then(read).map_err(|error| Failure::of_file(path, error));
    }
    if let Some((name, pattern)) = builtin_name(path).and_then(|name| Some((name, Pattern::builtin(name)?))) {
        console::note(format_args!("there is no file {}; using the built-in pattern {name}", path.display()));
        let mut bytes = Vec::new();
        pattern.write(Format::Rle, &mut bytes).map_err(|error| Failure::of_file(path, error))?;
        return Ok(bytes);
    }
    let text = path.to_string_lossy().to_lowercase();
    let has_prefix = ["xs", "xp", "xq", "yl", "ov", "zz"].iter().any(|prefix| text.starts_with(prefix));
    if has_prefix && text.contains('_') && !text.contains(['.', '/']) {
        return Ok(text.into());
    }
    let stem = Path::new(&text).file_stem().unwrap_or_default().to_string_lossy();
    let mut names: Vec<&str> = Pattern::builtin_names().collect();
    names.sort_by(|a, b| strsim::jaro_winkler(b, &stem).total_cmp(&strsim::jaro_winkler(a, &stem)));
    Err(Failure::of_file(
        path,
        format_args!("no such file; the nearest built-in names are {}", names[..3].join(", ")),
    ))
}
