//! Inserting a view or an Arrow array into a split-block bloom filter, and checking one.

use std::mem::MaybeUninit;

use super::batch::check_batch;
use super::filter::pqskip_sbbf;
use super::value::insert;
use crate::ffi::base::types::{physical_type, pqskip_physical_type};
use crate::ffi::boundary::{pqskip_error, pqskip_status, required};
use crate::ffi::values::view::{arrow_column, pqskip_view};
use crate::values::{ArrowArray, ArrowSchema};

/// Inserts the values that are not null. Of a dictionary, it inserts each entry that some row uses, once.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_sbbf_insert_view(
    filter: Option<&mut pqskip_sbbf>,
    view: Option<&pqskip_view>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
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
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, bitmap_length, error, |filter, bitmap| {
            let view = required(view, "view")?.view();
            filter.check_view(view, bitmap.truncated(view.len().div_ceil(8)).filled(0xff))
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
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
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
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe {
        check_batch(filter, bitmap, bitmap_length, error, |filter, bitmap| {
            let column = arrow_column(schema, array)?;
            filter.check_arrow(
                &column,
                physical_type(physical)?,
                bitmap.truncated(column.len().div_ceil(8)).filled(0xff),
            )
        })
    }
}
