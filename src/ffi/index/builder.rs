//! Building a sidecar index.

use std::mem::MaybeUninit;

use super::chunk_builder::pqskip_chunk_builder;
use super::file_tags::pqskip_file_tags;
use super::sidecar::{index_kind, pqskip_index_kind};
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{call, create, free, pqskip_error, pqskip_status, required};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::index::{DEFAULT_RATE, IndexBuilder};

/// The usual false-positive rate of an index of values. A list of 1,000 absent keys keeps one granule in 1,000.
pub const PQSKIP_DEFAULT_INDEX_FPP: f64 = 0.000001;
const _: () = assert!(PQSKIP_DEFAULT_INDEX_FPP == DEFAULT_RATE);

/// Builds the sidecar of one file. Threads may share it, and so build its chunks side by side.
///
/// Add the columns, then open, feed and close a chunk for each of their row groups, then finish.
pub struct pqskip_index_builder(IndexBuilder);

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

/// Frees a builder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_builder_free(builder: Option<Box<pqskip_index_builder>>) {
    free(builder);
}
