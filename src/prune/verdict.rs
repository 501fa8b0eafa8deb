//! What a prune answers.

use std::fmt;
use std::sync::Arc;

use crate::{Error, ErrorKind};

/// Why a row group is skipped or kept.
///
/// Where a predicate's parts give several reasons, the verdict has the one that is listed last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Skipped: it has no rows.
    NoRows,
    /// Skipped: no value of the column's type can match, as in `x = NULL`.
    NeverTrue,
    /// Skipped by its bounds or its counts of nulls and NaN.
    Statistics,
    /// Skipped by the sidecar index.
    Index,
    /// Skipped by the file's own bloom filter.
    Filter,
    /// Kept: all the evidence allows a match.
    MayMatch,
    /// Kept: a filter or an index might have ruled it out, but it has none that serves.
    NoFilter,
    /// Kept: the predicate cannot be applied to this file.
    PredicateNotUsable,
    /// Kept: its writer is known to get this evidence wrong.
    WriterDistrusted,
    /// Kept: the sidecar index is stale, damaged or of a newer format.
    IndexIgnored,
    /// Kept: its filter is damaged, or of an unknown kind.
    FilterDamaged,
    /// Kept: the host failed a range.
    ReadFailed,
}

impl Reason {
    /// Whether a row group with this reason has to be read.
    pub fn keeps(self) -> bool {
        self >= Self::MayMatch
    }

    /// A name that never changes, such as `no_filter`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoRows => "no_rows",
            Self::NeverTrue => "never_true",
            Self::Statistics => "statistics",
            Self::Index => "index",
            Self::Filter => "filter",
            Self::MayMatch => "may_match",
            Self::NoFilter => "no_filter",
            Self::PredicateNotUsable => "predicate_not_usable",
            Self::WriterDistrusted => "writer_distrusted",
            Self::IndexIgnored => "index_ignored",
            Self::FilterDamaged => "filter_damaged",
            Self::ReadFailed => "read_failed",
        }
    }

    /// This reason for an `error`, unless the error was the host's.
    pub(super) fn unless_read_failed(self, error: &Error) -> Self {
        if error.kind() == ErrorKind::ReadFailed { Self::ReadFailed } else { self }
    }
}

/// The answer for one row group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    reason: Reason,
    detail: Option<Arc<str>>,
}

impl Verdict {
    pub(super) fn explained(reason: Reason, detail: impl fmt::Display) -> Self {
        Self { reason, detail: Some(detail.to_string().into()) }
    }

    /// Whether the row group has to be read.
    pub fn keeps(&self) -> bool {
        self.reason.keeps()
    }

    /// Why it is skipped or kept.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// For some reasons, what stood in the way and what would help. It may quote names from the file.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// Of two skips or two keeps, the one that says more.
    pub(super) fn or_more_telling(self, other: Option<Self>) -> Self {
        other.filter(|other| other.reason >= self.reason).unwrap_or(self)
    }
}

impl From<Reason> for Verdict {
    fn from(reason: Reason) -> Self {
        Self { reason, detail: None }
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

    /// What a user should hear of: damage, a stale index, a failed read, a literal of the wrong type. Sorted.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
