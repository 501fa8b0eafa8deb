//! Inserting one value into a split-block bloom filter, and checking one.

use std::mem::MaybeUninit;

use super::filter::pqskip_sbbf;
use crate::Result;
use crate::ffi::boundary::{answer, array, call, pqskip_error, pqskip_status, required};
use crate::sbbf::Sbbf;

/// Runs an export that inserts.
#[inline]
pub(crate) fn insert(
    filter: Option<&mut pqskip_sbbf>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(&mut Sbbf) -> Result<()>,
) -> pqskip_status {
    call(error, || body(&mut required(filter, "filter")?.0))
}

/// Runs an export that checks one value.
#[inline]
fn check(
    filter: Option<&pqskip_sbbf>,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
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
    out: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 1, error, || required(filter, "filter").map(|_| 1))
}

/// The hash that a filter keeps of a value: XXH64, with seed 0, of its PLAIN bytes without a length prefix. Hash a
/// value once to check it against many filters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_hash(
    value: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    answer(out, 0, error, || unsafe { array(value, length, "value") }.map(Sbbf::hash))
}

/// Inserts a value's hash.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_hash(
    filter: Option<&mut pqskip_sbbf>,
    hash: u64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_hash(hash))
}

/// Inserts an INT32.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_i32(
    filter: Option<&mut pqskip_sbbf>,
    value: i32,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_i32(value))
}

/// Inserts an INT64.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_i64(
    filter: Option<&mut pqskip_sbbf>,
    value: i64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_i64(value))
}

/// Inserts a FLOAT.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_f32(
    filter: Option<&mut pqskip_sbbf>,
    value: f32,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_f32(value))
}

/// Inserts a DOUBLE.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_f64(
    filter: Option<&mut pqskip_sbbf>,
    value: f64,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    insert(filter, error, |filter| filter.insert_f64(value))
}

/// Inserts a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_insert_bytes(
    filter: Option<&mut pqskip_sbbf>,
    value: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    insert(filter, error, |filter| filter.insert_bytes(unsafe { array(value, length, "value") }?))
}

/// Sets `may_be_present` to 0 if the value with this hash was never inserted, and otherwise to 1.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_hash(
    filter: Option<&pqskip_sbbf>,
    hash: u64,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_hash(hash)))
}

/// Checks an INT32.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_i32(
    filter: Option<&pqskip_sbbf>,
    value: i32,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_i32(value)))
}

/// Checks an INT64.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_i64(
    filter: Option<&pqskip_sbbf>,
    value: i64,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_i64(value)))
}

/// Checks a FLOAT. Either zero matches the other, and a NaN always may be present.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_f32(
    filter: Option<&pqskip_sbbf>,
    value: f32,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_f32(value)))
}

/// Checks a DOUBLE. Either zero matches the other, and a NaN always may be present.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_check_f64(
    filter: Option<&pqskip_sbbf>,
    value: f64,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    check(filter, may_be_present, error, |filter| Ok(filter.check_f64(value)))
}

/// Checks a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_sbbf_check_bytes(
    filter: Option<&pqskip_sbbf>,
    value: *const u8,
    length: usize,
    may_be_present: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    check(filter, may_be_present, error, |filter| Ok(filter.check_bytes(unsafe { array(value, length, "value") }?)))
}
