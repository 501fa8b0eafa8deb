//! What a store says about a file.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::Result;
use crate::ffi::boundary::{
    answer, answer_property, create, free, pqskip_error, pqskip_slice, pqskip_status, required, set, text,
};
use crate::footer::{FileTags, LocalFile};

/// The tags that bind a sidecar or a cached footer to one version of a file, since an edit can leave its size and
/// footer as they were. The ETag decides where both sides have one, else the mtime; with neither in common, what was
/// stored is stale. Threads may share it.
pub struct pqskip_file_tags(pub(crate) FileTags);

/// The tags, unless the host says in so many words to ignore them. A NULL from a failed call does not say so.
pub(crate) fn tags_to_check(tags: Option<&pqskip_file_tags>, ignore_tags: i32) -> Result<Option<&FileTags>> {
    (ignore_tags == 0).then(|| Ok(&required(tags, "tags")?.0)).transpose()
}

/// Makes a file's tags. `mtime_ms` is its modification time in whole milliseconds since 1970, or NULL. `etag` is the
/// store's ETag or any other version string, or empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_file_tags_new(
    mtime_ms: Option<&i64>,
    etag: *const c_char,
    etag_length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_file_tags>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let etag = unsafe { text(etag, etag_length, "etag") }?;
        Ok(pqskip_file_tags(FileTags { mtime_ms: mtime_ms.copied(), etag: (!etag.is_empty()).then(|| etag.into()) }))
    })
}

/// Makes the tags of a local file from what `stat` says of it, with links followed. Times are in microseconds since
/// 1970. Every host uses this, so that each believes the others' indexes.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_tags_of_local_file(
    inode: u64,
    modified_us: i64,
    changed_us: i64,
    out: Option<&mut MaybeUninit<*mut pqskip_file_tags>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_file_tags(LocalFile { inode, modified_us, changed_us }.tags())))
}

/// How many microseconds to wait, after a `stat`, before you read a local file to index it or to cache its footer.
/// Until then, a further change could leave its tags as they are. It is 0 unless the file has only just changed.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_local_file_settles_in(
    changed_us: i64,
    now_us: i64,
    wait_us: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let file = LocalFile { inode: 0, modified_us: changed_us, changed_us };
    answer(wait_us, 0, error, || Ok(file.settles_in(now_us).as_micros() as u64))
}

/// What tags hold. `etag` is empty if they have none, and lasts as long as they do. It and `has_mtime` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_tags_get(
    tags: Option<&pqskip_file_tags>,
    mtime_ms: Option<&mut MaybeUninit<i64>>,
    has_mtime: Option<&mut MaybeUninit<u8>>,
    mut etag: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    set(&mut etag, pqskip_slice::of(tags.and_then(|tags| tags.0.etag.as_deref()).unwrap_or("")));
    answer_property(mtime_ms, has_mtime, error, || Ok(required(tags, "tags")?.0.mtime_ms))
}

/// Frees tags.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_file_tags_free(tags: Option<Box<pqskip_file_tags>>) {
    free(tags);
}
