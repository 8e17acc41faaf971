//! The text by which a library knows where an entry came from, and the place of the default library.

use std::path::{Path, PathBuf};

/// What the source of a built-in pattern starts with.
pub(super) const BUILTIN: &str = "builtin:";

/// What the source of pasted text starts with. A hash of the text follows.
pub(super) const PASTED: &str = "pasted:";

/// A condition in SQL: the row's source is the parameter, or lies in the folder or archive that the parameter names.
pub(super) const IS_UNDER: &str =
    r"instr(replace(source, '\', '/') || '/', rtrim(replace(?, '\', '/'), '/') || '/') = 1";

/// The source of a file. Debug quoting spells out bytes that are not UTF-8, so two paths never get the same text.
pub(super) fn source_of(path: &Path) -> String {
    path.to_str().map_or_else(|| format!("{path:?}"), Into::into)
}

/// The source that a user means by `path`, which may lead into an archive or be gone.
pub fn source_meant(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let resolved = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    source_of(&path.ancestors().find_map(resolved).unwrap_or(path.clone()).components().collect::<PathBuf>())
}

/// `LIFEQUERY_DB`, or else a file in the user's data folder.
pub fn default_path() -> PathBuf {
    let chosen = std::env::var_os("LIFEQUERY_DB").filter(|path| !path.is_empty());
    chosen.map_or_else(|| dirs::data_dir().unwrap_or_default().join("lifequery/library.db"), PathBuf::from)
}

/// A file's name without its extension, or its two if it is packed.
pub fn stem(file: &str) -> &str {
    let unpacked = file.strip_suffix(".gz").or(file.strip_suffix(".GZ")).unwrap_or(file);
    Path::new(unpacked).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file)
}
