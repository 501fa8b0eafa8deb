//! A footer's facts without Thrift's bulk, as a dataset holds them and its cache stores them.
//!
//! The structs here are a stored format, described in `docs/formats.md`. Do not reorder or retype a field.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chunk::Extent;
use super::{Chunk, Chunks, Encoding, Footer, GroupFacts, Schema, Statistics};
use crate::{Result, limits, memory, stored};

/// A footer, less what files share: the schema and the writer's name.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedFooter<'a> {
    hash: [u8; 8],
    /// A `GroupFacts` for each row group.
    #[serde(borrow, serialize_with = "stored::in_one_piece")]
    groups: Cow<'a, [u8]>,
    /// A `PackedChunk` for each row group and leaf.
    #[serde(borrow, serialize_with = "stored::in_one_piece")]
    chunks: Cow<'a, [u8]>,
}

#[derive(Serialize, Deserialize)]
struct PackedChunk<'a> {
    flags: u8,
    value_count: Option<u64>,
    codec: Option<i32>,
    compressed_bytes: u64,
    uncompressed_bytes: u64,
    data_page_offset: u64,
    dictionary_page_offset: Option<i64>,
    filter_offset: Option<i64>,
    filter_length: Option<i32>,
    encodings: u32,
    data_page_encodings: Option<u32>,
    null_count: Option<u64>,
    nan_count: Option<u64>,
    min: Option<&'a [u8]>,
    max: Option<&'a [u8]>,
    /// `None` where the legacy bounds repeat `min` and `max`, as they do for most numbers.
    legacy: Option<[Option<&'a [u8]>; 2]>,
}

const DESCRIBES_ITS_LEAF: u8 = 1;
const EXTERNAL: u8 = 1 << 1;
const ENCRYPTED: u8 = 1 << 2;
const MIN_EXACT: u8 = 1 << 3;
const MIN_INEXACT: u8 = 1 << 4;
const MAX_EXACT: u8 = 1 << 5;
const MAX_INEXACT: u8 = 1 << 6;
/// Two `Extent`s follow the chunk. Format 1 never set this.
const PAGE_INDEX: u8 = 1 << 7;

impl Footer {
    /// The same footer in less memory.
    pub(crate) fn compact(&self) -> Result<Self> {
        Self::unpack(self.pack()?, self.file_size(), self.0.created_by.clone(), self.0.schema.clone())
    }

    /// Refuses a file that claims so many rows that a dataset's numbers could overflow.
    pub(crate) fn within_dataset_limit(self) -> Result<Self> {
        limits::check("the number of rows in the file", self.row_count(), limits::MAX_DATASET_FILE_ROWS)?;
        Ok(self)
    }

    pub(crate) fn pack(&self) -> Result<PackedFooter<'_>> {
        let chunks = if self.0.chunks.encoding == Encoding::Packed {
            Cow::Borrowed(&self.0.chunks.bytes[..])
        } else {
            let mut bytes = Vec::new();
            for chunk in self.row_groups().flat_map(|group| group.chunks()) {
                chunk.pack(&mut bytes)?;
            }
            Cow::Owned(bytes)
        };
        let mut groups = Vec::new();
        self.0.groups.iter().try_for_each(|group| stored::append(&mut groups, group))?;
        Ok(PackedFooter { hash: self.hash().to_le_bytes(), groups: Cow::Owned(groups), chunks })
    }

    pub(crate) fn unpack(
        packed: PackedFooter<'_>,
        file_size: u64,
        created_by: Option<Arc<str>>,
        schema: Arc<Schema>,
    ) -> Result<Self> {
        limits::check("a footer's size", packed.chunks.len() as u64, limits::MAX_FOOTER_BYTES)?;
        let (mut groups, mut rest) = (Vec::<GroupFacts>::new(), &packed.groups[..]);
        while !rest.is_empty() {
            let (group, after) = stored::take(rest)?;
            memory::push(&mut groups, group)?;
            rest = after;
        }
        let bytes = memory::copy(&packed.chunks)?;
        let (mut starts, mut rest) = (Vec::new(), &bytes[..]);
        while !rest.is_empty() {
            memory::push(&mut starts, (bytes.len() - rest.len()) as u32)?;
            rest = Chunk::unpack(rest)?.1;
        }
        let chunks = Chunks { encoding: Encoding::Packed, bytes, starts };
        Self::new(file_size, u64::from_le_bytes(packed.hash), created_by, schema, groups, chunks)
    }
}

