//! Files that appear whole or not at all.

use std::io;
use std::path::Path;

/// Fills a temporary file beside `path`, and renames it once it is safely on disk. So a failure leaves an
/// existing file whole.
pub fn replace_file<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut std::fs::File) -> Result<T, E>,
) -> Result<T, E> {
    // Renaming onto a symbolic link would replace the link.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    // `File::create_new` gives the user's usual permissions, where a temporary file would be private.
    let mut file = tempfile::Builder::new()
        .prefix(".lifequery-")
        .make_in(path.parent().unwrap_or(Path::new(".")), |name| std::fs::File::create_new(name))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    let result = fill(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|error| error.error)?;
    Ok(result)
}
