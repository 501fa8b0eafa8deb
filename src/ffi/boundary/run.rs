//! Running an export's body: no panic gets out, and a failure leaves safe outputs.

use std::any::Any;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use super::handle::into_handle;
use super::input::required;
use super::output::{OutArray, set};
use super::slice::pqskip_slice;
use super::status::{PQSKIP_OK, pqskip_error, pqskip_status};
use crate::error::{ensure, error};
use crate::{Error, Result};

/// Runs an export's body, and turns its error or panic into a status and an error object.
#[inline]
pub(crate) fn call(
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<()>,
) -> pqskip_status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => {
            if let Some(error) = error {
                error.write(ptr::null_mut());
            }
            PQSKIP_OK
        }
        Ok(Err(failure)) => report_failure(failure, error),
        Err(panic) => report_panic(panic, error),
    }
}

// These two stay out of line, so that hundreds of exports share one copy.
#[cold]
#[inline(never)]
fn report_failure(failure: Error, error: Option<&mut MaybeUninit<*mut pqskip_error>>) -> pqskip_status {
    pqskip_error::from_error(&failure).report(error)
}

#[cold]
#[inline(never)]
fn report_panic(panic: Box<dyn Any + Send>, error: Option<&mut MaybeUninit<*mut pqskip_error>>) -> pqskip_status {
    pqskip_error::from_panic(&*panic).report(error)
}

/// Runs an export that has one output. If it fails, the output is `fallback`.
#[inline]
pub(crate) fn answer<T: Copy>(
    out: Option<&mut MaybeUninit<T>>,
    fallback: T,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<T>,
) -> pqskip_status {
    call(error, || {
        let out = required(out, "the output")?.write(fallback);
        *out = body()?;
        Ok(())
    })
}

/// Runs an export that makes a handle. If it fails, the handle is NULL.
pub(crate) fn create<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<T>,
) -> pqskip_status {
    answer(out, ptr::null_mut(), error, || body().map(into_handle))
}

/// Runs an export that gives one of an object's numbered properties, which the object may lack.
pub(crate) fn answer_property(
    value: Option<&mut MaybeUninit<i64>>,
    mut is_set: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<Option<i64>>,
) -> pqskip_status {
    set(&mut is_set, 0);
    answer(value, 0, error, || {
        let property = body()?;
        set(&mut is_set, property.is_some().into());
        Ok(property.unwrap_or(0))
    })
}

pub(crate) fn unknown_property(of: &str, property: i32) -> Error {
    error!(InvalidArgument, "{property} is not a property of {of}")
}

/// Runs an export that writes the parts of a path to the host's array, and says how many there are.
///
/// # Safety
/// As for [`OutArray::new`], of `parts` and `capacity`.
pub(crate) unsafe fn answer_path<'a>(
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<Vec<&'a str>>,
) -> pqskip_status {
    call(error, || {
        let count = required(count, "count")?.write(0);
        // SAFETY: the caller's promise.
        let (parts, path) = (unsafe { OutArray::new(parts, capacity, "parts") }?, body()?);
        *count = path.len();
        ensure!(path.len() <= capacity, OutOfRange, "the path has {count} parts, and there is room for {capacity}");
        parts.write_at(0, &path.into_iter().map(pqskip_slice::of).collect::<Vec<_>>())
    })
}
