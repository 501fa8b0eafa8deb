//! Values as integers in DuckDB's order, so that one comparison serves every type but text.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_buffer::{ScalarBuffer, i256};
use arrow_schema::{ArrowError, DataType, Field, TimeUnit};

use crate::host::sql::Zone;
use crate::host::sql::time::{NANOS_PER_DAY, nanos_in};

/// What a column's values are, whatever their width and layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Integers and decimals.
    Exact {
        scale: i32,
    },
    Boolean,
    Single,
    Double,
    /// The stored unit, in nanoseconds.
    Date {
        tick: i128,
    },
    Time {
        tick: i128,
    },
    Timestamp {
        tick: i128,
        is_instant: bool,
    },
    Text,
    Blob,
    Uuid,
    Null,
}

impl Kind {
    /// `None` for a type whose values are not compared.
    pub(super) fn of(field: &Field) -> Option<Self> {
        let is_uuid = field.extension_type_name() == Some("arrow.uuid");
        Some(match *plain(field.data_type()) {
            DataType::Null => Self::Null,
            DataType::Boolean => Self::Boolean,
            // Parquet has no durations, so to DuckDB they are the integers that are stored.
            DataType::Duration(_) => Self::Exact { scale: 0 },
            ref integer if integer.is_integer() => Self::Exact { scale: 0 },
            DataType::Decimal32(_, scale)
            | DataType::Decimal64(_, scale)
            | DataType::Decimal128(_, scale)
            | DataType::Decimal256(_, scale) => Self::Exact { scale: scale.into() },
            DataType::Float16 | DataType::Float32 => Self::Single,
            DataType::Float64 => Self::Double,
            DataType::Date32 => Self::Date { tick: NANOS_PER_DAY },
            DataType::Date64 => Self::Date { tick: nanos_in(TimeUnit::Millisecond) },
            DataType::Time32(unit) | DataType::Time64(unit) => Self::Time { tick: nanos_in(unit) },
            DataType::Timestamp(unit, ref zone) => Self::Timestamp { tick: nanos_in(unit), is_instant: zone.is_some() },
            DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => Self::Text,
            DataType::FixedSizeBinary(16) if is_uuid => Self::Uuid,
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::FixedSizeBinary(_) => {
                Self::Blob
            }
            _ => return None,
        })
    }

    pub(super) fn is_bytes(self) -> bool {
        matches!(self, Self::Text | Self::Blob | Self::Uuid)
    }
}

/// The type of a dictionary's values, or else `data_type`.
pub(super) fn plain(data_type: &DataType) -> &DataType {
    if let DataType::Dictionary(_, values) = data_type { values } else { data_type }
}

/// How stored values become keys.
#[derive(Clone, Debug)]
pub(super) enum Cast {
    /// The stored integer.
    None,
    /// The stored integer, in a unit that is so many times finer.
    Times(i256),
    /// The [`rank`] of a stored float.
    Float,
    /// The rank of the float that is nearest to a stored integer or decimal.
    ToFloat { scale: i32, is_single: bool },
    /// The nanoseconds in UTC of a stored local time or date.
    ToInstant { tick: i128, zone: Zone },
}

/// Evaluates `$work` with `$values` as a slice of the integers that `$array` stores.
macro_rules! with_integers {
    ($array:expr, $values:ident => $work:expr) => {
        with_integers!($array, $values => $work; UInt8 u8, UInt16 u16, UInt32 u32, UInt64 u64; 1 i8, 2 i16, 4 i32, 8 i64, 16 i128, 32 i256)
    };
    ($array:expr, $values:ident => $work:expr; $($name:ident $unsigned:ty),*; $($width:literal $signed:ty),*) => {{
        let data = $array.to_data();
        let buffer = || data.buffers()[0].clone();
        match (data.data_type(), data.data_type().primitive_width()) {
            $((DataType::$name, _) => {
                let $values = &ScalarBuffer::<$unsigned>::new(buffer(), data.offset(), data.len())[..];
                Ok($work)
            })*
            $((_, Some($width)) => {
                let $values = &ScalarBuffer::<$signed>::new(buffer(), data.offset(), data.len())[..];
                Ok($work)
            })*
            (other, _) => Err(ArrowError::InvalidArgumentError(format!("a column has {other} in place of numbers"))),
        }
    }};
}
pub(super) use with_integers;

/// An integer that an array stores.
pub(super) trait Stored: Copy + Ord {
    fn key(self) -> i256;
    /// The value that is nearest to `key`.
    fn nearest(key: i256) -> Self;
}

macro_rules! stored {
    ($($integer:ty)*) => {$(
        impl Stored for $integer {
            fn key(self) -> i256 {
                i256::from_i128(self.into())
            }

            fn nearest(key: i256) -> Self {
                key.clamp(Self::MIN.key(), Self::MAX.key()).as_i128() as Self
            }
        }
    )*};
}
stored!(i8 i16 i32 i64 i128 u8 u16 u32 u64);

impl Stored for i256 {
    fn key(self) -> i256 {
        self
    }

    fn nearest(key: i256) -> Self {
        key
    }
}

impl Cast {
    /// The key of each value. Those of nulls mean nothing.
    pub(super) fn keys(&self, array: &dyn Array) -> Result<Vec<i256>, ArrowError> {
        if let Some(flags) = array.as_boolean_opt() {
            return self.keys(&arrow_cast::cast(flags, &DataType::Int8)?);
        }
        if matches!(self, Self::Float) {
            return Ok(ranks(array)?.into_iter().map(Stored::key).collect());
        }
        with_integers!(array, values => values.iter().map(|value| self.key(value.key())).collect())
    }

    fn key(&self, stored: i256) -> i256 {
        match *self {
            Self::None | Self::Float => stored,
            Self::Times(factor) => {
                stored.checked_mul(factor).unwrap_or(if stored.is_negative() { i256::MIN } else { i256::MAX })
            }
            Self::ToFloat { scale, is_single } => rank(nearest_float(stored, scale, is_single)).key(),
            Self::ToInstant { tick, ref zone } => zone.instants(stored.as_i128() * tick)[1].key(),
        }
    }
}

/// The rank of each float of `array`.
pub(super) fn ranks(array: &dyn Array) -> Result<Vec<i64>, ArrowError> {
    let doubles = arrow_cast::cast(array, &DataType::Float64)?;
    Ok(doubles.as_primitive::<Float64Type>().values().iter().map(|&value| rank(value)).collect())
}

/// Orders floats as DuckDB does: the zeros are equal, and so are all NaNs, which come last.
pub(super) fn rank(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    match value {
        _ if value.is_nan() => i64::MAX,
        ..0.0 => -magnitude,
        _ => magnitude,
    }
}

fn nearest_float(unscaled: i256, scale: i32, is_single: bool) -> f64 {
    match (unscaled.to_i128(), scale, is_single) {
        (Some(integer), 0, true) => f64::from(integer as f32),
        (Some(integer), 0, false) => integer as f64,
        // Both sides are exact, so the quotient is rounded only once.
        (Some(digits), 1..=15, false) if digits.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => {
            digits as f64 / 10u64.pow(scale as u32) as f64
        }
        _ => parse_float(&format!("{unscaled}e{}", -scale), is_single).unwrap_or(f64::NAN),
    }
}

pub(super) fn parse_float(text: &str, is_single: bool) -> Option<f64> {
    if is_single { text.parse::<f32>().ok().map(f64::from) } else { text.parse().ok() }
}
