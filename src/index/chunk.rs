//! Collects the values of one column chunk, and sizes its filters by how many are distinct.

use std::fmt;

use super::builder::ClosedChunk;
use super::directory::Content;
use super::stripes::round_block_count;
use super::{IndexBuilder, arrow};
use crate::error::{ensure, error};
use crate::footer::{ColumnType, Leaf, RowGroup};
use crate::predicate::Domain;
use crate::sbbf::{self, BLOCK_BYTES, Sbbf};
use crate::text::TextCollector;
use crate::values::{ArrowColumn, ArrowType, BinaryView, HashBag, PhysicalType};
use crate::{Error, Result};

const BATCH: usize = 512;

/// Takes every value of one column chunk, in any order and any number of batches.
///
/// The chunk is indexed only once it is [closed](Self::close). If any call fails, it stays unindexed, and a prune
/// keeps it.
pub struct ChunkBuilder {
    index: IndexBuilder,
    row_group: usize,
    leaf: usize,
    column: ColumnType,
    domain: Domain,
    is_repeated: bool,
    /// Each section of the leaf, with the bits that it spends on a distinct hash.
    sections: Vec<(Content, f64)>,
    values: Option<HashBag>,
    text: Option<TextCollector>,
    rows: u64,
    rows_in_footer: u64,
    failure: Option<Error>,
    /// Steps that began and did not end. Outside a step, one of them panicked.
    open_steps: usize,
}

impl ChunkBuilder {
    pub(super) fn new(
        index: IndexBuilder,
        group: RowGroup<'_>,
        leaf: Leaf<'_>,
        domain: Domain,
        sections: Vec<(Content, f64)>,
    ) -> Self {
        let has = |content| sections.iter().any(|section| section.0 == content);
        let (tokens, substrings) = (has(Content::Tokens), has(Content::Trigrams));
        Self {
            index,
            row_group: group.index(),
            leaf: leaf.index(),
            column: leaf.column_type(),
            domain,
            is_repeated: leaf.is_repeated(),
            values: has(Content::Values).then(HashBag::new),
            text: (tokens || substrings).then(|| TextCollector::new(tokens, substrings)),
            sections,
            rows: 0,
            rows_in_footer: group.row_count(),
            failure: None,
            open_steps: 0,
        }
    }

    /// Adds values of any type as the file stores them: PLAIN bytes, with a BOOLEAN as one byte.
    ///
    /// Here and in the calls for numbers, each value or null counts as a row, unless the leaf is in a list.
    pub fn add_view(&mut self, values: &BinaryView<'_>) -> Result<()> {
        self.add_entries(values.len(), |chunk| chunk.collect(values))
    }

    /// Adds the stored values of an INT32 leaf.
    pub fn add_i32s(&mut self, values: &[i32]) -> Result<()> {
        self.add_numbers(PhysicalType::Int32, values, |bag| hash_numbers(bag, values, |value| value, sbbf::hash_i32s))
    }

    /// Adds the stored values of an INT64 leaf.
    pub fn add_i64s(&mut self, values: &[i64]) -> Result<()> {
        self.add_numbers(PhysicalType::Int64, values, |bag| hash_numbers(bag, values, |value| value, sbbf::hash_i64s))
    }

    /// Adds the values of a FLOAT leaf.
    pub fn add_f32s(&mut self, values: &[f32]) -> Result<()> {
        let bits = |value: f32| value.to_bits() as i32;
        self.add_numbers(PhysicalType::Float, values, |bag| hash_numbers(bag, values, bits, sbbf::hash_i32s))
    }

