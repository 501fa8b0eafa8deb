//! What a prune of a table found.

use crate::dataset::{FileAnswer, FileSet, FileVerdicts};
use crate::predicate::Predicate;
use crate::prune::{Reason, Verdict};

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

    /// Why none of a file has to be read, if that is told by its folders or the index, which take no read of it.
    pub fn ruled_out(&self, file: usize) -> Option<Reason> {
        let verdicts = match &self.verdicts[file].answer {
            &FileAnswer::RuledOut(reason) => return Some(reason),
            FileAnswer::Verdicts(verdicts) if verdicts.kept().next().is_none() => verdicts,
            _ => return None,
        };
        let reasons = || verdicts.row_groups().iter().map(Verdict::reason).filter(|&reason| reason != Reason::NoRows);
        // The footer may be at hand only because a cache held it.
        let is_unread = self.files.footer(file).is_none();
        let needs_no_read = |reason| matches!(reason, Reason::Constants | Reason::Index);
        (is_unread || reasons().all(needs_no_read)).then(|| reasons().next().unwrap_or(Reason::NoRows))
    }

    /// How many rows each row group of a file has, if its footer or the index has said.
    pub fn row_counts(&self, file: usize) -> Option<Vec<u64>> {
        match self.files.footer(file) {
            Some(Ok(footer)) => Some(footer.row_groups().map(|group| group.row_count()).collect()),
            _ => Some(self.files.entries()[file].index()?.row_counts().to_vec()),
        }
    }
}
