//! A file's columns, apart from its footer.

use std::mem::MaybeUninit;
use std::sync::Arc;

use super::file::{footer_of, pqskip_footer};
use super::leaf::{leaf_property, pqskip_leaf_property};
use crate::Result;
use crate::ffi::boundary::{
    answer, answer_path, answer_property, create, free, pqskip_error, pqskip_slice, pqskip_status, required,
};
use crate::footer::Schema;

/// A file's columns, from its footer or from an index. Threads may share it.
pub struct pqskip_schema(pub(crate) Arc<Schema>);

pub(crate) fn schema_of(schema: Option<&pqskip_schema>) -> Result<&Schema> {
    Ok(&required(schema, "schema")?.0)
}

/// A footer's schema. Nothing is copied.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_schema(
    footer: Option<&pqskip_footer>,
    out: Option<&mut MaybeUninit<*mut pqskip_schema>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    create(out, error, || Ok(pqskip_schema(footer_of(footer)?.shared_schema().clone())))
}

/// A number by which to remember what you have worked out for a schema, for as long as you hold it. The files of one
/// index share it if their schemas are equal. Schemas that differ never do.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_schema_id(
    schema: Option<&pqskip_schema>,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || Ok(Arc::as_ptr(&required(schema, "schema")?.0).addr() as u64))
}

/// As `pqskip_footer_leaf_count`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_schema_leaf_count(
    schema: Option<&pqskip_schema>,
    out: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer(out, 0, error, || schema_of(schema).map(Schema::leaf_count))
}

/// As `pqskip_footer_leaf_get`.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_schema_leaf_get(
    schema: Option<&pqskip_schema>,
    leaf: usize,
    property: pqskip_leaf_property,
    value: Option<&mut MaybeUninit<i64>>,
    is_set: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, is_set, error, || leaf_property(schema_of(schema)?.leaf(leaf)?, property))
}

/// As `pqskip_footer_leaf_path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_schema_leaf_path(
    schema: Option<&pqskip_schema>,
    leaf: usize,
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { answer_path(parts, capacity, count, error, || Ok(schema_of(schema)?.leaf(leaf)?.path())) }
}

/// As `pqskip_footer_leaf_column_path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_schema_leaf_column_path(
    schema: Option<&pqskip_schema>,
    leaf: usize,
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { answer_path(parts, capacity, count, error, || Ok(schema_of(schema)?.leaf(leaf)?.column_path())) }
}

/// Frees a schema.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_schema_free(schema: Option<Box<pqskip_schema>>) {
    free(schema);
}
