//! Typed literals.

use num_bigint::BigInt;

use super::domain::{NANOS_PER_DAY, int96_nanos, little_endian, sign_extend};
use super::float::FloatWidth;
use crate::Result;
use crate::error::{ensure, error};
use crate::limits::{self, MAX_DECIMAL_DIGITS};
use crate::values::{ArrowType, TimeUnit};

/// A literal with a type of its own. It is bound anew to each file's column, exactly, or not at all.
///
/// Booleans, integers, floats and strings convert with `From`.
#[derive(Clone, Debug)]
pub struct Scalar(pub(super) Value);

#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Boolean(bool),
    /// An exact number: `unscaled` divided by ten to the `scale`.
    Number {
        unscaled: i128,
        scale: i32,
        may_be_cast: bool,
    },
    WideNumber {
        unscaled: Box<BigInt>,
        scale: i32,
        may_be_cast: bool,
    },
    Float {
        value: f64,
        width: FloatWidth,
    },
    Date {
        days: i32,
    },
    DuringDate {
        days: i32,
    },
    Time {
        nanos: i128,
        unit: TimeUnit,
        may_be_cast: bool,
    },
    Timestamp {
        nanos: i128,
        unit: TimeUnit,
        may_be_cast: bool,
        /// Whether it is only for columns that are adjusted to UTC, or only for those that are not.
        is_utc: Option<bool>,
    },
    String(Box<[u8]>),
    Binary(Box<[u8]>),
    Uuid([u8; 16]),
    Raw(Box<[u8]>),
    /// None of these is itself untyped.
    Untyped(Box<[Value]>),
    /// None of these has readings of its own.
    Readings(Box<[Value]>),
}

impl Scalar {
    /// SQL's NULL. A comparison with it is neither true nor false.
    pub const NULL: Self = Self(Value::Null);

    /// A half-precision float, from its bits.
    pub fn float16(bits: u16) -> Self {
        Self::float(FloatWidth::Half, bits.into())
    }

    /// `unscaled` divided by ten to the `scale`.
    pub fn decimal(unscaled: i128, scale: i32) -> Result<Self> {
        limits::check("a decimal's scale", scale.unsigned_abs().into(), MAX_DECIMAL_DIGITS)?;
        Ok(Self(Value::Number { unscaled, scale, may_be_cast: false }))
    }

    /// A decimal of any width, whose unscaled value is in big-endian two's complement.
    pub fn decimal_from_be_bytes(unscaled: &[u8], scale: i32) -> Result<Self> {
        ensure!(!unscaled.is_empty(), InvalidArgument, "a decimal has no bytes");
        limits::check("the number of bytes in a decimal", unscaled.len() as u64, MAX_DECIMAL_DIGITS)?;
        Self::wide_decimal(BigInt::from_signed_bytes_be(unscaled), scale)
    }

