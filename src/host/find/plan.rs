//! What a search is to read, and the columns that it gives.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use arrow_schema::SchemaRef;

use super::advice;
use super::columns::{Catalog, Columns};
use super::stored::StoredColumn;
use crate::dataset::FileAnswer;
use crate::footer::Footer;
use crate::host::filter::Filter;
use crate::host::sql::Clause;
use crate::host::{Failure, Pruned, Table};
use crate::index::IndexKind;
use crate::prune::{self, ChunkPages, Reason};
use crate::rows::RowSet;

/// What to give of the rows that match.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Top-level columns, named as in SQL. By default all. With none, batches have only their number of rows.
    pub columns: Option<Vec<String>>,
    /// Only the first so many.
    pub limit: Option<u64>,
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

/// A row group that may have a match.
pub(super) struct Piece {
    pub(super) file: usize,
    pub(super) footer: Footer,
    pub(super) row_group: usize,
    /// Those that may match.
    pub(super) rows: RowSet,
    pub(super) reason: Reason,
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
        let Pruned { predicate, .. } = &self.0.pruned;
        let (mut helpful, mut seen) = (Vec::new(), HashSet::new());
        for piece in self.pieces() {
            if seen.insert((std::ptr::from_ref(piece.footer.schema()), piece.reason)) {
                let has = |_, _| false;
                helpful.extend(advice::lacking(predicate, piece, &self.table().files()[piece.file], has));
            }
        }
        let mut said = HashSet::new();
        helpful.retain(|advice| said.insert(advice.clone()));
        helpful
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

    /// Where the pages of some columns lie in a piece, as far as its file or the index says.
    pub(super) fn locate(&self, piece: &Piece, columns: &[&StoredColumn]) -> crate::Result<Vec<ChunkPages>> {
        let mut leaves: Vec<_> = columns.iter().flat_map(|column| column.leaves.clone()).collect();
        leaves.sort_unstable();
        leaves.dedup();
        let table = self.table();
        let decoder = prune::page_decoder(&piece.footer, &piece.rows, &leaves, None, &table.read_options())?;
        table.store().run(decoder, &table.files()[piece.file].object)
    }
}

fn pieces(table: &Table, pruned: &Pruned) -> (Vec<Piece>, Vec<Unreadable>) {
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
                pieces.extend(verdicts.kept().map(|row_group| {
                    let verdict = &verdicts.row_groups()[row_group];
                    Piece {
                        file,
                        footer: footer.clone(),
                        row_group,
                        rows: verdict.rows().clone(),
                        reason: verdict.reason(),
                    }
                }));
            }
            (FileAnswer::Unreadable(error), _) => unreadable.push(Unreadable::new(&table.files()[file], error)),
            _ => unreadable.push(Unreadable::new(&table.files()[file], "its footer has not been read")),
        }
    }
    (pieces, unreadable)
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
