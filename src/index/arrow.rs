//! Converts an Arrow array to a leaf's PLAIN bytes, since Arrow's decimals, dates and units differ from a file's.

use crate::error::{ensure, error};
use crate::footer::ColumnType;
use crate::predicate::{Domain, Meaning, Scalar};
use crate::values::{ArrowColumn, ArrowType, BinaryView, PhysicalType, TimeUnit};
use crate::{Result, memory};

const BATCH_BYTES: usize = 64 << 10;

/// Gives `sink` the PLAIN bytes of the array's values, in batches.
pub(super) fn as_plain(
    array: &ArrowColumn<'_>,
    column: ColumnType,
    domain: Domain,
    mut sink: impl FnMut(&BinaryView<'_>) -> Result<()>,
) -> Result<()> {
    let data_type = array.data_type();
    if data_type == ArrowType::Null {
        return Ok(());
    }
    if is_plain(data_type, column, domain) {
        return sink(array.values()?);
    }
    // A reader that gives an INT96 in a coarser unit has cut its nanoseconds off.
    let may_be_cut =
        column.physical == PhysicalType::Int96 && data_type != (ArrowType::Timestamp { unit: TimeUnit::Nanos });
    let inexact =
        || error!(InvalidArgument, "an Arrow value of type {data_type:?} does not convert exactly to {column}");
    ensure!(!may_be_cut, InvalidArgument, "an INT96 leaf takes Arrow timestamps in nanoseconds only");

    let (mut data, mut offsets, mut plain) = (Vec::new(), vec![0], Vec::new());
    array.try_for_each_value(|native| {
        let key = Scalar::from_arrow(data_type, native)?.as_stored(domain).ok_or_else(inexact)?;
        // No index is asked for NaN.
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
    sink(&BinaryView::from_offsets64(&data, &offsets, None)?)
}

/// Whether Arrow's own bytes are the file's.
fn is_plain(data_type: ArrowType, column: ColumnType, domain: Domain) -> bool {
    let has_width = |bytes| column.width() == Some(bytes);
    match (data_type, domain.meaning) {
        (ArrowType::Utf8, Meaning::Bytes)
        | (ArrowType::Binary | ArrowType::FixedSizeBinary { .. }, Meaning::Bytes | Meaning::Uuid)
        | (ArrowType::Boolean, Meaning::Boolean)
        | (ArrowType::Date32, Meaning::Date) => true,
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
