//! From a `PATTERN` argument to a pattern.

use super::console;
use super::options::EngineOptions;
use super::outcome::Failure;
use lifequery::library::{Library, default_path};
use lifequery::report::Place;
use lifequery::report::text::advice;
use lifequery::{Budget, Format, Pattern, ReadError, Warning};
use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;

/// The file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The text that a `PATTERN` argument stands for.
pub fn find(path: &Path, engine: &EngineOptions) -> Result<Box<dyn Read + Send>, Failure> {
    match open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => {
            Ok(Box::new(Cursor::new(named(path, engine)?)))
        }
        opened => opened.map_err(|error| Failure::of_file(path, error)),
    }
}

pub fn load(path: &Path, engine: &EngineOptions, budget: &Budget) -> Result<Pattern, Failure> {
    let (pattern, warnings) = Pattern::read_within(find(path, engine)?, engine.rule.as_ref(), budget)
        .map_err(|error| unreadable(path, &error))?;
    warnings.iter().for_each(|warning| warn(Place { file: &path.to_string_lossy(), line: None }, warning));
    Ok(pattern)
}

pub fn warn(place: Place, warning: &Warning) {
    let is_cut_short = *warning == Warning::SecondPattern && place.line.is_none();
    let advice =
        if is_cut_short { " (with --all, identify, period, glide and disappear read every one)" } else { "" };
    console::note(format_args!("{place}: warning: {warning}{advice}"));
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

/// Whether an argument that names no file is meant as RLE. A mistyped path is not, even if it has a `$`.
fn is_rle(text: &str) -> bool {
    let has_header = text.contains('=') || text.contains('\n');
    text.contains(['$', '!'])
        && (has_header || (!text.contains('/') && Format::of_path(text.as_ref()).is_err()))
}

/// The file that an argument stands for, when there is none of that name.
fn named(path: &Path, engine: &EngineOptions) -> Result<Vec<u8>, Failure> {
    if let Some(name) = path.to_string_lossy().strip_prefix('@') {
        let path = &engine.library.clone().unwrap_or_else(default_path);
        let read = |library: Library| library.original(library.find(name, true)?);
        return Library::open(path).and_then(read).map_err(|error| Failure::of_file(path, error));
    }
    if let Some((name, pattern)) = builtin_name(path).and_then(|name| Some((name, Pattern::builtin(name)?))) {
        // With an extension, the user may well have meant a file.
        if path.extension().is_some() {
            console::note(format_args!(
                "there is no file {}; using the built-in pattern {name}",
                path.display()
            ));
        }
        let mut bytes = Vec::new();
        pattern.write(Format::Rle, &mut bytes).map_err(|error| Failure::of_file(path, error))?;
        return Ok(bytes);
    }
    let text = path.to_string_lossy();
    if is_rle(&text) {
        return Ok(text.into_owned().into());
    }
    let text = text.to_lowercase();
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
