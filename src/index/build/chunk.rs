//! Takes the values of one column chunk, cuts them into granules, and checks the chunk's statistics against them.

use std::sync::Arc;
use std::{fmt, mem};

use super::arrow;
use super::data_hash::ChunkHasher;
use super::draft::FileDraft;
use super::keys::ChunkKeys;
use crate::error::ensure;
use crate::footer::ColumnType;
use crate::index::catalog::Granule;
use crate::index::extent::Extent;
use crate::index::kind::{Content, IndexKind};
use crate::index::wanted::domain_to_index;
use crate::index::write::Payload;
use crate::predicate::Domain;
use crate::statistics::Summary;
use crate::values::{ArrowColumn, ArrowType, BinaryView, PhysicalType};
use crate::{Error, Result};

const BATCH: usize = 512;
/// Pages with fewer rows share a granule.
const LEAST_PAGE_ROWS: u64 = 500;
/// A longer page is cut into granules of about this many.
const GRANULE_ROWS: u64 = 20_000;

/// Takes every value of one column chunk, in any number of batches.
///
/// They may come in any order, and then the row group is one granule. A host that adds rows in order gets smaller
/// granules by calling [`end_page`](Self::end_page) and [`end_batch`](Self::end_batch).
///
/// The chunk is indexed only once it is [closed](Self::close). If any call fails, it stays unindexed, and a prune
/// keeps it.
pub struct ChunkBuilder {
    draft: Arc<FileDraft>,
    row_group: usize,
    leaf: usize,
    column: ColumnType,
    domain: Domain,
    is_repeated: bool,
    first_row: u64,
    rows_in_footer: u64,
    keys: ChunkKeys,
    /// Of the open granule.
    extent: Extent,
    /// The record of a bounds index.
    bounds: Option<Vec<u8>>,
    statistics: Summary,
    has_wrong_statistics: bool,
    hasher: ChunkHasher,
    /// These count from the row group's first row.
    rows: u64,
    granule_start: u64,
    /// Where a granule last started with a page.
    pages_start: u64,
    failure: Option<Error>,
    /// Steps that began and did not end. Outside a step, one of them panicked.
    open_steps: usize,
}

impl ChunkBuilder {
    pub(super) fn new(draft: Arc<FileDraft>, row_group: usize, leaf: usize) -> Result<Self> {
        let footer = &draft.footer;
        let (group, column) = (footer.row_group(row_group)?, footer.schema().leaf(leaf)?);
        let chunk = group.chunk_of(column);
        ensure!(!chunk.is_encrypted, Encrypted, "the chunk is encrypted, and an index would reveal its values");
        let mut rates = Vec::new();
        for (&(_, kind), &rate) in draft.state().rates.range((leaf, IndexKind::Bloom)..(leaf + 1, IndexKind::Bloom)) {
            rates.extend(kind.contents().iter().map(|&content| (content, rate)));
        }
        ensure!(!rates.is_empty(), InvalidState, "column {column} has not been added to the index");
        let domain = domain_to_index(footer.schema(), column, IndexKind::Bloom)?;
        Ok(Self {
            row_group,
            leaf,
            column: column.column_type(),
            domain,
            is_repeated: column.is_repeated(),
            first_row: group.first_row(),
            rows_in_footer: group.row_count(),
            keys: ChunkKeys::new(draft.pool.clone(), leaf, domain, &chunk, &rates),
            extent: Extent::default(),
            bounds: rates.iter().any(|&(content, _)| content == Content::Bounds).then(Vec::new),
            statistics: Summary::of_chunk(group, column, &chunk),
            has_wrong_statistics: false,
            hasher: ChunkHasher::new(&chunk),
            rows: 0,
            granule_start: 0,
            pages_start: 0,
            failure: None,
            open_steps: 0,
            draft: draft.clone(),
        })
    }

    /// Adds values of any type as the file stores them: PLAIN bytes, with a BOOLEAN as one byte.
    ///
    /// Here and in the calls for numbers, each value or null counts as a row, unless the leaf is in a list.
    pub fn add_view(&mut self, values: &BinaryView<'_>) -> Result<()> {
        self.attempt(|chunk| chunk.collect(values))?;
        if !self.is_repeated {
            self.count_rows(values.len() as u64, values.null_count() as u64);
        }
        Ok(())
    }

    /// Adds the stored values of an INT32 leaf.
    pub fn add_i32s(&mut self, values: &[i32]) -> Result<()> {
        self.add_numbers(PhysicalType::Int32, values, i32::to_le_bytes)
    }

    /// Adds the stored values of an INT64 leaf.
    pub fn add_i64s(&mut self, values: &[i64]) -> Result<()> {
        self.add_numbers(PhysicalType::Int64, values, i64::to_le_bytes)
    }

    /// Adds the values of a FLOAT leaf.
    pub fn add_f32s(&mut self, values: &[f32]) -> Result<()> {
        self.add_numbers(PhysicalType::Float, values, f32::to_le_bytes)
    }

    /// Adds the values of a DOUBLE leaf.
    pub fn add_f64s(&mut self, values: &[f64]) -> Result<()> {
        self.add_numbers(PhysicalType::Double, values, f64::to_le_bytes)
    }

