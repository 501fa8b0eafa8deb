//! The parts of a table that a prune has left to read.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::dataset::FileAnswer;
use crate::footer::Footer;
use crate::host::{Pruned, Table};
use crate::index::IndexedFile;
use crate::prune::Reason;
use crate::rows::RowSet;

/// A row group that may have a match.
pub(super) struct Piece {
    pub(super) file: Arc<KeptFile>,
    pub(super) row_group: usize,
    /// Those that may match.
    pub(super) rows: RowSet,
    pub(super) reason: Reason,
}

pub(super) struct KeptFile {
    /// Among the table's files.
    pub(super) place: usize,
    pub(super) footer: Footer,
    /// A sidecar is opened only when it is needed.
    pub(super) index: OnceLock<Option<IndexedFile>>,
}

/// A file or a folder whose rows are missing from an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unreadable {
    /// Its path, as it was given.
    pub path: String,
    /// What went wrong.
    pub reason: String,
}

impl Unreadable {
    pub(super) fn new(path: &impl fmt::Display, reason: impl fmt::Display) -> Self {
        Self { path: path.to_string(), reason: reason.to_string() }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.reason)
    }
}

/// The pieces in the table's order, and what could not be pruned.
pub(super) fn pieces(table: &Table, pruned: &Pruned) -> (Vec<Piece>, Vec<Unreadable>) {
    let (mut pieces, mut unreadable) = (Vec::new(), Vec::new());
    for entry in table.entries() {
        let file = match entry {
            Ok(file) => file,
            Err(unlisted) => {
                unreadable.push(Unreadable::new(&unlisted.location, &unlisted.reason));
                continue;
            }
        };
        let answer = &pruned.verdicts[file].answer;
        // The folder's value wins, so a file that it rules out has no match even if the stored values might.
        if !(answer.keeps() && pruned.is_chosen(file)) {
            continue;
        }
        match (answer, pruned.files.footer(file)) {
            (FileAnswer::Verdicts(verdicts), Some(Ok(footer))) => {
                let index = pruned.files.entries()[file].index().cloned();
                let index = index.map_or_else(OnceLock::new, |index| Some(index).into());
                let file = Arc::new(KeptFile { place: file, footer: footer.clone(), index });
                pieces.extend(verdicts.kept().map(|row_group| {
                    let verdict = &verdicts.row_groups()[row_group];
                    Piece { file: file.clone(), row_group, rows: verdict.rows().clone(), reason: verdict.reason() }
                }));
            }
            (FileAnswer::Unreadable(error), _) => unreadable.push(Unreadable::new(&table.files()[file], error)),
            _ => unreadable.push(Unreadable::new(&table.files()[file], "its footer has not been read")),
        }
    }
    (pieces, unreadable)
}
