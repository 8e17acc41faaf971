//! From a `PATTERN` argument to a pattern.

use super::options::EngineOptions;
use super::outcome::Failure;
use super::{console, output};
use crate::formats::Pipe;
use crate::library::{Library, default_path};
use crate::report::text::advice;
use crate::report::{Place, fate};
use crate::soups::SoupSymmetry;
use crate::{Budget, Collection, Fate, Format, Pattern, Piece, ReadError, ReadOptions, Rule, Warning};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

/// The file, or standard input for `-`.
pub fn open(path: &Path, budget: &Budget) -> io::Result<Box<dyn Read + Send>> {
    if path == "-" { Ok(Box::new(Pipe::new(|| Ok(io::stdin()), budget))) } else { Pipe::open(path, budget) }
}

/// The text that a `PATTERN` argument stands for, and how to read it.
fn find(
    path: &Path,
    engine: &EngineOptions,
    budget: &Budget,
) -> Result<(Box<dyn Read + Send>, ReadOptions), Failure> {
    let (bytes, options) = match (open(path, budget), path.to_string_lossy().strip_prefix('@')) {
        (Ok(stream), _) => return Ok((stream, engine.reading(Some(path).filter(|&path| path != "-")))),
        (Err(error), _) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => {
            return Err(Failure::of_file(path, error));
        }
        (_, Some(name)) => {
            let path = &engine.library.clone().unwrap_or_else(default_path);
            let read = |library: Library| library.original(library.find(name, true)?);
            let original =
                Library::open(path).and_then(read).map_err(|error| Failure::of_file(path, error))?;
            let options = original.attach_rule(engine.reading(None));
            (original.bytes, options)
        }
        _ => (named(path, engine, budget)?, engine.reading(None)),
    };
    Ok((Box::new(Cursor::new(bytes)), options))
}

pub fn load(path: &Path, engine: &EngineOptions, budget: &Budget) -> Result<Pattern, Failure> {
    load_for(None, path, engine, budget)
}

/// Like `load`, for a command that writes its result to `output`. That may replace the input only if nothing is lost.
pub fn load_for(
    output: Option<&Path>,
    path: &Path,
    engine: &EngineOptions,
    budget: &Budget,
) -> Result<Pattern, Failure> {
    let (stream, options) = find(path, engine, budget)?;
    let (pattern, warnings) =
        Pattern::read_within(stream, &options, budget).map_err(|error| unreadable(path, &error))?;
    output.iter().try_for_each(|output| output::vet_replacing(output, path, &pattern, &warnings))?;
    warnings.iter().for_each(|warning| warn(Place { file: &path.to_string_lossy(), line: None }, warning));
    Ok(pattern)
}

/// The rule of `--rule`, or else Life, for a command that has no pattern file.
pub fn rule(engine: &EngineOptions, budget: &Budget) -> Result<Rule, Failure> {
    let options = engine.reading(None);
    let named = options.rule_name.as_ref().map(|name| options.find_rule(name, budget)).transpose();
    Ok(named.map_err(|error| unreadable("--rule".as_ref(), &error))?.or(options.rule).unwrap_or_default())
}

/// One pattern of a file, still as text.
pub struct Unread<'a> {
    path: &'a Path,
    pub piece: Piece,
    options: Arc<ReadOptions>,
}

/// Each pattern of what a `PATTERN` argument stands for. An error is the last item.
pub fn pieces<'a>(
    path: &'a Path,
    engine: &EngineOptions,
    budget: &Budget,
) -> impl Iterator<Item = Result<Unread<'a>, Failure>> + Send + use<'a> {
    let unreadable = move |error| unreadable(path, &error);
    let opened = find(path, engine, budget).and_then(|(stream, options)| {
        let (collection, options) =
            (Collection::open(stream, budget).map_err(unreadable)?, Arc::new(options));
        let pieces = if path.is_file() { collection } else { collection.eager(&options) };
        let unread = move |piece| Unread { path, piece, options: options.clone() };
        Ok(pieces.map(move |piece| piece.map(&unread).map_err(unreadable)))
    });
    let (pieces, failure) =
        opened.map_or_else(|failure| (None, Some(Err(failure))), |pieces| (Some(pieces), None));
    pieces.into_iter().flatten().chain(failure)
}

