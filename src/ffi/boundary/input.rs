//! Checking and borrowing what the host passes in.

use std::ffi::c_char;
use std::ptr::NonNull;
use std::{slice, str};

use super::slice::pqskip_slice;
use crate::error::{ensure, error};
use crate::{Result, limits, memory};

/// Refuses a NULL where a value is needed.
#[inline]
pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| error!(InvalidArgument, "{name} is NULL"))
}

#[inline]
pub(super) fn check_array<T>(data: *const T, count: usize, name: &str) -> Result<NonNull<T>> {
    let data = NonNull::new(data.cast_mut())
        .ok_or_else(|| error!(InvalidArgument, "{name} is NULL, but its length is {count}"))?;
    ensure!(data.is_aligned(), InvalidArgument, "{name} is not aligned to {} bytes", align_of::<T>());
    ensure!(count <= isize::MAX as usize / size_of::<T>(), InvalidArgument, "{name} cannot have {count} items");
    Ok(data)
}

/// Borrows the host's array.
///
/// # Safety
/// Unless it is NULL, `data` points to `count` items that stay unchanged for `'a`.
#[inline]
pub(crate) unsafe fn array<'a, T>(data: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(data, count, name)?;
    // SAFETY: the pointer is not NULL, is aligned, and spans at most `isize::MAX` bytes; the caller vouches
    // for the rest.
    Ok(unsafe { slice::from_raw_parts(data, count) })
}

/// Borrows the handles in the host's array.
///
/// # Safety
/// As for [`array`], and each item is NULL or a handle that lasts for `'a`.
pub(crate) unsafe fn handles<'a, T: 'a>(list: *const *const T, count: usize, name: &str) -> Result<Vec<&'a T>> {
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
pub(crate) unsafe fn text<'a>(data: *const c_char, length: usize, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { array(data.cast::<u8>(), length, name) }?;
    str::from_utf8(bytes).map_err(|cause| error!(InvalidArgument, "{name} is not UTF-8: {cause}"))
}

/// One of `items`, each of which is a `name`.
pub(crate) fn item<'a, T>(items: &'a [T], index: usize, name: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| error!(OutOfRange, "there is no {name} {index}: there are {}", items.len()))
}

/// Borrows the parts of a column's path.
///
/// # Safety
/// As for [`array`], of `parts` and of each part.
pub(crate) unsafe fn path<'a>(parts: *const pqskip_slice, count: usize) -> Result<Vec<&'a str>> {
    limits::check("the length of a column's path", count as u64, limits::MAX_SCHEMA_DEPTH)?;
    // SAFETY: the caller's promise.
    unsafe { array(parts, count, "parts")?.iter().map(|part| text(part.data.cast(), part.length, "a part")).collect() }
}
