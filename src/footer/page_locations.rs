//! Where a chunk's pages lie and which rows they hold, from an `OffsetIndex` that agrees with the footer.

use std::ops::Range;

use super::{Leaf, NoPageIndex, RowGroup};
use crate::memory;
use crate::thrift::{self, Malformed, Reader};

/// One data page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PageLocation {
    /// Its bytes in the file, header included.
    pub(crate) bytes: Range<u64>,
    /// Its rows, counted from the file's first.
    pub(crate) rows: Range<u64>,
}

/// The pages of one column chunk. Together they cover each of its bytes and each of its rows once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PageLocations {
    chunk_start: u64,
    pages: Vec<PageLocation>,
}

impl PageLocations {
    /// The data pages, in order. There is at least one.
    pub(crate) fn pages(&self) -> &[PageLocation] {
        &self.pages
    }

    /// The bytes of the dictionary page, which a reader needs along with any data page.
    pub(crate) fn dictionary(&self) -> Option<Range<u64>> {
        Some(self.chunk_start..self.pages[0].bytes.start).filter(|bytes| !bytes.is_empty())
    }
}

impl RowGroup<'_> {
    /// The pages of a leaf's chunk, from the bytes at [`offset_index_range`](Self::offset_index_range).
    pub(crate) fn page_locations(self, leaf: Leaf<'_>, offset_index: &[u8]) -> Result<PageLocations, NoPageIndex> {
        let chunk = self.chunk_of(leaf);
        self.usable_offset_index(leaf, &chunk)?;
        NoPageIndex::unless(
            leaf.is_repeated() || chunk.value_count == Some(self.row_count()),
            "its chunk does not have one value for each row",
        )?;
        let mut pages = read_pages(offset_index, self.first_row()..self.first_row() + self.row_count())?;
        let (Some(first), Some(last)) = (pages.first(), pages.last()) else {
            return Err(NoPageIndex::Damaged("it lists no page"));
        };
        NoPageIndex::unless(first.rows.start == self.first_row(), "its first page does not start at the first row")?;

        // A gap is as bad as an overlap: writers that leave the header out of a page's size make one.
        let (start, end) = (chunk.offset(), chunk.offset().saturating_add(chunk.compressed_bytes));
        let starts_well = first.bytes.start == start || first.bytes.start > start && chunk.may_have_dictionary();
        let ends_well = last.bytes.end == end && end <= self.footer.file_size();
        let are_adjacent = pages.windows(2).all(|pair| pair[0].bytes.end == pair[1].bytes.start);
        NoPageIndex::unless(
            start > 0 && starts_well && ends_well && are_adjacent,
            "its pages do not fill their chunk",
        )?;

        for next in 1..pages.len() {
            pages[next - 1].rows.end = pages[next].rows.start;
        }
        NoPageIndex::unless(pages.iter().all(|page| !page.rows.is_empty()), "its pages' first rows do not rise")?;
        Ok(PageLocations { chunk_start: start, pages })
    }
}

/// Reads an `OffsetIndex`. Each page is given all the `rows` of its row group from its own first on.
fn read_pages(offset_index: &[u8], rows: Range<u64>) -> Result<Vec<PageLocation>, NoPageIndex> {
    let mut pages = Vec::new();
    Reader::new(offset_index).fields(|reader, id, kind| {
        if (id, kind) != (1, thrift::LIST) {
            return Ok(reader.skip(kind)?);
        }
        pages.clear();
        for _ in 0..reader.list_of(thrift::STRUCT)?.unwrap_or(0) {
            let [Some(offset), Some(size @ 1..), Some(first_row)] = read_location(reader)? else {
                return Err(NoPageIndex::Damaged("a page has no valid offset, size or first row"));
            };
            // Each of these is below 2^63.
            let page = PageLocation { bytes: offset..offset + size, rows: rows.start + first_row..rows.end };
            memory::push(&mut pages, page)?;
        }
        Ok(())
    })?;
    Ok(pages)
}

fn read_location(reader: &mut Reader<'_>) -> Result<[Option<u64>; 3], Malformed> {
    let mut numbers = [None; 3];
    reader.fields(|reader, id, kind| match (id, kind) {
        (1 | 3, thrift::I64) | (2, thrift::I32) => {
            reader.i64().map(|number| numbers[id as usize - 1] = u64::try_from(number).ok())
        }
        _ => reader.skip(kind),
    })?;
    Ok(numbers)
}
