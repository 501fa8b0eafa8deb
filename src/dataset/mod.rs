//! Many files as one table: their footers, row numbers, union schema and notes, and a cache of all that.
//!
//! In every decoder here, file `i` of the listing is source `2 * i`, and its sidecar is source `2 * i + 1`.

mod cache;
mod columns;
mod drift;
mod listing;
mod membership;
mod notes;
mod open;
mod prune;
mod queue;
mod readers;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use cache::recognize_cache;
pub use columns::UnionColumn;
pub use drift::{Difference, DifferenceKind, DriftGroup};
pub use listing::FileEntry;
pub use membership::{Membership, TableFormat, starts_as_parquet};
pub use notes::{Note, NoteKind};
pub use prune::SidecarCheck;
pub use readers::Readers;

use crate::error::{ensure, error};
use crate::footer::Footer;
use crate::{Error, Result, memory};

/// The footers of many files. It owns its bytes, is cheap to clone, and may be shared by threads.
///
/// Nothing in it depends on whether a footer was read or came from a cache, but for
/// [`File::is_from_cache`] and the two calls that describe the cache.
#[derive(Clone)]
pub struct Dataset(Arc<Contents>);

struct Contents {
    files: Vec<File>,
    row_count: u64,
    cache: cache::Outcome,
    // A host that only prunes never pays for these.
    union: OnceLock<columns::Union>,
    notes: OnceLock<Vec<Note>>,
}

/// One file of a [`Dataset`].
#[derive(Debug)]
pub struct File {
    entry: FileEntry,
    footer: Result<Footer>,
    first_row: u64,
    is_from_cache: bool,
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

/// What is known of a file's footer while a dataset is being opened.
struct Loaded {
    footer: Result<Footer>,
    is_from_cache: bool,
}

impl Dataset {
    fn new(files: impl ExactSizeIterator<Item = (FileEntry, Loaded)>, cache: cache::Outcome) -> Result<Self> {
        let (mut numbered, mut row_count) = (memory::with_capacity(files.len())?, 0);
        for (entry, Loaded { footer, is_from_cache }) in files {
            let first_row = row_count;
            // The limits on files and on each one's rows keep this below 2^63.
            row_count += footer.as_ref().map_or(0, Footer::row_count);
            numbered.push(File { entry, footer, first_row, is_from_cache });
        }
        let (union, notes) = (OnceLock::new(), OnceLock::new());
        Ok(Self(Arc::new(Contents { files: numbered, row_count, cache, union, notes })))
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

    /// What a user should know about the files, in the order of [`NoteKind`].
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
        &self.entry
    }

    /// Its footer, or why it is unreadable.
    pub fn footer(&self) -> Result<&Footer> {
        self.footer.as_ref().map_err(Error::clone)
    }

    /// The number of its first row within the dataset. An unreadable file counts as one of no rows.
    pub fn first_row(&self) -> u64 {
        self.first_row
    }

    /// Whether the cache answered for it, so that it was not read.
    pub fn is_from_cache(&self) -> bool {
        self.is_from_cache
    }
}

/// The footers of the readable `files`, each with its file's place.
fn readable(files: &[File]) -> impl Iterator<Item = (usize, &Footer)> {
    files.iter().enumerate().filter_map(|(index, file)| Some((index, file.footer.as_ref().ok()?)))
}
