//! How Parquet stores values.

use std::fmt;

/// How a column's values are stored. The discriminants are the format's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicalType {
    /// One bit.
    Boolean = 0,
    /// 4 bytes, little-endian.
    Int32 = 1,
    /// 8 bytes, little-endian.
    Int64 = 2,
    /// A legacy timestamp: 8 bytes of nanoseconds, then 4 of Julian day.
    Int96 = 3,
    /// An IEEE 754 single.
    Float = 4,
    /// An IEEE 754 double.
    Double = 5,
    /// Bytes of any length.
    ByteArray = 6,
    /// Bytes of the length that the schema gives.
    FixedLenByteArray = 7,
}

impl PhysicalType {
    /// The type with this number in the format.
    pub(crate) fn from_code(code: i32) -> Option<Self> {
        use PhysicalType::*;
        let types = [Boolean, Int32, Int64, Int96, Float, Double, ByteArray, FixedLenByteArray];
        types.into_iter().find(|&physical| physical as i32 == code)
    }
}

impl fmt::Display for PhysicalType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Boolean => "BOOLEAN",
            Self::Int32 => "INT32",
            Self::Int64 => "INT64",
            Self::Int96 => "INT96",
            Self::Float => "FLOAT",
            Self::Double => "DOUBLE",
            Self::ByteArray => "BYTE_ARRAY",
            Self::FixedLenByteArray => "FIXED_LEN_BYTE_ARRAY",
        })
    }
}

/// The unit of a time or a timestamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimeUnit {
    /// Seconds. Arrow has them; Parquet does not.
    Seconds,
    /// Milliseconds.
    Millis,
    /// Microseconds.
    Micros,
    /// Nanoseconds.
    Nanos,
}

impl TimeUnit {
    /// Nanoseconds in one of this unit.
    pub(crate) fn nanos(self) -> i128 {
        match self {
            Self::Seconds => 1_000_000_000,
            Self::Millis => 1_000_000,
            Self::Micros => 1_000,
            Self::Nanos => 1,
        }
    }
}
