//! What a prune knows of its file.

use std::ops::Range;
use std::sync::Arc;

use crate::Error;
use crate::evidence::{FileIndex, PlacedTests};
use crate::footer::{Footer, Schema};
use crate::index::IndexedFile;
use crate::predicate::Constants;

#[derive(Clone)]
pub(crate) struct Subject {
    /// The file's source. Its sidecar's is the next.
    pub(crate) source: u64,
    pub(crate) outline: Outline,
    pub(crate) tests: PlacedTests,
    pub(crate) constants: Constants,
    /// The indexes that have been read for the predicate.
    pub(crate) indexes: Vec<FileIndex>,
    pub(crate) warnings: Vec<String>,
}

/// Where a file's schema and row groups are known from.
#[derive(Clone)]
pub(crate) enum Outline {
    Footer(Footer),
    /// Then the file's own evidence is not at hand.
    Index(IndexedFile),
}

impl Subject {
    /// Notes an index that cannot be used.
    pub(crate) fn ignore_index(&mut self, error: &Error) {
        self.warnings.push(format!("the index is ignored: {error}"));
        self.indexes.push(FileIndex::ignored(error));
    }
}

impl Outline {
    pub(crate) fn schema(&self) -> &Arc<Schema> {
        match self {
            Self::Footer(footer) => footer.shared_schema(),
            Self::Index(file) => file.schema(),
        }
    }

    pub(super) fn footer(&self) -> Option<&Footer> {
        match self {
            Self::Footer(footer) => Some(footer),
            Self::Index(_) => None,
        }
    }

    /// The rows of a row group, given where the one before it ends. `None` past the last.
    pub(super) fn rows_of(&self, row_group: usize, first_row: u64) -> Option<Range<u64>> {
        let rows = match self {
            Self::Footer(footer) if row_group < footer.row_group_count() => {
                footer.row_group(row_group).ok()?.row_count()
            }
            Self::Footer(_) => return None,
            Self::Index(file) => *file.row_counts().get(row_group)?,
        };
        Some(first_row..first_row.saturating_add(rows))
    }
}
