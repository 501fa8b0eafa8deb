//! A Parquet file's footer: its schema, row groups, statistics and filter locations.
//!
//! Opening a footer only finds where each column chunk is described. A chunk is decoded when it is asked for,
//! so a predicate on one column of a thousand pays for one.

mod chunk;
mod decoder;
mod field;
mod filter;
mod logical_type;
mod packed;
mod page_index;
mod page_locations;
mod parse;
mod schema;
mod schema_parse;
mod schema_source;
mod tags;
mod writers;

use std::fmt;
use std::sync::Arc;

pub use chunk::{Chunk, SetAside, Statistics};
pub(crate) use decoder::FooterRead;
pub(crate) use field::{Field, NotFound};
pub use filter::FilterStatus;
pub(crate) use logical_type::Annotation;
pub use logical_type::{ColumnType, LogicalType};
pub(crate) use packed::PackedFooter;
pub(crate) use page_index::{ColumnIndex, NoPageIndex};
pub(crate) use page_locations::PageLocation;
pub use schema::{ArrowSchema, Leaf, Schema};
pub(crate) use schema::{Order, write_path};
pub(crate) use schema_source::{SchemaPool, SchemaSource};
pub use tags::{FileTags, LocalFile};
pub(crate) use writers::Evidence;
use writers::Faults;

use crate::error::{ensure, error};
use crate::{Result, limits};

/// What a file says about itself. It owns its bytes, is cheap to clone, and may be shared by threads.
#[derive(Clone)]
pub struct Footer(Arc<Contents>);

struct Contents {
    file_size: u64,
    hash: u64,
    created_by: Option<Arc<str>>,
    faults: Faults,
    schema: Arc<Schema>,
    groups: Vec<GroupFacts>,
    /// The first row of each row group, and then the file's row count.
    first_rows: Vec<u64>,
    chunks: Chunks,
}

/// What the footer says of a row group, apart from its chunks.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
struct GroupFacts {
    rows: u64,
    offset: Option<i64>,
    compressed_bytes: Option<i64>,
}

/// The descriptions of the column chunks, not yet decoded.
struct Chunks {
    encoding: Encoding,
    bytes: Vec<u8>,
    /// Where each chunk starts in `bytes`, by row group and then by leaf.
    starts: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Thrift,
    Packed,
}

impl Footer {
    fn new(
        file_size: u64,
        hash: u64,
        created_by: Option<Arc<str>>,
        schema: Arc<Schema>,
        groups: Vec<GroupFacts>,
        chunks: Chunks,
    ) -> Result<Self> {
        limits::check("the number of row groups", groups.len() as u64, limits::MAX_ROW_GROUPS)?;
        ensure!(
            Some(chunks.starts.len()) == groups.len().checked_mul(schema.leaf_count()),
            Corrupt,
            "the row groups do not have one chunk for each of the schema's {} leaves",
            schema.leaf_count()
        );
        let mut first_rows = Vec::with_capacity(groups.len() + 1);
        let mut rows = 0u64;
        for group in &groups {
            first_rows.push(rows);
            rows = rows.saturating_add(group.rows);
        }
        ensure!(i64::try_from(rows).is_ok(), Corrupt, "the row groups' row counts overflow");
        first_rows.push(rows);
        let faults = Faults::of_writer(created_by.as_deref());
        Ok(Self(Arc::new(Contents { file_size, hash, created_by, faults, schema, groups, first_rows, chunks })))
    }

    /// The size of the file that this footer came from.
    pub fn file_size(&self) -> u64 {
        self.0.file_size
    }

    /// The XXH3-64 of the footer's Thrift bytes.
    pub fn hash(&self) -> u64 {
        self.0.hash
    }

    /// The writer's name and version.
    pub fn created_by(&self) -> Option<&str> {
        self.0.created_by.as_deref()
    }

    /// The file's columns.
    pub fn schema(&self) -> &Schema {
        &self.0.schema
    }

    /// Footers of one dataset that have the same schema share it, so its address tells schemas apart.
    pub(crate) fn shared_schema(&self) -> &Arc<Schema> {
        &self.0.schema
    }

    /// Whether it came from a cache of format 1, and so lacks the Arrow schema and where the page indexes lie.
    pub(crate) fn is_from_first_cache_format(&self) -> bool {
        self.schema().arrow_schema() == ArrowSchema::Unknown
    }

    /// Rows in the file.
    pub fn row_count(&self) -> u64 {
        self.0.first_rows[self.row_group_count()]
    }

    /// Row groups in the file.
    pub fn row_group_count(&self) -> usize {
        self.0.groups.len()
    }