impl Unread<'_> {
    pub fn read(&self, budget: &Budget) -> Result<(Pattern, Vec<Warning>), Failure> {
        let Self { path, piece, options } = self;
        let _memory = budget.reserve(piece.text().len())?;
        let place = Place { file: &path.to_string_lossy(), line: Some(piece.line()) };
        piece.read(options, budget).map_err(|error| match error.line() {
            Some(_) => unreadable(path, &error),
            None => unreadable(place.to_string().as_ref(), &error),
        })
    }
}

pub fn warn(place: Place, warning: &Warning) {
    let is_cut_short = *warning == Warning::SecondPattern && place.line.is_none();
    let advice =
        if is_cut_short { " (with --all, identify, period, glide and disappear read every one)" } else { "" };
    console::note(format_args!("{place}: warning: {warning}{advice}"));
}

/// An apgcode names no rule, so one from another rule is an easy mistake.
pub fn warn_of_misfit(place: Place, pattern: &Pattern, fate: &Fate) {
    fate::misfit(pattern, fate).inspect(|remark| console::note(format_args!("{place}: warning: {remark}")));
}

pub fn unreadable(path: &Path, error: &ReadError) -> Failure {
    if let Some(stopped) = error.stopped() {
        return Failure {
            status: stopped.into(),
            ..Failure::of_file(path, format_args!("{error}{}", advice(stopped)))
        };
    }
    let excerpt = error.excerpt().map(|(before, after)| [before, after].map(|part| part.replace('\t', " ")));
    let advice = if error.lacks_rule_file() {
        "; put it beside the pattern, or give its folder with --rules"
    } else if error.has_late_header() {
        "; with --all, identify, period, glide and disappear pass over the text between patterns"
    } else {
        ""
    };
    Failure { excerpt, ..Failure::of_file(path, format_args!("{error}{advice}")) }
}

/// The built-in pattern that an argument names.
pub fn builtin_name(path: &Path) -> Option<&'static str> {
    let text = path.to_string_lossy().to_lowercase();
    Pattern::builtin_names().find(|&name| name == text.strip_suffix(".rle").unwrap_or(&text))
}

/// Whether an argument that names no file is meant as RLE. A mistyped path is not, even if it has a `$`.
fn is_rle(text: &str) -> bool {
    // A line of the 5S collection has its rule before its cells.
    let has_header = text.contains('=') || text.contains('\n') || text.matches(',').count() == 5;
    text.contains(['$', '!'])
        && (has_header || (!text.contains('/') && Format::of_path(text.as_ref()).is_err()))
}

/// The file that an argument stands for, when there is none of that name.
fn named(path: &Path, engine: &EngineOptions, budget: &Budget) -> Result<Vec<u8>, Failure> {
    let as_rle = |pattern: Pattern| {
        let mut bytes = Vec::new();
        pattern.write(Format::Rle, &mut bytes).map_err(|error| Failure::of_file(path, error))?;
        Ok(bytes)
    };
    if let Some((name, pattern)) = builtin_name(path).and_then(|name| Some((name, Pattern::builtin(name)?))) {
        // With an extension, the user may well have meant a file.
        if path.extension().is_some() {
            console::note(format_args!(
                "there is no file {}; using the built-in pattern {name}",
                path.display()
            ));
        }
        return as_rle(pattern);
    }
    let text = path.to_string_lossy();
    let soup = SoupSymmetry::split_argument(&text).map_err(|error| Failure::of_file(path, error))?;
    if let Some((symmetry, id)) = soup {
        return as_rle(symmetry.soup(id, &rule(engine, budget)?));
    }
    if is_rle(&text) {
        return Ok(text.into_owned().into());
    }
    let (whole, text) = (&*text, text.to_lowercase());
    let (code, rule) = whole.split_once('/').map_or((whole, None), |(code, rule)| (code, Some(rule)));
    let has_prefix = ["xs", "xp", "xq", "yl", "ov", "zz"].iter().any(|prefix| text.starts_with(prefix));
    if has_prefix && code.contains('_') && !text.contains('.') {
        return Ok(rule.iter().fold(code.to_lowercase(), |code, rule| format!("{code}/{rule}")).into());
    }
    let stem = Path::new(&text).file_stem().unwrap_or_default().to_string_lossy();
    let mut names: Vec<&str> = Pattern::builtin_names().collect();
    names.sort_by(|a, b| strsim::jaro_winkler(b, &stem).total_cmp(&strsim::jaro_winkler(a, &stem)));
    Err(Failure::of_file(
        path,
        format_args!("no such file; the nearest built-in names are {}", names[..3].join(", ")),
    ))
}