    /// The exact number that `text` spells, such as `-12.50` or `1e40`.
    pub fn number(text: &str) -> Result<Self> {
        let malformed = || error!(InvalidArgument, "{text} is not a number");
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole).to_owned() + fraction;
        limits::check("the number of digits in a number", digits.len() as u64, MAX_DECIMAL_DIGITS)?;
        if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(malformed());
        }
        let magnitude: BigInt = digits.parse().map_err(|_| malformed())?;
        let scale = (fraction.len() as i32).saturating_sub(exponent.parse().map_err(|_| malformed())?);
        match text.starts_with('-') {
            // Only a float keeps this sign, and some engines order by it.
            true if magnitude == BigInt::ZERO => Ok(Self::from(-0.0)),
            true => Self::wide_decimal(-magnitude, scale),
            false => Self::wide_decimal(magnitude, scale),
        }
    }

    /// A date, in days since 1970.
    pub fn date(days: i32) -> Self {
        Self(Value::Date { days })
    }

    /// A moment after the midnight that starts a date, for a DATE column. Some engines compare it exactly, and
    /// others cut it down to its date.
    pub fn during_date(days: i32) -> Self {
        Self(Value::DuringDate { days })
    }

    /// A time of day, in `unit`s since midnight.
    pub fn time(value: i64, unit: TimeUnit) -> Self {
        Self(Value::Time { nanos: i128::from(value) * unit.nanos(), unit, may_be_cast: false })
    }

    /// A timestamp, in `unit`s since 1970. It is compared with the stored number: no time zone is applied.
    pub fn timestamp(value: impl Into<i128>, unit: TimeUnit) -> Self {
        // No column holds anything this far off, and the margin keeps the arithmetic on it from overflowing.
        const FAR: i128 = 1 << 96;
        let nanos = value.into().clamp(-FAR, FAR) * unit.nanos();
        Self(Value::Timestamp { nanos, unit, may_be_cast: false, is_utc: None })
    }

    /// A timestamp in the layout of INT96.
    pub fn int96(plain: [u8; 12]) -> Self {
        Self::timestamp(int96_nanos(&plain), TimeUnit::Nanos)
    }

    /// Text, for a STRING, ENUM, JSON or binary column. It is compared byte by byte, and need not be UTF-8.
    pub fn string(text: impl AsRef<[u8]>) -> Self {
        Self(Value::String(text.as_ref().into()))
    }

    /// Bytes, for a text, binary, fixed-length binary or UUID column.
    pub fn binary(bytes: impl AsRef<[u8]>) -> Self {
        Self(Value::Binary(bytes.as_ref().into()))
    }

    /// A UUID, with its bytes in the order of its text.
    pub fn uuid(bytes: [u8; 16]) -> Self {
        Self(Value::Uuid(bytes))
    }

    /// A value as the column stores it: its PLAIN bytes with no length prefix, or one byte for a BOOLEAN.
    pub fn raw(plain: impl AsRef<[u8]>) -> Self {
        Self(Value::Raw(plain.as_ref().into()))
    }

    /// A literal that takes the column's type, as a quoted string does in SQL: the first of `readings` that can
    /// be bound to the column.
    pub fn untyped(readings: impl IntoIterator<Item = Self>) -> Self {
        let flattened = readings.into_iter().flat_map(|reading| match reading.0 {
            Value::Untyped(values) => values.into_vec(),
            value => vec![value],
        });
        Self(Value::Untyped(flattened.collect()))
    }

    /// A literal that engines read in different ways, such as a time in one of several zones. Each of `readings`
    /// that can be bound to the column may be the one, so an equality looks up every one of them.
    pub fn any_reading(readings: impl IntoIterator<Item = Self>) -> Self {
        let mut values = Vec::new();
        for Self(reading) in readings {
            match reading {
                Value::Readings(more) => values.extend(more),
                value => values.push(value),
            }
        }
        Self(<[Value; 1]>::try_from(values).map_or_else(|values| Value::Readings(values.into()), |[only]| only))
    }

    /// A number or a time that an engine may first cast to the column's type, as it does a quoted one.
    ///
    /// If it is finer than the column, it may then be cut or rounded. A number may also meet a decimal column as a
    /// double, and a timestamp may meet an INT96 column in microseconds.
    #[must_use]
    pub fn or_cast(mut self) -> Self {
        if let Value::Number { may_be_cast, .. }
        | Value::WideNumber { may_be_cast, .. }
        | Value::Time { may_be_cast, .. }
        | Value::Timestamp { may_be_cast, .. } = &mut self.0
        {
            *may_be_cast = true;
        }
        self
    }

    /// A timestamp that binds only to columns that are `adjusted` to UTC, or only to those that are not. An INT96
    /// column is both.
    #[must_use]
    pub fn only_if_utc_is(mut self, adjusted: bool) -> Self {
        if let Value::Timestamp { is_utc, .. } = &mut self.0 {
            *is_utc = Some(adjusted);
        }
        self
    }

    /// One value of an Arrow array, from its native bytes.
    pub(crate) fn from_arrow(data_type: ArrowType, native: &[u8]) -> Result<Self> {
        let signed = || sign_extend(little_endian(native), native.len());
        Ok(match data_type {
            ArrowType::Boolean => Self::from(native != [0]),
            ArrowType::Int { signed: true, .. } => Self::from(signed()),
            ArrowType::Int { signed: false, .. } => Self::from(little_endian(native)),
            ArrowType::Float16 => Self::float(FloatWidth::Half, little_endian(native)),
            ArrowType::Float32 => Self::float(FloatWidth::Single, little_endian(native)),
            ArrowType::Float64 => Self::float(FloatWidth::Double, little_endian(native)),
            ArrowType::Decimal { scale, .. } => match native.try_into() {
                Ok(wide) => Self::decimal(i128::from_le_bytes(wide), scale)?,
                Err(_) => Self::wide_decimal(BigInt::from_signed_bytes_le(native), scale)?,
            },
            ArrowType::Date32 => Self::date(signed() as i32),
            ArrowType::Date64 => {
                let nanos = signed() * TimeUnit::Millis.nanos();
                let days = i32::try_from(nanos / NANOS_PER_DAY).ok().filter(|_| nanos % NANOS_PER_DAY == 0);
                Self::date(days.ok_or_else(|| error!(InvalidArgument, "the date64 value {} is not a date", signed()))?)
            }
            ArrowType::Time { unit, .. } => Self::time(signed() as i64, unit),
            ArrowType::Timestamp { unit } => Self::timestamp(signed(), unit),
            ArrowType::Utf8 => Self::string(native),
            ArrowType::Binary | ArrowType::FixedSizeBinary { .. } => Self::binary(native),
            other => return Err(error!(Unsupported, "Arrow's {other:?} is not a type of literal")),
        })
    }

    fn float(width: FloatWidth, bits: u64) -> Self {
        Self(Value::Float { value: width.value_of_bits(bits), width })
    }

    fn wide_decimal(unscaled: BigInt, scale: i32) -> Result<Self> {
        let narrow = Self::decimal(i128::try_from(&unscaled).unwrap_or(0), scale)?;
        if unscaled.bits() < 128 {
            return Ok(narrow);
        }
        Ok(Self(Value::WideNumber { unscaled: Box::new(unscaled), scale, may_be_cast: false }))
    }
}

