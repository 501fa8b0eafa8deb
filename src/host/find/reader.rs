//! Decodes some rows of some columns of a row group.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups, RowSelection};
use parquet::column::page::{PageIterator, PageReader};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::file::page_index::offset_index::PageLocation;

use super::chunk_bytes::ChunkBytes;
use super::stored::StoredColumn;
use crate::Result;
use crate::error::{ensure, error};
use crate::footer::RowGroup;
use crate::host::decode::{catching_panics, from_parquet, page_reader};
use crate::host::store::Reader;
use crate::prune::ChunkPages;

/// Few enough to stay in the processor's cache while they are tested.
const BATCH_BYTES: u64 = 1 << 20;
const MAX_BATCH_ROWS: u64 = 8192;
/// A batch holds on to every page that it has a row of, so scattered rows come in smaller batches.
const SPANNED_BYTES: u64 = 32 << 20;
const FEWEST_SCATTERED_ROWS: usize = 16;
/// Given the bits themselves, each column's reader would search them for the runs again.
const FEW_RUNS: usize = 256;

/// A row group of an open file.
pub(super) struct OpenGroup<'a> {
    pub(super) file: Reader,
    pub(super) group: RowGroup<'a>,
    /// Sorted by leaf. The other leaves' pages are found by their headers.
    pub(super) located: Vec<ChunkPages>,
}

/// Gives the selected rows of some columns, in batches.
pub(super) struct Batches<'a> {
    readers: Vec<(&'a StoredColumn, ParquetRecordBatchReader)>,
    batch_rows: usize,
    rows_left: usize,
}

impl OpenGroup<'_> {
    /// `selected` has a bit for each row, from the row group's first. It may stop short of its last.
    pub(super) fn read<'a>(&self, columns: &[&'a StoredColumn], selected: &BooleanBuffer) -> Result<Batches<'a>> {
        let leaves = || columns.iter().flat_map(|column| column.leaves.clone());
        let bytes = leaves().try_fold(0u64, |sum, leaf| {
            self.group.chunk(leaf).map(|chunk| sum.saturating_add(chunk.uncompressed_bytes))
        })?;
        let forecasts = leaves().map(|leaf| self.forecast(leaf, selected)).collect::<Result<_>>()?;
        let chunks = ChunkBytes::open(&self.file, forecasts).map_err(|cause| error!(ReadFailed, "{cause}"))?;

        let rows_left = selected.count_set_bits();
        let batch_rows = batch_rows(selected, (bytes / self.group.row_count()).max(1)).min(rows_left);
        let selection = (rows_left as u64 != self.group.row_count()).then(|| selection(selected));
        let mut chunks = chunks.into_iter();
        let reader = |&column: &&'a StoredColumn| {
            let chunks = Chunks { open: self, column, bytes: chunks.by_ref().take(column.leaves.len()).collect() };
            let reader = catching_panics(|| {
                ParquetRecordBatchReader::try_new_with_row_groups(
                    &column.levels,
                    &chunks,
                    batch_rows,
                    selection.clone(),
                )
                .map_err(from_parquet)
            });
            Ok((column, reader.map_err(|error| column.blame(error))?))
        };
        Ok(Batches { readers: columns.iter().map(reader).collect::<Result<_>>()?, batch_rows, rows_left })
    }

    fn pages(&self, leaf: usize) -> Option<&ChunkPages> {
        let place = self.located.binary_search_by_key(&leaf, |chunk| chunk.leaf).ok()?;
        Some(&self.located[place]).filter(|chunk| chunk.is_located)
    }

    /// The bytes that hold the selected rows of a leaf.
    fn forecast(&self, leaf: usize, selected: &BooleanBuffer) -> Result<Vec<Range<u64>>> {
        let Some(chunk) = self.pages(leaf) else {
            let chunk = self.group.chunk(leaf)?;
            return Ok(std::iter::once(chunk.offset()..chunk.offset().saturating_add(chunk.compressed_bytes)).collect());
        };
        let bit = |row: u64| ((row - self.group.first_row()) as usize).min(selected.len());
        let is_selected =
            |rows: &Range<u64>| selected.slice(bit(rows.start), bit(rows.end) - bit(rows.start)).has_true();
        let pages: Vec<_> = chunk.pages.iter().filter(|page| is_selected(&page.rows)).collect();
        let dictionary = chunk.dictionary.clone().filter(|_| pages.iter().any(|page| page.needs_dictionary));
        let mut ranges: Vec<_> = dictionary.into_iter().chain(pages.iter().map(|page| page.bytes.clone())).collect();
        ranges.dedup_by(|next, last| {
            let touches = last.end == next.start;
            if touches {
                last.end = next.end;
            }
            touches
        });
        Ok(ranges)
    }

    fn locations(&self, leaf: usize) -> ParquetResult<Option<Vec<PageLocation>>> {
        let Some(chunk) = self.pages(leaf) else { return Ok(None) };
        let locations = chunk.pages.iter().map(|page| {
            Ok(PageLocation {
                offset: page.bytes.start.try_into()?,
                compressed_page_size: (page.bytes.end - page.bytes.start).try_into()?,
                first_row_index: (page.rows.start - self.group.first_row()).try_into()?,
            })
        });
        locations.collect::<ParquetResult<_>>().map(Some)
    }
}

