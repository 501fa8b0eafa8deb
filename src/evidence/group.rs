//! What the kinds of evidence share while one row group is judged.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::small_map::SmallMap;
use crate::footer::{FilterStatus, Footer, Leaf, RowGroup};
use crate::index::IndexedFile;
use crate::predicate::{LeafTest, Unplaced};
use crate::rows::RowSet;
use crate::sbbf::FilterRead;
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
    /// The file's number among the sources.
    source: u64,
    chunks: SmallMap<usize, ChunkFacts>,
}

/// What the footer tells of a chunk, so that it is decoded once.
struct ChunkFacts {
    summary: Summary,
    filter: Result<FilterRead, FilterStatus>,
}

impl Group {
    pub(crate) fn new(source: u64, index: usize, rows: RowSet, tests: PlacedTests, indexes: Vec<IndexedFile>) -> Self {
        Self { index, rows, tests, warnings: BTreeSet::new(), indexes, source, chunks: SmallMap::new() }
    }

    pub(crate) fn take_warnings(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.warnings)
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
        &self.facts(footer, leaf).summary
    }

    /// The bloom filter of a leaf's chunk, or why it has none that can be used.
    pub(super) fn filter(&mut self, footer: &Footer, leaf: usize) -> Result<FilterRead, FilterStatus> {
        self.facts(footer, leaf).filter.clone()
    }

    fn facts(&mut self, footer: &Footer, leaf: usize) -> &ChunkFacts {
        self.chunks.get_or_insert_with(leaf, || {
            let (group, column) = locate(footer, self.index, leaf);
            let chunk = group.chunk_of(column);
            let summary = match has_wrong_statistics(&self.indexes, self.index, leaf) {
                true => Summary::of_type(column.column_type(), "indexing found its statistics wrong"),
                false => Summary::of_chunk(group, column, &chunk),
            };
            ChunkFacts { summary, filter: group.usable_filter(self.source, column, &chunk) }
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