    /// Adds an Arrow array with one row for each row of the file: the leaf's own or, for a leaf in a list, the
    /// list's. Values are converted to the leaf's type and unit; one that does not convert exactly is an error.
    pub fn add_arrow(&mut self, array: &ArrowColumn<'_>) -> Result<()> {
        self.attempt(|chunk| {
            let is_list = array.data_type() == ArrowType::List;
            ensure!(chunk.is_repeated || !is_list, InvalidArgument, "a list was given for a leaf that is not in one");
            let mut elements = None;
            while elements.as_ref().unwrap_or(array).data_type() == ArrowType::List {
                elements = Some(elements.as_ref().unwrap_or(array).list_elements()?);
            }
            let values = elements.as_ref().unwrap_or(array);
            let left_out_nan = arrow::as_plain(values, chunk.column, chunk.domain, |plain| chunk.collect(plain))?;
            chunk.extent.has_nan |= left_out_nan;
            // Arrow readers wrap a far-off INT96 into 64 bits.
            let is_timestamp = matches!(values.data_type(), ArrowType::Timestamp { .. });
            chunk.extent.has_unordered |= is_timestamp && chunk.column.physical == PhysicalType::Int96;
            if is_list || !chunk.is_repeated {
                chunk.count_rows(array.len() as u64, array.null_count() as u64);
            }
            Ok(())
        })
    }

    /// Counts rows that no other call does: nulls that were left out of a batch or, for a leaf in a list, the rows
    /// whose elements were added.
    pub fn add_rows(&mut self, rows: u64) {
        self.count_rows(rows, rows);
    }

    /// Says that the rows counted so far are the chunk's first, with all their values, and that they end a page.
    pub fn end_page(&mut self) -> Result<()> {
        if self.rows - self.pages_start >= LEAST_PAGE_ROWS {
            self.pages_start = self.rows;
            self.attempt(Self::end_granule)?;
        }
        Ok(())
    }

    /// The same for rows that end within a page, or where the host does not know the pages.
    pub fn end_batch(&mut self) -> Result<()> {
        if self.rows - self.granule_start >= GRANULE_ROWS { self.attempt(Self::end_granule) } else { Ok(()) }
    }

    /// Takes the next of the chunk's bytes as they lie in the file, from its [offset](crate::footer::Chunk::offset).
    ///
    /// If every chunk of a leaf is given all of them, a refresh knows a copy of the file without decoding it.
    pub fn add_stored_bytes(&mut self, bytes: &[u8]) {
        self.hasher.add(bytes);
    }

    /// Puts the chunk in the index, in place of an earlier one. An error says why it stays unindexed; the rest of the
    /// index is unharmed.
    pub fn close(mut self) -> Result<()> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        ensure!(self.open_steps == 0, InvalidState, "the chunk is not indexed: adding to it was interrupted");
        let Self { row_group, leaf, rows, rows_in_footer, .. } = self;
        ensure!(
            rows == rows_in_footer,
            InvalidState,
            "{rows} rows were added, but row group {row_group} has {rows_in_footer}"
        );
        self.end_granule()?;

        let whole = Granule::of_rows(self.first_row, rows);
        let bounds = self.bounds.filter(|_| rows > 0).map(|record| vec![(whole, Payload::Record(record.into()))]);
        let mut state = self.draft.state();
        for (content, granules) in self.keys.into_granules().chain(bounds.map(|bounds| (Content::Bounds, bounds))) {
            state.chunks.insert((leaf, content, row_group), granules);
        }
        state.hashes.extend(self.hasher.finish().map(|hash| ((leaf, row_group), hash)));
        state.wrong_statistics.extend(self.has_wrong_statistics.then_some((leaf, row_group)));
        Ok(())
    }

    /// Runs a step. Unless it succeeds, values may be missing, so the chunk can no longer be closed.
    pub(crate) fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.open_steps += 1;
        let outcome = step(self);
        self.open_steps -= 1;
        outcome.inspect_err(|error| self.failure = Some(error.clone().context("the chunk is not indexed")))
    }

    fn add_numbers<T: Copy, const N: usize>(
        &mut self,
        physical: PhysicalType,
        values: &[T],
        plain_of: impl Fn(T) -> [u8; N],
    ) -> Result<()> {
        self.attempt(|chunk| {
            let column = chunk.column;
            ensure!(
                column.physical == physical,
                InvalidArgument,
                "{physical} values were given for a leaf of {column}"
            );
            let mut plain = [[0; N]; BATCH];
            values.chunks(BATCH).try_for_each(|batch| {
                plain.iter_mut().zip(batch).for_each(|(plain, &value)| *plain = plain_of(value));
                chunk.add_view(&BinaryView::from_fixed(plain.as_flattened(), N, batch.len(), None)?)
            })
        })
    }

    fn collect(&mut self, plain: &BinaryView<'_>) -> Result<()> {
        self.column.check_width(plain)?;
        self.extent.add(plain, self.column, self.domain)?;
        self.keys.add(plain)
    }

    fn count_rows(&mut self, rows: u64, nulls: u64) {
        self.rows = self.rows.saturating_add(rows);
        if !self.is_repeated {
            self.extent.nulls = self.extent.nulls.saturating_add(nulls);
        }
    }

    fn end_granule(&mut self) -> Result<()> {
        let (start, extent) = (mem::replace(&mut self.granule_start, self.rows), mem::take(&mut self.extent));
        let rows = self.rows - start;
        if rows == 0 {
            ensure!(!extent.has_values(), InvalidState, "values were added that belong to no row");
            return Ok(());
        }
        self.has_wrong_statistics |= extent.contradicts(&self.statistics);
        if let Some(record) = &mut self.bounds {
            extent.append_to(record, rows, self.column, self.domain)?;
        }
        self.keys.end_granule(Granule::of_rows(self.first_row.saturating_add(start), rows))
    }
}

impl fmt::Debug for ChunkBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { row_group, leaf, rows, failure, .. } = self;
        f.debug_struct("ChunkBuilder")
            .field("row_group", row_group)
            .field("leaf", leaf)
            .field("rows", rows)
            .field("failure", failure)
            .finish_non_exhaustive()
    }
}
