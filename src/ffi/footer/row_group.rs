//! The row groups of a footer, and their chunks.

use std::mem::MaybeUninit;

use super::file::{footer_of, pqskip_footer};
use crate::ffi::boundary::{answer_property, pqskip_error, pqskip_status, unknown_property};
use crate::footer::FilterStatus;

/// One of the `PQSKIP_ROW_GROUP_` constants.
pub type pqskip_row_group_property = i32;
/// Its rows.
pub const PQSKIP_ROW_GROUP_ROW_COUNT: pqskip_row_group_property = 0;
/// The number of its first row within the file.
pub const PQSKIP_ROW_GROUP_FIRST_ROW: pqskip_row_group_property = 1;
/// Where its first chunk starts.
pub const PQSKIP_ROW_GROUP_OFFSET: pqskip_row_group_property = 2;
/// The stored size of its chunks.
pub const PQSKIP_ROW_GROUP_COMPRESSED_BYTES: pqskip_row_group_property = 3;
/// The size of its chunks before compression.
pub const PQSKIP_ROW_GROUP_UNCOMPRESSED_BYTES: pqskip_row_group_property = 4;
/// The optional `file_offset` field as written. Some writers get it wrong, but readers place row groups by it.
pub const PQSKIP_ROW_GROUP_DECLARED_OFFSET: pqskip_row_group_property = 5;
/// The optional `total_compressed_size` field as written.
pub const PQSKIP_ROW_GROUP_DECLARED_COMPRESSED_BYTES: pqskip_row_group_property = 6;

/// One of the `PQSKIP_CHUNK_` constants.
pub type pqskip_chunk_property = i32;
/// Its values, nulls included. Optional.
pub const PQSKIP_CHUNK_VALUE_COUNT: pqskip_chunk_property = 0;
/// The `null_count` of its statistics. Optional: without it, the count is unknown.
pub const PQSKIP_CHUNK_NULL_COUNT: pqskip_chunk_property = 1;
/// Where its first page starts.
pub const PQSKIP_CHUNK_OFFSET: pqskip_chunk_property = 2;
/// Its stored size.
pub const PQSKIP_CHUNK_COMPRESSED_BYTES: pqskip_chunk_property = 3;
/// Its size before compression.
pub const PQSKIP_CHUNK_UNCOMPRESSED_BYTES: pqskip_chunk_property = 4;
/// Where its first data page starts.
pub const PQSKIP_CHUNK_DATA_PAGE_OFFSET: pqskip_chunk_property = 5;
/// The optional `dictionary_page_offset` field as written. Some writers put 0 for none.
pub const PQSKIP_CHUNK_DICTIONARY_PAGE_OFFSET: pqskip_chunk_property = 6;
/// The optional `bloom_filter_offset` field as written.
pub const PQSKIP_CHUNK_FILTER_OFFSET: pqskip_chunk_property = 7;
/// The optional `bloom_filter_length` field as written.
pub const PQSKIP_CHUNK_FILTER_LENGTH: pqskip_chunk_property = 8;
/// A `pqskip_filter_status`.
pub const PQSKIP_CHUNK_FILTER_STATUS: pqskip_chunk_property = 9;
/// 1 if its data lies in another file.
pub const PQSKIP_CHUNK_IS_EXTERNAL: pqskip_chunk_property = 10;
/// 1 if it is encrypted.
pub const PQSKIP_CHUNK_IS_ENCRYPTED: pqskip_chunk_property = 11;

/// What the footer alone tells of a chunk's bloom filter: one of the `PQSKIP_FILTER_` constants. Later releases may
/// add some.
pub type pqskip_filter_status = i32;
/// The chunk has none in this file.
pub const PQSKIP_FILTER_ABSENT: pqskip_filter_status = 0;
/// It may be read and probed.
pub const PQSKIP_FILTER_USABLE: pqskip_filter_status = 1;
/// No writer's filter of such a column proves anything.
pub const PQSKIP_FILTER_IGNORED: pqskip_filter_status = 2;
/// Its writer is known to leave values out.
pub const PQSKIP_FILTER_DISTRUSTED: pqskip_filter_status = 3;
/// Its offset or length cannot be right.
pub const PQSKIP_FILTER_DAMAGED: pqskip_filter_status = 4;

