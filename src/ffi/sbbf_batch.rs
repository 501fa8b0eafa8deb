//! Inserting into a split-block bloom filter, and checking it.

use std::slice;

use super::boundary::{answer, array, array_mut, call, required};
use super::buffer::pqskip_slice;
use super::error::{PQSKIP_OK, pqskip_error, pqskip_status};
use super::sbbf::pqskip_sbbf;
use super::types::{physical_type, pqskip_physical_type};
use super::view::{arrow_column, pqskip_view};
use crate::Result;
use crate::sbbf::Sbbf;
use crate::values::{ArrowArray, ArrowSchema};

/// Runs an export that inserts.
#[inline]
fn insert(
    filter: Option<&mut pqskip_sbbf>,
    error: Option<&mut *mut pqskip_error>,
    body: impl FnOnce(&mut Sbbf) -> Result<()>,
) -> pqskip_status {
    call(error, || body(&mut required(filter, "filter")?.0))
}

/// Runs an export that checks one value.
#[inline]
fn check(
    filter: Option<&pqskip_sbbf>,
    may_be_present: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
    body: impl FnOnce(&Sbbf) -> Result<bool>,
) -> pqskip_status {
    // A probe takes a few nanoseconds, so the code that words an error for a NULL is kept out of its way.
    match (filter, may_be_present) {
        (Some(filter), out @ Some(_)) => answer(out, 1, error, || body(&filter.0).map(u8::from)),
        (filter, out) => refuse_null(filter, out, error),
    }
}

#[cold]
#[inline(never)]
fn refuse_null(
    filter: Option<&pqskip_sbbf>,
    out: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    answer(out, 1, error, || required(filter, "filter").map(|_| 1))
}

/// Runs an export that fills a bitmap of `length` bytes. If it fails or panics, every bit is set.
///
/// # Safety
/// As for [`array_mut`].
unsafe fn check_batch(
    filter: Option<&pqskip_sbbf>,
    bitmap: *mut u8,
    length: usize,
    error: Option<&mut *mut pqskip_error>,
    body: impl FnOnce(&Sbbf, &mut [u8]) -> Result<()>,
) -> pqskip_status {
    // SAFETY: the caller's promise. Each borrow ends before the next begins.
    let bitmap = || unsafe { array_mut(bitmap, length, "bitmap") };
    let status = call(error, || body(&required(filter, "filter")?.0, bitmap()?));
    if status != PQSKIP_OK {
        bitmap().unwrap_or_default().fill(0xff);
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

/// The hash that a filter keeps of a value: XXH64, with seed 0, of its PLAIN bytes without a length prefix. Hash a
/// value once to check it against many filters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_hash(
    value: *const u8,
    length: usize,
    out: Option<&mut u64>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    answer(out, 0, error, || unsafe { array(value, length, "value") }.map(Sbbf::hash))
}

/// Inserts a value's hash.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_hash(
    filter: Option<&mut pqskip_sbbf>,
    hash: u64,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_hash(hash))
}

/// Inserts an INT32.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_i32(
    filter: Option<&mut pqskip_sbbf>,
    value: i32,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_i32(value))
}

/// Inserts an INT64.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_i64(
    filter: Option<&mut pqskip_sbbf>,
    value: i64,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_i64(value))
}

/// Inserts a FLOAT.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_f32(
    filter: Option<&mut pqskip_sbbf>,
    value: f32,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_f32(value))
}

/// Inserts a DOUBLE.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_f64(
    filter: Option<&mut pqskip_sbbf>,
    value: f64,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_f64(value))
}

/// Inserts a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_bytes(
    filter: Option<&mut pqskip_sbbf>,
    value: *const u8,
    length: usize,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_bytes(unsafe { array(value, length, "value") }?))
}

/// Sets `may_be_present` to 0 if the value with this hash was never inserted, and otherwise to 1.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_hash(
    filter: Option<&pqskip_sbbf>,
    hash: u64,
    may_be_present: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_hash(hash)))
}

/// Checks an INT32.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_i32(
    filter: Option<&pqskip_sbbf>,
    value: i32,
    may_be_present: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_i32(value)))
}

/// Checks an INT64.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_i64(
    filter: Option<&pqskip_sbbf>,
    value: i64,
    may_be_present: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_i64(value)))
}

