//! Inserting an array of values into a split-block bloom filter, and checking one.

use std::mem::MaybeUninit;
use std::slice;

use super::filter::pqskip_sbbf;
use super::value::insert;
use crate::Result;
use crate::ffi::boundary::{OutArray, PQSKIP_OK, array, call, pqskip_error, pqskip_slice, pqskip_status, required};
use crate::sbbf::Sbbf;

/// Runs an export that fills a bitmap of `length` bytes. If it fails or panics, every bit is set.
///
/// # Safety
/// As for [`OutArray::new`].
pub(crate) unsafe fn check_batch(
    filter: Option<&pqskip_sbbf>,
    bitmap: *mut u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(&Sbbf, OutArray<'_, u8>) -> Result<()>,
) -> pqskip_status {
    // SAFETY: the caller's promise. Each borrow ends before the next begins.
    let bitmap = || unsafe { OutArray::new(bitmap, length, "bitmap") };
    let status = call(error, || body(&required(filter, "filter")?.0, bitmap()?));
    if status != PQSKIP_OK
        && let Ok(bitmap) = bitmap()
    {
        bitmap.filled(0xff);
    }
    status
}

/// One of the host's slices, whose pointer has been checked.
#[repr(transparent)]
struct CheckedSlice(pqskip_slice);

impl AsRef<[u8]> for CheckedSlice {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        // SAFETY: only `checked_slices` makes one, and it has seen `array` accept it.
        if self.0.length == 0 { &[] } else { unsafe { slice::from_raw_parts(self.0.data, self.0.length) } }
    }
}

/// # Safety
/// As for [`array`], of the list and of each slice in it.
unsafe fn checked_slices<'a>(values: *const pqskip_slice, count: usize) -> Result<&'a [CheckedSlice]> {
    // SAFETY: the caller's promise. The two types have one layout.
    let values = unsafe { array(values.cast::<CheckedSlice>(), count, "values") }?;
    for CheckedSlice(value) in values {
        // SAFETY: the caller's promise.
        unsafe { array(value.data, value.length, "a slice's data") }?;
    }
    Ok(values)
}

/// `pqskip_sbbf_insert_hash` for each of `hashes`, but several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_hashes(
    filter: Option<&mut pqskip_sbbf>,
    hashes: *const u64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_hashes(unsafe { array(hashes, count, "hashes") }?))
}

/// `pqskip_sbbf_insert_i32` for each of `values`, but several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_i32s(
    filter: Option<&mut pqskip_sbbf>,
    values: *const i32,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_i32s(unsafe { array(values, count, "values") }?))
}

/// `pqskip_sbbf_insert_i64` for each of `values`, but several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_i64s(
    filter: Option<&mut pqskip_sbbf>,
    values: *const i64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_i64s(unsafe { array(values, count, "values") }?))
}

/// `pqskip_sbbf_insert_f32` for each of `values`, but several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_f32s(
    filter: Option<&mut pqskip_sbbf>,
    values: *const f32,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_f32s(unsafe { array(values, count, "values") }?))
}

/// `pqskip_sbbf_insert_f64` for each of `values`, but several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_f64s(
    filter: Option<&mut pqskip_sbbf>,
    values: *const f64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_f64s(unsafe { array(values, count, "values") }?))
}

/// `pqskip_sbbf_insert_bytes` for each of `values`, but faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_slices(
    filter: Option<&mut pqskip_sbbf>,
    values: *const pqskip_slice,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_slices(unsafe { checked_slices(values, count) }?))
}

/// Sets bit i of `bitmap` to whether `hashes[i]` may be present. The bitmap has (count + 7) / 8 bytes, and the
/// rest of its last byte is cleared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_hashes(
    filter: Option<&pqskip_sbbf>,
    hashes: *const u64,
    count: usize,
    bitmap: *mut u8,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_hashes(array(hashes, count, "hashes")?, bitmap.filled(0xff))
        })
    }
}

/// `pqskip_sbbf_check_i32` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_i32s(
    filter: Option<&pqskip_sbbf>,
    values: *const i32,
    count: usize,
    bitmap: *mut u8,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_i32s(array(values, count, "values")?, bitmap.filled(0xff))
        })
    }
}

/// `pqskip_sbbf_check_i64` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_i64s(
    filter: Option<&pqskip_sbbf>,
    values: *const i64,
    count: usize,
    bitmap: *mut u8,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_i64s(array(values, count, "values")?, bitmap.filled(0xff))
        })
    }
}

/// `pqskip_sbbf_check_f32` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_f32s(
    filter: Option<&pqskip_sbbf>,
    values: *const f32,
    count: usize,
    bitmap: *mut u8,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_f32s(array(values, count, "values")?, bitmap.filled(0xff))
        })
    }
}

/// `pqskip_sbbf_check_f64` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_f64s(
    filter: Option<&pqskip_sbbf>,
    values: *const f64,
    count: usize,
    bitmap: *mut u8,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_f64s(array(values, count, "values")?, bitmap.filled(0xff))
        })
    }
}

/// `pqskip_sbbf_check_bytes` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_slices(
    filter: Option<&pqskip_sbbf>,
    values: *const pqskip_slice,
    count: usize,
    bitmap: *mut u8,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_slices(checked_slices(values, count)?, bitmap.filled(0xff))
        })
    }
}
