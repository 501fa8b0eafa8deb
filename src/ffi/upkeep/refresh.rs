//! One run over a table's index.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;
use std::time::Duration;

use super::changes::pqskip_index_changes;
use super::task::{pqskip_task, task_of};
use crate::dataset::FileEntry;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    PQSKIP_ERROR_CORRUPT, answer, answer_property, array, call, create, free_unshared, into_handle, item, pqskip_error,
    pqskip_status, required, unknown_property, unless_broken,
};
use crate::ffi::dataset::listing::pqskip_listing;
use crate::ffi::index::columns::pqskip_wanted_columns;
use crate::ffi::index::table::{pqskip_table_index, table_index_of};
use crate::index::{ListedFile, Refresh, Report, TableIndex, Task};
use crate::{ErrorKind, Result};

/// Brings a table's index up to date. One thread at a time may use it.
///
/// Start a round, run its tasks side by side, and complete or fail each. Repeat until a round has none. Replace the
/// manifest in one step, and only then delete the retired segments. Segments never change, so a run that stops anywhere
/// leaves the index as its last manifest has it. Hold a lock meanwhile, or replace only the manifest that you read.
pub struct pqskip_refresh(Option<Run>);

struct Run {
    refresh: Refresh,
    round: Vec<Task>,
    retired: Vec<String>,
}

/// One of the `PQSKIP_REFRESH_` constants.
pub type pqskip_refresh_property = i32;
/// Files that needed nothing.
pub const PQSKIP_REFRESH_CURRENT: pqskip_refresh_property = 0;
/// Files that were new or changed, or lacked a column.
pub const PQSKIP_REFRESH_READ: pqskip_refresh_property = 1;
/// Files that were known, by their bytes, as copies of what was indexed.
pub const PQSKIP_REFRESH_REBOUND: pqskip_refresh_property = 2;
/// Files that are gone.
pub const PQSKIP_REFRESH_FORGOTTEN: pqskip_refresh_property = 3;
/// Segments that were merged into others.
pub const PQSKIP_REFRESH_MERGED_SEGMENTS: pqskip_refresh_property = 4;

fn start(
    index: Option<&TableIndex>,
    listing: Option<&pqskip_listing>,
    changes: Option<&pqskip_index_changes>,
) -> Result<pqskip_refresh> {
    let listed =
        |entry: &FileEntry| ListedFile { name: entry.name.clone(), size: entry.size, tags: entry.tags.clone() };
    let files = required(listing, "listing")?.0.iter().map(listed).collect();
    let refresh = Refresh::new(index, files, &required(changes, "changes")?.0)?;
    Ok(pqskip_refresh(Some(Run { refresh, round: Vec::new(), retired: Vec::new() })))
}

fn with<T>(refresh: Option<&mut pqskip_refresh>, body: impl FnOnce(&mut Run) -> Result<T>) -> Result<T> {
    unless_broken(&mut required(refresh, "refresh")?.0, "the refresh was ended by a panic", body)
}

fn buffer_or_null(bytes: Option<Vec<u8>>) -> *mut pqskip_buffer {
    bytes.map_or(ptr::null_mut(), |bytes| into_handle(pqskip_buffer(bytes)))
}

/// Starts a refresh of `index`. The names in `listing` are paths within the table, with / between folders.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_new(
    index: Option<&pqskip_table_index>,
    listing: Option<&pqskip_listing>,
    changes: Option<&pqskip_index_changes>,
    out: Option<&mut MaybeUninit<*mut pqskip_refresh>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || start(Some(table_index_of(index)?), listing, changes))
}

/// The same for a table that has no index yet, or one whose manifest is damaged.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_from_scratch(
    listing: Option<&pqskip_listing>,
    changes: Option<&pqskip_index_changes>,
    out: Option<&mut MaybeUninit<*mut pqskip_refresh>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || start(None, listing, changes))
}

/// Forgets the files whose names start with `prefix` and that the listing lacks. Call it only for a prefix under which
/// the listing is complete. An empty one is the whole table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_refresh_forget_unlisted(
    refresh: Option<&mut pqskip_refresh>,
    prefix: *const c_char,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        with(refresh, |run| {
            // SAFETY: the header's conventions.
            unsafe { array(prefix.cast(), length, "prefix") }.map(|prefix| run.refresh.forget_unlisted(prefix))
        })
    })
}

/// Takes the names and sizes of the files in the index's own folder. What a missing segment held is read again.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_check_folder(
    refresh: Option<&mut pqskip_refresh>,
    stored: Option<&pqskip_listing>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let stored = required(stored, "stored")?.0.iter().map(|file| (String::from_utf8_lossy(&file.name), file.size));
        with(refresh, |run| {
            run.refresh.check_folder(&stored.collect::<Vec<_>>());
            Ok(())
        })
    })
}

