//! What a column's stored values mean.

use std::fmt;

use crate::error::ensure;
use crate::thrift::{self, Malformed, Reader};
use crate::values::{BinaryView, PhysicalType, TimeUnit};

/// A leaf's annotation, from its logical type or, without one, its legacy converted type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the format's own names")]
pub enum LogicalType {
    /// The physical type says it all.
    None,
    String,
    Enum,
    Json,
    Bson,
    Uuid,
    Float16,
    Integer {
        bits: u8,
        signed: bool,
    },
    Decimal {
        precision: i32,
        scale: i32,
    },
    Date,
    Time {
        unit: TimeUnit,
        utc: bool,
    },
    Timestamp {
        unit: TimeUnit,
        utc: bool,
    },
    /// One whose values pqskip does not compare, such as INTERVAL or GEOMETRY, or one newer than this release.
    Other,
}

/// How a leaf's values are stored, and what they mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ColumnType {
    /// How they are stored.
    pub physical: PhysicalType,
    /// The length of a FIXED_LEN_BYTE_ARRAY, and 0 for every other type.
    pub length: u32,
    /// What they mean.
    pub logical: LogicalType,
}

/// A schema element's annotation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Annotation {
    Leaf(LogicalType),
    List,
    Map,
    /// Meant for the entries of a map, but old writers also put it on the map itself.
    MapKeyValue,
    Interval,
    /// The format's UNKNOWN, for a column that is always null.
    Null,
}

const OTHER: Annotation = Annotation::Leaf(LogicalType::Other);

impl Annotation {
    /// Reads the `LogicalType` union.
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        let mut annotation = None;
        reader.fields(|reader, id, kind| {
            let member = if kind == thrift::STRUCT {
                Self::read_member(reader, id)?
            } else {
                reader.skip(kind).map(|()| OTHER)?
            };
            annotation = Some(if annotation.is_none() { member } else { OTHER });
            Ok::<_, Malformed>(())
        })?;
        Ok(annotation.unwrap_or(OTHER))
    }

    fn read_member(reader: &mut Reader<'_>, member: i32) -> Result<Self, Malformed> {
        // No member has more than two fields, so one pass reads them all.
        let (mut numbers, mut flag, mut unit) = ([None; 2], None, None);
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1 | 2, thrift::I32) => numbers[id as usize - 1] = Some(reader.i32()?),
                (1, thrift::I8) => numbers[0] = Some(i32::from(reader.byte()?)),
                (1 | 2, thrift::TRUE | thrift::FALSE) => flag = Some(kind == thrift::TRUE),
                (2, thrift::STRUCT) => {
                    unit = match reader.union_tag()? {
                        Some(1) => Some(TimeUnit::Millis),
                        Some(2) => Some(TimeUnit::Micros),
                        Some(3) => Some(TimeUnit::Nanos),
                        _ => None,
                    }
                }
                _ => reader.skip(kind)?,
            }
            Ok::<_, Malformed>(())
        })?;
        Ok(Self::Leaf(match (member, numbers, flag, unit) {
            (1, ..) => LogicalType::String,
            (2, ..) => return Ok(Self::Map),
            (3, ..) => return Ok(Self::List),
            (4, ..) => LogicalType::Enum,
            (5, [Some(scale), Some(precision)], ..) => LogicalType::Decimal { precision, scale },
            (6, ..) => LogicalType::Date,
            (7, _, Some(utc), Some(unit)) => LogicalType::Time { unit, utc },
            (8, _, Some(utc), Some(unit)) => LogicalType::Timestamp { unit, utc },
            (10, [Some(bits @ (8 | 16 | 32 | 64)), _], Some(signed), _) => {
                LogicalType::Integer { bits: bits as u8, signed }
            }
            (11, ..) => return Ok(Self::Null),
            (12, ..) => LogicalType::Json,
            (13, ..) => LogicalType::Bson,
            (14, ..) => LogicalType::Uuid,
            (15, ..) => LogicalType::Float16,
            _ => LogicalType::Other,
        }))
    }

    /// The meaning of a legacy `ConvertedType`.
    pub(super) fn converted(code: i32, precision: Option<i32>, scale: Option<i32>) -> Self {
        Self::Leaf(match (code, precision) {
            (0, _) => LogicalType::String,
            (1, _) => return Self::Map,
            (2, _) => return Self::MapKeyValue,
            (3, _) => return Self::List,
            (4, _) => LogicalType::Enum,
            (5, Some(precision)) => LogicalType::Decimal { precision, scale: scale.unwrap_or(0) },
            (6, _) => LogicalType::Date,
            (7, _) => LogicalType::Time { unit: TimeUnit::Millis, utc: true },
            (8, _) => LogicalType::Time { unit: TimeUnit::Micros, utc: true },
            (9, _) => LogicalType::Timestamp { unit: TimeUnit::Millis, utc: true },
            (10, _) => LogicalType::Timestamp { unit: TimeUnit::Micros, utc: true },
            (11..=14, _) => LogicalType::Integer { bits: 8 << (code - 11), signed: false },
            (15..=18, _) => LogicalType::Integer { bits: 8 << (code - 15), signed: true },
            (19, _) => LogicalType::Json,
            (20, _) => LogicalType::Bson,
            (21, _) => return Self::Interval,
            _ => LogicalType::Other,
        })
    }
}

