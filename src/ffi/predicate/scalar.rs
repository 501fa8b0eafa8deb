//! Typed literals.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::Result;
use crate::ffi::base::types::{pqskip_time_unit, time_unit};
use crate::ffi::boundary::{array, create, free, handles, pqskip_error, pqskip_status, required, text};
use crate::predicate::Scalar;

/// A literal with a type of its own. It is bound anew to each file's column, exactly or not at all; a file where it
/// cannot be bound is kept, with a warning. Threads may share it.
pub struct pqskip_scalar(pub(crate) Scalar);

pub(crate) fn scalar_of(scalar: Option<&pqskip_scalar>, name: &str) -> Result<Scalar> {
    Ok(required(scalar, name)?.0.clone())
}

/// # Safety
/// Unless it is NULL, `data` points to `N` bytes.
unsafe fn fixed<const N: usize>(data: *const u8) -> Result<[u8; N]> {
    // SAFETY: the caller's promise.
    Ok(unsafe { array(data.cast::<[u8; N]>(), 1, "data") }?[0])
}

fn make(
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce() -> Result<Scalar>,
) -> pqskip_status {
    create(out, error, || body().map(pqskip_scalar))
}

/// SQL's NULL. A comparison with it is neither true nor false.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_null(
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Scalar::NULL))
}

/// A boolean.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_bool(
    value: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok((value != 0).into()))
}

/// An exact integer, for an integer, decimal or floating-point column of any width.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_i64(
    value: i64,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(value.into()))
}

/// The same, unsigned.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_u64(
    value: u64,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(value.into()))
}

/// A half-precision float, from its bits.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_f16(
    bits: u16,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Scalar::float16(bits)))
}

/// A single-precision float.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_f32(
    value: f32,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(value.into()))
}

/// A double. Against an integer or decimal column, a float of any width stands for every value that rounds to it.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_f64(
    value: f64,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(value.into()))
}

/// `unscaled` divided by ten to the `scale`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_decimal64(
    unscaled: i64,
    scale: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Scalar::decimal(unscaled.into(), scale))
}

/// A decimal of any width, whose unscaled value is in big-endian two's complement.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_decimal(
    data: *const u8,
    length: usize,
    scale: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || Scalar::decimal_from_be_bytes(unsafe { array(data, length, "data") }?, scale))
}

/// The exact number that the text spells, such as "-12.50" or "1e40".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_number(
    digits: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || Scalar::number(unsafe { text(digits, length, "digits") }?))
}

/// A date, in days since 1970.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_date(
    days: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Scalar::date(days)))
}

/// A time of day, in `unit`s since midnight.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_time(
    value: i64,
    unit: pqskip_time_unit,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Scalar::time(value, time_unit(unit)?)))
}

/// A timestamp, in `unit`s since 1970. It is compared with the stored number: no time zone is applied. Against a
/// finer column it stands for every value that truncates or rounds to it, so give it in your engine's own unit.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_from_timestamp(
    value: i64,
    unit: pqskip_time_unit,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || Ok(Scalar::timestamp(value, time_unit(unit)?)))
}

/// A timestamp in the layout of INT96, from the 12 bytes at `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_int96(
    data: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || unsafe { fixed(data) }.map(Scalar::int96))
}

/// Text, for a STRING, ENUM, JSON or binary column. It is compared byte by byte, and need not be UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_string(
    data: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || unsafe { array(data.cast::<u8>(), length, "data") }.map(Scalar::string))
}

/// Bytes, for a text, binary, fixed-length binary or UUID column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_binary(
    data: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || unsafe { array(data, length, "data") }.map(Scalar::binary))
}

/// A UUID, from the 16 bytes at `data`, in the order of its text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_uuid(
    data: *const u8,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || unsafe { fixed(data) }.map(Scalar::uuid))
}

/// A value as the column stores it: its PLAIN bytes with no length prefix, or one byte for a BOOLEAN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_raw(
    data: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    make(out, error, || unsafe { array(data, length, "data") }.map(Scalar::raw))
}

/// A literal that takes the column's type, as a quoted string does in SQL: the first of `readings` that can be bound
/// to the column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_from_readings(
    readings: *const *const pqskip_scalar,
    count: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_scalar>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    make(out, error, || {
        // SAFETY: the header's conventions.
        let readings = unsafe { handles(readings, count, "readings") }?;
        Ok(Scalar::untyped(readings.into_iter().map(|reading| reading.0.clone())))
    })
}

/// Frees a scalar.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_free(scalar: Option<Box<pqskip_scalar>>) {
    free(scalar);
}
