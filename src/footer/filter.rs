//! Whether a chunk's bloom filter may be used, and its decoder.

use bytes::Bytes;

use super::{Chunk, Evidence, Leaf, RowGroup};
use crate::error::ensure;
use crate::push::Decoder;
use crate::sbbf::{FilterRead, Sbbf};
use crate::values::PhysicalType;
use crate::{Error, Result};

/// What the footer alone tells of a chunk's bloom filter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilterStatus {
    /// The chunk has none in this file.
    Absent,
    /// It has one that may be read and probed.
    Usable,
    /// It has one, but for this reason no writer's filter of such a column proves anything.
    Ignored(&'static str),
    /// It has one, but for this reason its writer's are not trusted.
    Distrusted(&'static str),
    /// Its offset or length cannot be right.
    Damaged(Error),
}

impl RowGroup<'_> {
    /// Whether the chunk of `leaf` has a filter that may be used.
    pub fn filter_status(self, leaf: usize) -> Result<FilterStatus> {
        let leaf = self.footer.schema().leaf(leaf)?;
        Ok(self.usable_filter(0, leaf, &self.chunk_of(leaf)).err().unwrap_or(FilterStatus::Usable))
    }

    /// A decoder for the filter of the chunk of `leaf`. The file is source 0.
    ///
    /// It gives `None` where there is no filter that proves anything: unless the status is
    /// [`Usable`](FilterStatus::Usable), and where no bit is set although the chunk may hold values.
    /// Damage is an error.
    pub fn filter_decoder(self, leaf: usize) -> Result<Decoder<Option<Sbbf>>> {
        let leaf = self.footer.schema().leaf(leaf)?;
        let chunk = self.chunk_of(leaf);
        let read = match self.usable_filter(0, leaf, &chunk) {
            Ok(read) => Some(read),
            Err(FilterStatus::Damaged(error)) => return Err(error),
            Err(_) => None,
        };
        let only_nulls = chunk.value_count.is_some() && chunk.value_count == chunk.statistics.null_count;
        Ok(FilterRead::decoder(read, self.footer.file_size(), only_nulls))
    }

    /// Reads the filter of the chunk of `leaf` in place, from the whole file held in memory.
    /// Otherwise as [`filter_decoder`](Self::filter_decoder).
    pub fn read_filter(self, leaf: usize, file: Bytes) -> Result<Option<Sbbf>> {
        let (given, size) = (file.len() as u64, self.footer.file_size());
        ensure!(given == size, InvalidArgument, "{given} bytes were given for a file of {size}");
        self.filter_decoder(leaf)?.run_in_memory(file)
    }

    /// The reading of a chunk's filter from `source`, or why there is none to read.
    pub(crate) fn usable_filter(
        self,
        source: u64,
        leaf: Leaf<'_>,
        chunk: &Chunk<'_>,
    ) -> Result<FilterRead, FilterStatus> {
        if chunk.is_external {
            return Err(FilterStatus::Absent);
        }
        let read = FilterRead::locate(source, self.footer.file_size(), chunk.filter_offset, chunk.filter_length);
        let read = read.transpose().ok_or(FilterStatus::Absent)?;
        if let Some(reason) = chunk.why_unusable().or_else(|| leaf.why_filters_prove_nothing()) {
            return Err(FilterStatus::Ignored(reason));
        }
        if let Some(reason) = self.fault(Evidence::Filter, leaf, chunk) {
            return Err(FilterStatus::Distrusted(reason));
        }
        read.map_err(FilterStatus::Damaged)
    }
}

impl Leaf<'_> {
    /// Why no filter that a writer made for this leaf shows a value to be absent.
    pub(crate) fn why_filters_prove_nothing(self) -> Option<&'static str> {
        let column = self.column_type();
        if column.physical == PhysicalType::Boolean {
            Some("some writers leave the filter of a BOOLEAN column empty")
        } else if column.physical == PhysicalType::ByteArray && column.is_decimal() {
            Some("a BYTE_ARRAY decimal is hashed with whatever sign padding it came with")
        } else if self.has_dotted_twin() {
            Some("another column has the same dotted path, and some writers give both one filter")
        } else {
            None
        }
    }
}
