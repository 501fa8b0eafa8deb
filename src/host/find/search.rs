//! What a search is to read, and the columns that it gives.

use std::sync::Arc;

use arrow_schema::SchemaRef;

use super::advice;
use super::columns::{Catalog, Columns};
use super::piece::{Piece, Unreadable, pieces};
use crate::host::filter::Filter;
use crate::host::sql::Clause;
use crate::host::{Failure, Pruned, Table};
use crate::index::IndexKind;

/// What to give of the rows that match.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Top-level columns, named as in SQL. By default all. With none, batches have only their number of rows.
    pub columns: Option<Vec<String>>,
    /// Only the first so many.
    pub limit: Option<u64>,
}

/// A table that has been pruned by a clause, ready to give its [`rows`](Self::rows). It is cheap to clone.
#[derive(Clone)]
pub struct Search(Arc<Plan>);

struct Plan {
    table: Arc<Table>,
    pruned: Pruned,
    columns: Columns,
    pieces: Vec<Piece>,
    unreadable: Vec<Unreadable>,
    limit: u64,
}

impl Search {
    /// Prunes the table, and reads no page yet.
    ///
    /// The columns are those of all the files that partition values choose, whichever of them an index rules out.
    pub fn new(table: Arc<Table>, clause: &Clause, options: &Options) -> Result<Self, Failure> {
        if let Some((format, folder)) = table.managed_by()? {
            return Err(Failure::usage(format_args!(
                "{folder} is a table of {format}, whose files also hold rows that it has deleted or not committed"
            )));
        }
        let pruned = table.prune(clause)?;
        let (pieces, unreadable) = pieces(&table, &pruned);
        let columns =
            columns(&table, &pruned, clause, options).map_err(|failure| match (failure, unreadable.first()) {
                // It may have had the column.
                (Failure::Usage(message), Some(file)) => Failure::failed(format_args!("{file}; and {message}")),
                (failure, _) => failure,
            })?;
        let limit = options.limit.unwrap_or(u64::MAX);
        Ok(Self(Arc::new(Plan { table, pruned, columns, pieces, unreadable, limit })))
    }

    /// The columns of its rows. Any value may be null, but for a map's key.
    pub fn schema(&self) -> &SchemaRef {
        &self.0.columns.output.schema
    }

    /// The table, whose store knows how much has been read.
    pub fn table(&self) -> &Table {
        &self.0.table
    }

    /// What tests the rows.
    pub fn filter(&self) -> &Filter {
        &self.0.columns.filter
    }

    /// What is known to be unreadable before any page is read.
    pub fn unreadable(&self) -> &[Unreadable] {
        &self.0.unreadable
    }

    /// How many rows pruning has left to be tested.
    pub fn rows_to_test(&self) -> u64 {
        self.pieces().iter().fold(0, |sum, piece| sum.saturating_add(piece.rows.row_count()))
    }

    /// The indexes that might have left fewer, each with its column's name in SQL.
    pub fn helpful_indexes(&self) -> Vec<(IndexKind, String)> {
        advice::helpful_indexes(self.table(), &self.0.pruned.predicate, self.pieces())
    }

    pub(super) fn columns(&self) -> &Columns {
        &self.0.columns
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    pub(super) fn limit(&self) -> u64 {
        self.0.limit
    }
}

/// The other files have a say only if none is chosen, when the first does, or if the chosen ones lack a name.
fn columns(table: &Table, pruned: &Pruned, clause: &Clause, options: &Options) -> Result<Columns, Failure> {
    let all = 0..table.files().len();
    let mut chosen: Vec<_> = all.clone().filter(|&file| pruned.is_chosen(file)).collect();
    if chosen.is_empty() {
        chosen.extend(all.clone().take(1));
    }
    let columns_of = |files: &[usize]| {
        table.read_footers(&pruned.files, files.iter().copied())?;
        let schemas = files.iter().filter_map(|&file| Some((file, pruned.files.schema(file)?)));
        Catalog::new(table.files(), schemas).choose(clause, options.columns.as_deref())
    };
    match columns_of(&chosen) {
        Err(Failure::Usage(_)) if chosen.len() < all.len() => columns_of(&all.collect::<Vec<_>>()),
        found => found,
    }
}
