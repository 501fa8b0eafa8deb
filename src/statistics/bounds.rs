//! Decides whether a written minimum and maximum bound the values.

use crate::footer::{ColumnType, Leaf, LogicalType, Order};
use crate::predicate::{Bounds, Domain, Key};
use crate::values::PhysicalType;

/// Why a pair of bounds proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    Nan,
    NoValue,
    Inverted,
}

impl Flaw {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Nan => "a bound is NaN",
            Self::NoValue => "a bound is no value of the column's type",
            Self::Inverted => "a minimum is above its maximum",
        }
    }
}

/// Whether the file says that its bounds follow the order in which the leaf's values compare.
pub(super) fn has_fitting_order(leaf: Leaf<'_>, domain: Domain) -> bool {
    let is_int96 = leaf.column_type().physical == PhysicalType::Int96;
    match leaf.order() {
        Order::TypeDefined => !is_int96,
        Order::Ieee754Total => domain.is_float(),
        Order::Int96Timestamp => is_int96,
        Order::Undeclared | Order::Unknown => false,
    }
}

/// The bounds that two PLAIN values give. Those of byte arrays may have been truncated.
pub(super) fn decode(column: ColumnType, domain: Domain, min: &[u8], max: &[u8]) -> Result<Bounds, Flaw> {
    let (min, max) = (decode_one(column, domain, min)?, decode_one(column, domain, max)?);
    let (min, max) = domain.with_both_zeros(min, max);
    if min <= max { Ok(Bounds { min, max, exact: !column.is_byte_array() }) } else { Err(Flaw::Inverted) }
}

pub(super) fn is_nan(column: ColumnType, domain: Domain, plain: &[u8]) -> bool {
    decode_one(column, domain, plain) == Err(Flaw::Nan)
}

fn decode_one(column: ColumnType, domain: Domain, plain: &[u8]) -> Result<Key, Flaw> {
    let is_truncatable = matches!(column.logical, LogicalType::None | LogicalType::String) && column.is_byte_array();
    if column.width().is_some_and(|width| plain.len() > width || plain.len() < width && !is_truncatable) {
        return Err(Flaw::NoValue);
    }
    let key = domain.decode(plain).ok_or(if domain.is_float() { Flaw::Nan } else { Flaw::NoValue })?;
    let is_valid = match (column.logical, &key) {
        // Readers differ on what a value too wide for its annotation means.
        (LogicalType::Integer { bits, signed: true }, Key::Int(value)) => matches!(value >> (bits - 1), -1 | 0),
        (LogicalType::Integer { bits, signed: false }, Key::Int(value)) => value >> bits == 0,
        // The order of INT96 is that of time only where the nanoseconds stay within their day.
        _ if column.physical == PhysicalType::Int96 => {
            let mut canonical = Vec::new();
            domain.encode(&key, &mut canonical).is_some() && canonical == plain
        }
        _ => true,
    };
    if is_valid { Ok(key) } else { Err(Flaw::NoValue) }
}