    /// Adds the values of a DOUBLE leaf.
    pub fn add_f64s(&mut self, values: &[f64]) -> Result<()> {
        let bits = |value: f64| value.to_bits() as i64;
        self.add_numbers(PhysicalType::Double, values, |bag| hash_numbers(bag, values, bits, sbbf::hash_i64s))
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
            arrow::as_plain(elements.as_ref().unwrap_or(array), chunk.column, chunk.domain, |plain| {
                chunk.collect(plain)
            })?;
            if is_list || !chunk.is_repeated {
                chunk.rows = chunk.rows.saturating_add(array.len() as u64);
            }
            Ok(())
        })
    }

    /// Counts rows that no other call does: nulls that were left out of a batch or, for a leaf in a list, the rows
    /// whose elements were added.
    pub fn add_rows(&mut self, rows: u64) {
        self.rows = self.rows.saturating_add(rows);
    }

    /// Puts the chunk in the index. An error says why it stays unindexed; the rest of the index is unharmed.
    pub fn close(self) -> Result<()> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        ensure!(self.open_steps == 0, InvalidState, "the chunk is not indexed: adding to it was interrupted");
        let Self { row_group, rows, rows_in_footer, .. } = self;
        ensure!(
            rows == rows_in_footer,
            InvalidState,
            "{rows} rows were added, but row group {row_group} has {rows_in_footer}"
        );
        let closed = self.sections.iter().map(|&(content, bits)| Ok((content, self.close_section(content, bits)?)));
        self.index.record(row_group, self.leaf, closed.collect::<Result<_>>()?)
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

    fn add_entries(&mut self, count: usize, collect: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.attempt(collect)?;
        self.add_rows(if self.is_repeated { 0 } else { count as u64 });
        Ok(())
    }

    fn add_numbers<T>(
        &mut self,
        physical: PhysicalType,
        values: &[T],
        hash: impl FnOnce(&mut HashBag) -> Result<()>,
    ) -> Result<()> {
        self.add_entries(values.len(), |chunk| {
            let column = chunk.column;
            let bag = chunk.values.as_mut().filter(|_| column.physical == physical);
            hash(bag.ok_or_else(|| error!(InvalidArgument, "{physical} values were given for a leaf of {column}"))?)
        })
    }

    fn collect(&mut self, plain: &BinaryView<'_>) -> Result<()> {
        self.column.check_width(plain)?;
        if let Some(bag) = &mut self.values {
            match plain.as_fixed() {
                _ if !self.domain.index_hashes_plain_bytes() => {
                    plain.try_for_each_value(|value| bag.insert_all(&[self.domain.index_hash(value)]))
                }
                Some((data, 4)) => hash_numbers(bag, data.as_chunks().0, i32::from_le_bytes, sbbf::hash_i32s),
                Some((data, 8)) => hash_numbers(bag, data.as_chunks().0, i64::from_le_bytes, sbbf::hash_i64s),
                _ => sbbf::hash_view(plain, |hashes| bag.insert_all(hashes)),
            }?;
        }
        self.text.as_mut().map_or(Ok(()), |text| text.add_view(plain))
    }

    fn close_section(&self, content: Content, bits_each: f64) -> Result<ClosedChunk> {
        let of_bag = |bag: &HashBag| filter_of(bag.as_slice(), bag.estimate_distinct()? * bits_each);
        let filter = match (content, &self.text) {
            (Content::Tokens, Some(text)) => of_bag(text.token_hashes()),
            (Content::Trigrams, Some(text)) => {
                let distinct = text.trigram_hashes();
                filter_of(&distinct, distinct.len() as f64 * bits_each)
            }
            (Content::Octagrams, Some(text)) => of_bag(text.octagram_hashes()),
            _ => of_bag(self.values.as_ref().expect("every section has its collector")),
        }?;
        Ok(ClosedChunk {
            filter,
            folds_to_ascii: content != Content::Values && self.text.as_ref().is_some_and(TextCollector::folds_to_ascii),
        })
    }
}

/// Hashes values of 4 or 8 bytes as the integers with the same `bits`, which have the fastest kernels.
fn hash_numbers<T: Copy, I: Copy + Default>(
    bag: &mut HashBag,
    values: &[T],
    bits: impl Fn(T) -> I,
    hash: fn(&[I], &mut [u64]),
) -> Result<()> {
    let (mut integers, mut hashes) = ([I::default(); BATCH], [0; BATCH]);
    values.chunks(BATCH).try_for_each(|batch| {
        integers.iter_mut().zip(batch).for_each(|(integer, &value)| *integer = bits(value));
        hash(&integers[..batch.len()], &mut hashes[..batch.len()]);
        bag.insert_all(&hashes[..batch.len()])
    })
}

fn filter_of(hashes: &[u64], bits: f64) -> Result<Option<Sbbf>> {
    if hashes.is_empty() {
        return Ok(None);
    }
    let blocks = (bits / (BLOCK_BYTES * 8) as f64).ceil().clamp(1.0, f64::from(u32::MAX));
    let mut filter = Sbbf::new((round_block_count(blocks as u64) as usize).saturating_mul(BLOCK_BYTES))?;
    filter.insert_hashes(hashes)?;
    Ok(Some(filter))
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
