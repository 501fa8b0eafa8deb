//! Feeding one column chunk to an index.

use std::mem::MaybeUninit;

use crate::Result;
use crate::error::error;
use crate::ffi::boundary::{array, call, free_unshared, pqskip_error, pqskip_status, required, unless_broken};
use crate::ffi::values::view::{arrow_column, pqskip_view};
use crate::index::ChunkBuilder;
use crate::values::{ArrowArray, ArrowSchema};

/// Takes every value of one column chunk, in any order and any number of batches. One thread at a time may use it.
///
/// The chunk is indexed only once it is closed. If any call on it fails, it stays unindexed, and a prune keeps it.
pub struct pqskip_chunk_builder(pub(crate) Option<ChunkBuilder>);

const ENDED: &str = "the chunk is closed, or was ended by a panic";

/// Runs an export that adds values. A bad pointer spoils the chunk, as any other failure does.
fn add(
    chunk: Option<&mut pqskip_chunk_builder>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(&mut ChunkBuilder) -> Result<()>,
) -> pqskip_status {
    call(error, || unless_broken(&mut required(chunk, "chunk")?.0, ENDED, |chunk| chunk.attempt(body)))
}

/// Adds values of any type as the file stores them: PLAIN bytes, with a BOOLEAN as one byte.
///
/// Here and in the calls for numbers, each value or null counts as a row, unless the leaf is in a list.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_chunk_builder_add_view(
    chunk: Option<&mut pqskip_chunk_builder>,
    view: Option<&pqskip_view>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(chunk, error, |chunk| chunk.add_view(required(view, "view")?.view()))
}

/// Adds the stored values of an INT32 leaf.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_chunk_builder_add_i32s(
    chunk: Option<&mut pqskip_chunk_builder>,
    values: *const i32,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(chunk, error, |chunk| chunk.add_i32s(unsafe { array(values, count, "values") }?))
}

/// Adds the stored values of an INT64 leaf.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_chunk_builder_add_i64s(
    chunk: Option<&mut pqskip_chunk_builder>,
    values: *const i64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(chunk, error, |chunk| chunk.add_i64s(unsafe { array(values, count, "values") }?))
}

/// Adds the values of a FLOAT leaf.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_chunk_builder_add_f32s(
    chunk: Option<&mut pqskip_chunk_builder>,
    values: *const f32,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(chunk, error, |chunk| chunk.add_f32s(unsafe { array(values, count, "values") }?))
}

/// Adds the values of a DOUBLE leaf.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_chunk_builder_add_f64s(
    chunk: Option<&mut pqskip_chunk_builder>,
    values: *const f64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(chunk, error, |chunk| chunk.add_f64s(unsafe { array(values, count, "values") }?))
}

/// Adds an Arrow array, which is not released, with one row for each row of the file: the leaf's own or, for a leaf
/// in a list, the list's. Values are converted to the leaf's type and unit; one that does not convert exactly is an
/// error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_chunk_builder_add_arrow(
    chunk: Option<&mut pqskip_chunk_builder>,
    schema: *const ArrowSchema,
    array: *const ArrowArray,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(chunk, error, |chunk| chunk.add_arrow(&unsafe { arrow_column(schema, array) }?))
}

/// Counts rows that no other call does: nulls that were left out of a batch or, for a leaf in a list, the rows whose
/// elements were added.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_chunk_builder_add_rows(
    chunk: Option<&mut pqskip_chunk_builder>,
    rows: u64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(chunk, error, |chunk| {
        chunk.add_rows(rows);
        Ok(())
    })
}

/// Puts the chunk in the index, if its rows are as many as the footer's. An error says why it stays unindexed; the
/// rest of the index is unharmed. Either way, only `pqskip_chunk_builder_free` may follow.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_chunk_builder_close(
    chunk: Option<&mut pqskip_chunk_builder>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(chunk, "chunk")?.0.take().ok_or_else(|| error!(InvalidState, "{ENDED}"))?.close())
}

/// Says that the rows added so far are the chunk's first, with all their values, and that they end a page. If you add
/// rows in order, call it after each page, and a prune keeps pages instead of whole row groups.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_chunk_builder_end_page(
    chunk: Option<&mut pqskip_chunk_builder>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(chunk, error, ChunkBuilder::end_page)
}

/// The same for rows that end within a page, or where your reader does not show its pages.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_chunk_builder_end_batch(
    chunk: Option<&mut pqskip_chunk_builder>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(chunk, error, ChunkBuilder::end_batch)
}

/// Takes the next of the chunk's bytes as they lie in the file, from its `PQSKIP_CHUNK_OFFSET`. If every chunk of a
/// leaf is given all of them, a later refresh knows a copy of the file without decoding it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_chunk_builder_add_stored_bytes(
    chunk: Option<&mut pqskip_chunk_builder>,
    data: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(chunk, error, |chunk| unsafe { array(data, length, "data") }.map(|bytes| chunk.add_stored_bytes(bytes)))
}

/// Frees a chunk builder. This does not close it.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_chunk_builder_free(chunk: Option<Box<pqskip_chunk_builder>>) {
    free_unshared(chunk);
}
