//! The files that a dataset is opened with.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::dataset::FileEntry;
use crate::error::error;
use crate::ffi::boundary::{array, call, create, free, pqskip_error, pqskip_status, required};
use crate::ffi::index::file_tags::pqskip_file_tags;
use crate::ffi::predicate::constants::pqskip_constants;
use crate::{Result, memory};

/// The files of a dataset, numbered from 0 in the order in which you add them. Threads may share it.
pub struct pqskip_listing(pub(crate) Vec<FileEntry>);

fn entry_of(listing: Option<&mut pqskip_listing>, file: usize) -> Result<&mut FileEntry> {
    required(listing, "listing")?.0.get_mut(file).ok_or_else(|| error!(OutOfRange, "there is no file {file}"))
}

/// Makes an empty listing.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_listing_new(
    out: Option<&mut MaybeUninit<*mut pqskip_listing>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_listing(Vec::new())))
}

/// Adds a file of `size` bytes. `name` is any bytes that tell it from others, such as its path; they are the cache's
/// key, need not be UTF-8, and are never opened. A file whose `tags` are NULL or empty is never cached.
/// `sidecar_size` is the size of its sidecar index, or NULL if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_listing_add(
    listing: Option<&mut pqskip_listing>,
    name: *const c_char,
    name_length: usize,
    size: u64,
    tags: Option<&pqskip_file_tags>,
    sidecar_size: Option<&u64>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let entries = &mut required(listing, "listing")?.0;
        // SAFETY: the header's conventions.
        let name = unsafe { array(name.cast::<u8>(), name_length, "name") }?;
        FileEntry::check(entries.len(), name)?;
        let tags = tags.map(|tags| tags.0.clone()).unwrap_or_default();
        memory::push(entries, FileEntry { sidecar_size: sidecar_size.copied(), ..FileEntry::new(name, size, tags) })
    })
}

/// Gives the values that every row of a file has.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_listing_set_constants(
    listing: Option<&mut pqskip_listing>,
    file: usize,
    constants: Option<&pqskip_constants>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        entry_of(listing, file)?.constants = required(constants, "constants")?.0.clone();
        Ok(())
    })
}

/// Frees a listing.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_listing_free(listing: Option<Box<pqskip_listing>>) {
    free(listing);
}