    /// One row group.
    pub fn row_group(&self, index: usize) -> Result<RowGroup<'_>> {
        let count = self.row_group_count();
        ensure!(index < count, OutOfRange, "there is no row group {index}: the file has {count}");
        Ok(RowGroup { footer: self, index })
    }

    /// The row groups, in order.
    pub fn row_groups(&self) -> impl ExactSizeIterator<Item = RowGroup<'_>> {
        (0..self.row_group_count()).map(|index| RowGroup { footer: self, index })
    }

    /// The row group that holds a row of the file.
    pub(crate) fn row_group_of(&self, row: u64) -> Result<RowGroup<'_>> {
        let after = self.0.first_rows.partition_point(|&first| first <= row);
        self.row_group(after - 1).map_err(|_| error!(OutOfRange, "there is no row {row}"))
    }
}

impl fmt::Debug for Footer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Footer")
            .field("file_size", &self.file_size())
            .field("created_by", &self.created_by())
            .field("leaves", &self.schema().leaf_count())
            .field("row_groups", &self.row_group_count())
            .finish_non_exhaustive()
    }
}

/// One row group of a [`Footer`].
#[derive(Clone, Copy, Debug)]
pub struct RowGroup<'a> {
    footer: &'a Footer,
    index: usize,
}

impl<'a> RowGroup<'a> {
    /// Its place in the file, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its rows.
    pub fn row_count(self) -> u64 {
        self.facts().rows
    }

    /// The number of its first row within the file.
    pub fn first_row(self) -> u64 {
        self.footer.0.first_rows[self.index]
    }

    /// Where its first chunk starts.
    pub fn offset(self) -> u64 {
        self.chunks().next().map_or(0, |chunk| chunk.offset())
    }

    /// The stored size of its chunks.
    pub fn compressed_bytes(self) -> u64 {
        self.chunks().fold(0, |sum, chunk| sum.saturating_add(chunk.compressed_bytes))
    }

    /// The size of its chunks before compression.
    pub fn uncompressed_bytes(self) -> u64 {
        self.chunks().fold(0, |sum, chunk| sum.saturating_add(chunk.uncompressed_bytes))
    }

    /// The `file_offset` field as written. Some writers get it wrong, but readers place row groups by it.
    pub fn declared_offset(self) -> Option<i64> {
        self.facts().offset
    }

    /// The `total_compressed_size` field as written.
    pub fn declared_compressed_bytes(self) -> Option<i64> {
        self.facts().compressed_bytes
    }

    /// The chunk of one leaf.
    pub fn chunk(self, leaf: usize) -> Result<Chunk<'a>> {
        Ok(self.chunk_of(self.footer.schema().leaf(leaf)?))
    }

    /// The chunks, in the order of the leaves.
    pub fn chunks(self) -> impl ExactSizeIterator<Item = Chunk<'a>> {
        self.footer.schema().leaves().map(move |leaf| self.chunk_of(leaf))
    }

    /// The chunk of a leaf of this footer's schema. One that does not decode says nothing.
    pub(crate) fn chunk_of(self, leaf: Leaf<'_>) -> Chunk<'a> {
        let Contents { schema, chunks, .. } = &*self.footer.0;
        let bytes = &chunks.bytes[chunks.starts[self.index * schema.leaf_count() + leaf.index()] as usize..];
        let chunk = match chunks.encoding {
            Encoding::Thrift => Chunk::from_thrift(bytes, leaf).ok(),
            Encoding::Packed => Chunk::unpack(bytes).ok().map(|(chunk, _)| chunk),
        };
        chunk.unwrap_or_default()
    }

    /// The known fault of the file's writer that may have spoiled this `evidence` of a `chunk` of `leaf`.
    pub(crate) fn fault(self, evidence: Evidence, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Option<&'static str> {
        self.footer.0.faults.find(evidence, leaf, chunk)
    }

    /// The faults of the file's writer that reach evidence which a `chunk` of `leaf` really has.
    pub(crate) fn faults_in_written(self, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> impl Iterator<Item = &'static str> {
        let statistics = &chunk.statistics;
        let written = [
            (Evidence::Filter, matches!(self.usable_filter(0, leaf, chunk), Err(FilterStatus::Distrusted(_)))),
            (Evidence::ChunkBounds, statistics.min.or(statistics.legacy_min).is_some()),
            (Evidence::NullCounts, statistics.null_count.is_some()),
            (Evidence::PageBounds, chunk.column_index.length > 0),
            (Evidence::PageLocations, chunk.offset_index.length > 0),
        ];
        written.into_iter().filter(|&(_, is_written)| is_written).filter_map(move |(it, _)| self.fault(it, leaf, chunk))
    }

    pub(crate) fn footer(self) -> &'a Footer {
        self.footer
    }

    fn facts(self) -> GroupFacts {
        self.footer.0.groups[self.index]
    }
}
