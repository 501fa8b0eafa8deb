//! Where a chunk's page index lies, and its `ColumnIndex` as written. Nothing here decides what to believe of that.

use std::fmt;
use std::ops::Range;

use super::chunk::Extent;
use super::{Chunk, Evidence, Leaf, RowGroup};
use crate::thrift::{self, Malformed, Reader};

/// Bytes in one chunk's `OffsetIndex` or `ColumnIndex`. A longer one is not read.
const MAX_PAGE_INDEX_BYTES: u64 = 64 << 20;

/// Why a chunk's page index is not used. Every row is then kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoPageIndex {
    Absent,
    /// For this reason, no writer's would prove anything.
    Ignored(&'static str),
    /// Its writer is known for this fault.
    Distrusted(&'static str),
    /// It breaks the format, or contradicts the footer or itself.
    Damaged(&'static str),
}

impl NoPageIndex {
    /// Fails with `damage` unless `holds`.
    pub(crate) fn unless(holds: bool, damage: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Damaged(damage)) }
    }
}

impl fmt::Display for NoPageIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("there is no page index"),
            Self::Ignored(reason) => write!(f, "the page index is ignored: {reason}"),
            Self::Distrusted(reason) => write!(f, "the page index is distrusted: {reason}"),
            Self::Damaged(reason) => write!(f, "the page index is damaged: {reason}"),
        }
    }
}

impl From<Malformed> for NoPageIndex {
    fn from(_: Malformed) -> Self {
        Self::Damaged("it is not valid Thrift")
    }
}

/// The only thing that can fail in decoding is an allocation.
impl From<crate::Error> for NoPageIndex {
    fn from(_: crate::Error) -> Self {
        Self::Ignored("there is no memory for it")
    }
}

impl Extent {
    fn within(self, file_size: u64) -> Result<Range<u64>, NoPageIndex> {
        if self.offset == 0 || self.length == 0 {
            return Err(NoPageIndex::Absent);
        }
        let (start, length) = u64::try_from(self.offset)
            .ok()
            .zip(u64::try_from(self.length).ok())
            .filter(|(start, length)| start + length <= file_size)
            .ok_or(NoPageIndex::Damaged("it lies outside the file"))?;
        if length > MAX_PAGE_INDEX_BYTES {
            return Err(NoPageIndex::Ignored("it is past the limit of 64 MiB"));
        }
        Ok(start..start + length)
    }
}

impl RowGroup<'_> {
    /// The bytes of the file that hold the `OffsetIndex` of a leaf's chunk.
    pub(crate) fn offset_index_range(self, leaf: Leaf<'_>) -> Result<Range<u64>, NoPageIndex> {
        self.usable_offset_index(leaf, &self.chunk_of(leaf))
    }

    pub(crate) fn usable_offset_index(self, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Result<Range<u64>, NoPageIndex> {
        if chunk.is_external {
            return Err(NoPageIndex::Absent);
        }
        let range = chunk.offset_index.within(self.footer.file_size())?;
        if let Some(reason) = chunk.why_unusable() {
            return Err(NoPageIndex::Ignored(reason));
        }
        self.fault(Evidence::PageLocations, leaf, chunk).map_or(Ok(range), |fault| Err(NoPageIndex::Distrusted(fault)))
    }

    /// The bytes of the file that hold a chunk's `ColumnIndex`, which is of no use without its `OffsetIndex`.
    pub(crate) fn column_index_range(self, chunk: &Chunk<'_>) -> Result<Range<u64>, NoPageIndex> {
        chunk.column_index.within(self.footer.file_size())
    }
}

/// A Thrift `ColumnIndex`, whose lists each have one entry for each page. Its `boundary_order` is left out: writers
/// get it wrong, and scanning every page needs no order.
#[derive(Default)]
pub(crate) struct ColumnIndex<'a> {
    pub(crate) null_pages: Vec<bool>,
    pub(crate) min_values: Vec<&'a [u8]>,
    pub(crate) max_values: Vec<&'a [u8]>,
    pub(crate) null_counts: Option<Vec<i64>>,
    pub(crate) nan_counts: Option<Vec<i64>>,
}

const SHIFTED: &str = "one of its lists does not have an entry for each page";

impl<'a> ColumnIndex<'a> {
    /// Reads the index of a chunk of `leaf` that has `pages` data pages, which is at least one.
    pub(crate) fn read(bytes: &'a [u8], leaf: Leaf<'_>, pages: usize) -> Result<Self, NoPageIndex> {
        let mut index = Self::default();
        Reader::new(bytes).fields(|reader, id, kind| {
            match (id, kind) {
                (1, thrift::LIST) => index.null_pages = read_list(reader, thrift::TRUE, pages, Reader::bool_item)?,
                (2, thrift::LIST) => index.min_values = read_list(reader, thrift::BINARY, pages, Reader::binary)?,
                (3, thrift::LIST) => index.max_values = read_list(reader, thrift::BINARY, pages, Reader::binary)?,
                (5, thrift::LIST) => index.null_counts = Some(read_list(reader, thrift::I64, pages, Reader::i64)?),
                (6, thrift::LIST) => skip_histograms(reader, pages, leaf.max_repetition_level())?,
                (7, thrift::LIST) => skip_histograms(reader, pages, leaf.max_definition_level())?,
                (8, thrift::LIST) => index.nan_counts = Some(read_list(reader, thrift::I64, pages, Reader::i64)?),
                _ => reader.skip(kind)?,
            }
            Ok::<_, NoPageIndex>(())
        })?;
        let lengths = [index.null_pages.len(), index.min_values.len(), index.max_values.len()];
        NoPageIndex::unless(lengths == [pages; 3], SHIFTED)?;
        Ok(index)
    }
}

fn read_list<'a, T>(
    reader: &mut Reader<'a>,
    item: thrift::Type,
    pages: usize,
    read_item: fn(&mut Reader<'a>) -> Result<T, Malformed>,
) -> Result<Vec<T>, NoPageIndex> {
    NoPageIndex::unless(reader.list_of(item)? == Some(pages), SHIFTED)?;
    let mut items = crate::memory::with_capacity(pages)?;
    for _ in 0..pages {
        items.push(read_item(reader)?);
    }
    Ok(items)
}

/// They prove nothing more, but their length shows whether the writer kept count of its pages.
fn skip_histograms(reader: &mut Reader<'_>, pages: usize, max_level: u16) -> Result<(), NoPageIndex> {
    let length = reader.clone().list_of(thrift::I64)?;
    NoPageIndex::unless(length == Some(0) || length == pages.checked_mul(usize::from(max_level) + 1), SHIFTED)?;
    Ok(reader.skip(thrift::LIST)?)
}
