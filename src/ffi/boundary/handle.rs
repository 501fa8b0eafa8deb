//! The life of a handle. Its `_free` is where the compiler checks what the header promises of threads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Result;
use crate::error::error;

/// Gives `value` to the host, which frees it with its type's `_free`.
pub(crate) fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// Frees a handle of which the header says "Threads may share it".
pub(crate) fn free<T: Send + Sync>(handle: Option<Box<T>>) {
    free_unshared(handle);
}

/// Frees a handle of which the header says "One thread at a time may use it".
pub(crate) fn free_unshared<T: Send>(handle: Option<Box<T>>) {
    // A `_free` has no way to report a panic.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(handle)));
}

/// Changes the object in `slot`. A panic leaves the slot empty, so that a half-changed object never gives an answer.
pub(crate) fn unless_broken<T, R>(
    slot: &mut Option<T>,
    why_empty: &str,
    change: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let mut object = slot.take().ok_or_else(|| error!(InvalidState, "{why_empty}"))?;
    let outcome = change(&mut object);
    *slot = Some(object);
    outcome
}
