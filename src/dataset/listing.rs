//! What the host says of each file, and how files are numbered as sources.

use std::ops::RangeInclusive;

use crate::footer::FileTags;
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
}

impl FileEntry {
    /// An entry for a file without a sidecar.
    pub fn new(name: impl Into<Vec<u8>>, size: u64, tags: FileTags) -> Self {
        Self { name: name.into(), size, tags, sidecar_size: None, constants: Constants::default() }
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
}

impl Source {
    pub(super) fn of(source: u64) -> Self {
        let file = usize::try_from(source / 2).unwrap_or(usize::MAX);
        if source.is_multiple_of(2) { Self::File(file) } else { Self::Sidecar(file) }
    }

    pub(super) fn number(self) -> u64 {
        match self {
            Self::File(file) => 2 * file as u64,
            Self::Sidecar(file) => 2 * file as u64 + 1,
        }
    }

    /// A file and its sidecar wait for each other, and for nothing else.
    pub(super) fn lane_of(source: u64) -> RangeInclusive<u64> {
        source & !1..=source | 1
    }
}
