//! Finds every file under a folder.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;

use rayon::prelude::*;

use super::Store;
use super::location::Location;
use super::object::Object;

/// Asking for each file's size and times is most of the work, above all on a network.
const FILES_PER_TASK: usize = 256;

/// What a walk came upon.
#[derive(Debug)]
pub(crate) enum Found {
    File(Object),
    /// A folder that was not entered.
    Folder(Location),
    Failed(Location, io::Error),
}

impl Found {
    pub(crate) fn location(&self) -> &Location {
        match self {
            Self::File(Object { location, .. }) | Self::Folder(location) | Self::Failed(location, _) => location,
        }
    }
}

/// A local folder that is yet to be read.
struct Folder {
    location: Location,
    depth: usize,
    /// Whether the way to it leads through a link, and so perhaps in a circle.
    is_linked: bool,
}

enum Entry {
    Found(Found),
    Folder(Folder),
}

impl Store {
    /// Everything under `root`, by name within each folder. Links are followed.
    ///
    /// Local folders that `enters` refuses are not read. A bucket is listed whole, since that takes fewer requests.
    /// The files that were `expected` under it only help to list it in fewer rounds.
    pub(crate) fn walk(
        &self,
        root: &Location,
        enters: &(dyn Fn(&Location) -> bool + Sync),
        expected: &dyn Fn() -> Vec<Location>,
    ) -> io::Result<Vec<Found>> {
        let mut found = match root.is_remote() {
            true => self.list_deep(root, expected)?.into_iter().map(Found::File).collect(),
            false => self.walk_local(root, enters)?,
        };
        found.sort_by(|a, b| by_parts(a.location().as_bytes(), b.location().as_bytes()));
        if root.is_remote() {
            drop_folder_marks(&mut found);
        }
        Ok(found)
    }

    /// It goes a level at a time, so that neither the stack nor the open folders grow with the depth.
    fn walk_local(&self, root: &Location, enters: &(dyn Fn(&Location) -> bool + Sync)) -> io::Result<Vec<Found>> {
        let mut found = Vec::new();
        let mut level = vec![read_folder(&Folder { location: root.clone(), depth: 0, is_linked: false })?];
        loop {
            let mut folders = Vec::new();
            for entry in level.into_iter().flatten() {
                match entry {
                    Entry::Folder(folder) if enters(&folder.location) => folders.push(folder),
                    Entry::Folder(folder) => found.push(Found::Folder(folder.location)),
                    Entry::Found(file) => found.push(file),
                }
            }
            if folders.is_empty() {
                return Ok(found);
            }
            self.check_cancelled().map_err(io::Error::other)?;
            let read = |folder: Folder| {
                read_folder(&folder).unwrap_or_else(|error| vec![Entry::Found(Found::Failed(folder.location, error))])
            };
            level = folders.into_par_iter().map(read).collect();
        }
    }
}

/// Tools mark a folder with an empty object, whose closing `/` the client drops. Spark's are named `x.parquet/`.
fn drop_folder_marks(sorted: &mut Vec<Found>) {
    let is_mark = |(found, next): (&Found, &Found)| {
        let rest = next.location().as_bytes().strip_prefix(found.location().as_bytes());
        matches!((found, rest), (Found::File(Object { size: 0, .. }), Some([b'/', ..])))
    };
    let mut marks = sorted.iter().zip(sorted.iter().skip(1)).map(is_mark).collect::<Vec<_>>().into_iter();
    sorted.retain(|_| marks.next() != Some(true));
}

/// Orders paths as a walk by name does: a folder's contents come before any longer name.
fn by_parts(a: &[u8], b: &[u8]) -> std::cmp::Ordering {
    let whole_words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count();
    let rank = |&byte: &u8| if byte == b'/' { 0 } else { byte };
    a[8 * whole_words..].iter().map(rank).cmp(b[8 * whole_words..].iter().map(rank))
}

fn read_folder(folder: &Folder) -> io::Result<Vec<Entry>> {
    // The files of a folder that links back to its ancestor are listed already.
    if folder.is_linked && is_own_ancestor(folder) {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder.location.as_local().ok_or(io::ErrorKind::InvalidInput)?)?;
    let mut entries =
        entries.map(|entry| entry.map(|entry| (entry.file_name(), entry))).collect::<io::Result<Vec<_>>>()?;
    // Folders are sorted side by side, which leaves little to sort in the end.
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    let describe = |(name, entry): &(OsString, DirEntry)| describe(folder, name, entry);
    Ok(match entries.len() < 2 * FILES_PER_TASK {
        true => entries.iter().filter_map(describe).collect(),
        false => entries.par_iter().with_min_len(FILES_PER_TASK).filter_map(describe).collect(),
    })
}

/// `None` for what holds no data, such as a socket, or a file that has gone meanwhile.
fn describe(parent: &Folder, name: &OsStr, entry: &DirEntry) -> Option<Entry> {
    let location = parent.location.join(name.as_bytes());
    let folder = |location, is_link: bool| {
        Some(Entry::Folder(Folder { location, depth: parent.depth + 1, is_linked: parent.is_linked || is_link }))
    };
    let kind = entry.file_type();
    if kind.as_ref().is_ok_and(fs::FileType::is_dir) {
        return folder(location, false);
    }
    let is_link = kind.is_ok_and(|kind| kind.is_symlink());
    match if is_link { fs::metadata(entry.path()) } else { entry.metadata() } {
        Ok(metadata) if metadata.is_dir() => folder(location, is_link),
        Ok(metadata) => Object::local(location, &metadata).ok().map(|file| Entry::Found(Found::File(file))),
        Err(error) if !is_link && error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => Some(Entry::Found(Found::Failed(location, error))),
    }
}

fn is_own_ancestor(folder: &Folder) -> bool {
    let identity = |metadata: Metadata| (metadata.dev(), metadata.ino());
    let way = std::iter::successors(Some(folder.location.clone()), Location::parent).take(folder.depth + 1);
    let mut identities = way.map(|location| fs::metadata(location.as_local()?).ok().map(identity));
    identities.next().flatten().is_some_and(|own| identities.any(|ancestor| ancestor == Some(own)))
}