/// Sets the most files, and bytes of them, in one task. Smaller tasks spread wider, and leave more to merge.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_set_batch(
    refresh: Option<&mut pqskip_refresh>,
    files: usize,
    bytes: u64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        with(refresh, |run| {
            run.refresh.set_batch(files, bytes);
            Ok(())
        })
    })
}

/// Starts the next round, and says how many tasks it has: 0 when all is done. Those of the last must have been
/// answered.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_next_round(
    refresh: Option<&mut pqskip_refresh>,
    task_count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(task_count, 0, error, || {
        with(refresh, |run| {
            run.round = run.refresh.next_tasks()?;
            Ok(run.round.len())
        })
    })
}

/// One of this round's tasks.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_task(
    refresh: Option<&mut pqskip_refresh>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_task>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || with(refresh, |run| item(&run.round, index, "task").cloned().map(pqskip_task)))
}

/// Takes in the segment that a task wrote, which you have stored, by its `report`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_refresh_complete(
    refresh: Option<&mut pqskip_refresh>,
    task: Option<&pqskip_task>,
    report: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        // SAFETY: the header's conventions.
        let report = Report::from_bytes(unsafe { array(report, length, "report") }?)?;
        with(refresh, |run| run.refresh.complete(task_of(task)?, &report))
    })
}

/// Notes that a task wrote no segment, for the next refresh to try again. If its decoder failed with the `cause`
/// `PQSKIP_ERROR_CORRUPT`, the segments that it merges are dropped, and this refresh reads their files again.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_fail(
    refresh: Option<&mut pqskip_refresh>,
    task: Option<&pqskip_task>,
    cause: pqskip_status,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let kind = if cause == PQSKIP_ERROR_CORRUPT { ErrorKind::Corrupt } else { ErrorKind::ReadFailed };
    call(error, || with(refresh, |run| run.refresh.fail(task_of(task)?, kind)))
}

/// The manifest of what has been done. If that is the last that was given or opened, the call succeeds and gives NULL.
/// Store it at the end, and as often before as you like.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_manifest(
    refresh: Option<&mut pqskip_refresh>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, ptr::null_mut(), error, || with(refresh, |run| run.refresh.manifest().map(buffer_or_null)))
}

/// The name of the next segment that the last manifest no longer has, or NULL. Delete it once that manifest is stored.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_next_retired(
    refresh: Option<&mut pqskip_refresh>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, ptr::null_mut(), error, || {
        with(refresh, |run| {
            run.retired.extend(run.refresh.take_retired());
            Ok(buffer_or_null(run.retired.pop().map(String::into_bytes)))
        })
    })
}

/// 1 if a file in the index's folder, written `age_ms` ago, is a segment that a run left behind. Delete it once the
/// last manifest is stored. A host that `holds_lock` knows that no other run is under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_refresh_is_orphan(
    refresh: Option<&mut pqskip_refresh>,
    name: *const c_char,
    length: usize,
    age_ms: u64,
    holds_lock: i32,
    out: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || {
        // SAFETY: the header's conventions.
        let name = String::from_utf8_lossy(unsafe { array(name.cast(), length, "name") }?);
        with(refresh, |run| Ok(run.refresh.is_orphan(&name, Duration::from_millis(age_ms), holds_lock != 0).into()))
    })
}

/// The columns that the index has from now on.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_wanted_columns(
    refresh: Option<&mut pqskip_refresh>,
    out: Option<&mut MaybeUninit<*mut pqskip_wanted_columns>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || with(refresh, |run| Ok(pqskip_wanted_columns(run.refresh.columns().to_vec()))))
}

/// A count of what it has done so far.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_get(
    refresh: Option<&mut pqskip_refresh>,
    property: pqskip_refresh_property,
    value: Option<&mut MaybeUninit<i64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, None, error, || {
        let counts = with(refresh, |run| Ok(run.refresh.counts()))?;
        let count = match property {
            PQSKIP_REFRESH_CURRENT => counts.current,
            PQSKIP_REFRESH_READ => counts.read,
            PQSKIP_REFRESH_REBOUND => counts.rebound,
            PQSKIP_REFRESH_FORGOTTEN => counts.forgotten,
            PQSKIP_REFRESH_MERGED_SEGMENTS => counts.merged_segments,
            _ => return Err(unknown_property("a refresh", property)),
        };
        Ok(Some(count as i64))
    })
}

/// Frees a refresh.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_refresh_free(refresh: Option<Box<pqskip_refresh>>) {
    free_unshared(refresh);
}
