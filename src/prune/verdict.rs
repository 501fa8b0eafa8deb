//! What a prune answers.

use std::sync::Arc;

use super::Reason;
use crate::rows::RowSet;

/// The answer for one row group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub(super) reason: Reason,
    pub(super) detail: Option<Arc<str>>,
    pub(super) rows: RowSet,
    pub(super) every_row_matches: bool,
}

impl Verdict {
    pub(super) fn skip(reason: Reason) -> Self {
        Self { reason, detail: None, rows: RowSet::EMPTY, every_row_matches: false }
    }

    /// Whether any of the row group has to be read.
    pub fn keeps(&self) -> bool {
        !self.rows.is_empty()
    }

    /// The rows that may match, counted from the file's first row.
    pub fn rows(&self) -> &RowSet {
        &self.rows
    }

    /// Whether each of those [`rows`](Self::rows) is sure to match, so that an engine need not filter them.
    pub fn every_row_matches(&self) -> bool {
        self.every_row_matches
    }

    /// Why it is skipped or kept.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// For some reasons, what stood in the way and what would help. It may quote names from the file.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }
}

/// The answers for one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdicts {
    pub(super) row_groups: Vec<Verdict>,
    pub(super) warnings: Vec<String>,
}

impl Verdicts {
    /// One for each row group.
    pub fn row_groups(&self) -> &[Verdict] {
        &self.row_groups
    }

    /// The row groups that have to be read, in order.
    pub fn kept(&self) -> impl Iterator<Item = usize> {
        self.row_groups.iter().enumerate().filter(|(_, verdict)| verdict.keeps()).map(|(index, _)| index)
    }

    /// The rows of the file that may match.
    pub fn rows(&self) -> RowSet {
        self.row_groups.iter().flat_map(|verdict| verdict.rows.ranges()).cloned().collect()
    }

    /// What a user should hear of: damage, a stale index, a failed read, a literal of the wrong type. Sorted.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
