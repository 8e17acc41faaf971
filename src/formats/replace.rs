//! Files that appear whole or not at all, and the destinations that cannot be replaced.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// What a path leads to.
pub enum Destination {
    /// A regular file, or none yet, at the end of any symbolic links.
    File(PathBuf),
    /// A pipe, a device, or an open descriptor such as `/dev/stdout`. It is written through, and added to.
    Stream(PathBuf),
}

impl Destination {
    /// It fails for a read-only file, even where the system would let that be replaced.
    pub fn of(path: &Path) -> io::Result<Self> {
        const MAX_LINKS: usize = 40;
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let folder = path.parent().unwrap_or(&path).canonicalize()?;
            path = folder.join(path.file_name().unwrap_or_default());
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
                return Ok(Self::Stream(path));
            }
            match path.symlink_metadata() {
                Ok(facts) if facts.is_symlink() => path = folder.join(path.read_link()?),
                Ok(facts) if !facts.is_file() => return Ok(Self::Stream(path)),
                Ok(facts) if facts.permissions().readonly() => {
                    return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
                }
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its symbolic links go round in a circle"))
    }

    /// Opens it for writing in place. A file starts empty.
    pub fn open(&self) -> io::Result<File> {
        match self {
            Self::File(path) => File::create(path),
            // Opening it anew would give a second position in the same file, and the two would overwrite each other.
            #[cfg(unix)]
            Self::Stream(path) if path.ends_with("fd/1") => {
                Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into())
            }
            Self::Stream(path) => OpenOptions::new().append(true).open(path),
        }
    }
}

/// Fills a temporary file beside `path`, and renames it once it is safely on disk. So a failure leaves an
/// existing file whole. A symbolic link is followed, and a pipe or a device is simply written to.
pub fn replace_file<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let path = match Destination::of(path)? {
        Destination::File(path) => path,
        stream => return fill(&mut stream.open()?),
    };
    let folder = path.parent().unwrap_or(Path::new("."));
    // `File::create_new` gives the user's usual permissions, where a temporary file would be private.
    let mut file =
        tempfile::Builder::new().prefix(".lifequery-").make_in(folder, |name| File::create_new(name))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    let result = fill(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|error| error.error)?;
    // The new name is on disk only once its folder is. Windows, and a folder that may not be listed, offer no such sync.
    if let Ok(folder) = File::open(folder) {
        folder
            .sync_all()
            .or_else(|error| if error.kind() == ErrorKind::InvalidInput { Ok(()) } else { Err(error) })?;
    }
    Ok(result)
}
