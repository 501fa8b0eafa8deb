//! The constants for physical types and time units.

use crate::Result;
use crate::error::error;
use crate::values::{PhysicalType, TimeUnit};

/// How a column's values are stored: one of the `PQSKIP_PHYSICAL_` constants, which are the format's numbers.
pub type pqskip_physical_type = i32;
pub const PQSKIP_PHYSICAL_BOOLEAN: pqskip_physical_type = 0;
pub const PQSKIP_PHYSICAL_INT32: pqskip_physical_type = 1;
pub const PQSKIP_PHYSICAL_INT64: pqskip_physical_type = 2;
pub const PQSKIP_PHYSICAL_INT96: pqskip_physical_type = 3;
pub const PQSKIP_PHYSICAL_FLOAT: pqskip_physical_type = 4;
pub const PQSKIP_PHYSICAL_DOUBLE: pqskip_physical_type = 5;
pub const PQSKIP_PHYSICAL_BYTE_ARRAY: pqskip_physical_type = 6;
pub const PQSKIP_PHYSICAL_FIXED_LEN_BYTE_ARRAY: pqskip_physical_type = 7;

/// The unit of a time or a timestamp: one of the `PQSKIP_UNIT_` constants.
pub type pqskip_time_unit = i32;
pub const PQSKIP_UNIT_SECONDS: pqskip_time_unit = 0;
pub const PQSKIP_UNIT_MILLIS: pqskip_time_unit = 1;
pub const PQSKIP_UNIT_MICROS: pqskip_time_unit = 2;
pub const PQSKIP_UNIT_NANOS: pqskip_time_unit = 3;

pub(crate) fn physical_type(code: pqskip_physical_type) -> Result<PhysicalType> {
    PhysicalType::from_code(code).ok_or_else(|| error!(InvalidArgument, "{code} is not a physical type"))
}

pub(crate) fn physical_type_code(physical: PhysicalType) -> pqskip_physical_type {
    match physical {
        PhysicalType::Boolean => PQSKIP_PHYSICAL_BOOLEAN,
        PhysicalType::Int32 => PQSKIP_PHYSICAL_INT32,
        PhysicalType::Int64 => PQSKIP_PHYSICAL_INT64,
        PhysicalType::Int96 => PQSKIP_PHYSICAL_INT96,
        PhysicalType::Float => PQSKIP_PHYSICAL_FLOAT,
        PhysicalType::Double => PQSKIP_PHYSICAL_DOUBLE,
        PhysicalType::ByteArray => PQSKIP_PHYSICAL_BYTE_ARRAY,
        PhysicalType::FixedLenByteArray => PQSKIP_PHYSICAL_FIXED_LEN_BYTE_ARRAY,
    }
}

pub(crate) fn time_unit(code: pqskip_time_unit) -> Result<TimeUnit> {
    match code {
        PQSKIP_UNIT_SECONDS => Ok(TimeUnit::Seconds),
        PQSKIP_UNIT_MILLIS => Ok(TimeUnit::Millis),
        PQSKIP_UNIT_MICROS => Ok(TimeUnit::Micros),
        PQSKIP_UNIT_NANOS => Ok(TimeUnit::Nanos),
        _ => Err(error!(InvalidArgument, "{code} is not a time unit")),
    }
}

pub(crate) fn time_unit_code(unit: TimeUnit) -> pqskip_time_unit {
    match unit {
        TimeUnit::Seconds => PQSKIP_UNIT_SECONDS,
        TimeUnit::Millis => PQSKIP_UNIT_MILLIS,
        TimeUnit::Micros => PQSKIP_UNIT_MICROS,
        TimeUnit::Nanos => PQSKIP_UNIT_NANOS,
    }
}
