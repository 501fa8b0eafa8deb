//! What the host says of each file, and how files are numbered as sources.

use crate::footer::FileTags;
use crate::{Result, limits};

/// One line of the host's listing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileEntry {
    /// Any bytes that tell the file from others, such as its path. They are the cache's key, and are never opened.
    pub name: Vec<u8>,
    /// The file's size.
    pub size: u64,
    /// Which version of the file this is. One with neither an mtime nor an ETag is never cached.
    pub tags: FileTags,
    /// The size of its sidecar index, if it has one.
    pub sidecar_size: Option<u64>,
}

impl FileEntry {
    /// An entry for a file without a sidecar.
    pub fn new(name: impl Into<Vec<u8>>, size: u64, tags: FileTags) -> Self {
        Self { name: name.into(), size, tags, sidecar_size: None }
    }

    /// Refuses a file of this name that cannot stand at `index` in a listing.
    pub(crate) fn check(index: usize, name: &[u8]) -> Result<()> {
        limits::check("the number of files in the dataset", index as u64 + 1, limits::MAX_DATASET_FILES)?;
        limits::check("the length of a file's name", name.len() as u64, limits::MAX_FILE_NAME_BYTES)
    }
}

/// The source of the file at `index`. Its sidecar's is the next.
pub(super) fn source_of(index: usize) -> u64 {
    2 * index as u64
}

/// The size of `source`, where `entry` gives the entry at a place in the listing.
pub(super) fn source_size<'a>(source: u64, entry: impl FnOnce(usize) -> Option<&'a FileEntry>) -> Option<u64> {
    let entry = entry(usize::try_from(source / 2).ok()?)?;
    if source.is_multiple_of(2) { Some(entry.size) } else { entry.sidecar_size }
}
