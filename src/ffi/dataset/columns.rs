//! A dataset's union schema.

use std::mem::MaybeUninit;

use super::files::{dataset_of, pqskip_dataset};
use crate::Result;
use crate::dataset::UnionColumn;
use crate::ffi::boundary::{
    answer, answer_path, answer_property, call, item, pqskip_error, pqskip_slice, pqskip_status, set,
};
use crate::ffi::footer::leaf::{PQSKIP_LEAF_IS_NULLABLE, PQSKIP_LEAF_IS_REPEATED, pqskip_leaf_property, type_property};

fn column_of(dataset: Option<&pqskip_dataset>, column: usize) -> Result<&UnionColumn> {
    item(dataset_of(dataset)?.columns(), column, "column")
}

/// How many columns the union schema has: every one that any readable file has, in the order in which they first
/// appear. Leaves are the same column if they have the same column path, and all or none of them are repeated.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_column_count(
    dataset: Option<&pqskip_dataset>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(dataset_of(dataset)?.columns().len()))
}

/// As `pqskip_footer_leaf_column_path`, for a column of the union schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_dataset_column_path(
    dataset: Option<&pqskip_dataset>,
    column: usize,
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let path = || Ok(column_of(dataset, column)?.path().iter().map(String::as_str).collect());
    // SAFETY: the header's conventions.
    unsafe { answer_path(parts, capacity, count, error, path) }
}

/// As `pqskip_footer_leaf_get`, for a column of the union schema. Its type is the one that it has in the most files.
/// It is nullable if it is so in any file, or is missing from one.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_column_get(
    dataset: Option<&pqskip_dataset>,
    column: usize,
    property: pqskip_leaf_property,
    value: Option<&mut MaybeUninit<i64>>,
    is_set: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, is_set, error, || {
        let column = column_of(dataset, column)?;
        match property {
            PQSKIP_LEAF_IS_NULLABLE => Ok(Some(column.is_nullable().into())),
            PQSKIP_LEAF_IS_REPEATED => Ok(Some(column.is_repeated().into())),
            _ => type_property(column.column_type(), property),
        }
    })
}

/// How many files have a column, and the size of its chunks as stored and before compression. Any output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_dataset_column_totals(
    dataset: Option<&pqskip_dataset>,
    column: usize,
    mut file_count: Option<&mut MaybeUninit<usize>>,
    mut compressed_bytes: Option<&mut MaybeUninit<u64>>,
    mut uncompressed_bytes: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let found = column_of(dataset, column);
        set(&mut file_count, found.as_deref().map_or(0, UnionColumn::file_count));
        set(&mut compressed_bytes, found.as_deref().map_or(0, UnionColumn::compressed_bytes));
        set(&mut uncompressed_bytes, found.as_deref().map_or(0, UnionColumn::uncompressed_bytes));
        found.map(drop)
    })
}
