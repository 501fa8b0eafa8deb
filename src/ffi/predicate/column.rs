//! How a predicate names a column.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::scalar::{pqskip_scalar, scalar_of};
use crate::Result;
use crate::ffi::boundary::{answer, create, free, path, pqskip_error, pqskip_slice, pqskip_status, required, text};
use crate::ffi::footer::file::{footer_of, pqskip_footer};
use crate::ffi::footer::schema::{pqskip_schema, schema_of};
use crate::predicate::Column;

/// A column by its path, in no file in particular. A list is named by its own path, not by that of its element.
/// Threads may share it.
pub struct pqskip_column(Column);

pub(crate) fn column_of(column: Option<&pqskip_column>) -> Result<Column> {
    Ok(required(column, "column")?.0.clone())
}

/// Names a top-level column. A dot in the name is part of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_column_from_name(
    name: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_column>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    create(out, error, || Ok(pqskip_column(unsafe { text(name, length, "name") }?.into())))
}

/// Names a column by the parts of its path: {"s", "a"} is the field a of the struct s.
///
/// With `ignore_case`, a part also matches a name that differs in letter case. A file where two names match is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_column_from_path(
    parts: *const pqskip_slice,
    count: usize,
    ignore_case: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_column>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || {
        // SAFETY: the header's conventions.
        let column = Column::new(unsafe { path(parts, count) }?)?;
        Ok(pqskip_column(if ignore_case == 0 { column } else { column.ignoring_case() }))
    })
}

/// The leaf that `column` names in a file: the column itself or, for a list of plain values, its element. If the file
/// has no such column, the status is `PQSKIP_ERROR_OUT_OF_RANGE`. On any failure, `leaf` is `SIZE_MAX`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_find_leaf(
    footer: Option<&pqskip_footer>,
    column: Option<&pqskip_column>,
    leaf: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(leaf, usize::MAX, error, || Ok(column_of(column)?.find_leaf(footer_of(footer)?.schema())?.index()))
}

/// Names a column by its field id, as Iceberg does. A file that has no ids is kept.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_column_from_field_id(
    id: i32,
    out: Option<&mut MaybeUninit<*mut pqskip_column>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_column(Column::by_field_id(id))))
}

/// Names the value that `map` has for `key`, which any test takes. It is null where the map lacks the key.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_column_map_value(
    map: Option<&pqskip_column>,
    key: Option<&pqskip_scalar>,
    out: Option<&mut MaybeUninit<*mut pqskip_column>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || column_of(map)?.map_value(scalar_of(key, "key")?).map(pqskip_column))
}

/// Names a field of the struct `parent`, which may be a map's value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_column_field(
    parent: Option<&pqskip_column>,
    name: *const c_char,
    length: usize,
    out: Option<&mut MaybeUninit<*mut pqskip_column>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    create(out, error, || column_of(parent)?.field(unsafe { text(name, length, "name") }?).map(pqskip_column))
}

/// Frees a column.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_column_free(column: Option<Box<pqskip_column>>) {
    free(column);
}

/// As `pqskip_footer_find_leaf`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_schema_find_leaf(
    schema: Option<&pqskip_schema>,
    column: Option<&pqskip_column>,
    leaf: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(leaf, usize::MAX, error, || Ok(column_of(column)?.find_leaf(schema_of(schema)?)?.index()))
}