impl ColumnType {
    pub(super) fn new(physical: PhysicalType, length: u32, logical: LogicalType) -> Self {
        // Some writers spell out what a bare INT32 or INT64 means. That is no difference between two files.
        let logical = match (physical, logical) {
            (PhysicalType::Int32, LogicalType::Integer { bits: 32, signed: true })
            | (PhysicalType::Int64, LogicalType::Integer { bits: 64, signed: true }) => LogicalType::None,
            _ => logical,
        };
        Self { physical, length: if physical == PhysicalType::FixedLenByteArray { length } else { 0 }, logical }
    }

    /// The length of every PLAIN value, taking a BOOLEAN as one byte. `None` for BYTE_ARRAY.
    pub(crate) fn width(self) -> Option<usize> {
        match self.physical {
            PhysicalType::Boolean => Some(1),
            PhysicalType::Int32 | PhysicalType::Float => Some(4),
            PhysicalType::Int64 | PhysicalType::Double => Some(8),
            PhysicalType::Int96 => Some(12),
            PhysicalType::ByteArray => None,
            PhysicalType::FixedLenByteArray => Some(self.length as usize),
        }
    }

    /// Refuses a view whose values cannot be PLAIN values of this type.
    pub(crate) fn check_width(self, values: &BinaryView<'_>) -> crate::Result<()> {
        match self.width() {
            Some(width) if values.as_fixed().is_none_or(|(_, given)| given != width) => {
                values.try_for_each_value(|value| {
                    ensure!(
                        value.len() == width,
                        InvalidArgument,
                        "a value of {} bytes was given for a leaf of {self}",
                        value.len()
                    );
                    Ok(())
                })
            }
            _ => Ok(()),
        }
    }

    /// Whether values are byte arrays, of any length or a fixed one.
    pub(crate) fn is_byte_array(self) -> bool {
        matches!(self.physical, PhysicalType::ByteArray | PhysicalType::FixedLenByteArray)
    }

    pub(crate) fn is_decimal(self) -> bool {
        matches!(self.logical, LogicalType::Decimal { .. })
    }
}

impl fmt::Display for ColumnType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.physical)?;
        if self.physical == PhysicalType::FixedLenByteArray {
            write!(f, "({})", self.length)?;
        }
        let clock = |name: &str, unit: TimeUnit, utc: bool| {
            format!("{name}({}{})", format!("{unit:?}").to_uppercase(), if utc { ", UTC" } else { "" })
        };
        let annotation = match self.logical {
            LogicalType::None => return Ok(()),
            LogicalType::Integer { bits, signed } => format!("{}INT{bits}", if signed { "" } else { "U" }),
            LogicalType::Decimal { precision, scale } => format!("DECIMAL({precision}, {scale})"),
            LogicalType::Time { unit, utc } => clock("TIME", unit, utc),
            LogicalType::Timestamp { unit, utc } => clock("TIMESTAMP", unit, utc),
            plain => format!("{plain:?}").to_uppercase(),
        };
        write!(f, " {annotation}")
    }
}
