//! What the footer says of one column chunk. These are facts as written: nothing here decides what to trust.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Leaf;
use crate::thrift::{self, Malformed, Reader};

/// The bits of PLAIN_DICTIONARY and RLE_DICTIONARY in a set of encodings.
const DICTIONARY_ENCODINGS: u32 = 1 << 2 | 1 << 8;
const DATA_PAGE: i32 = 0;
const DATA_PAGE_V2: i32 = 3;

/// One leaf's data in one row group. A size or an offset that is missing or negative is 0.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk<'a> {
    /// Its values, nulls included.
    pub value_count: Option<u64>,
    /// The number that the format gives its compression codec.
    pub codec: Option<i32>,
    /// Its stored size.
    pub compressed_bytes: u64,
    /// Its size before compression.
    pub uncompressed_bytes: u64,
    /// Where its first data page starts.
    pub data_page_offset: u64,
    /// The `dictionary_page_offset` field as written. Some writers put 0 for none.
    pub dictionary_page_offset: Option<i64>,
    /// The `bloom_filter_offset` field as written.
    pub filter_offset: Option<i64>,
    /// The `bloom_filter_length` field as written.
    pub filter_length: Option<i32>,
    /// Whether its data lies in another file.
    pub is_external: bool,
    /// Whether it is encrypted.
    pub is_encrypted: bool,
    /// Its statistics.
    pub statistics: Statistics<'a>,
    /// Whether it is described at all, with its leaf's physical type and path.
    pub(crate) describes_its_leaf: bool,
    /// A bit for each encoding that it lists, and for each that its data pages use, if it says.
    pub(super) encodings: u32,
    pub(super) data_page_encodings: Option<u32>,
    pub(super) offset_index: Extent,
    pub(super) column_index: Extent,
}

/// Where the footer says that one half of a page index lies. This is part of the cache's stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Extent {
    /// Each is 0 if it is missing.
    pub(super) offset: i64,
    pub(super) length: i32,
}

/// A chunk's statistics as written. Bounds are PLAIN bytes, and are not all fit to prune by.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics<'a> {
    /// The `min_value` field.
    pub min: Option<&'a [u8]>,
    /// The `max_value` field.
    pub max: Option<&'a [u8]>,
    /// The deprecated `min` field.
    pub legacy_min: Option<&'a [u8]>,
    /// The deprecated `max` field.
    pub legacy_max: Option<&'a [u8]>,
    /// Whether `min` is a stored value rather than a truncated one.
    pub min_is_exact: Option<bool>,
    /// Whether `max` is.
    pub max_is_exact: Option<bool>,
    /// How many values are null.
    pub null_count: Option<u64>,
    /// How many are NaN.
    pub nan_count: Option<u64>,
}

/// Why statistics that a chunk has are not believed. Other readers may believe them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetAside {
    /// The reason for its minimum and maximum.
    pub bounds: Option<&'static str>,
    /// The reason for its count of nulls.
    pub null_count: Option<&'static str>,
}

impl fmt::Debug for Chunk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunk")
            .field("value_count", &self.value_count)
            .field("codec", &self.codec)
            .field("compressed_bytes", &self.compressed_bytes)
            .field("uncompressed_bytes", &self.uncompressed_bytes)
            .field("data_page_offset", &self.data_page_offset)
            .field("dictionary_page_offset", &self.dictionary_page_offset)
            .field("filter_offset", &self.filter_offset)
            .field("filter_length", &self.filter_length)
            .field("is_external", &self.is_external)
            .field("is_encrypted", &self.is_encrypted)
            .field("statistics", &self.statistics)
            .finish_non_exhaustive()
    }
}

impl<'a> Chunk<'a> {
    /// Where its first page starts.
    pub fn offset(&self) -> u64 {
        let dictionary = self.dictionary_page_offset.and_then(|offset| u64::try_from(offset).ok());
        // A chunk of no values may have only a dictionary page.
        let pages = [dictionary.unwrap_or(0), self.data_page_offset];
        pages.into_iter().filter(|&offset| offset > 0).min().unwrap_or(0)
    }

