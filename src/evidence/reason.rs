//! Why rows are skipped or kept.

use std::fmt;
use std::sync::Arc;

use crate::footer::Schema;
use crate::{Error, ErrorKind};

/// Why a row group is skipped or kept.
///
/// Where a predicate's parts give several reasons, the verdict has the one that is listed last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Skipped: the request leaves it out.
    OutOfScope,
    /// Skipped: it has no rows.
    NoRows,
    /// Skipped: no value of the column's type can match, as in `x = NULL`.
    NeverTrue,
    /// Skipped by a value that the whole file has, such as that of a partition folder.
    Constants,
    /// Skipped by its bounds or its counts of nulls and NaN.
    Statistics,
    /// Skipped by the index.
    Index,
    /// Skipped by the file's own bloom filter.
    Filter,
    /// Skipped by the bounds and counts of its pages.
    PageIndex,
    /// Kept: all the evidence allows a match.
    MayMatch,
    /// Kept: a filter or an index might have ruled it out, but it has none that serves.
    NoFilter,
    /// Kept: the predicate cannot be applied to this file.
    PredicateNotUsable,
    /// Kept: its writer is known to get this evidence wrong.
    WriterDistrusted,
    /// Kept: the index is stale, damaged or of a newer format.
    IndexIgnored,
    /// Kept: its filter is damaged, or of an unknown kind.
    FilterDamaged,
    /// Kept: the host failed a range.
    ReadFailed,
}

impl Reason {
    /// Whether a row group with this reason has to be read.
    pub fn keeps(self) -> bool {
        use Reason::*;
        !matches!(self, OutOfScope | NoRows | NeverTrue | Constants | Statistics | Index | Filter | PageIndex)
    }

    /// A name that never changes, such as `no_filter`.
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfScope => "out_of_scope",
            Self::NoRows => "no_rows",
            Self::NeverTrue => "never_true",
            Self::Constants => "constants",
            Self::Statistics => "statistics",
            Self::Index => "index",
            Self::Filter => "filter",
            Self::PageIndex => "page_index",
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
    pub(crate) fn unless_read_failed(self, error: &Error) -> Self {
        if error.kind() == ErrorKind::ReadFailed { Self::ReadFailed } else { self }
    }
}

/// A reason, with what stood in the way. It is put into words only if it becomes a verdict's.
#[derive(Clone, Debug)]
pub(crate) struct Why {
    pub(crate) reason: Reason,
    detail: Detail,
}

#[derive(Clone, Debug)]
enum Detail {
    None,
    OfLeaf(u32, &'static str),
    Text(Arc<str>),
}

impl Why {
    pub(crate) fn of_leaf(reason: Reason, leaf: usize, detail: &'static str) -> Self {
        Self { reason, detail: Detail::OfLeaf(leaf as u32, detail) }
    }

    pub(crate) fn shared(reason: Reason, detail: &Arc<str>) -> Self {
        Self { reason, detail: Detail::Text(detail.clone()) }
    }

    pub(crate) fn explained(reason: Reason, detail: impl fmt::Display) -> Self {
        Self { reason, detail: Detail::Text(detail.to_string().into()) }
    }

    /// Of two skips or two keeps, takes the one that says more.
    pub(crate) fn update(&mut self, other: Self) {
        let has_detail = |why: &Self| !matches!(why.detail, Detail::None);
        if (other.reason, has_detail(&other)) > (self.reason, has_detail(self)) {
            *self = other;
        }
    }

    pub(crate) fn into_detail(self, schema: &Schema) -> Option<Arc<str>> {
        match self.detail {
            Detail::None => None,
            Detail::OfLeaf(leaf, detail) => {
                Some(format!("column {}: {detail}", schema.leaf(leaf as usize).ok()?).into())
            }
            Detail::Text(detail) => Some(detail),
        }
    }
}

impl From<Reason> for Why {
    fn from(reason: Reason) -> Self {
        Self { reason, detail: Detail::None }
    }
}
