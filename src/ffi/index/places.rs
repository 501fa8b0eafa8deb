//! Where a table's index lives, and what its files are called.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::Result;
use crate::error::error;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    answer, array, call, create, free, item, pqskip_error, pqskip_slice, pqskip_status, required, text,
};
use crate::index::{FIRST_SEGMENT_SOURCE, IndexPlace, index_candidates, index_place, recognize, segment_name};

/// In any decoder, the sources from this one on are segments of a table's index. `pqskip_segment_name` names them.
pub const PQSKIP_FIRST_SEGMENT_SOURCE: u64 = 4_611_686_018_427_387_904;
const _: () = assert!(PQSKIP_FIRST_SEGMENT_SOURCE == FIRST_SEGMENT_SOURCE);

/// A table, and the folder of its index. The slices last as long as the places that gave it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pqskip_index_place {
    /// The folder from which the index names files.
    pub table: pqskip_slice,
    /// The folder of the segments, and of the file `PQSKIP_MANIFEST_NAME`.
    pub folder: pqskip_slice,
    /// How the index's names of the files in the folder that you asked about start: empty, or with a / at its end.
    pub prefix: pqskip_slice,
}

/// Where the index of a folder may be. Use the first candidate that has a manifest, both to prune and to refresh, so
/// that hosts find each other's. Threads may share it.
pub struct pqskip_index_places {
    candidates: Vec<IndexPlace>,
    for_new_index: Result<IndexPlace>,
}

fn answer_place<'a>(
    out: Option<&mut MaybeUninit<pqskip_index_place>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<&'a IndexPlace>,
) -> pqskip_status {
    let place_of = |[table, folder, prefix]: [&str; 3]| pqskip_index_place {
        table: pqskip_slice::of(table),
        folder: pqskip_slice::of(folder),
        prefix: pqskip_slice::of(prefix),
    };
    answer(out, place_of([""; 3]), error, || body().map(|place| place_of([&place.table, &place.folder, &place.prefix])))
}

/// Works out the places for `folder`, an absolute path or a URI, as it is listed and not percent-encoded. The index of
/// `/data/logs` is `/data/_logs.pqskip`, or the same path under an `index_dir` that is not empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_places_new(
    folder: *const c_char,
    folder_length: usize,
    index_dir: *const c_char,
    index_dir_length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_index_places>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let (folder, under) =
            unsafe { (text(folder, folder_length, "folder")?, text(index_dir, index_dir_length, "index_dir")?) };
        let under = Some(under).filter(|under| !under.is_empty());
        Ok(pqskip_index_places {
            candidates: index_candidates(folder, under)?,
            for_new_index: index_place(folder, under),
        })
    })
}

/// How many candidates there are: the folder's own index, and those of the folders above it.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_places_candidate_count(
    places: Option<&pqskip_index_places>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(places, "places")?.candidates.len()))
}

/// One of them. The nearest comes first.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_places_candidate(
    places: Option<&pqskip_index_places>,
    index: usize,
    out: Option<&mut MaybeUninit<pqskip_index_place>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_place(out, error, || item(&required(places, "places")?.candidates, index, "candidate"))
}

/// Where a new index goes, if no candidate has a manifest. A table with no folder above it needs an `index_dir`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_places_for_new_index(
    places: Option<&pqskip_index_places>,
    out: Option<&mut MaybeUninit<pqskip_index_place>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_place(out, error, || required(places, "places")?.for_new_index.as_ref().map_err(Clone::clone))
}

/// Frees places.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_places_free(places: Option<Box<pqskip_index_places>>) {
    free(places);
}

/// The name, in its index's folder, of the segment that is `source`, in a buffer that you free.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_segment_name(
    source: u64,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        let name = segment_name(source).ok_or_else(|| error!(OutOfRange, "source {source} is not a segment"))?;
        Ok(pqskip_buffer(name.into_bytes()))
    })
}

/// Succeeds if a file that starts with `head`, its first 24 bytes or more, is a sidecar or a manifest that you may
/// replace. The status is `PQSKIP_ERROR_UNSUPPORTED` if a later release wrote it, and else `PQSKIP_ERROR_CORRUPT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_recognize(
    head: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    call(error, || recognize(unsafe { array(head, length, "head") }?))
}
