//! What the host says of each file, and how files are numbered as sources.

use std::ops::RangeInclusive;

use crate::footer::FileTags;
use crate::index::{FIRST_SEGMENT_SOURCE, IndexedFile};
use crate::predicate::Constants;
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
    /// The values that all its rows have, such as those of its partition folders.
    pub constants: Constants,
    /// What [`TableIndex::file`](crate::index::TableIndex::file) answered for it, if its table has an index. A stale
    /// one is ignored with a warning.
    pub indexed: Option<Result<IndexedFile>>,
}

impl FileEntry {
    /// An entry for a file without a sidecar.
    pub fn new(name: impl Into<Vec<u8>>, size: u64, tags: FileTags) -> Self {
        Self { name: name.into(), size, tags, sidecar_size: None, constants: Constants::default(), indexed: None }
    }

    /// Its part of the table's index, if that is current.
    pub fn index(&self) -> Option<&IndexedFile> {
        self.indexed.as_ref()?.as_ref().ok()
    }

    /// Refuses a file of this name that cannot stand at `index` in a listing.
    pub(crate) fn check(index: usize, name: &[u8]) -> Result<()> {
        limits::check("the number of files in the dataset", index as u64 + 1, limits::MAX_DATASET_FILES)?;
        limits::check("the length of a file's name", name.len() as u64, limits::MAX_FILE_NAME_BYTES)
    }
}

/// What the source of a range is, in a decoder over many files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The file at this place `i` in the listing, which is source `2 * i`.
    File(usize),
    /// The sidecar of that file, which is source `2 * i + 1`.
    Sidecar(usize),
    /// A segment of the index that covers this file, among others. [`segment_name`](crate::index::segment_name)
    /// names it.
    Segment(usize),
}

/// The source of the file at this place in the listing.
pub(super) fn source_of(file: usize) -> u64 {
    2 * file as u64
}

/// A file and its sidecar wait for each other, and for nothing else. The segments of indexes are one lane.
pub(super) fn lane_of(source: u64) -> RangeInclusive<u64> {
    if source < FIRST_SEGMENT_SOURCE { source & !1..=source | 1 } else { FIRST_SEGMENT_SOURCE..=u64::MAX }
}
