//! Whether the files of a table also store the columns that their folders name.
//!
//! If they do, a folder's value alone cannot rule a file out. The schemas at hand stand for those that are not.

use std::collections::HashSet;
use std::sync::Arc;

use super::FileSet;
use crate::predicate::{Column, Constants, Predicate};

/// The tested columns that come from folders, and that some file is known to store too.
#[derive(Default)]
pub(super) struct StoredFolderColumns(Vec<Column>);

impl StoredFolderColumns {
    /// The file whose footer has to be read before they can be told, if no schema is known. It is one that has to be
    /// read anyway, if there is any.
    pub(super) fn file_to_sample(files: &FileSet, predicate: &Predicate) -> Option<usize> {
        let all = 0..files.entries().len();
        let may_match = |&file: &usize| files.entries()[file].constants.may_match(predicate);
        if all.clone().any(|file| files.schema(file).is_some()) || tested_folders(files, predicate).is_empty() {
            return None;
        }
        let unread = all.filter(|&file| files.footer(file).is_none());
        unread.clone().find(may_match).or_else(|| unread.clone().next())
    }

    pub(super) fn of(files: &FileSet, predicate: &Predicate) -> Self {
        let (mut unseen, mut stored, mut seen) = (tested_folders(files, predicate), Vec::new(), HashSet::new());
        let schemas = (0..files.entries().len()).filter_map(|file| files.shared_schema(file));
        if !unseen.is_empty() {
            for schema in schemas.filter(|&schema| seen.insert(Arc::as_ptr(schema))) {
                stored.extend(unseen.extract_if(.., |column| !column.is_missing_from(schema)));
            }
        }
        Self(stored)
    }

    /// Whether a file with these constants cannot match, so that its footer need not be read.
    pub(super) fn rule_out(&self, constants: &Constants, predicate: &Predicate) -> bool {
        !constants.may_match(predicate) && !constants.tested_folders(predicate).any(|column| self.0.contains(column))
    }
}

fn tested_folders(files: &FileSet, predicate: &Predicate) -> Vec<Column> {
    let folders = files.entries().chunk_by(|a, b| a.constants == b.constants).map(|files| &files[0].constants);
    let distinct: HashSet<_> = folders.flat_map(|constants| constants.tested_folders(predicate)).collect();
    distinct.into_iter().cloned().collect()
}
