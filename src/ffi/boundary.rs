//! What every export does at the boundary: catch panics, check pointers, and fill outputs.

use std::any::Any;
use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice, str};

use bytes::Bytes;

use super::buffer::{pqskip_release_fn, pqskip_slice};
use super::error::{PQSKIP_OK, pqskip_error, pqskip_status};
use crate::error::{ensure, error};
use crate::{Error, Result, memory};

/// Runs an export's body, and turns its error or panic into a status and an error object.
#[inline]
pub(super) fn call(error: Option<&mut *mut pqskip_error>, body: impl FnOnce() -> Result<()>) -> pqskip_status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => {
            if let Some(error) = error {
                *error = ptr::null_mut();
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
fn report_failure(failure: Error, error: Option<&mut *mut pqskip_error>) -> pqskip_status {
    pqskip_error::from_error(&failure).report(error)
}

#[cold]
#[inline(never)]
fn report_panic(panic: Box<dyn Any + Send>, error: Option<&mut *mut pqskip_error>) -> pqskip_status {
    pqskip_error::from_panic(&*panic).report(error)
}

/// Runs an export that has one output. If it fails, the output is `fallback`.
#[inline]
pub(super) fn answer<T: Copy>(
    out: Option<&mut T>,
    fallback: T,
    error: Option<&mut *mut pqskip_error>,
    body: impl FnOnce() -> Result<T>,
) -> pqskip_status {
    call(error, || {
        let out = required(out, "the output")?;
        *out = fallback;
        *out = body()?;
        Ok(())
    })
}

/// Runs an export that makes a handle. If it fails, the handle is NULL.
pub(super) fn create<T>(
    out: Option<&mut *mut T>,
    error: Option<&mut *mut pqskip_error>,
    body: impl FnOnce() -> Result<T>,
) -> pqskip_status {
    answer(out, ptr::null_mut(), error, || body().map(into_handle))
}

/// Runs an export that gives one of an object's numbered properties, which the object may lack.
pub(super) fn answer_property(
    value: Option<&mut i64>,
    mut is_set: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
    body: impl FnOnce() -> Result<Option<i64>>,
) -> pqskip_status {
    set(&mut is_set, 0);
    answer(value, 0, error, || {
        let property = body()?;
        set(&mut is_set, property.is_some().into());
        Ok(property.unwrap_or(0))
    })
}

pub(super) fn unknown_property(of: &str, property: i32) -> Error {
    error!(InvalidArgument, "{property} is not a property of {of}")
}

/// Runs an export that writes the parts of a path to the host's array, and says how many there are.
///
/// # Safety
/// As for [`array_mut`], of `parts` and `capacity`.
pub(super) unsafe fn answer_path<'a>(
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut usize>,
    error: Option<&mut *mut pqskip_error>,
    body: impl FnOnce() -> Result<Vec<&'a str>>,
) -> pqskip_status {
    call(error, || {
        let count = required(count, "count")?;
        *count = 0;
        // SAFETY: the caller's promise.
        let (parts, path) = (unsafe { array_mut(parts, capacity, "parts") }?, body()?);
        *count = path.len();
        ensure!(path.len() <= capacity, OutOfRange, "the path has {count} parts, and there is room for {capacity}");
        parts.iter_mut().zip(path).for_each(|(part, name)| *part = pqskip_slice::of(name));
        Ok(())
    })
}

/// Changes the object in `slot`. A panic leaves the slot empty, so that a half-changed object never gives an answer.
pub(super) fn unless_broken<T, R>(
    slot: &mut Option<T>,
    why_empty: &str,
    change: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let mut object = slot.take().ok_or_else(|| error!(InvalidState, "{why_empty}"))?;
    let outcome = change(&mut object);
    *slot = Some(object);
    outcome
}

/// Gives `value` to the host, which frees it with its type's `_free`.
pub(super) fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// Frees a handle.
pub(super) fn free<T>(handle: Option<Box<T>>) {
    call(None, || {
        drop(handle);
        Ok(())
    });
}

/// Sets an output that the host may leave NULL.
pub(super) fn set<T: Copy>(out: &mut Option<&mut T>, value: T) {
    if let Some(out) = out {
        **out = value;
    }
}

/// Refuses a NULL where a value is needed.
#[inline]
pub(super) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| error!(InvalidArgument, "{name} is NULL"))
}

#[inline]
fn check_array<T>(data: *const T, count: usize, name: &str) -> Result<()> {
    ensure!(!data.is_null(), InvalidArgument, "{name} is NULL, but its length is {count}");
    ensure!(data.is_aligned(), InvalidArgument, "{name} is not aligned to {} bytes", align_of::<T>());
    ensure!(count <= isize::MAX as usize / size_of::<T>(), InvalidArgument, "{name} cannot have {count} items");
    Ok(())
}

