//! Which of the files under a folder belong to its table.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::dataset::{Membership, starts_as_parquet};
use crate::ffi::boundary::{answer, array, pqskip_error, pqskip_status};

/// What a file under a table's folder is to the table: one of the `PQSKIP_MEMBERSHIP_` constants.
pub type pqskip_membership = i32;
/// It belongs. If it is not Parquet, it is damaged.
pub const PQSKIP_MEMBERSHIP_DATA: pqskip_membership = 0;
/// It belongs if it starts as Parquet. If not, it is a README or the like.
pub const PQSKIP_MEMBERSHIP_DATA_IF_PARQUET: pqskip_membership = 1;
/// It is left out, as Spark, Hive and Arrow do. DuckDB and Polars would read it, so tell the user.
pub const PQSKIP_MEMBERSHIP_HIDDEN: pqskip_membership = 2;
/// It is left out. Tell the user if it starts as Parquet.
pub const PQSKIP_MEMBERSHIP_HIDDEN_IF_PARQUET: pqskip_membership = 3;
/// It is an engine's or pqskip's own. Leave it out in silence. Such a folder need not be listed.
pub const PQSKIP_MEMBERSHIP_MACHINERY: pqskip_membership = 4;

/// Judges a file by its path from the table's folder, with / between its parts. On failure it belongs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_membership_of(
    path: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<pqskip_membership>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, PQSKIP_MEMBERSHIP_DATA, error, || {
        // SAFETY: the header's conventions.
        Ok(match Membership::of(unsafe { array(path.cast::<u8>(), length, "path") }?) {
            Membership::Data => PQSKIP_MEMBERSHIP_DATA,
            Membership::DataIfParquet => PQSKIP_MEMBERSHIP_DATA_IF_PARQUET,
            Membership::Hidden => PQSKIP_MEMBERSHIP_HIDDEN,
            Membership::HiddenIfParquet => PQSKIP_MEMBERSHIP_HIDDEN_IF_PARQUET,
            Membership::Machinery => PQSKIP_MEMBERSHIP_MACHINERY,
        })
    })
}

/// Whether a file that starts with `head`, its first four bytes or more, is Parquet, whole or damaged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_starts_as_parquet(
    head: *const u8,
    length: usize,
    keep: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    answer(keep, 1, error, || Ok(starts_as_parquet(unsafe { array(head, length, "head") }?).into()))
}
