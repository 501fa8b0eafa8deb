//! What a clause's text does not say: its parameters and its time zone.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, UInt64Type};
use arrow_array::{Array, ArrayRef};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use super::time::nanos_in;
use super::{Literal, Zone};
use crate::host::Failure;
use crate::limits::{self, MAX_LIST_VALUES};

/// What a clause's text does not say.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The zone of a time that has no offset. Without one, pruning keeps for UTC, the machine's zone and the
    /// column's, and the filter takes the machine's.
    pub time_zone: Option<Zone>,
    /// The values of `?`, or of `$1`, `$2` and so on.
    pub positional: Vec<Parameter>,
    /// The values of `$name`, by their names without the `$`.
    pub named: HashMap<String, Parameter>,
}

/// A value that is bound to a clause, so that nobody has to paste it into SQL.
#[derive(Clone, Debug)]
pub enum Parameter {
    /// Stands wherever a literal may.
    Value(Literal),
    /// Stands after IN, or wherever a list of literals may. Its nulls are left out.
    List(Arc<[Literal]>),
}

impl Parameter {
    /// A list of the values in `chunks`, which are of any primitive, text or binary type.
    pub fn list_from_arrow(chunks: &[ArrayRef]) -> Result<Self, Failure> {
        let length = chunks.iter().map(|chunk| chunk.len()).sum::<usize>();
        limits::check("the length of an IN list", length as u64, MAX_LIST_VALUES).map_err(Failure::usage)?;
        let mut values = Vec::with_capacity(length);
        chunks.iter().try_for_each(|chunk| append(chunk, &mut values))?;
        Ok(Self::List(values.into()))
    }
}

fn append(array: &dyn Array, values: &mut Vec<Literal>) -> Result<(), Failure> {
    let cast = |to: &DataType| {
        cast_with_options(array, to, &CastOptions { safe: false, ..CastOptions::default() }).map_err(Failure::usage)
    };
    let mut append_longs = |literal: &dyn Fn(i64) -> Literal| {
        values.extend(cast(&DataType::Int64)?.as_primitive::<Int64Type>().iter().flatten().map(literal));
        Ok(())
    };
    match array.data_type() {
        DataType::Null => {}
        DataType::Dictionary(_, plain) => append(&cast(plain)?, values)?,
        DataType::Boolean => values.extend(array.as_boolean().iter().flatten().map(Literal::Boolean)),
        DataType::UInt64 => {
            values.extend(array.as_primitive::<UInt64Type>().iter().flatten().map(|n| Literal::integer(n.into())));
        }
        integer if integer.is_integer() => return append_longs(&|value| Literal::integer(value.into())),
        float if float.is_floating() => {
            values
                .extend(cast(&DataType::Float64)?.as_primitive::<Float64Type>().iter().flatten().map(Literal::Double));
        }
        decimal if decimal.is_numeric() => {
            let digits = ArrayFormatter::try_new(array, &FormatOptions::default()).map_err(Failure::usage)?;
            for row in (0..array.len()).filter(|&row| array.is_valid(row)) {
                values.push(Literal::decimal(&digits.value(row).to_string())?);
            }
        }
        DataType::Date32 | DataType::Date64 => {
            let dates = cast(&DataType::Date32)?;
            values.extend(dates.as_primitive::<Date32Type>().iter().flatten().map(|days| Literal::Date { days }));
        }
        DataType::Time32(unit) | DataType::Time64(unit) => {
            return append_longs(&|value| Literal::Time { nanos: value.saturating_mul(nanos_in(*unit) as i64) });
        }
        DataType::Timestamp(unit, zone) => {
            let literal = if zone.is_some() { Literal::instant } else { Literal::wall_clock };
            return append_longs(&|value| literal(i128::from(value) * nanos_in(*unit)));
        }
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => {
            let texts = cast(&DataType::Utf8View)?;
            values.extend(texts.as_string_view().iter().flatten().map(|text| Literal::Text(text.into())));
        }
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::FixedSizeBinary(_) => {
            let blobs = cast(&DataType::BinaryView)?;
            values.extend(blobs.as_binary_view().iter().flatten().map(|bytes| Literal::Blob(bytes.into())));
        }
        other => return Err(Failure::usage(format_args!("a list of {other} cannot be a parameter"))),
    }
    Ok(())
}
