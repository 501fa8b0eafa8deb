//! What the kinds of evidence share while one row group is judged.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;

use crate::footer::{Footer, Leaf, RowGroup};
use crate::index::IndexedFile;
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
    warnings: BTreeSet<String>,
    /// They know which statistics were found wrong.
    indexes: Vec<IndexedFile>,
    summaries: HashMap<usize, Summary>,
}

impl Group {
    pub(crate) fn new(index: usize, rows: RowSet, tests: PlacedTests, indexes: Vec<IndexedFile>) -> Self {
        Self { index, rows, tests, warnings: BTreeSet::new(), indexes, summaries: HashMap::new() }
    }

    pub(crate) fn into_warnings(self) -> BTreeSet<String> {
        self.warnings
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.insert(warning);
    }

    /// From the first row in question to the last.
    pub(super) fn span(&self) -> Range<u64> {
        let ranges = self.rows.ranges();
        ranges[0].start..ranges[ranges.len() - 1].end
    }

    /// The row group and a leaf, in the footer of its file.
    pub(super) fn locate<'a>(&self, footer: &'a Footer, leaf: usize) -> (RowGroup<'a>, Leaf<'a>) {
        locate(footer, self.index, leaf)
    }

    pub(super) fn has_wrong_statistics(&self, leaf: usize) -> bool {
        has_wrong_statistics(&self.indexes, self.index, leaf)
    }

    /// What the statistics of a leaf's chunk prove.
    pub(super) fn summary(&mut self, footer: &Footer, leaf: usize) -> &Summary {
        self.summaries.entry(leaf).or_insert_with(|| {
            let (group, column) = locate(footer, self.index, leaf);
            match has_wrong_statistics(&self.indexes, self.index, leaf) {
                true => Summary::of_type(column.column_type(), "indexing found its statistics wrong"),
                false => Summary::of_chunk(footer, group, column, &group.chunk_of(column)),
            }
        })
    }
}

fn has_wrong_statistics(indexes: &[IndexedFile], row_group: usize, leaf: usize) -> bool {
    indexes.iter().any(|index| index.has_wrong_statistics(row_group, leaf))
}

fn locate(footer: &Footer, row_group: usize, leaf: usize) -> (RowGroup<'_>, Leaf<'_>) {
    let found = footer.row_group(row_group).and_then(|group| Ok((group, footer.schema().leaf(leaf)?)));
    found.expect("the row group and the test are of this footer")
}
