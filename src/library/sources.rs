//! The files of an import: those given, those in folders, and the members of zip archives.

use super::archive::{member_name, rule_files, shadowed_members};
use super::paths::{BUILTIN, PASTED, source_of, stem};
use crate::formats::RuleText;
use crate::{Format, Pattern};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::iter::once;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twox_hash::XxHash3_128;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

/// A file with any other extension is tried too, if it is small, and skipped if it is no pattern.
const EXTENSIONS: [&str; 8] = ["rle", "cells", "mc", "lif", "life", "l", "mcl", "apgcode"];
const MAX_BYTES_TO_TRY: u64 = 1 << 20;
const MAX_BYTES: u64 = 256 << 20;

/// Part `index`, from 0, of `count`.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

pub struct Source {
    /// The absolute path. That of a member goes on from its archive's.
    pub path: String,
    pub file: String,
    /// Whether failing to read it is worth a report.
    pub is_meant: bool,
    pub bytes: io::Result<Vec<u8>>,
    /// The rule tables of its archive, the nearest first.
    pub(super) rule_texts: Vec<Arc<RuleText>>,
}

#[derive(Clone)]
pub struct Selection {
    /// The files, folders and archives to import, as absolute paths.
    pub roots: Vec<PathBuf>,
    pub builtin: bool,
    /// Text that has no file.
    pub pasted: Option<Vec<u8>>,
    /// The absolute path of the library. It is never opened here, since closing it again would drop SQLite's locks.
    pub library: PathBuf,
    pub shard: Shard,
    /// The most bytes that one file may have. At 0 nothing is read, which is enough for counting.
    pub most_bytes: u64,
}

type Sources<'a> = Box<dyn Iterator<Item = Source> + Send + 'a>;

/// Such as `.git`, and the `._name.rle` that macOS puts in archives.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// Whether a member of an archive is a file, and neither it nor its folder is hidden.
fn is_shown(member: &str) -> bool {
    !member.ends_with('/') && !member.split('/').any(|part| is_hidden(part) && !matches!(part, "." | ".."))
}

fn is_archive(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".zip")
}

impl Selection {
    pub fn sources(&self) -> impl Iterator<Item = Source> + Send {
        let builtin = Pattern::builtin_names().filter(|_| self.builtin).filter_map(|name| {
            let (mut bytes, file) = (Vec::new(), format!("{name}.rle"));
            Pattern::builtin(name)?.write(Format::Rle, &mut bytes).ok()?;
            self.source(format!("{BUILTIN}{file}"), &file, true, || Ok(&bytes[..]))
        });
        let pasted = self.pasted.iter().filter_map(|bytes| {
            let file = format!("{:012x}.rle", XxHash3_128::oneshot(bytes) >> 80);
            self.source(format!("{PASTED}{file}"), &file, true, || Ok(&bytes[..]))
        });
        builtin.chain(pasted).chain(self.roots.iter().flat_map(move |root| {
            let is_wanted =
                |entry: &DirEntry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy());
            let entries = WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted);
            entries.flat_map(move |entry| self.in_entry(root, entry))
        }))
    }

    fn in_entry(&self, root: &Path, entry: Result<DirEntry, walkdir::Error>) -> Sources<'_> {
        let path =
            entry.as_ref().map_or_else(|error| error.path().unwrap_or(root), DirEntry::path).to_owned();
        let inside = path.strip_prefix(if path == root { root.parent().unwrap_or(root) } else { root });
        let inside = inside.unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let failed =
            |error: io::Error| self.source(source_of(&path), &inside, true, || Err::<File, _>(error));
        let single = match entry {
            Err(error) => failed(error.into()),
            Ok(entry) if !entry.file_type().is_file() || self.is_library(&entry) => None,
            Ok(_) if is_archive(&inside) => match self.in_archive(&path) {
                Ok(sources) => return sources,
                Err(error) => failed(error),
            },
            Ok(_) => self.source(source_of(&path), &inside, path == root, || File::open(&path)),
        };
        Box::new(once(single).flatten())
    }

    /// Its journal comes and goes while the import writes, so that counts as the library too.
    fn is_library(&self, entry: &DirEntry) -> bool {
        let path = entry.path().to_str().and_then(|path| path.strip_suffix("-journal"));
        let path = path.map_or(entry.path(), Path::new);
        (entry.path_is_symlink() || path.file_name() == self.library.file_name())
            && path.canonicalize().is_ok_and(|path| path == self.library)
    }

    fn in_archive(&self, path: &Path) -> io::Result<Sources<'_>> {
        let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let shadowed =
            shadowed_members(BufReader::new(File::open(path)?), archive.central_directory_start())?;
        let (path, rules) = (source_of(path), rule_files(&mut archive, self.most_bytes));
        let refusal = |(name, number): (&String, usize)| {
            let cause =
                io::Error::other("a later member of the archive has the same name; rename one of them");
            self.source(format!("{path}/{name} (earlier member {number})"), name, false, || {
                Err::<File, _>(cause)
            })
        };
        let refusals: Vec<Source> =
            shadowed.iter().filter(|name| is_shown(name)).zip(1..).filter_map(refusal).collect();
        Ok(Box::new(refusals.into_iter().chain((0..archive.len()).filter_map(move |index| {
            let name = member_name(&archive, index)?;
            if !is_shown(&name) {
                return None;
            }
            let archive = &mut archive;
            let open = || match is_archive(&name) {
                true => Err(io::Error::other("it is an archive inside another; unpack the outer one")),
                false => Ok({ archive }.by_index(index)?),
            };
            let source = self.source(format!("{path}/{name}"), &name, is_archive(&name), open)?;
            let mut rules = Vec::from_iter(&rules);
            rules.sort_by_key(|(member, _)| Path::new(member).parent() != Path::new(&name).parent());
            Some(Source { rule_texts: rules.into_iter().map(|(_, text)| text.clone()).collect(), ..source })
        }))))
    }

    /// `inside` is the path within the folder or archive, which is the same on every machine.
    fn source<R: Read>(
        &self,
        path: String,
        inside: &str,
        is_named: bool,
        open: impl FnOnce() -> io::Result<R>,
    ) -> Option<Source> {
        if XxHash3_128::oneshot(inside.as_bytes()) % u128::from(self.shard.count)
            != u128::from(self.shard.index)
        {
            return None;
        }
        let file = inside.rsplit('/').next().unwrap_or(inside).to_owned();
        let lower = file.to_ascii_lowercase();
        let extension = lower[stem(&lower).len()..].split('.').nth(1).unwrap_or_default();
        let is_meant = is_named || EXTENSIONS.contains(&extension);
        let most = self.most_bytes.min(if is_meant { MAX_BYTES } else { MAX_BYTES_TO_TRY });
        let read = || {
            let mut bytes = Vec::new();
            if most > 0 && open()?.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
                let remedy = if most < MAX_BYTES { "; raise --memory or lower --jobs" } else { "" };
                return Err(io::Error::other(format!(
                    "it is larger than the limit of {} MiB{remedy}",
                    most >> 20
                )));
            }
            Ok(bytes)
        };
        Some(Source { path, file, is_meant, bytes: read(), rule_texts: Vec::new() })
    }
}
