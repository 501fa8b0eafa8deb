//! The work for one new segment.

use std::mem::MaybeUninit;
use std::ptr;

use super::changes::pqskip_index_changes;
use crate::Result;
use crate::ffi::base::buffer::pqskip_buffer;
use crate::ffi::boundary::{
    answer, array, call, create, free, into_handle, item, pqskip_error, pqskip_slice, pqskip_status, required, set,
};
use crate::ffi::index::file_tags::pqskip_file_tags;
use crate::ffi::index::sidecar::pqskip_index;
use crate::index::{ListedFile, Task};

/// What is to go into one new segment: files to read, or segments to merge. A `pqskip_segment_builder` runs it, on any
/// machine. Threads may share it.
pub struct pqskip_task(pub(super) Task);

pub(super) fn task_of(task: Option<&pqskip_task>) -> Result<&Task> {
    Ok(&required(task, "task")?.0)
}

/// Makes the task that writes a file's sidecar anew. If that is current, or there is nothing to index, the call
/// succeeds and gives NULL. `earlier` is the sidecar that the file has, or NULL. Its columns stay, and what is current
/// of them is copied from it as source 1. Store the task's segment at `pqskip_sidecar_path`; it needs no report.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_task_for_sidecar(
    size: u64,
    tags: Option<&pqskip_file_tags>,
    earlier: Option<&pqskip_index>,
    changes: Option<&pqskip_index_changes>,
    out: Option<&mut MaybeUninit<*mut pqskip_task>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, ptr::null_mut(), error, || {
        let file = ListedFile { name: Vec::new(), size, tags: required(tags, "tags")?.0.clone() };
        let task = Task::for_sidecar(file, earlier.map(|earlier| &earlier.index), &required(changes, "changes")?.0)?;
        Ok(task.map_or(ptr::null_mut(), |task| into_handle(pqskip_task(task))))
    })
}

/// A task as bytes, to send to another process that has the same release.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_task_encode(
    task: Option<&pqskip_task>,
    out: Option<&mut MaybeUninit<*mut pqskip_buffer>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || task_of(task)?.to_bytes().map(pqskip_buffer))
}

/// Reads what `pqskip_task_encode` gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_task_decode(
    data: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_task>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    create(out, error, || Task::from_bytes(unsafe { array(data, length, "data") }?).map(pqskip_task))
}

/// How many files it has to read. A merge has none.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_task_file_count(
    task: Option<&pqskip_task>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(task_of(task)?.files().len()))
}

/// A file's path within the table, which lasts as long as the task, and its size. Either output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_task_file(
    task: Option<&pqskip_task>,
    file: usize,
    mut name: Option<&mut MaybeUninit<pqskip_slice>>,
    mut size: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let found = task_of(task).and_then(|task| item(task.files(), file, "file"));
        set(&mut name, found.as_ref().map_or(pqskip_slice::EMPTY, |file| pqskip_slice::of(&file.name)));
        set(&mut size, found.as_ref().map_or(0, |file| file.size));
        found.map(drop)
    })
}

/// The tags that a file was listed with.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_task_file_tags(
    task: Option<&pqskip_task>,
    file: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_file_tags>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_file_tags(item(task_of(task)?.files(), file, "file")?.tags.clone())))
}

/// Frees a task.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_task_free(task: Option<Box<pqskip_task>>) {
    free(task);
}