impl Value {
    /// The value's type, for a message.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Null => "NULL".into(),
            Self::Boolean(_) => "a boolean".into(),
            Self::Number { .. } | Self::WideNumber { .. } => "a number".into(),
            Self::Float { value, .. } => format!("the float {value:?}"),
            Self::Date { .. } => "a date".into(),
            Self::Time { .. } => "a time".into(),
            Self::DuringDate { .. } | Self::Timestamp { .. } => "a timestamp".into(),
            Self::String(text) => format!("the string '{}'", String::from_utf8_lossy(&text[..text.len().min(60)])),
            Self::Binary(_) => "a binary value".into(),
            Self::Uuid(_) => "a UUID".into(),
            Self::Raw(plain) => format!("a raw value of {} bytes", plain.len()),
            Self::Untyped(readings) | Self::Readings(readings) => {
                readings.first().map_or("a literal with no reading".into(), Self::describe)
            }
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Scalar {
            fn from(value: $integer) -> Self {
                Self(Value::Number { unscaled: value.into(), scale: 0, may_be_cast: false })
            }
        }
    )*};
}
from_integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64);

impl From<bool> for Scalar {
    fn from(value: bool) -> Self {
        Self(Value::Boolean(value))
    }
}

impl From<f32> for Scalar {
    fn from(value: f32) -> Self {
        Self::float(FloatWidth::Single, value.to_bits().into())
    }
}

impl From<f64> for Scalar {
    fn from(value: f64) -> Self {
        Self::float(FloatWidth::Double, value.to_bits())
    }
}

impl From<&str> for Scalar {
    fn from(text: &str) -> Self {
        Self::string(text)
    }
}
