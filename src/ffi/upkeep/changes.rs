//! What a refresh changes in the columns of an index.

use std::mem::MaybeUninit;

use crate::Result;
use crate::ffi::boundary::{call, create, free, path, pqskip_error, pqskip_slice, pqskip_status, required};
use crate::ffi::index::sidecar::{index_kind, pqskip_index_kind};
use crate::index::{Changes, WantedColumn};
use crate::predicate::Column;

/// What a refresh changes in the columns that an index remembers. Threads may share it.
///
/// A column is named by the parts of its path, as in `pqskip_column_from_path`.
pub struct pqskip_index_changes(pub(super) Changes);

fn change(
    changes: Option<&mut pqskip_index_changes>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(&mut Changes) -> Result<()>,
) -> pqskip_status {
    call(error, || body(&mut required(changes, "changes")?.0))
}

fn wanted(path: Vec<&str>, kind: pqskip_index_kind, fpp: f64) -> Result<WantedColumn> {
    WantedColumn::new(path, index_kind(kind)?, (fpp != 0.0).then_some(fpp))
}

/// Makes changes that leave the columns as they are.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_changes_new(
    out: Option<&mut MaybeUninit<*mut pqskip_index_changes>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_index_changes(Changes::default())))
}

/// Gives a column one kind of index. With an `fpp` of 0, it keeps the rate that it has, or gets its kind's default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_changes_add(
    changes: Option<&mut pqskip_index_changes>,
    parts: *const pqskip_slice,
    count: usize,
    kind: pqskip_index_kind,
    fpp: f64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    change(changes, error, |changes| wanted(unsafe { path(parts, count) }?, kind, fpp).map(|new| changes.add.push(new)))
}

/// The same, but only if the index is new: for the columns of the sidecars whose place it takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_changes_inherit(
    changes: Option<&mut pqskip_index_changes>,
    parts: *const pqskip_slice,
    count: usize,
    kind: pqskip_index_kind,
    fpp: f64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(changes, error, |changes| {
        // SAFETY: the header's conventions.
        wanted(unsafe { path(parts, count) }?, kind, fpp).map(|column| changes.inherited.push(column))
    })
}

/// Takes every kind of index from a column. One that the index does not have fails the refresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_index_changes_drop(
    changes: Option<&mut pqskip_index_changes>,
    parts: *const pqskip_slice,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    change(changes, error, |changes| {
        // SAFETY: the header's conventions.
        let path: Vec<_> = unsafe { path(parts, count) }?.into_iter().map(String::from).collect();
        Column::new(&path).map(|_| changes.drop.push(path))
    })
}

/// Sets the false-positive rate of the columns that are added or, if none are, of all.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_changes_set_fpp(
    changes: Option<&mut pqskip_index_changes>,
    fpp: f64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || required(changes, "changes").map(|changes| changes.0.rate = Some(fpp)))
}

/// Frees changes.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_changes_free(changes: Option<Box<pqskip_index_changes>>) {
    free(changes);
}
