//! The columns that an index remembers.

use std::mem::MaybeUninit;

use super::sidecar::{index_kind, index_kind_code, pqskip_index, pqskip_index_kind};
use crate::Result;
use crate::ffi::boundary::{
    answer, answer_path, call, create, free, item, pqskip_error, pqskip_slice, pqskip_status, required, set,
};
use crate::index::WantedColumn;

/// The columns that an index builds for each new file. A column counts once for each of its kinds. Threads may share
/// it.
pub struct pqskip_wanted_columns(pub(crate) Vec<WantedColumn>);

fn column_of(columns: Option<&pqskip_wanted_columns>, column: usize) -> Result<&WantedColumn> {
    item(&required(columns, "columns")?.0, column, "column")
}

/// The false-positive rate that suits a kind of index.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_kind_default_fpp(
    kind: pqskip_index_kind,
    out: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 1.0, error, || Ok(index_kind(kind)?.default_rate()))
}

/// The columns that a refresh of a sidecar builds again.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_index_wanted_columns(
    index: Option<&pqskip_index>,
    out: Option<&mut MaybeUninit<*mut pqskip_wanted_columns>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_wanted_columns(required(index, "index")?.index.wanted_columns())))
}

/// How many there are.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_wanted_columns_count(
    columns: Option<&pqskip_wanted_columns>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(required(columns, "columns")?.0.len()))
}

/// A column's kind and false-positive rate. Either output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_wanted_columns_get(
    columns: Option<&pqskip_wanted_columns>,
    column: usize,
    mut kind: Option<&mut MaybeUninit<pqskip_index_kind>>,
    mut fpp: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    call(error, || {
        let found = column_of(columns, column);
        set(&mut kind, found.as_ref().map_or(0, |column| index_kind_code(column.kind)));
        set(&mut fpp, found.as_ref().map_or(1.0, |column| column.rate));
        found.map(drop)
    })
}

/// As `pqskip_footer_leaf_column_path`, a column's path. Its parts last as long as `columns`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_wanted_columns_path(
    columns: Option<&pqskip_wanted_columns>,
    column: usize,
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    let path = || Ok(column_of(columns, column)?.path.iter().map(String::as_str).collect());
    // SAFETY: the header's conventions.
    unsafe { answer_path(parts, capacity, count, error, path) }
}

/// Frees columns.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_wanted_columns_free(columns: Option<Box<pqskip_wanted_columns>>) {
    free(columns);
}
