//! Where results are written: files that appear whole or not at all, pipes, and standard output.

use super::outcome::Failure;
use super::{console, signals};
use crate::formats::Destination;
use crate::report::text::Harmless;
use crate::{Bounds, Budget, Format, Limits, Pattern, Reservation, Warning, WriteError};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// A signal must not leave a temporary file behind. A pipe has none, and may wait for its reader for ever.
fn guarded<T>(path: &Path, write: impl FnOnce() -> T) -> T {
    if matches!(Destination::of(path), Ok(Destination::Stream(_))) {
        write()
    } else {
        signals::deferred(write)
    }
}

pub fn is_standard_output(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// A pipe often ends in a terminal too, so the comments are always made harmless.
pub fn print_pattern(pattern: &Pattern, format: Format, budget: &Budget) -> Result<(), Failure> {
    let path = Path::new("-");
    let warnings = pattern.write_within(format, Harmless::new(io::stdout().lock()), budget).map_err(
        |error| match error {
            WriteError::Io(error) => error.into(),
            error => Failure::of_write(path, error),
        },
    )?;
    warnings.iter().for_each(|warning| console::warn(path, warning));
    Ok(())
}

/// A failure leaves an existing file as it was. `fill` keeps to a budget, or is soon over.
pub fn save(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<(), Failure> {
    let write = |file: &mut File| {
        let mut out = BufWriter::new(file);
        fill(&mut out).and_then(|()| out.flush())
    };
    guarded(path, || crate::replace_file(path, write)).map_err(|error| Failure::of_write(path, error))
}

/// It gives the warnings itself.
pub fn save_pattern(path: &Path, pattern: &Pattern, budget: &Budget) -> Result<(), Failure> {
    let saved = guarded(path, || pattern.save_within(path, budget));
    saved
        .map_err(|error| Failure::of_write(path, error))?
        .iter()
        .for_each(|warning| console::warn(path, warning));
    Ok(())
}

fn has_bytes(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let (mut file, mut old) = (std::fs::File::open(path)?, [0; 1 << 16]);
    let is_as_long = file.metadata()?.len() == bytes.len() as u64;
    let is_same = |piece: &[u8]| file.read_exact(&mut old[..piece.len()]).is_ok() && old.starts_with(piece);
    Ok(is_as_long && bytes.chunks(1 << 16).all(is_same))
}

/// A path in `folder` that is free, or already has these bytes. `name` gets a number if need be.
pub fn free_path(folder: &Path, name: &str, extension: &str, bytes: &[u8]) -> PathBuf {
    let copy = |number: u32| if number == 1 { String::new() } else { format!("-{number}") };
    let mut paths = (1..).map(|number| folder.join(format!("{name}{}{extension}", copy(number))));
    let is_usable =
        |path: &PathBuf| path.symlink_metadata().is_err() || has_bytes(path, bytes).unwrap_or(false);
    paths.find(is_usable).expect("some number is free")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Before any long work: which of `extensions` the name has, if a file can be made there.
pub fn vet(path: &Path, extensions: &[&'static str]) -> Result<&'static str, Failure> {
    vet_place(path)?;
    let found = extensions.iter().find(|wanted| has_extension(path, wanted));
    found.copied().ok_or_else(|| {
        Failure::of_file(path, format_args!("the name must end in .{}", extensions.join(" or .")))
    })
}

pub fn vet_place(path: &Path) -> Result<(), Failure> {
    let has_folder = std::path::absolute(path).is_ok_and(|full| full.parent().is_some_and(Path::is_dir));
    if path == "-" || path.is_dir() || !has_folder {
        return Err(Failure::of_file(path, "expected the name of a file in a folder that exists"));
    }
    Destination::of(path).map(drop).map_err(|error| Failure::of_file(path, error))
}

/// Whether two names lead to one file, which need not exist yet.
pub fn is_same(first: &Path, second: &Path) -> bool {
    let identity = |path: &Path| match Destination::of(path) {
        Ok(Destination::File(path) | Destination::Stream(path)) => Some(path),
        Err(_) => path.canonicalize().or_else(|_| std::path::absolute(path)).ok(),
    };
    identity(first) == identity(second)
}

/// Refuses an `output` that is the file `input`, if that holds more than can be written back. Reading the file gave
/// `pattern` and the `warnings`.
pub fn vet_replacing(
    output: &Path,
    input: &Path,
    pattern: &Pattern,
    warnings: &[Warning],
) -> Result<(), Failure> {
    let redirected = Path::new("/dev/stdin").canonicalize().ok().filter(|_| input == "-");
    if !output.is_file() || !is_same(output, redirected.as_deref().unwrap_or(input)) {
        return Ok(());
    }
    // What a format leaves out does not depend on the cells.
    let unwritten = match Format::of_path(output) {
        Ok(format) => pattern
            .crop(&Bounds::default(), &Limits::default())?
            .write(format, io::sink())
            .unwrap_or_default(),
        Err(_) => {
            Vec::from_iter((!pattern.comments().is_empty()).then_some(Warning::NotKept("name and comments")))
        }
    };
    let loss = |warning: &Warning| match warning {
        Warning::SecondPattern => Some("its other patterns; give another name".into()),
        Warning::WallsNotKept => Some("its walls; give another name".into()),
        Warning::MarksNotKept => Some("its History or Super marks; give --marks, or another name".into()),
        Warning::NotKept(what) => Some(format!("its {what}; give another name")),
        _ => None,
    };
    let lost = warnings.iter().chain(&unwritten).find_map(loss);
    lost.map_or(Ok(()), |lost| {
        Err(Failure::of_file(output, format_args!("writing over this input would lose {lost}")))
    })
}

/// Like `vet_place` for each of `outputs`, none of which may be an input or another output.
pub fn vet_places<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let mut taken = Vec::from_iter(inputs);
    for path in outputs {
        vet_place(path)?;
        if taken.iter().any(|other| is_same(other, path)) {
            return Err(Failure::of_file(path, "this file is given for two purposes"));
        }
        taken.push(path);
    }
    Ok(())
}

/// The bytes of a file for `pattern`, with the memory that they take. Warnings and errors name `path`.
pub fn in_memory(
    path: &Path,
    pattern: &Pattern,
    format: Format,
    budget: &Budget,
) -> Result<(Vec<u8>, Reservation), Failure> {
    let mut text = budget.buffer();
    let warnings =
        pattern.write_within(format, &mut text, budget).map_err(|error| Failure::of_write(path, error))?;
    warnings.iter().for_each(|warning| console::warn(path, warning));
    Ok((text.bytes, text.memory))
}
