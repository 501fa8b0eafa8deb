//! What a run of indexing did.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::host::workers::count;
use crate::host::{Observer, Problem, Table};
use crate::index::WantedColumn;

/// What [`index`](super::index) did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Each index that is now up to date, but for the problems.
    pub indexes: Vec<IndexReport>,
    /// The files and chunks that are not indexed, which a prune keeps.
    pub problems: Vec<Problem>,
}

/// What was done to a table's index or to a sidecar.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct IndexReport {
    /// The table, or the sidecar's file.
    pub subject: String,
    /// The index's folder, or the sidecar.
    pub location: String,
    /// Whether it is a sidecar.
    pub is_sidecar: bool,
    /// Such as `trace_id (bloom)`. With none, there is no index.
    pub columns: Vec<String>,
    /// How many files it covers.
    pub files: usize,
    /// How many were decoded.
    pub files_read: usize,
    /// How many had new tags and the same data, as a copy has.
    pub files_bound_again: usize,
    /// How many are no longer in the table.
    pub files_forgotten: usize,
    /// Its size.
    pub bytes: u64,
    /// Whether anything was written or deleted.
    pub is_changed: bool,
}

pub(super) fn describe(columns: &[WantedColumn]) -> Vec<String> {
    columns.iter().map(|column| format!("{column} ({})", column.kind)).collect()
}

/// Gathers what threads have to say of files.
pub(super) struct Findings(Mutex<Gathered>);

struct Gathered {
    problems: Vec<Problem>,
    /// The files that each warning is about.
    warnings: BTreeMap<String, Vec<String>>,
}

impl Findings {
    pub(super) fn new(table: &Table) -> Self {
        Self(Mutex::new(Gathered { problems: Problem::of_listing(table), warnings: BTreeMap::new() }))
    }

    pub(super) fn problem(&self, file: impl Display, message: impl Display) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).problems.push(Problem::new(file, message));
    }

    pub(super) fn warning(&self, file: impl Display, message: impl Display) {
        let warnings = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner).warnings;
        warnings.entry(message.to_string()).or_default().push(file.to_string());
    }

    /// Gives each warning once, however many files it is about. A second attempt may have said things twice.
    pub(super) fn into_report(self, indexes: Vec<IndexReport>, observer: &dyn Observer) -> Report {
        let Gathered { mut problems, warnings } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (message, mut files) in warnings {
            files.sort();
            files.dedup();
            observer.warning(&match files.len() - 1 {
                0 => format!("{}: {message}", files[0]),
                others => format!("{} and {}: {message}", files[0], count(others, "other file")),
            });
        }
        problems.sort_by(|a, b| (&a.file, &a.message).cmp(&(&b.file, &b.message)));
        problems.dedup();
        Report { indexes, problems }
    }
}
