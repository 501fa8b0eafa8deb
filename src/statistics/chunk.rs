//! Decides which of a chunk's statistics can be believed.

use super::Summary;
use crate::footer::{Chunk, ColumnType, Footer, Leaf, LogicalType, Order, RowGroup};
use crate::predicate::{Bounds, Domain, Key};
use crate::values::PhysicalType;

impl Summary {
    pub(crate) fn of_chunk(footer: &Footer, group: RowGroup<'_>, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> Self {
        let (column, statistics) = (leaf.column_type(), &chunk.statistics);
        let domain = Domain::of(column);
        let mut summary = Self { no_nan: domain.is_some_and(|domain| !domain.is_float()), ..Self::default() };
        if chunk.is_encrypted || !chunk.describes_its_leaf {
            return summary;
        }

        // Counts that contradict each other or the schema prove nothing.
        let rows = group.row_count();
        let values =
            chunk.value_count.filter(|&values| if leaf.is_repeated() { values >= rows } else { values == rows });
        let nulls = match statistics.null_count {
            Some(nulls) => Some(nulls).filter(|&nulls| Some(nulls) <= values && (leaf.is_nullable() || nulls == 0)),
            None => (!leaf.is_nullable()).then_some(0),
        };
        summary.no_nulls = nulls == Some(0);
        summary.only_nulls = nulls.is_some() && nulls == values;
        if !summary.no_nan
            && let Some(nans) = statistics.nan_count
        {
            summary.no_nan = nans == 0 && !has_nan_bound(chunk, domain);
            summary.only_nan =
                nans > 0 && values.is_some() && nulls.and_then(|nulls| nulls.checked_add(nans)) == values;
        }

        summary.fault = footer.bounds_fault(column);
        summary.bounds = domain.filter(|_| summary.fault.is_none()).and_then(|domain| bounds(leaf, domain, chunk));
        summary
    }
}

fn has_nan_bound(chunk: &Chunk<'_>, domain: Option<Domain>) -> bool {
    let mut written = [chunk.statistics.min, chunk.statistics.max].into_iter().flatten();
    domain.is_none_or(|domain| written.any(|bound| domain.decode(bound).is_none()))
}

fn bounds(leaf: Leaf<'_>, domain: Domain, chunk: &Chunk<'_>) -> Option<Bounds> {
    let (column, statistics) = (leaf.column_type(), &chunk.statistics);
    let is_int96 = column.physical == PhysicalType::Int96;
    let has_order = match leaf.order() {
        Order::Undeclared => false,
        Order::TypeDefined if !is_int96 => true,
        Order::Ieee754Total if domain.is_float() => true,
        Order::Int96Timestamp if is_int96 => true,
        _ => return None,
    };
    // The legacy fields were computed by signed comparison, byte arrays included.
    let is_signed_number =
        !column.is_byte_array() && !is_int96 && !matches!(column.logical, LogicalType::Integer { signed: false, .. });
    let current = statistics.min.zip(statistics.max).filter(|_| has_order);
    let (min, max) = current.or(statistics.legacy_min.zip(statistics.legacy_max).filter(|_| is_signed_number))?;

    // Plain bytes may be truncated and still bound the values. A number cut short is another number.
    let is_flagged_inexact = [statistics.min_is_exact, statistics.max_is_exact].contains(&Some(false));
    if is_flagged_inexact && column.physical == PhysicalType::ByteArray && column.is_decimal() {
        return None;
    }
    let (min, max) = (decode_bound(column, domain, min)?, decode_bound(column, domain, max)?);
    let (min, max) = domain.with_both_zeros(min, max);
    let is_flagged_exact = statistics.min_is_exact == Some(true) && statistics.max_is_exact == Some(true);
    (min <= max).then_some(Bounds { min, max, exact: is_flagged_exact || !column.is_byte_array() })
}

fn decode_bound(column: ColumnType, domain: Domain, plain: &[u8]) -> Option<Key> {
    let is_truncatable = matches!(column.logical, LogicalType::None | LogicalType::String) && column.is_byte_array();
    if column.width().is_some_and(|width| plain.len() > width || plain.len() < width && !is_truncatable) {
        return None;
    }
    let key = domain.decode(plain)?;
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
    is_valid.then_some(key)
}