/// It leaves out the last gap, which the crate would work through.
fn selection(selected: &BooleanBuffer) -> RowSelection {
    let runs = || selected.set_slices().map(|(start, end)| start..end);
    match runs().enumerate().last() {
        Some((few, last)) if few < FEW_RUNS => RowSelection::from_consecutive_ranges(runs(), last.end),
        last => RowSelection::from(selected.slice(0, last.map_or(0, |(_, last)| last.end))),
    }
}

fn batch_rows(selected: &BooleanBuffer, row_bytes: u64) -> usize {
    let most = (BATCH_BYTES / row_bytes).clamp(1, MAX_BATCH_ROWS) as usize;
    let span = (SPANNED_BYTES / row_bytes) as usize;
    let spans_little = |&rows: &usize| {
        let (mut place, mut first) = (0, 0);
        selected.set_slices().all(|(start, end)| {
            // Runs are taken whole: only the gaps between them can make a batch reach far.
            let goes_on = place % rows != 0;
            let is_near = !goes_on || start - first <= span;
            place += end - start;
            if let Some(begun) = end.checked_sub(place % rows).filter(|&begun| begun >= start) {
                first = begun;
            }
            is_near
        })
    };
    let sizes = std::iter::successors(Some(most), |rows| Some(rows / 4));
    sizes.take_while(|&rows| rows > FEWEST_SCATTERED_ROWS).find(spans_little).unwrap_or(most.min(FEWEST_SCATTERED_ROWS))
}

impl Batches<'_> {
    /// How many rows the next batch has, and its columns.
    ///
    /// In the last batch each column goes through `detach`, and its reader is dropped before the next one starts. If
    /// that copies the values, all columns' pages take turns in the same memory.
    pub(super) fn next(&mut self, detach: fn(ArrayRef) -> ArrayRef) -> Result<Option<(usize, Vec<ArrayRef>)>> {
        let rows = self.batch_rows.min(self.rows_left);
        if rows == 0 {
            return Ok(None);
        }
        self.rows_left -= rows;
        let read = |(column, reader): &mut (&StoredColumn, ParquetRecordBatchReader)| {
            let values = catching_panics(|| {
                let batch = reader.next().transpose().map_err(|error| from_parquet(error.into()))?;
                let given = batch.as_ref().map_or(0, |batch| batch.num_rows());
                let than = if given < rows { "fewer" } else { "more" };
                ensure!(given == rows, Corrupt, "its pages hold {than} rows than the footer says");
                Ok(batch.expect("it has rows").remove_column(0))
            });
            values.map_err(|error| column.blame(error))
        };
        let columns: Result<_> = match self.rows_left {
            0 => self.readers.drain(..).map(|mut reader| read(&mut reader).map(detach)).collect(),
            _ => self.readers.iter_mut().map(read).collect(),
        };
        Ok(Some((rows, columns?)))
    }
}

/// The chunks of one column, as the parquet crate asks for them.
struct Chunks<'a> {
    open: &'a OpenGroup<'a>,
    column: &'a StoredColumn,
    bytes: Vec<Arc<ChunkBytes>>,
}

impl RowGroups for Chunks<'_> {
    fn num_rows(&self) -> usize {
        self.open.group.row_count() as usize
    }

    fn column_chunks(&self, place: usize) -> ParquetResult<Box<dyn PageIterator>> {
        let (group, leaf) = (self.open.group, self.column.leaves.start + place);
        let (bytes, locations) = (self.bytes[place].clone(), self.open.locations(leaf)?);
        let descriptor = self.metadata().file_metadata().schema_descr().column(place);
        let pages =
            group.chunk(leaf).and_then(|chunk| page_reader(bytes, descriptor, &chunk, group.row_count(), locations));
        Ok(Box::new(OneChunk(Some(pages.map_err(|error| ParquetError::External(error.into()))?))))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(std::iter::empty())
    }

    fn metadata(&self) -> &ParquetMetaData {
        &self.column.metadata
    }
}

struct OneChunk(Option<Box<dyn PageReader>>);

impl Iterator for OneChunk {
    type Item = ParquetResult<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(Ok)
    }
}

impl PageIterator for OneChunk {}