/// Borrows the host's array.
///
/// # Safety
/// Unless it is NULL, `data` points to `count` items that stay unchanged for `'a`.
#[inline]
pub(super) unsafe fn array<'a, T>(data: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(data, count, name)?;
    // SAFETY: the pointer is not NULL, is aligned, and spans at most `isize::MAX` bytes; the caller vouches
    // for the rest.
    Ok(unsafe { slice::from_raw_parts(data, count) })
}

/// Borrows the host's array for writing.
///
/// # Safety
/// Unless it is NULL, `data` points to `count` items that nothing else uses for `'a`.
#[inline]
pub(super) unsafe fn array_mut<'a, T>(data: *mut T, count: usize, name: &str) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(data, count, name)?;
    // SAFETY: as in `array`.
    Ok(unsafe { slice::from_raw_parts_mut(data, count) })
}

/// Borrows the handles in the host's array.
///
/// # Safety
/// As for [`array`], and each item is NULL or a handle that lasts for `'a`.
pub(super) unsafe fn handles<'a, T: 'a>(list: *const *const T, count: usize, name: &str) -> Result<Vec<&'a T>> {
    // SAFETY: the caller's promise.
    let list = unsafe { array(list, count, name) }?;
    let mut handles = memory::with_capacity(count)?;
    for (index, handle) in list.iter().enumerate() {
        // SAFETY: the caller's promise.
        handles.push(unsafe { handle.as_ref() }.ok_or_else(|| error!(InvalidArgument, "{name}[{index}] is NULL"))?);
    }
    Ok(handles)
}

/// Borrows the host's UTF-8 text.
///
/// # Safety
/// As for [`array`].
pub(super) unsafe fn text<'a>(data: *const c_char, length: usize, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { array(data.cast::<u8>(), length, name) }?;
    str::from_utf8(bytes).map_err(|cause| error!(InvalidArgument, "{name} is not UTF-8: {cause}"))
}

/// Bytes that the host has lent. Dropping this releases them, so an export makes it before anything can fail.
pub(super) struct Loan {
    bytes: Result<&'static [u8]>,
    release: pqskip_release_fn,
    context: *mut c_void,
}

// SAFETY: the header tells hosts that release runs on whichever thread drops the last reference.
unsafe impl Send for Loan {}

impl Loan {
    /// # Safety
    /// Unless it is NULL, `data` points to `length` bytes that stay unchanged until `release` runs or, without
    /// one, until the export returns. `release` may be called once with `context`.
    pub(super) unsafe fn new(data: *const u8, length: usize, release: pqskip_release_fn, context: *mut c_void) -> Self {
        // SAFETY: the caller's promise. The slice is only lent on for as long as `self` lives.
        Self { bytes: unsafe { array(data, length, "data") }, release, context }
    }

    /// The bytes in place or, if there is no release function, a copy.
    pub(super) fn into_bytes(self) -> Result<Bytes> {
        let bytes = self.bytes.clone()?;
        Ok(if self.release.is_some() { Bytes::from_owner(self) } else { memory::copy(bytes)?.into() })
    }

    /// The bytes in place.
    ///
    /// # Safety
    /// If there is no release function, nothing refers to them once the export returns.
    pub(super) unsafe fn into_bytes_in_place(self) -> Result<Bytes> {
        self.bytes.clone()?;
        Ok(Bytes::from_owner(self))
    }

    /// The bytes of each of `buffers`, as [`into_bytes`](Self::into_bytes) gives them. The last to go ends the loan.
    ///
    /// # Safety
    /// What [`new`](Self::new) asks of its bytes holds for each buffer.
    pub(super) unsafe fn split(self, buffers: &[pqskip_slice]) -> impl Iterator<Item = Result<Bytes>> {
        let (is_lent, loan) = (self.release.is_some(), Bytes::from_owner(self));
        buffers.iter().map(move |buffer| {
            // SAFETY: the caller's promise. The slice is only lent on together with the loan.
            let bytes = unsafe { array(buffer.data, buffer.length, "a buffer's data") }?;
            Ok(if is_lent {
                Bytes::from_owner(Share { bytes, _loan: loan.clone() })
            } else {
                memory::copy(bytes)?.into()
            })
        })
    }
}

/// One of several buffers that were lent together.
struct Share {
    bytes: &'static [u8],
    _loan: Bytes,
}

impl AsRef<[u8]> for Share {
    fn as_ref(&self) -> &[u8] {
        self.bytes
    }
}

impl AsRef<[u8]> for Loan {
    fn as_ref(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or_default()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: `new`'s caller allows one call, and a value is dropped once.
            unsafe { release(self.context) }
        }
    }
}