fn filter_status_code(status: &FilterStatus) -> pqskip_filter_status {
    match status {
        FilterStatus::Absent => PQSKIP_FILTER_ABSENT,
        FilterStatus::Usable => PQSKIP_FILTER_USABLE,
        FilterStatus::Ignored(_) => PQSKIP_FILTER_IGNORED,
        FilterStatus::Distrusted(_) => PQSKIP_FILTER_DISTRUSTED,
        FilterStatus::Damaged(_) => PQSKIP_FILTER_DAMAGED,
    }
}

/// Only a sum over a damaged footer is too large.
fn signed(amount: u64) -> i64 {
    amount.try_into().unwrap_or(i64::MAX)
}

/// A property of a row group. For an optional one that it lacks, `value` and `is_set` are 0. `is_set` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_row_group_get(
    footer: Option<&pqskip_footer>,
    row_group: usize,
    property: pqskip_row_group_property,
    value: Option<&mut MaybeUninit<i64>>,
    is_set: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, is_set, error, || {
        let group = footer_of(footer)?.row_group(row_group)?;
        Ok(match property {
            PQSKIP_ROW_GROUP_ROW_COUNT => Some(signed(group.row_count())),
            PQSKIP_ROW_GROUP_FIRST_ROW => Some(signed(group.first_row())),
            PQSKIP_ROW_GROUP_OFFSET => Some(signed(group.offset())),
            PQSKIP_ROW_GROUP_COMPRESSED_BYTES => Some(signed(group.compressed_bytes())),
            PQSKIP_ROW_GROUP_UNCOMPRESSED_BYTES => Some(signed(group.uncompressed_bytes())),
            PQSKIP_ROW_GROUP_DECLARED_OFFSET => group.declared_offset(),
            PQSKIP_ROW_GROUP_DECLARED_COMPRESSED_BYTES => group.declared_compressed_bytes(),
            _ => return Err(unknown_property("a row group", property)),
        })
    })
}

/// A property of one leaf's chunk in a row group. Otherwise as `pqskip_footer_row_group_get`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_chunk_get(
    footer: Option<&pqskip_footer>,
    row_group: usize,
    leaf: usize,
    property: pqskip_chunk_property,
    value: Option<&mut MaybeUninit<i64>>,
    is_set: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, is_set, error, || {
        let group = footer_of(footer)?.row_group(row_group)?;
        let chunk = group.chunk(leaf)?;
        Ok(match property {
            PQSKIP_CHUNK_VALUE_COUNT => chunk.value_count.map(signed),
            PQSKIP_CHUNK_NULL_COUNT => chunk.statistics.null_count.map(signed),
            PQSKIP_CHUNK_OFFSET => Some(signed(chunk.offset())),
            PQSKIP_CHUNK_COMPRESSED_BYTES => Some(signed(chunk.compressed_bytes)),
            PQSKIP_CHUNK_UNCOMPRESSED_BYTES => Some(signed(chunk.uncompressed_bytes)),
            PQSKIP_CHUNK_DATA_PAGE_OFFSET => Some(signed(chunk.data_page_offset)),
            PQSKIP_CHUNK_DICTIONARY_PAGE_OFFSET => chunk.dictionary_page_offset,
            PQSKIP_CHUNK_FILTER_OFFSET => chunk.filter_offset,
            PQSKIP_CHUNK_FILTER_LENGTH => chunk.filter_length.map(i64::from),
            PQSKIP_CHUNK_FILTER_STATUS => Some(filter_status_code(&group.filter_status(leaf)?).into()),
            PQSKIP_CHUNK_IS_EXTERNAL => Some(chunk.is_external.into()),
            PQSKIP_CHUNK_IS_ENCRYPTED => Some(chunk.is_encrypted.into()),
            _ => return Err(unknown_property("a chunk", property)),
        })
    })
}
