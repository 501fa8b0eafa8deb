//! The files that a dataset is opened with.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::dataset::FileEntry;
use crate::error::{ensure, error};
use crate::ffi::boundary::{array, call, create, free, pqskip_error, pqskip_status, required};
use crate::ffi::index::file_tags::pqskip_file_tags;
use crate::ffi::index::table::{pqskip_indexed_file, pqskip_table_index, table_index_of};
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

/// Looks up in `index` each file that is listed by now and whose name starts with `table`, which is empty or ends in /.
/// The rest of the name is the file's path within the table. A file that the index lacks is pruned without it, and so
/// is one that has changed, with a warning. `ignore_tags` is as in `pqskip_decoder_for_indexed_prune`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_listing_use_index(
    listing: Option<&mut pqskip_listing>,
    index: Option<&pqskip_table_index>,
    table: *const c_char,
    table_length: usize,
    ignore_tags: i32,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        // SAFETY: the header's conventions.
        let (index, table) = (table_index_of(index)?, unsafe { array(table.cast::<u8>(), table_length, "table") }?);
        ensure!(matches!(table, [] | [.., b'/']), InvalidArgument, "table does not end in /");
        for entry in &mut required(listing, "listing")?.0 {
            if let Some(name) = entry.name.strip_prefix(table) {
                entry.indexed = Some(index.file(name, entry.size, (ignore_tags == 0).then_some(&entry.tags)));
            }
        }
        Ok(())
    })
}

/// The same for one file that you have looked up yourself.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_listing_set_indexed_file(
    listing: Option<&mut pqskip_listing>,
    file: usize,
    indexed: Option<&pqskip_indexed_file>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let (entry, indexed) = (entry_of(listing, file)?, &required(indexed, "indexed")?.0);
        ensure!(entry.size == indexed.size(), InvalidArgument, "the indexed file is not the size of file {file}");
        entry.indexed = Some(Ok(indexed.clone()));
        Ok(())
    })
}

/// Frees a listing.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_listing_free(listing: Option<Box<pqskip_listing>>) {
    free(listing);
}
