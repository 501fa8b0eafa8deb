//! Finding a sidecar, and learning what it holds.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::file_tags::{pqskip_file_tags, tags_to_check};
use crate::Result;
use crate::error::error;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    answer, answer_path, answer_property, call, create, free, pqskip_error, pqskip_slice, pqskip_status, required,
    text, unknown_property,
};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::index::{Index, IndexKind, IndexedColumn, sidecar_path};

/// What a column's index serves: one of the `PQSKIP_KIND_` constants.
pub type pqskip_index_kind = i32;
/// Equality, IN and list containment, for any type.
pub const PQSKIP_KIND_BLOOM: pqskip_index_kind = 0;
/// Whole words of text, and the patterns that bound a word on both sides.
pub const PQSKIP_KIND_TOKENS: pqskip_index_kind = 1;
/// Any three or more bytes of text in a row, as in LIKE '%needle%'.
pub const PQSKIP_KIND_SUBSTRINGS: pqskip_index_kind = 2;
/// Ranges and tests for null, by the true bounds and null count of each granule.
pub const PQSKIP_KIND_BOUNDS: pqskip_index_kind = 3;

/// One of the `PQSKIP_INDEX_COLUMN_` constants.
pub type pqskip_index_column_property = i32;
/// Its leaf in the file that was indexed.
pub const PQSKIP_INDEX_COLUMN_LEAF: pqskip_index_column_property = 0;
/// A `pqskip_index_kind`.
pub const PQSKIP_INDEX_COLUMN_KIND: pqskip_index_column_property = 1;
/// The size of its filters.
pub const PQSKIP_INDEX_COLUMN_BYTES: pqskip_index_column_property = 2;
/// How many of its chunks are not indexed, and so are always kept.
pub const PQSKIP_INDEX_COLUMN_UNINDEXED_CHUNKS: pqskip_index_column_property = 3;

/// A sidecar, opened to learn what it holds and whether it is current. A prune does not need one. Threads may share it.
pub struct pqskip_index {
    pub(crate) index: Index,
    columns: Vec<IndexedColumn>,
}

pub(crate) fn index_kind(code: pqskip_index_kind) -> Result<IndexKind> {
    match code {
        PQSKIP_KIND_BLOOM => Ok(IndexKind::Bloom),
        PQSKIP_KIND_TOKENS => Ok(IndexKind::Tokens),
        PQSKIP_KIND_SUBSTRINGS => Ok(IndexKind::Substrings),
        PQSKIP_KIND_BOUNDS => Ok(IndexKind::Bounds),
        _ => Err(error!(InvalidArgument, "{code} is not a kind of index")),
    }
}

pub(super) fn index_kind_code(kind: IndexKind) -> pqskip_index_kind {
    match kind {
        IndexKind::Bloom => PQSKIP_KIND_BLOOM,
        IndexKind::Tokens => PQSKIP_KIND_TOKENS,
        IndexKind::Substrings => PQSKIP_KIND_SUBSTRINGS,
        IndexKind::Bounds => PQSKIP_KIND_BOUNDS,
    }
}

fn indexed_column(index: Option<&pqskip_index>, column: usize) -> Result<&IndexedColumn> {
    let columns = &required(index, "index")?.columns;
    columns
        .get(column)
        .ok_or_else(|| error!(OutOfRange, "there is no column {column}: the index has {}", columns.len()))
}

/// The path or URI of the sidecar of `file`, in a buffer that you free. Use this, so that hosts find each other's.
///
/// With an empty `index_dir` it is `_pqskip/<name>.pqskip` beside the file. Otherwise it is
/// `<index_dir>/<file>.pqskip`, so that equal names from different folders do not collide; `file` must then be
/// absolute, and a URI loses its scheme. Give paths as they are listed, not percent-encoded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sidecar_path(
    file: *const c_char,
    file_length: usize,
    index_dir: *const c_char,
    index_dir_length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let (file, folder) =
            unsafe { (text(file, file_length, "file")?, text(index_dir, index_dir_length, "index_dir")?) };
        Ok(pqskip_buffer(sidecar_path(file, Some(folder).filter(|folder| !folder.is_empty()))?.into_bytes()))
    })
}

/// Makes a decoder for a sidecar of `size` bytes, which is source 0. With `check_pages` it reads all of it, and fails
/// on any damage. Without, it reads only the directory, usually in one small range.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_for_index(
    size: u64,
    check_pages: i32,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let decoder = if check_pages == 0 { Index::directory_decoder } else { Index::decoder };
    create(out, error, || Ok(pqskip_decoder::new(decoder(size, &read_options(options)))))
}

/// Takes the result of a sidecar's decoder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_index(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_index>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        let index: Index = pqskip_decoder::take(decoder, "an index")?;
        Ok(pqskip_index { columns: index.columns(), index })
    })
}

/// Succeeds if this is the index of the file with this footer and these tags. For a stale one, the status is
/// `PQSKIP_ERROR_INVALID_STATE`, and the error says what differs. With `ignore_tags`, `tags` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_check_current(
    index: Option<&pqskip_index>,
    footer: Option<&pqskip_footer>,
    tags: Option<&pqskip_file_tags>,
    ignore_tags: i32,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(index, "index")?.index.check_current(footer_of(footer)?, tags_to_check(tags, ignore_tags)?))
}

/// How many columns it has, in the order of leaf and then kind. A leaf counts once for each of its kinds.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_column_count(
    index: Option<&pqskip_index>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(index, "index")?.columns.len()))
}

/// A property of one of its columns.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_column_get(
    index: Option<&pqskip_index>,
    column: usize,
    property: pqskip_index_column_property,
    value: Option<&mut MaybeUninit<i64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, None, error, || {
        let column = indexed_column(index, column)?;
        Ok(Some(match property {
            PQSKIP_INDEX_COLUMN_LEAF => column.leaf as i64,
            PQSKIP_INDEX_COLUMN_KIND => index_kind_code(column.kind).into(),
            PQSKIP_INDEX_COLUMN_BYTES => column.bytes as i64,
            PQSKIP_INDEX_COLUMN_UNINDEXED_CHUNKS => column.unindexed_chunks as i64,
            _ => return Err(unknown_property("an indexed column", property)),
        }))
    })
}

/// The false-positive rate that a column was built for.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_column_fpp(
    index: Option<&pqskip_index>,
    column: usize,
    out: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 1.0, error, || Ok(indexed_column(index, column)?.rate))
}

/// As `pqskip_footer_leaf_column_path`, the path of a column. Its parts last as long as the index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_column_path(
    index: Option<&pqskip_index>,
    column: usize,
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let path = || Ok(indexed_column(index, column)?.path.iter().map(String::as_str).collect());
    // SAFETY: the header's conventions.
    unsafe { answer_path(parts, capacity, count, error, path) }
}

/// Frees an index.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_free(index: Option<Box<pqskip_index>>) {
    free(index);
}
