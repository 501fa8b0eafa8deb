//! What a prune of a table found.

use crate::dataset::{FileAnswer, FileSet, FileVerdicts};
use crate::predicate::Predicate;

/// What has to be read of each file of a [`Table`](super::Table). Files are numbered as in the table.
#[derive(Debug)]
pub struct Pruned {
    /// The files, with the footers and schemas that the prune came to know.
    pub files: FileSet,
    /// What the clause was taken to mean.
    pub predicate: Predicate,
    /// One for each file.
    pub verdicts: Vec<FileVerdicts>,
    pub(super) is_chosen: Vec<bool>,
}

impl Pruned {
    /// Whether the values of a file's partition folders, by themselves, allow a match.
    pub fn is_chosen(&self, file: usize) -> bool {
        self.is_chosen[file]
    }

    /// What a user should hear of a file: damage, a stale index, a failed read, a literal of the wrong type.
    pub fn warnings(&self, file: usize) -> &[String] {
        if let FileAnswer::Verdicts(verdicts) = &self.verdicts[file].answer { verdicts.warnings() } else { &[] }
    }

    /// How many rows each row group of a file has, if its footer or the index has said.
    pub fn row_counts(&self, file: usize) -> Option<Vec<u64>> {
        match self.files.footer(file) {
            Some(Ok(footer)) => Some(footer.row_groups().map(|group| group.row_count()).collect()),
            _ => Some(self.files.entries()[file].index()?.row_counts().to_vec()),
        }
    }
}
