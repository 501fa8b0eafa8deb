//! A table's index, and what it knows of each file.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use super::columns::pqskip_wanted_columns;
use super::file_tags::{pqskip_file_tags, tags_to_check};
use crate::Result;
use crate::error::error;
use crate::ffi::boundary::{answer, array, call, create, free, pqskip_error, pqskip_status, required, set};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::footer::schema::pqskip_schema;
use crate::index::{IndexedFile, TableIndex};

/// The index of a table, as one manifest describes it. Open it once for many queries. Threads may share it.
///
/// A refresh deletes the segments that it has merged. A prune that misses one keeps its files, so open the index again
/// when the manifest changes.
pub struct pqskip_table_index(TableIndex);

/// A file that an open index covers, in the version that it has now. Threads may share it.
pub struct pqskip_indexed_file(pub(crate) IndexedFile);

pub(crate) fn table_index_of(index: Option<&pqskip_table_index>) -> Result<&TableIndex> {
    Ok(&required(index, "index")?.0)
}

/// Opens the whole of a manifest. With `PQSKIP_ERROR_UNSUPPORTED`, a later release wrote it: do not replace it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_table_index_open(
    manifest: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_table_index>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    create(out, error, || TableIndex::open(unsafe { array(manifest, length, "manifest") }?).map(pqskip_table_index))
}

/// How many files it covers.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_table_index_file_count(
    index: Option<&pqskip_table_index>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || table_index_of(index).map(TableIndex::file_count))
}

/// The size of the segment that is `source`. For one that is not of this index, `PQSKIP_ERROR_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_table_index_segment_size(
    index: Option<&pqskip_table_index>,
    source: u64,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || {
        table_index_of(index)?.source_size(source).ok_or_else(|| error!(OutOfRange, "the index has no source {source}"))
    })
}

/// The columns that it remembers.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_table_index_wanted_columns(
    index: Option<&pqskip_table_index>,
    out: Option<&mut MaybeUninit<*mut pqskip_wanted_columns>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        Ok(pqskip_wanted_columns(table_index_of(index)?.columns().into_iter().map(|column| column.column).collect()))
    })
}

/// Finds the file of this `name` within the table, with / between folders, which has this size and these tags now.
/// `ignore_tags` is as in `pqskip_decoder_for_indexed_prune`.
///
/// The status is `PQSKIP_ERROR_OUT_OF_RANGE` if the index does not cover it, and `PQSKIP_ERROR_INVALID_STATE` if it has
/// changed since. Then prune it without the index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_table_index_file(
    index: Option<&pqskip_table_index>,
    name: *const c_char,
    name_length: usize,
    size: u64,
    tags: Option<&pqskip_file_tags>,
    ignore_tags: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_indexed_file>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let name = unsafe { array(name.cast::<u8>(), name_length, "name") }?;
        table_index_of(index)?.file(name, size, tags_to_check(tags, ignore_tags)?).map(pqskip_indexed_file)
    })
}

/// Frees a table's index.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_table_index_free(index: Option<Box<pqskip_table_index>>) {
    free(index);
}

/// The file's schema, with no read of its footer.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_indexed_file_schema(
    file: Option<&pqskip_indexed_file>,
    out: Option<&mut MaybeUninit<*mut pqskip_schema>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_schema(required(file, "file")?.0.schema().clone())))
}

/// The rows in each of its row groups. The array lasts as long as `file`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_indexed_file_row_counts(
    file: Option<&pqskip_indexed_file>,
    row_counts: Option<&mut MaybeUninit<*const u64>>,
    mut count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    set(&mut count, 0);
    answer(row_counts, ptr::null(), error, || {
        let row_counts = required(file, "file")?.0.row_counts();
        required(count, "count")?.write(row_counts.len());
        Ok(row_counts.as_ptr())
    })
}

/// Succeeds if this is the footer that the file was indexed with. A decoder that is given both checks this itself.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_indexed_file_check_footer(
    file: Option<&pqskip_indexed_file>,
    footer: Option<&pqskip_footer>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(file, "file")?.0.check_footer(footer_of(footer)?))
}

/// Frees an indexed file.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_indexed_file_free(file: Option<Box<pqskip_indexed_file>>) {
    free(file);
}
