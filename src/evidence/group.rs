//! What the kinds of evidence share while one row group is judged.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::footer::{Footer, Leaf, RowGroup};
use crate::predicate::{LeafTest, Unplaced};
use crate::rows::RowSet;
use crate::statistics::Summary;

/// A predicate's tests in one schema, by their numbers.
pub(crate) type PlacedTests = Arc<[Result<LeafTest, Unplaced>]>;

pub(crate) struct Group {
    /// Its place in the file.
    pub(crate) index: usize,
    /// The rows in question, of which there is at least one.
    pub(crate) rows: RowSet,
    pub(crate) tests: PlacedTests,
    pub(crate) warnings: Vec<String>,
    /// The leaves whose statistics were found wrong when they were indexed.
    wrong_leaves: Vec<usize>,
    summaries: HashMap<usize, Summary>,
}

impl Group {
    pub(crate) fn new(index: usize, rows: RowSet, tests: PlacedTests, wrong_leaves: Vec<usize>) -> Self {
        Self { index, rows, tests, warnings: Vec::new(), wrong_leaves, summaries: HashMap::new() }
    }

    /// The row group and a leaf, in the footer of its file.
    pub(super) fn locate<'a>(&self, footer: &'a Footer, leaf: usize) -> (RowGroup<'a>, Leaf<'a>) {
        locate(footer, self.index, leaf)
    }

    pub(super) fn has_wrong_statistics(&self, leaf: usize) -> bool {
        self.wrong_leaves.contains(&leaf)
    }

    /// What the statistics of a leaf's chunk prove.
    pub(super) fn summary(&mut self, footer: &Footer, leaf: usize) -> &Summary {
        self.summaries.entry(leaf).or_insert_with(|| {
            let (group, column) = locate(footer, self.index, leaf);
            match self.wrong_leaves.contains(&leaf) {
                true => Summary::of_type(column.column_type(), "indexing found its statistics wrong"),
                false => Summary::of_chunk(footer, group, column, &group.chunk_of(column)),
            }
        })
    }
}

fn locate(footer: &Footer, row_group: usize, leaf: usize) -> (RowGroup<'_>, Leaf<'_>) {
    let found = footer.row_group(row_group).and_then(|group| Ok((group, footer.schema().leaf(leaf)?)));
    found.expect("the row group and the test are of this footer")
}
