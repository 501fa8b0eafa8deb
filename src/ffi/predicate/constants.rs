//! Values that every row of a file has.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::column::{column_of, pqskip_column};
use super::expression::pqskip_predicate;
use super::scalar::{pqskip_scalar, scalar_of};
use crate::ffi::boundary::{answer, array, call, create, free, pqskip_error, pqskip_status, required};
use crate::predicate::Constants;

/// The columns that have one value in all of a file. Let the files of a folder share one. Threads may share it.
pub struct pqskip_constants(pub(crate) Constants);

/// Takes the values that the folders of `path` give, as in "logs/day=2026-01-03/part-0.parquet". An empty path gives
/// none.
///
/// Names and values are percent-decoded, and `__HIVE_DEFAULT_PARTITION__` is null. A value has no type, so a prune
/// keeps for each that it could have. Where a file stores the column too, it keeps for either value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_constants_from_path(
    path: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_constants>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    create(out, error, || Ok(pqskip_constants(Constants::from_path(unsafe { array(path.cast(), length, "path") }?))))
}

/// Says that `column` is `value` in every row, whatever the file stores.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_constants_set(
    constants: Option<&mut pqskip_constants>,
    column: Option<&pqskip_column>,
    value: Option<&pqskip_scalar>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        required(constants, "constants")?.0.set(column_of(column)?, scalar_of(value, "value")?);
        Ok(())
    })
}

/// Says that `column` is `value` in every row if the file lacks it. With a null, files that are older than a column are
/// skipped by any comparison of it.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_constants_set_if_missing(
    constants: Option<&mut pqskip_constants>,
    column: Option<&pqskip_column>,
    value: Option<&pqskip_scalar>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        required(constants, "constants")?.0.set_if_missing(column_of(column)?, scalar_of(value, "value")?);
        Ok(())
    })
}

/// Whether a file with these constants may have a row that matches, if it stores no column that a folder names.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_constants_may_match(
    constants: Option<&pqskip_constants>,
    predicate: Option<&pqskip_predicate>,
    keep: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(keep, 1, error, || {
        Ok(required(constants, "constants")?.0.may_match(&required(predicate, "predicate")?.0).into())
    })
}

/// Frees constants.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_constants_free(constants: Option<Box<pqskip_constants>>) {
    free(constants);
}
