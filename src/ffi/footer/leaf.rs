//! The leaves of a footer's schema.

use std::mem::MaybeUninit;

use super::file::{footer_of, pqskip_footer};
use crate::Result;
use crate::ffi::base::types::{physical_type_code, time_unit_code};
use crate::ffi::boundary::{answer_path, answer_property, pqskip_error, pqskip_slice, pqskip_status, unknown_property};
use crate::footer::{ColumnType, Leaf, LogicalType};

/// What a leaf's values mean: one of the `PQSKIP_LOGICAL_` constants. Later releases may add some.
pub type pqskip_logical_type = i32;
/// The physical type says it all. That includes a signed INT32 or INT64 of full width.
pub const PQSKIP_LOGICAL_NONE: pqskip_logical_type = 0;
/// One whose values pqskip does not compare, such as INTERVAL or GEOMETRY.
pub const PQSKIP_LOGICAL_OTHER: pqskip_logical_type = 1;
pub const PQSKIP_LOGICAL_STRING: pqskip_logical_type = 2;
pub const PQSKIP_LOGICAL_ENUM: pqskip_logical_type = 3;
pub const PQSKIP_LOGICAL_JSON: pqskip_logical_type = 4;
pub const PQSKIP_LOGICAL_BSON: pqskip_logical_type = 5;
pub const PQSKIP_LOGICAL_UUID: pqskip_logical_type = 6;
pub const PQSKIP_LOGICAL_FLOAT16: pqskip_logical_type = 7;
pub const PQSKIP_LOGICAL_INTEGER: pqskip_logical_type = 8;
pub const PQSKIP_LOGICAL_DECIMAL: pqskip_logical_type = 9;
pub const PQSKIP_LOGICAL_DATE: pqskip_logical_type = 10;
pub const PQSKIP_LOGICAL_TIME: pqskip_logical_type = 11;
pub const PQSKIP_LOGICAL_TIMESTAMP: pqskip_logical_type = 12;

/// One of the `PQSKIP_LEAF_` constants.
pub type pqskip_leaf_property = i32;
/// A `pqskip_physical_type`.
pub const PQSKIP_LEAF_PHYSICAL_TYPE: pqskip_leaf_property = 0;
/// A `pqskip_logical_type`.
pub const PQSKIP_LEAF_LOGICAL_TYPE: pqskip_leaf_property = 1;
/// 1 if a row may have no value for it.
pub const PQSKIP_LEAF_IS_NULLABLE: pqskip_leaf_property = 2;
/// 1 if it lies in a list or a map.
pub const PQSKIP_LEAF_IS_REPEATED: pqskip_leaf_property = 3;
/// Of a FIXED_LEN_BYTE_ARRAY: its length.
pub const PQSKIP_LEAF_LENGTH: pqskip_leaf_property = 4;
/// Of an INTEGER: its width in bits.
pub const PQSKIP_LEAF_BITS: pqskip_leaf_property = 5;
/// Of an INTEGER: 1 if it is signed.
pub const PQSKIP_LEAF_IS_SIGNED: pqskip_leaf_property = 6;
/// Of a DECIMAL: its precision.
pub const PQSKIP_LEAF_PRECISION: pqskip_leaf_property = 7;
/// Of a DECIMAL: its scale.
pub const PQSKIP_LEAF_SCALE: pqskip_leaf_property = 8;
/// Of a TIME or a TIMESTAMP: a `pqskip_time_unit`.
pub const PQSKIP_LEAF_TIME_UNIT: pqskip_leaf_property = 9;
/// Of a TIME or a TIMESTAMP: 1 if it is adjusted to UTC.
pub const PQSKIP_LEAF_IS_UTC: pqskip_leaf_property = 10;

/// The most parts that a path has.
pub const PQSKIP_MAX_PATH_PARTS: usize = 256;
const _: () = assert!(PQSKIP_MAX_PATH_PARTS as u64 == crate::limits::MAX_SCHEMA_DEPTH);