impl<'a> Chunk<'a> {
    fn pack(&self, bytes: &mut Vec<u8>) -> Result<()> {
        let page_index = Some([self.offset_index, self.column_index]).filter(|&both| both != [Extent::default(); 2]);
        let Statistics { min, max, legacy_min, legacy_max, min_is_exact, max_is_exact, null_count, nan_count } =
            self.statistics;
        let flags = [
            (DESCRIBES_ITS_LEAF, self.describes_its_leaf),
            (EXTERNAL, self.is_external),
            (ENCRYPTED, self.is_encrypted),
            (MIN_EXACT, min_is_exact == Some(true)),
            (MIN_INEXACT, min_is_exact == Some(false)),
            (MAX_EXACT, max_is_exact == Some(true)),
            (MAX_INEXACT, max_is_exact == Some(false)),
            (PAGE_INDEX, page_index.is_some()),
        ];
        let packed = PackedChunk {
            flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum(),
            value_count: self.value_count,
            codec: self.codec,
            compressed_bytes: self.compressed_bytes,
            uncompressed_bytes: self.uncompressed_bytes,
            data_page_offset: self.data_page_offset,
            dictionary_page_offset: self.dictionary_page_offset,
            filter_offset: self.filter_offset,
            filter_length: self.filter_length,
            encodings: self.encodings,
            data_page_encodings: self.data_page_encodings,
            null_count,
            nan_count,
            min,
            max,
            legacy: Some([legacy_min, legacy_max]).filter(|&legacy| legacy != [min, max]),
        };
        stored::append(bytes, &packed)?;
        page_index.map_or(Ok(()), |extents| stored::append(bytes, &extents))
    }

    /// Reads a chunk, and gives the bytes that follow it.
    pub(super) fn unpack(bytes: &'a [u8]) -> Result<(Self, &'a [u8])> {
        let (packed, rest): (PackedChunk<'a>, _) = stored::take(bytes)?;
        let has = |flags: u8| packed.flags & flags != 0;
        let ([offset_index, column_index], rest) =
            if has(PAGE_INDEX) { stored::take(rest)? } else { ([Extent::default(); 2], rest) };
        let [legacy_min, legacy_max] = packed.legacy.unwrap_or([packed.min, packed.max]);
        let chunk = Self {
            value_count: packed.value_count,
            codec: packed.codec,
            compressed_bytes: packed.compressed_bytes,
            uncompressed_bytes: packed.uncompressed_bytes,
            data_page_offset: packed.data_page_offset,
            dictionary_page_offset: packed.dictionary_page_offset,
            filter_offset: packed.filter_offset,
            filter_length: packed.filter_length,
            is_external: has(EXTERNAL),
            is_encrypted: has(ENCRYPTED),
            statistics: Statistics {
                min: packed.min,
                max: packed.max,
                legacy_min,
                legacy_max,
                min_is_exact: has(MIN_EXACT | MIN_INEXACT).then_some(has(MIN_EXACT)),
                max_is_exact: has(MAX_EXACT | MAX_INEXACT).then_some(has(MAX_EXACT)),
                null_count: packed.null_count,
                nan_count: packed.nan_count,
            },
            describes_its_leaf: has(DESCRIBES_ITS_LEAF),
            encodings: packed.encodings,
            data_page_encodings: packed.data_page_encodings,
            offset_index,
            column_index,
        };
        Ok((chunk, rest))
    }
}
