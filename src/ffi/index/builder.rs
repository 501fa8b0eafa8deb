//! Building a sidecar index.

use std::mem::MaybeUninit;

use super::chunk_builder::pqskip_chunk_builder;
use super::file_tags::pqskip_file_tags;
use super::page::pqskip_page;
use super::sidecar::{index_kind, pqskip_index_kind};
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{OutArray, answer, array, call, create, free, item, pqskip_error, pqskip_status, required};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::index::{DEFAULT_RATE, DataPage, IndexBuilder};
use crate::memory;

/// The usual false-positive rate of an index of values. A list of 1,000 absent keys keeps one granule in 1,000.
/// For an index of text, ask `pqskip_index_kind_default_fpp`.
pub const PQSKIP_DEFAULT_INDEX_FPP: f64 = 0.000001;
const _: () = assert!(PQSKIP_DEFAULT_INDEX_FPP == DEFAULT_RATE);

/// Builds the index of one file. Threads may share it, and so build its chunks side by side.
///
/// For a sidecar, add the columns, then open, feed and close a chunk for each of their row groups, then finish. One
/// from a `pqskip_segment_builder` has its columns already, and is finished there.
pub struct pqskip_index_builder(pub(crate) IndexBuilder);

/// Starts the index of the file with this footer. Take `tags` before you read the file, and store the index only if
/// they are the same afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_new(
    footer: Option<&pqskip_footer>,
    tags: Option<&pqskip_file_tags>,
    out: Option<&mut MaybeUninit<*mut pqskip_index_builder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        Ok(pqskip_index_builder(IndexBuilder::new(footer_of(footer)?, required(tags, "tags")?.0.clone())))
    })
}

/// Indexes a leaf, with a false-positive rate of `fpp` for each key. A leaf may have each kind once.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_add_column(
    builder: Option<&pqskip_index_builder>,
    leaf: usize,
    kind: pqskip_index_kind,
    fpp: f64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(builder, "builder")?.0.add_column(leaf, index_kind(kind)?, fpp))
}

/// Starts the chunk of an indexed leaf in one row group. It serves every kind that the leaf has by now. An encrypted
/// chunk is refused, since a sidecar would tell anyone which values it holds.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_open_chunk(
    builder: Option<&pqskip_index_builder>,
    row_group: usize,
    leaf: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_chunk_builder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_chunk_builder(Some(required(builder, "builder")?.0.chunk(row_group, leaf)?))))
}

/// The bytes of the sidecar, in a buffer that you free. A chunk that has not been closed is recorded as unindexed.
/// Store them at `pqskip_sidecar_path`, replacing any earlier sidecar in one step.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_finish(
    builder: Option<&pqskip_index_builder>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || required(builder, "builder")?.0.finish().map(pqskip_buffer))
}

/// The leaves that have columns, in order: feed each of their chunks. `count` is how many there are. If that is more
/// than `capacity`, the status is `PQSKIP_ERROR_OUT_OF_RANGE`; the file's number of leaves is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_builder_leaves_to_read(
    builder: Option<&pqskip_index_builder>,
    leaves: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let count = required(count, "count")?.write(0);
        let to_read = required(builder, "builder")?.0.leaves_to_read();
        *count = to_read.len();
        // SAFETY: the header's conventions.
        unsafe { OutArray::new(leaves, capacity, "leaves") }?.write_at(0, &to_read)
    })
}

/// 1 if nothing yet says where a chunk's pages lie, so that the index would gain from `pqskip_index_builder_set_pages`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_needs_pages(
    builder: Option<&pqskip_index_builder>,
    row_group: usize,
    leaf: usize,
    out: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(builder, "builder")?.0.needs_pages(row_group, leaf).into()))
}

/// Records all the data pages of any chunk, indexed or not, so that a reader can fetch only those with its rows. Each
/// must start with the first value of a row. Their `first_row` and `is_wanted` are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_builder_set_pages(
    builder: Option<&pqskip_index_builder>,
    row_group: usize,
    leaf: usize,
    pages: *const pqskip_page,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        // SAFETY: the header's conventions.
        let pages = unsafe { array(pages, count, "pages") }?;
        let mut data_pages = memory::with_capacity(count)?;
        data_pages.extend(pages.iter().map(|page| DataPage {
            bytes: page.offset..page.offset.saturating_add(page.length),
            rows: page.row_count,
            needs_dictionary: page.needs_dictionary != 0,
        }));
        required(builder, "builder")?.0.set_pages(row_group, leaf, &data_pages)
    })
}

/// How many of a task's columns are not built for this file.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_note_count(
    builder: Option<&pqskip_index_builder>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(builder, "builder")?.0.notes().len()))
}

/// Why one of them is not, as an error that you free. `PQSKIP_ERROR_OUT_OF_RANGE` there means that the file lacks the
/// column, which is ordinary for a file that is older than the column.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_note(
    builder: Option<&pqskip_index_builder>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_error>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || item(&required(builder, "builder")?.0.notes(), index, "note").map(pqskip_error::from_error))
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_free(builder: Option<Box<pqskip_index_builder>>) {
    free(builder);
}