fn logical_type_code(logical: LogicalType) -> pqskip_logical_type {
    match logical {
        LogicalType::None => PQSKIP_LOGICAL_NONE,
        LogicalType::Other => PQSKIP_LOGICAL_OTHER,
        LogicalType::String => PQSKIP_LOGICAL_STRING,
        LogicalType::Enum => PQSKIP_LOGICAL_ENUM,
        LogicalType::Json => PQSKIP_LOGICAL_JSON,
        LogicalType::Bson => PQSKIP_LOGICAL_BSON,
        LogicalType::Uuid => PQSKIP_LOGICAL_UUID,
        LogicalType::Float16 => PQSKIP_LOGICAL_FLOAT16,
        LogicalType::Integer { .. } => PQSKIP_LOGICAL_INTEGER,
        LogicalType::Decimal { .. } => PQSKIP_LOGICAL_DECIMAL,
        LogicalType::Date => PQSKIP_LOGICAL_DATE,
        LogicalType::Time { .. } => PQSKIP_LOGICAL_TIME,
        LogicalType::Timestamp { .. } => PQSKIP_LOGICAL_TIMESTAMP,
    }
}

/// A leaf's property that its type alone decides.
pub(crate) fn type_property(column: ColumnType, property: pqskip_leaf_property) -> Result<Option<i64>> {
    use LogicalType::{Decimal, Integer, Time, Timestamp};
    Ok(Some(match (property, column.logical) {
        (PQSKIP_LEAF_PHYSICAL_TYPE, _) => physical_type_code(column.physical).into(),
        (PQSKIP_LEAF_LOGICAL_TYPE, logical) => logical_type_code(logical).into(),
        (PQSKIP_LEAF_LENGTH, _) if column.length > 0 => column.length.into(),
        (PQSKIP_LEAF_BITS, Integer { bits, .. }) => bits.into(),
        (PQSKIP_LEAF_IS_SIGNED, Integer { signed, .. }) => signed.into(),
        (PQSKIP_LEAF_PRECISION, Decimal { precision, .. }) => precision.into(),
        (PQSKIP_LEAF_SCALE, Decimal { scale, .. }) => scale.into(),
        (PQSKIP_LEAF_TIME_UNIT, Time { unit, .. } | Timestamp { unit, .. }) => time_unit_code(unit).into(),
        (PQSKIP_LEAF_IS_UTC, Time { utc, .. } | Timestamp { utc, .. }) => utc.into(),
        (PQSKIP_LEAF_LENGTH..=PQSKIP_LEAF_IS_UTC, _) => return Ok(None),
        _ => return Err(unknown_property("a leaf", property)),
    }))
}

pub(super) fn leaf_property(leaf: Leaf<'_>, property: pqskip_leaf_property) -> Result<Option<i64>> {
    match property {
        PQSKIP_LEAF_IS_NULLABLE => Ok(Some(leaf.is_nullable().into())),
        PQSKIP_LEAF_IS_REPEATED => Ok(Some(leaf.is_repeated().into())),
        _ => type_property(leaf.column_type(), property),
    }
}

/// A property of a leaf. For one that its type does not have, `value` and `is_set` are 0. `is_set` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pqskip_footer_leaf_get(
    footer: Option<&pqskip_footer>,
    leaf: usize,
    property: pqskip_leaf_property,
    value: Option<&mut MaybeUninit<i64>>,
    is_set: Option<&mut MaybeUninit<u8>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    answer_property(value, is_set, error, || leaf_property(footer_of(footer)?.schema().leaf(leaf)?, property))
}

/// The names from the top-level field down to the leaf, which last as long as the footer. A name may hold a dot.
///
/// `count` is how many there are. If that is more than `capacity`, the status is `PQSKIP_ERROR_OUT_OF_RANGE`;
/// `PQSKIP_MAX_PATH_PARTS` is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_footer_leaf_path(
    footer: Option<&pqskip_footer>,
    leaf: usize,
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { answer_path(parts, capacity, count, error, || Ok(footer_of(footer)?.schema().leaf(leaf)?.path())) }
}

/// As `pqskip_footer_leaf_path`, the path by which a predicate names the leaf: for the element of a list of plain
/// values, that of the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqskip_footer_leaf_column_path(
    footer: Option<&pqskip_footer>,
    leaf: usize,
    parts: *mut pqskip_slice,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<*mut pqskip_error>>,
) -> pqskip_status {
    // SAFETY: the header's conventions.
    unsafe { answer_path(parts, capacity, count, error, || Ok(footer_of(footer)?.schema().leaf(leaf)?.column_path())) }
}
