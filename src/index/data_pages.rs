//! Where the pages of a row group lie, for the chunks whose file does not say.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::{ensure, error};
use crate::footer::{Leaf, RowGroup};
use crate::{Result, memory, stored};

/// One data page of a column chunk. The chunk's dictionary is what lies before its first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataPage {
    /// Where it lies in the file, with its header.
    pub bytes: Range<u64>,
    /// How many rows it has. It starts with the first value of a row.
    pub rows: u64,
    /// Whether its values are numbers in the dictionary.
    pub needs_dictionary: bool,
}

/// The distance from the previous page's end, the size, the rows, and the need for the dictionary.
type StoredPage = (u64, u64, u64, bool);

/// The pages of some of a row group's chunks.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowGroupPages(BTreeMap<usize, Vec<DataPage>>);

impl RowGroupPages {
    /// A leaf's pages, which hold all of the row group's rows.
    pub(crate) fn of_leaf(&self, leaf: usize) -> Option<&[DataPage]> {
        self.0.get(&leaf).map(Vec::as_slice)
    }

    pub(super) fn insert(&mut self, group: RowGroup<'_>, leaf: Leaf<'_>, pages: &[DataPage]) -> Result<()> {
        let chunk = group.chunk_of(leaf);
        ensure!(!chunk.is_encrypted, Encrypted, "the chunk is encrypted, and an index would reveal its pages");
        let bytes = chunk.offset()..chunk.offset().saturating_add(chunk.compressed_bytes);
        let fits = !chunk.is_external && are_sound(pages, bytes, group.row_count());
        ensure!(fits, InvalidArgument, "the pages do not lie in order in their chunk, or do not have its rows");
        // To read the only page is to read the chunk.
        if pages.len() > 1 {
            self.0.insert(leaf.index(), pages.iter().filter(|page| page.rows > 0).cloned().collect());
        }
        Ok(())
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        let mut record = Vec::new();
        for (leaf, pages) in &self.0 {
            stored::append(&mut record, &(leaf, pages.len()))?;
            let mut end = 0;
            for DataPage { bytes, rows, needs_dictionary } in pages {
                let page: StoredPage = (bytes.start - end, bytes.end - bytes.start, *rows, *needs_dictionary);
                stored::append(&mut record, &page)?;
                end = bytes.end;
            }
        }
        Ok(record)
    }

    /// Reads the record of a row group of `row_count` rows.
    pub(super) fn decode(mut record: &[u8], file_size: u64, row_count: u64) -> Result<Self> {
        let mut decoded = Self::default();
        while !record.is_empty() {
            let (leaf, count): (usize, usize);
            ((leaf, count), record) = stored::take(record)?;
            let (mut pages, mut end) = (Vec::new(), 0u64);
            for _ in 0..count {
                let page: StoredPage;
                (page, record) = stored::take(record)?;
                let (gap, size, rows, needs_dictionary) = page;
                let start = end.saturating_add(gap);
                end = start.saturating_add(size);
                memory::push(&mut pages, DataPage { bytes: start..end, rows, needs_dictionary })?;
            }
            if !are_sound(&pages, 0..file_size, row_count) {
                return Err(error!(Corrupt, "the index's page locations do not fit their row group"));
            }
            decoded.0.insert(leaf, pages);
        }
        Ok(decoded)
    }
}

fn are_sound(pages: &[DataPage], within: Range<u64>, row_count: u64) -> bool {
    let ends = pages.iter().try_fold((within.start, 0u64), |(end, rows), page| {
        (end <= page.bytes.start && !page.bytes.is_empty()).then_some((page.bytes.end, rows.checked_add(page.rows)?))
    });
    ends.is_some_and(|(end, rows)| end <= within.end && rows == row_count)
}
