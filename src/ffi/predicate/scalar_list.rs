//! The values of an IN list.

use std::mem::MaybeUninit;

use super::scalar::{pqskip_scalar, scalar_of};
use crate::Result;
use crate::error::error;
use crate::ffi::base::types::{pqskip_time_unit, time_unit};
use crate::ffi::boundary::{array, call, create, free, pqskip_error, pqskip_status, required};
use crate::ffi::values::view::{arrow_column, pqskip_view};
use crate::predicate::{Scalar, ScalarList};
use crate::values::{ArrowArray, ArrowSchema};

/// The values of an IN list, which may be a join's million keys: add them an array at a time. They are copied, and
/// then hashed once for each physical type that they meet. Threads may share it.
///
/// A list with a value missing would lose rows, so once a call fails to add to it, every use of it fails.
pub struct pqskip_scalar_list(Option<ScalarList>);

fn incomplete() -> crate::Error {
    error!(InvalidState, "the list is incomplete, since an earlier call failed to add to it")
}

pub(crate) fn scalar_list_of(list: Option<&pqskip_scalar_list>) -> Result<ScalarList> {
    required(list, "values")?.0.clone().ok_or_else(incomplete)
}

fn add(
    list: Option<&mut pqskip_scalar_list>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
    body: impl FnOnce(&mut ScalarList) -> Result<()>,
) -> pqskip_status {
    call(error, || {
        let slot = &mut required(list, "list")?.0;
        let mut list = slot.take().ok_or_else(incomplete)?;
        body(&mut list)?;
        *slot = Some(list);
        Ok(())
    })
}

fn add_view(list: &mut ScalarList, view: Option<&pqskip_view>, scalar: fn(&[u8]) -> Scalar) -> Result<()> {
    let view = required(view, "view")?.view();
    list.extend((0..view.len()).map(|index| view.get(index).ok().flatten().map_or(Scalar::NULL, scalar)))
}

/// Makes an empty list.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_list_new(
    out: Option<&mut MaybeUninit<*mut pqskip_scalar_list>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_scalar_list(Some(ScalarList::default()))))
}

/// Adds one value of any type.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_list_add(
    list: Option<&mut pqskip_scalar_list>,
    value: Option<&pqskip_scalar>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(list, error, |list| list.extend([scalar_of(value, "value")?]))
}

/// Adds exact integers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_list_add_i64s(
    list: Option<&mut pqskip_scalar_list>,
    values: *const i64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(list, error, |list| list.extend(unsafe { array(values, count, "values") }?.iter().copied()))
}

/// Adds unsigned ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_list_add_u64s(
    list: Option<&mut pqskip_scalar_list>,
    values: *const u64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(list, error, |list| list.extend(unsafe { array(values, count, "values") }?.iter().copied()))
}

/// Adds doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_list_add_f64s(
    list: Option<&mut pqskip_scalar_list>,
    values: *const f64,
    count: usize,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(list, error, |list| list.extend(unsafe { array(values, count, "values") }?.iter().copied()))
}

/// Adds timestamps, as `pqskip_scalar_from_timestamp` makes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_list_add_timestamps(
    list: Option<&mut pqskip_scalar_list>,
    values: *const i64,
    count: usize,
    unit: pqskip_time_unit,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(list, error, |list| {
        // SAFETY: the header's conventions.
        let (values, unit) = (unsafe { array(values, count, "values") }?, time_unit(unit)?);
        list.extend(values.iter().map(|&value| Scalar::timestamp(value, unit)))
    })
}

/// Adds a view's values as text or bytes, as `pqskip_scalar_from_binary` makes them. A null is SQL's NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_list_add_view(
    list: Option<&mut pqskip_scalar_list>,
    view: Option<&pqskip_view>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(list, error, |list| add_view(list, view, |bytes| Scalar::binary(bytes)))
}

/// The same, as `pqskip_scalar_from_raw` makes them.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_list_add_raw_view(
    list: Option<&mut pqskip_scalar_list>,
    view: Option<&pqskip_view>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    add(list, error, |list| add_view(list, view, |plain| Scalar::raw(plain)))
}

/// Adds the values of an Arrow array, which is not released, as literals of the array's type. A null is SQL's NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_scalar_list_add_arrow(
    list: Option<&mut pqskip_scalar_list>,
    schema: *const ArrowSchema,
    array: *const ArrowArray,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    add(list, error, |list| list.extend_from_arrow(&unsafe { arrow_column(schema, array) }?))
}

/// Frees a list.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_scalar_list_free(list: Option<Box<pqskip_scalar_list>>) {
    free(list);
}