/// Checks a FLOAT. Either zero matches the other, and a NaN always may be present.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_f32(
    filter: Option<&pqskip_sbbf>,
    value: f32,
    may_be_present: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_f32(value)))
}

/// Checks a DOUBLE. Either zero matches the other, and a NaN always may be present.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_f64(
    filter: Option<&pqskip_sbbf>,
    value: f64,
    may_be_present: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_f64(value)))
}

/// Checks a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_bytes(
    filter: Option<&pqskip_sbbf>,
    value: *const u8,
    length: usize,
    may_be_present: Option<&mut u8>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    check(filter, may_be_present, error, |filter| Ok(filter.check_bytes(unsafe { array(value, length, "value") }?)))
}

/// `pqskip_sbbf_insert_hash` for each of `hashes`, but several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_hashes(
    filter: Option<&mut pqskip_sbbf>,
    hashes: *const u64,
    count: usize,
    error: Option<&mut *mut pqskip_error>,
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
    error: Option<&mut *mut pqskip_error>,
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
    error: Option<&mut *mut pqskip_error>,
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
    error: Option<&mut *mut pqskip_error>,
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
    error: Option<&mut *mut pqskip_error>,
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
    error: Option<&mut *mut pqskip_error>,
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
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_hashes(array(hashes, count, "hashes")?, bitmap)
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
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_i32s(array(values, count, "values")?, bitmap)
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
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_i64s(array(values, count, "values")?, bitmap)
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
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_f32s(array(values, count, "values")?, bitmap)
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
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_f64s(array(values, count, "values")?, bitmap)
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
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, count.div_ceil(8), error, |filter, bitmap| {
            filter.check_slices(checked_slices(values, count)?, bitmap)
        })
    }
}

/// Inserts the values that are not null. Of a dictionary, it inserts each entry that some row uses, once.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_view(
    filter: Option<&mut pqskip_sbbf>,
    view: Option<&pqskip_view>,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_view(required(view, "view")?.view()))
}

/// Checks each row, into a bitmap of `bitmap_length` bytes, which is at least (rows + 7) / 8. A dictionary's entries
/// are checked once each.
///
/// A null's bit is set, since a filter knows nothing of nulls. To drop them, AND the bitmap with the validity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_view(
    filter: Option<&pqskip_sbbf>,
    view: Option<&pqskip_view>,
    bitmap: *mut u8,
    bitmap_length: usize,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, bitmap_length, error, |filter, bitmap| {
            filter.check_view(required(view, "view")?.view(), bitmap)
        })
    }
}

/// `pqskip_sbbf_insert_view` for an Arrow array, which is not released, whose column has the type `physical`.
/// Each type takes these Arrow types, or dictionaries of them:
/// - INT32: integers of up to 32 bits, date32, time32 in milliseconds;
/// - INT64: integers, time64, duration, timestamp in milliseconds or finer;
/// - FLOAT: float32. DOUBLE: float64;
/// - BYTE_ARRAY: utf8, binary, fixed-size binary. FIXED_LEN_BYTE_ARRAY: those three, and float16;
/// - INT96: fixed-size binary of 12 bytes.
///
/// Any other pair is an error. Units are not converted, so a time must be in the column's unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_arrow(
    filter: Option<&mut pqskip_sbbf>,
    schema: *const ArrowSchema,
    array: *const ArrowArray,
    physical: pqskip_physical_type,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    insert(filter, error, |filter| {
        // SAFETY: the header's conventions.
        filter.insert_arrow(&unsafe { arrow_column(schema, array) }?, physical_type(physical)?)
    })
}

/// `pqskip_sbbf_check_view` for an Arrow array, with the types of `pqskip_sbbf_insert_arrow`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_arrow(
    filter: Option<&pqskip_sbbf>,
    schema: *const ArrowSchema,
    array: *const ArrowArray,
    physical: pqskip_physical_type,
    bitmap: *mut u8,
    bitmap_length: usize,
    error: Option<&mut *mut pqskip_error>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, bitmap_length, error, |filter, bitmap| {
            filter.check_arrow(&arrow_column(schema, array)?, physical_type(physical)?, bitmap)
        })
    }
}
