//! Gives a file's values the type that their column has in the table.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{IntervalMonthDayNano, IntervalMonthDayNanoType};
use arrow_array::{
    Array, ArrayRef, FixedSizeBinaryArray, IntervalMonthDayNanoArray, ListArray, MapArray, StringArray, StructArray,
    new_null_array,
};
use arrow_buffer::OffsetBuffer;
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, Fields};

use super::types::{key_and_value, names, places, without_views};

const LIGHT_BYTES: usize = 16 << 10;

/// `array` as `wanted`, which its type was joined into, or which an output needs. A value that does not fit
/// is an error.
pub(super) fn conform(array: &ArrayRef, wanted: &DataType) -> Result<ArrayRef, ArrowError> {
    Ok(match (array.data_type(), wanted) {
        (same, _) if same == wanted => array.clone(),
        (DataType::Null, _) => new_null_array(wanted, array.len()),
        (DataType::List(_), DataType::List(element)) => {
            let list = array.as_list::<i32>();
            let (offsets, values) = used_part(list.offsets(), list.values());
            let values = conform(&values, element.data_type())?;
            Arc::new(ListArray::try_new(element.clone(), offsets, values, list.nulls().cloned())?)
        }
        (DataType::Map(..), DataType::Map(entries, is_sorted)) => {
            let (map, [key, value]) = (array.as_map(), key_and_value(entries));
            let (offsets, pairs) = used_part(map.offsets(), map.entries());
            let pairs = pairs.as_struct();
            let columns =
                vec![conform(pairs.column(0), key.data_type())?, conform(pairs.column(1), value.data_type())?];
            let pairs = StructArray::try_new(Fields::from([key.clone(), value.clone()]), columns, None)?;
            Arc::new(MapArray::try_new(entries.clone(), offsets, pairs, map.nulls().cloned(), *is_sorted)?)
        }
        (DataType::Struct(stored), DataType::Struct(fields)) => {
            let columns = fields.iter().zip(places(&names(fields), &names(stored))).map(|(field, place)| match place {
                Some(place) => conform(array.as_struct().column(place), field.data_type()),
                None => Ok(new_null_array(field.data_type(), array.len())),
            });
            Arc::new(StructArray::try_new(fields.clone(), columns.collect::<Result<_, _>>()?, array.nulls().cloned())?)
        }
        (DataType::FixedSizeBinary(12), DataType::Interval(_)) => {
            let intervals = array.as_fixed_size_binary().iter().map(|bytes| bytes.map(interval));
            Arc::new(intervals.collect::<IntervalMonthDayNanoArray>())
        }
        (DataType::Interval(_), DataType::FixedSizeBinary(12)) => {
            let intervals = array.as_primitive::<IntervalMonthDayNanoType>().iter();
            let bytes = intervals.map(|interval| interval.map(interval_bytes));
            Arc::new(FixedSizeBinaryArray::try_from_sparse_iter_with_size(bytes, 12)?)
        }
        (DataType::FixedSizeBinary(16), DataType::Utf8) => {
            let text = |bytes| uuid::Uuid::from_slice(bytes).expect("it has 16 bytes").to_string();
            Arc::new(array.as_fixed_size_binary().iter().map(|bytes| bytes.map(text)).collect::<StringArray>())
        }
        _ => cast_with_options(array, wanted, &CastOptions { safe: false, ..CastOptions::default() })?,
    })
}

/// The same values and, if they are few, not as views, which hold on to whole pages.
pub(super) fn copied_if_light(array: ArrayRef) -> ArrayRef {
    let copy = || conform(&array, without_views(&Field::new("", array.data_type().clone(), true)).data_type()).ok();
    (weight(&array) <= LIGHT_BYTES).then(copy).flatten().unwrap_or(array)
}

/// Parquet stores months, days and milliseconds.
fn interval(bytes: &[u8]) -> IntervalMonthDayNano {
    let parts = bytes.as_chunks().0;
    let nanoseconds = i64::from(u32::from_le_bytes(parts[2])) * 1_000_000;
    IntervalMonthDayNano::new(i32::from_le_bytes(parts[0]), i32::from_le_bytes(parts[1]), nanoseconds)
}

fn interval_bytes(IntervalMonthDayNano { months, days, nanoseconds }: IntervalMonthDayNano) -> Vec<u8> {
    [months.to_le_bytes(), days.to_le_bytes(), ((nanoseconds / 1_000_000) as u32).to_le_bytes()].concat()
}

/// The values that a slice of lists uses, and its offsets into those.
fn used_part(offsets: &OffsetBuffer<i32>, values: &dyn Array) -> (OffsetBuffer<i32>, ArrayRef) {
    let (start, end) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
    let offsets = if start == 0 { offsets.clone() } else { OffsetBuffer::from_lengths(offsets.lengths()) };
    (offsets, values.slice(start, end - start))
}

/// About how many bytes `array` takes once each row has its own copy of what its views share.
pub(super) fn weight(array: &dyn Array) -> usize {
    let inner = match array.data_type() {
        DataType::Utf8View => array.as_string_view().total_bytes_len(),
        DataType::BinaryView => array.as_binary_view().total_bytes_len(),
        DataType::FixedSizeBinary(width) => array.len() * *width as usize,
        DataType::List(_) => weight(&used_part(array.as_list().offsets(), array.as_list::<i32>().values()).1),
        DataType::Map(..) => weight(&used_part(array.as_map().offsets(), array.as_map().entries()).1),
        DataType::Struct(_) => array.as_struct().columns().iter().map(|column| weight(column)).sum(),
        _ => 0,
    };
    inner + array.len() * array.data_type().primitive_width().unwrap_or(size_of::<i32>())
}
