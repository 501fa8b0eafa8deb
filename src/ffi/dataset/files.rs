//! Many files as one table: opening them, their rows, and their cache.

use std::mem::MaybeUninit;

use super::listing::pqskip_listing;
use crate::dataset::Dataset;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    answer, answer_property, array, call, create, free, pqskip_error, pqskip_slice, pqskip_status, required, set,
    unknown_property,
};
use crate::ffi::footer::file::pqskip_footer;
use crate::ffi::push::decoder::pqskip_decoder;
use crate::ffi::push::read_options::{pqskip_read_options, read_options};
use crate::{Result, memory};

/// The footers of many files. It owns its bytes. Threads may share it.
///
/// Files are numbered as in the listing. In a dataset's decoders, file `i` is source `2 * i`, and its sidecar is source
/// `2 * i + 1`. A number out of range is `PQSKIP_ERROR_OUT_OF_RANGE`. Slices last as long as the dataset.
pub struct pqskip_dataset(Dataset);

/// One of the `PQSKIP_FILE_` constants.
pub type pqskip_file_property = i32;
/// Its size, as listed.
pub const PQSKIP_FILE_SIZE: pqskip_file_property = 0;
/// Its sidecar's size, as listed, if it has one.
pub const PQSKIP_FILE_SIDECAR_SIZE: pqskip_file_property = 1;
/// The number of its first row within the dataset. An unreadable file counts as one of no rows.
pub const PQSKIP_FILE_FIRST_ROW: pqskip_file_property = 2;
/// Its rows, if it is readable.
pub const PQSKIP_FILE_ROW_COUNT: pqskip_file_property = 3;
/// Its row groups, if it is readable.
pub const PQSKIP_FILE_ROW_GROUP_COUNT: pqskip_file_property = 4;
/// 1 if the cache answered for it, so that it was not read.
pub const PQSKIP_FILE_IS_FROM_CACHE: pqskip_file_property = 5;

pub(crate) fn dataset_of(dataset: Option<&pqskip_dataset>) -> Result<&Dataset> {
    Ok(&required(dataset, "dataset")?.0)
}

/// A count or a size as a property's value.
pub(crate) fn number(value: impl TryInto<i64>) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

/// Makes a decoder for the files of `listing`. It asks only for the footers that `cache`, the bytes of an earlier
/// `pqskip_dataset_encode_cache` or none, does not hold for the same name, size and tags.
///
/// A file that cannot be read does not fail it: see `pqskip_dataset_file_footer`. Nor does a cache that cannot be
/// used: see `pqskip_dataset_cache_warning`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_decoder_for_dataset(
    listing: Option<&pqskip_listing>,
    cache: *const u8,
    cache_length: usize,
    options: Option<&pqskip_read_options>,
    out: Option<&mut MaybeUninit<*mut pqskip_decoder>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let cache = Some(unsafe { array(cache, cache_length, "cache") }?).filter(|cache| !cache.is_empty());
        let listing = memory::copy(&required(listing, "listing")?.0)?;
        Dataset::decoder(listing, cache, &read_options(options)).map(pqskip_decoder::new)
    })
}

/// Takes the result of a dataset's decoder.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_decoder_take_dataset(
    decoder: Option<&mut pqskip_decoder>,
    out: Option<&mut MaybeUninit<*mut pqskip_dataset>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || pqskip_decoder::take(decoder, "a dataset").map(pqskip_dataset))
}

/// How many files were listed, unreadable ones included.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_file_count(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(dataset_of(dataset)?.files().len()))
}

/// A file's name, as listed.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_file_name(
    dataset: Option<&pqskip_dataset>,
    file: usize,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(&dataset_of(dataset)?.file(file)?.entry().name)))
}

/// A property of a file. For one that it does not have, `value` and `is_set` are 0. `is_set` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_file_get(
    dataset: Option<&pqskip_dataset>,
    file: usize,
    property: pqskip_file_property,
    value: Option<&mut MaybeUninit<i64>>,
    is_set: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, is_set, error, || {
        let file = dataset_of(dataset)?.file(file)?;
        Ok(match property {
            PQSKIP_FILE_SIZE => Some(number(file.entry().size)),
            PQSKIP_FILE_SIDECAR_SIZE => file.entry().sidecar_size.map(number),
            PQSKIP_FILE_FIRST_ROW => Some(number(file.first_row())),
            PQSKIP_FILE_ROW_COUNT => file.footer().ok().map(|footer| number(footer.row_count())),
            PQSKIP_FILE_ROW_GROUP_COUNT => file.footer().ok().map(|footer| number(footer.row_group_count())),
            PQSKIP_FILE_IS_FROM_CACHE => Some(file.is_from_cache().into()),
            _ => return Err(unknown_property("a file", property)),
        })
    })
}

/// A new handle to a file's footer; nothing is copied. For an unreadable file, it fails with that file's error.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_file_footer(
    dataset: Option<&pqskip_dataset>,
    file: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_footer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || dataset_of(dataset)?.file(file)?.footer().cloned().map(pqskip_footer))
}

/// Rows in the readable files. They are numbered from 0, in the order of the listing.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_row_count(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || dataset_of(dataset).map(Dataset::row_count))
}

/// Finds a row by its number: its file, its row group there, and its place in that. Any output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_locate_row(
    dataset: Option<&pqskip_dataset>,
    row: u64,
    mut file: Option<&mut MaybeUninit<usize>>,
    mut row_group: Option<&mut MaybeUninit<usize>>,
    mut row_in_group: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let found = dataset_of(dataset).and_then(|dataset| dataset.locate_row(row));
        set(&mut file, found.as_ref().map_or(0, |place| place.file));
        set(&mut row_group, found.as_ref().map_or(0, |place| place.row_group));
        set(&mut row_in_group, found.as_ref().map_or(0, |place| place.row));
        found.map(drop)
    })
}

/// Makes a cache of the dataset's footers, for a later `pqskip_decoder_for_dataset`. It leaves out files without tags,
/// and those whose read you failed.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_encode_cache(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || dataset_of(dataset)?.encode_cache().map(pqskip_buffer))
}

/// 1 if the cache that the dataset was opened with holds just what a new one would, so that it need not be written.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_cache_is_current(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(dataset_of(dataset)?.cache_is_current().into()))
}

/// Why the cache that the dataset was opened with was ignored, or an empty slice.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_cache_warning(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, pqskip_slice::EMPTY, error, || Ok(pqskip_slice::of(dataset_of(dataset)?.cache_warning().unwrap_or(""))))
}

/// Frees a dataset.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_free(dataset: Option<Box<pqskip_dataset>>) {
    free(dataset);
}
