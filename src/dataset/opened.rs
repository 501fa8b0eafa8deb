//! A set of files whose footers have all been read.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::read_footers::ReadFooters;
use super::{DriftGroup, FileEntry, FileSet, Note, UnionColumn, columns, notes};
use crate::error::{ensure, error};
use crate::footer::Footer;
use crate::push::{Decoder, ReadOptions};
use crate::{Result, memory};

/// The footers of many files. It owns its bytes, is cheap to clone, and may be shared by threads.
///
/// Nothing in it depends on whether a footer was read or came from a cache, but for
/// [`File::is_from_cache`] and the two calls that describe the cache.
#[derive(Clone)]
pub struct Dataset(Arc<Contents>);

struct Contents {
    set: FileSet,
    files: Vec<File>,
    row_count: u64,
    // A host that only prunes never pays for these.
    union: OnceLock<columns::Union>,
    notes: OnceLock<Vec<Note>>,
}

/// One file of a [`Dataset`].
#[derive(Debug)]
pub struct File {
    set: FileSet,
    index: usize,
    first_row: u64,
}

/// Where a row of a [`Dataset`] is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowLocation {
    /// The file's place in the listing.
    pub file: usize,
    /// The row group's place in the file.
    pub row_group: usize,
    /// The row's place in the row group.
    pub row: u64,
}

impl Dataset {
    /// A decoder for the files of `listing`. It asks only for the footers that `cache`, the bytes of an earlier
    /// [`encode_cache`](Self::encode_cache), does not hold for the same name, size and tags.
    ///
    /// A file that cannot be read does not fail the decoder: see [`File::footer`].
    /// Nor does a cache that cannot be used: see [`cache_warning`](Self::cache_warning).
    pub fn decoder(listing: Vec<FileEntry>, cache: Option<&[u8]>, options: &ReadOptions) -> Result<Decoder<Self>> {
        let set = FileSet::new(listing, cache)?;
        Ok(Decoder::new(ReadFooters::new(&set, 0..set.entries().len(), Self::new)?, *options))
    }

    fn new(set: FileSet) -> Result<Self> {
        let (mut files, mut row_count) = (memory::with_capacity(set.entries().len())?, 0);
        for index in 0..set.entries().len() {
            let file = File { set: set.clone(), index, first_row: row_count };
            // The limits on files and on each one's rows keep this below 2^63.
            row_count += file.footer().map_or(0, Footer::row_count);
            files.push(file);
        }
        Ok(Self(Arc::new(Contents { set, files, row_count, union: OnceLock::new(), notes: OnceLock::new() })))
    }

    /// Its files as a set, which has every footer.
    pub fn file_set(&self) -> &FileSet {
        &self.0.set
    }

    /// Whether the cache that this was opened with holds just what [`encode_cache`](Self::encode_cache) would,
    /// so that it need not be written again.
    pub fn cache_is_current(&self) -> bool {
        self.0.set.cache_is_current()
    }

    /// Why the cache that this was opened with was ignored, if it was.
    pub fn cache_warning(&self) -> Option<&str> {
        self.0.set.cache_warning()
    }

    /// A cache of this dataset's footers, for a later [`decoder`](Self::decoder).
    ///
    /// It leaves out files without tags, and those whose read the host failed.
    pub fn encode_cache(&self) -> Result<Vec<u8>> {
        self.0.set.encode_cache()
    }

    /// The files, in the order of the listing, unreadable ones included.
    pub fn files(&self) -> &[File] {
        &self.0.files
    }

    /// One file.
    pub fn file(&self, index: usize) -> Result<&File> {
        let count = self.files().len();
        self.files().get(index).ok_or_else(|| error!(OutOfRange, "there is no file {index}: the dataset has {count}"))
    }

    /// Rows in the readable files. They are numbered from 0, in the order of the listing.
    pub fn row_count(&self) -> u64 {
        self.0.row_count
    }

    /// Finds a row by its number.
    pub fn locate_row(&self, row: u64) -> Result<RowLocation> {
        let count = self.row_count();
        ensure!(row < count, OutOfRange, "there is no row {row}: the dataset has {count}");
        // Of the files that start at one row, all but the last are empty.
        let file = self.files().partition_point(|file| file.first_row <= row) - 1;
        let row_in_file = row - self.files()[file].first_row;
        let group = self.files()[file].footer()?.row_group_of(row_in_file)?;
        Ok(RowLocation { file, row_group: group.index(), row: row_in_file - group.first_row() })
    }

    /// The union schema: every column that any readable file has, in the order in which they first appear.
    pub fn columns(&self) -> &[UnionColumn] {
        &self.union().columns
    }

    /// The readable files, grouped by their columns. The group of the most files is first.
    pub fn drift_groups(&self) -> &[DriftGroup] {
        &self.union().groups
    }

    /// What a user should know about the files, in the order of [`NoteKind`](super::NoteKind).
    pub fn notes(&self) -> &[Note] {
        self.0.notes.get_or_init(|| notes::collect(self))
    }

    fn union(&self) -> &columns::Union {
        self.0.union.get_or_init(|| columns::Union::of(self.files()))
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset")
            .field("files", &self.files().len())
            .field("rows", &self.row_count())
            .finish_non_exhaustive()
    }
}

impl File {
    /// What the listing said of it.
    pub fn entry(&self) -> &FileEntry {
        &self.set.entries()[self.index]
    }

    /// Its footer, or why it is unreadable.
    pub fn footer(&self) -> Result<&Footer> {
        self.set.footer(self.index).expect("a dataset has read every footer")
    }

    /// The number of its first row within the dataset. An unreadable file counts as one of no rows.
    pub fn first_row(&self) -> u64 {
        self.first_row
    }

    /// Whether the cache answered for it, so that it was not read.
    pub fn is_from_cache(&self) -> bool {
        self.set.is_from_cache(self.index)
    }
}

/// The footers of the readable `files`, each with its file's place.
pub(super) fn readable(files: &[File]) -> impl Iterator<Item = (usize, &Footer)> {
    files.iter().enumerate().filter_map(|(index, file)| Some((index, file.footer().ok()?)))
}
