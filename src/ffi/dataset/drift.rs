//! Which files of a dataset have the same columns, and how the groups differ.

use std::mem::MaybeUninit;
use std::ptr;

use super::files::{dataset_of, pqskip_dataset};
use crate::Result;
use crate::dataset::{Difference, DifferenceKind, DriftGroup};
use crate::ffi::boundary::{answer, call, item, pqskip_error, pqskip_slice, pqskip_status, required, set};

/// How a drift group differs from the largest: one of the `PQSKIP_DIFFERENCE_` constants. Later releases may add some.
pub type pqskip_difference_kind = i32;
/// It has a column that the largest group lacks.
pub const PQSKIP_DIFFERENCE_ADDED: pqskip_difference_kind = 0;
/// It lacks a column that the largest group has.
pub const PQSKIP_DIFFERENCE_MISSING: pqskip_difference_kind = 1;
/// A column has another type.
pub const PQSKIP_DIFFERENCE_RETYPED: pqskip_difference_kind = 2;
/// A column is nullable in only one of the two.
pub const PQSKIP_DIFFERENCE_NULLABILITY: pqskip_difference_kind = 3;
/// The columns that both have stand in another order.
pub const PQSKIP_DIFFERENCE_REORDERED: pqskip_difference_kind = 4;

fn kind_code(difference: &Difference) -> pqskip_difference_kind {
    match difference.kind() {
        DifferenceKind::Added => PQSKIP_DIFFERENCE_ADDED,
        DifferenceKind::Missing => PQSKIP_DIFFERENCE_MISSING,
        DifferenceKind::Retyped => PQSKIP_DIFFERENCE_RETYPED,
        DifferenceKind::Nullability => PQSKIP_DIFFERENCE_NULLABILITY,
        DifferenceKind::Reordered => PQSKIP_DIFFERENCE_REORDERED,
    }
}

fn group_of(dataset: Option<&pqskip_dataset>, group: usize) -> Result<&DriftGroup> {
    item(dataset_of(dataset)?.drift_groups(), group, "drift group")
}

/// How many drift groups there are. The files of one have the same columns, in the same order, with the same types and
/// nullability. Each readable file is in one, and group 0 has the most.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_drift_group_count(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(dataset_of(dataset)?.drift_groups().len()))
}

/// The numbers of a drift group's files, in order. There is at least one. The array lasts as long as the dataset.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_drift_group_files(
    dataset: Option<&pqskip_dataset>,
    group: usize,
    files: Option<&mut MaybeUninit<*const usize>>,
    mut count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    set(&mut count, 0);
    answer(files, ptr::null(), error, || {
        let files = group_of(dataset, group)?.files();
        required(count, "count")?.write(files.len());
        Ok(files.as_ptr())
    })
}

/// Which column of the union schema a leaf of a drift group's files is.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_drift_group_column(
    dataset: Option<&pqskip_dataset>,
    group: usize,
    leaf: usize,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || group_of(dataset, group)?.column_of(leaf))
}

/// In how many ways a drift group differs from group 0.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_difference_count(
    dataset: Option<&pqskip_dataset>,
    group: usize,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(group_of(dataset, group)?.differences().len()))
}

/// One of those ways. `column` is a column of the union schema, or `SIZE_MAX` if it is about no single one. `message`
/// is a phrase such as "lacks region", and may quote names from a file. Any output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_difference(
    dataset: Option<&pqskip_dataset>,
    group: usize,
    index: usize,
    mut kind: Option<&mut MaybeUninit<pqskip_difference_kind>>,
    mut column: Option<&mut MaybeUninit<usize>>,
    mut message: Option<&mut MaybeUninit<pqskip_slice>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let found = group_of(dataset, group).and_then(|group| item(group.differences(), index, "difference"));
        let difference = found.as_deref().ok();
        set(&mut kind, difference.map_or(0, kind_code));
        set(&mut column, difference.and_then(Difference::column).unwrap_or(usize::MAX));
        set(&mut message, pqskip_slice::of(difference.map_or("", Difference::message)));
        found.map(drop)
    })
}