    /// Why nothing that it says can be used.
    pub(crate) fn why_unusable(&self) -> Option<&'static str> {
        if self.is_encrypted {
            Some("the column is encrypted")
        } else {
            (!self.describes_its_leaf).then_some("the chunk's type or path differs from the schema's")
        }
    }

    /// Whether its `OffsetIndex` is too short to list two pages.
    pub(super) fn surely_has_one_page(&self) -> bool {
        // The list takes 3 bytes, and a page at least 6 and its offset, which is a zigzag integer of 7 bits a byte.
        let offset_bytes = (self.offset().max(1).ilog2() + 1) / 7 + 1;
        (1..3 + 2 * (6 + offset_bytes as i32)).contains(&self.offset_index.length)
    }

    /// Whether anything hints at a dictionary.
    pub(super) fn may_have_dictionary(&self) -> bool {
        self.encodings == 0
            || (self.encodings | self.data_page_encodings.unwrap_or(0)) & DICTIONARY_ENCODINGS != 0
            || self.dictionary_page_offset.is_some_and(|offset| offset > 0)
    }

    /// Whether its writer may have given up on a dictionary part of the way through.
    pub(super) fn may_have_left_dictionary(&self) -> bool {
        let all_dictionary =
            self.data_page_encodings.is_some_and(|used| used != 0 && used & !DICTIONARY_ENCODINGS == 0);
        self.may_have_dictionary() && !all_dictionary
    }

    /// Reads a Thrift `ColumnChunk`.
    pub(super) fn from_thrift(bytes: &'a [u8], leaf: Leaf<'_>) -> Result<Self, Malformed> {
        let mut chunk = Self::default();
        Reader::new(bytes).fields(|reader, id, kind| {
            match (id, kind) {
                (1, thrift::BINARY) => chunk.is_external = !reader.binary()?.is_empty(),
                (3, thrift::STRUCT) => chunk.read_metadata(reader, leaf)?,
                (4, thrift::I64) => chunk.offset_index.offset = reader.i64()?,
                (5, thrift::I32) => chunk.offset_index.length = reader.i32()?,
                (6, thrift::I64) => chunk.column_index.offset = reader.i64()?,
                (7, thrift::I32) => chunk.column_index.length = reader.i32()?,
                _ => {
                    chunk.is_encrypted |= matches!(id, 8 | 9);
                    reader.skip(kind)?;
                }
            }
            Ok::<_, Malformed>(())
        })?;
        Ok(chunk)
    }

    fn read_metadata(&mut self, reader: &mut Reader<'a>, leaf: Leaf<'_>) -> Result<(), Malformed> {
        let (mut same_type, mut same_path) = (false, true);
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1, thrift::I32) => same_type = reader.i32()? == leaf.column_type().physical as i32,
                (2, thrift::LIST) => {
                    for _ in 0..reader.list_of(thrift::I32)?.unwrap_or(0) {
                        self.encodings |= encoding_bit(reader.i32()?);
                    }
                }
                (3, thrift::LIST) => same_path = read_is_path_of(reader, leaf)?,
                (4, thrift::I32) => self.codec = Some(reader.i32()?),
                (5, thrift::I64) => self.value_count = read_count(reader)?,
                (6, thrift::I64) => self.uncompressed_bytes = read_count(reader)?.unwrap_or(0),
                (7, thrift::I64) => self.compressed_bytes = read_count(reader)?.unwrap_or(0),
                (9, thrift::I64) => self.data_page_offset = read_count(reader)?.unwrap_or(0),
                (11, thrift::I64) => self.dictionary_page_offset = Some(reader.i64()?),
                (12, thrift::STRUCT) => self.statistics = Statistics::read(reader)?,
                (13, thrift::LIST) => self.data_page_encodings = Some(read_data_page_encodings(reader)?),
                (14, thrift::I64) => self.filter_offset = Some(reader.i64()?),
                (15, thrift::I32) => self.filter_length = Some(reader.i32()?),
                _ => reader.skip(kind)?,
            }
            Ok::<_, Malformed>(())
        })?;
        self.describes_its_leaf = same_type && same_path;
        Ok(())
    }
}

impl<'a> Statistics<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Malformed> {
        let mut statistics = Self::default();
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1, thrift::BINARY) => statistics.legacy_max = Some(reader.binary()?),
                (2, thrift::BINARY) => statistics.legacy_min = Some(reader.binary()?),
                (3, thrift::I64) => statistics.null_count = read_count(reader)?,
                (5, thrift::BINARY) => statistics.max = Some(reader.binary()?),
                (6, thrift::BINARY) => statistics.min = Some(reader.binary()?),
                (7, thrift::TRUE | thrift::FALSE) => statistics.max_is_exact = Some(kind == thrift::TRUE),
                (8, thrift::TRUE | thrift::FALSE) => statistics.min_is_exact = Some(kind == thrift::TRUE),
                (9, thrift::I64) => statistics.nan_count = read_count(reader)?,
                _ => reader.skip(kind)?,
            }
            Ok::<_, Malformed>(())
        })?;
        Ok(statistics)
    }
}

fn read_count(reader: &mut Reader<'_>) -> Result<Option<u64>, Malformed> {
    Ok(u64::try_from(reader.i64()?).ok())
}

/// Encodings that this release does not know share the top bit.
fn encoding_bit(encoding: i32) -> u32 {
    1 << (encoding as u32).min(31)
}

/// Whether a `path_in_schema` is the leaf's. An empty one contradicts nothing.
fn read_is_path_of(reader: &mut Reader<'_>, leaf: Leaf<'_>) -> Result<bool, Malformed> {
    let (parts, path) = (reader.list_of(thrift::BINARY)?.unwrap_or(0), leaf.path());
    let mut same = parts == 0 || parts == path.len();
    for name in (0..parts).map(|index| path.get(index)) {
        let part = reader.binary()?;
        same &= name.is_some_and(|&name| part == name.as_bytes() || String::from_utf8_lossy(part) == name);
    }
    Ok(same)
}

fn read_data_page_encodings(reader: &mut Reader<'_>) -> Result<u32, Malformed> {
    let mut used = 0;
    for _ in 0..reader.list_of(thrift::STRUCT)?.unwrap_or(0) {
        let (mut page, mut encoding) = (DATA_PAGE, -1);
        reader.fields(|reader, id, kind| match (id, kind) {
            (1, thrift::I32) => reader.i32().map(|value| page = value),
            (2, thrift::I32) => reader.i32().map(|value| encoding = value),
            _ => reader.skip(kind),
        })?;
        if matches!(page, DATA_PAGE | DATA_PAGE_V2) {
            used |= encoding_bit(encoding);
        }
    }
    Ok(used)
}
