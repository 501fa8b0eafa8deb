//! Converts an Arrow array to a leaf's PLAIN bytes, since Arrow's decimals, dates and units differ from a file's.

use crate::error::error;
use crate::footer::ColumnType;
use crate::predicate::{Domain, Meaning, Scalar};
use crate::values::{ArrowColumn, ArrowType, BinaryView, PhysicalType, TimeUnit};
use crate::{Result, memory};

const BATCH_BYTES: usize = 64 << 10;

/// Gives `sink` the PLAIN bytes of the array's values, in batches. Says whether it left out a NaN.
pub(super) fn as_plain(
    array: &ArrowColumn<'_>,
    column: ColumnType,
    domain: Domain,
    mut sink: impl FnMut(&BinaryView<'_>) -> Result<()>,
) -> Result<bool> {
    let data_type = array.data_type();
    if data_type == ArrowType::Null {
        return Ok(false);
    }
    if is_plain(data_type, column, domain) {
        return sink(array.values()?).map(|()| false);
    }
    check_is_unambiguous(data_type, column, domain)?;
    let inexact =
        || error!(InvalidArgument, "an Arrow value of type {data_type:?} does not convert exactly to {column}");

    let (mut data, mut offsets, mut plain, mut has_nan) = (Vec::new(), vec![0], Vec::new(), false);
    array.try_for_each_value(|native| {
        let key = Scalar::from_arrow(data_type, native)?.as_stored(domain).ok_or_else(inexact)?;
        has_nan |= key.is_none();
        let Some(key) = key else { return Ok(()) };
        domain.encode(&key, &mut plain).ok_or_else(inexact)?;
        memory::extend(&mut data, &plain)?;
        offsets.push(data.len() as i64);
        if data.len() >= BATCH_BYTES {
            sink(&BinaryView::from_offsets64(&data, &offsets, None)?)?;
            data.clear();
            offsets.truncate(1);
        }
        Ok(())
    })?;
    sink(&BinaryView::from_offsets64(&data, &offsets, None)?).map(|()| has_nan)
}

/// Refuses the types whose values would convert, but may not be those that the file stores.
fn check_is_unambiguous(data_type: ArrowType, column: ColumnType, domain: Domain) -> Result<()> {
    let doubt = match (data_type, domain.meaning) {
        (
            ArrowType::Time { unit, .. } | ArrowType::Timestamp { unit },
            Meaning::Time(TimeUnit::Nanos) | Meaning::Timestamp(TimeUnit::Nanos),
        ) if unit != TimeUnit::Nanos => "a reader may have cut the nanoseconds off",
        (ArrowType::Int { .. }, Meaning::Decimal { scale }) if scale != 0 => "an integer may be scaled or unscaled",
        (ArrowType::Float16 | ArrowType::Float32, Meaning::Float(_)) if column.width() == Some(8) => {
            "a reader may have rounded the doubles"
        }
        _ => return Ok(()),
    };
    Err(error!(InvalidArgument, "a leaf of {column} takes no Arrow array of type {data_type:?}, since {doubt}"))
}

/// Whether Arrow's own bytes are the file's.
fn is_plain(data_type: ArrowType, column: ColumnType, domain: Domain) -> bool {
    let has_width = |bytes| column.width() == Some(bytes);
    match (data_type, domain.meaning) {
        (ArrowType::Utf8, Meaning::Bytes)
        | (ArrowType::Binary | ArrowType::FixedSizeBinary { .. }, Meaning::Bytes | Meaning::Uuid)
        | (ArrowType::Boolean, Meaning::Boolean)
        | (ArrowType::Date32, Meaning::Date) => true,
        (ArrowType::FixedSizeBinary { .. }, _) if column.physical == PhysicalType::Int96 => true,
        (ArrowType::Float16, Meaning::Float(_)) => has_width(2),
        (ArrowType::Float32, Meaning::Float(_)) => has_width(4),
        (ArrowType::Float64, Meaning::Float(_)) => has_width(8),
        (ArrowType::Int { bytes, signed }, Meaning::Integer) => {
            has_width(bytes) && signed == domain.is_signed_integer()
        }
        (ArrowType::Time { unit, bytes }, Meaning::Time(column_unit)) => unit == column_unit && has_width(bytes),
        (ArrowType::Timestamp { unit }, Meaning::Timestamp(column_unit)) => unit == column_unit && has_width(8),
        // Writers store the Arrow types that Parquet has no annotation for as bare integers.
        (
            ArrowType::Duration { .. } | ArrowType::Date64 | ArrowType::Timestamp { unit: TimeUnit::Seconds },
            Meaning::Integer,
        ) => has_width(8),
        (ArrowType::Time { unit: TimeUnit::Seconds, bytes }, Meaning::Integer) => has_width(bytes),
        _ => false,
    }
}
