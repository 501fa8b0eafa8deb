//! Arrow's format strings.

use crate::Result;
use crate::error::error;
use crate::values::TimeUnit;

/// The type of an Arrow array's values, seen through a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArrowType {
    /// Only nulls.
    Null,
    /// True or false.
    Boolean,
    /// An integer.
    Int {
        /// 1, 2, 4 or 8.
        bytes: usize,
        /// Whether it has a sign.
        signed: bool,
    },
    /// An IEEE 754 half.
    Float16,
    /// An IEEE 754 single.
    Float32,
    /// An IEEE 754 double.
    Float64,
    /// A signed integer, divided by ten to the power of `scale`.
    Decimal {
        /// 4, 8, 16 or 32.
        bytes: usize,
        /// Digits after the point. It may be negative.
        scale: i32,
    },
    /// Days since 1970, in 4 bytes.
    Date32,
    /// Milliseconds since 1970, in 8 bytes.
    Date64,
    /// A time of day.
    Time {
        /// 4 or 8.
        bytes: usize,
        /// What it counts.
        unit: TimeUnit,
    },
    /// Time since 1970, in 8 bytes.
    Timestamp {
        /// What it counts.
        unit: TimeUnit,
    },
    /// A length of time, in 8 bytes.
    Duration {
        /// What it counts.
        unit: TimeUnit,
    },
    /// Text, in its plain, large or view form. It is not checked to be UTF-8.
    Utf8,
    /// Bytes, in their plain, large or view form.
    Binary,
    /// Bytes of one length.
    FixedSizeBinary {
        /// The length.
        bytes: usize,
    },
    /// A list, in its plain, large, fixed-size or view form.
    List,
}

/// How a type's buffers are arranged. An offset's `width` is 4 or 8 bytes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Storage {
    Nulls,
    Bits,
    Fixed { width: usize },
    Offsets { width: usize },
    Views,
    List(ListStorage),
}

/// How a list's rows map to its child's.
#[derive(Clone, Copy, Debug)]
pub(super) enum ListStorage {
    Offsets { width: usize },
    Views { width: usize },
    Fixed { size: usize },
}

pub(super) fn parse(format: &str) -> Result<(ArrowType, Storage)> {
    known(format).ok_or_else(|| error!(Unsupported, "the Arrow type with format \"{format}\" is not supported"))
}

fn known(format: &str) -> Option<(ArrowType, Storage)> {
    use ArrowType::*;
    let fixed = |data_type, width| (data_type, Storage::Fixed { width });
    let int = |bytes, signed| fixed(Int { bytes, signed }, bytes);
    let time = |bytes, unit| fixed(Time { bytes, unit }, bytes);
    let list = |storage| (List, Storage::List(storage));
    Some(match format.as_bytes() {
        b"n" => (Null, Storage::Nulls),
        b"b" => (Boolean, Storage::Bits),
        b"c" | b"C" => int(1, format == "c"),
        b"s" | b"S" => int(2, format == "s"),
        b"i" | b"I" => int(4, format == "i"),
        b"l" | b"L" => int(8, format == "l"),
        b"e" => fixed(Float16, 2),
        b"f" => fixed(Float32, 4),
        b"g" => fixed(Float64, 8),
        b"u" => (Utf8, Storage::Offsets { width: 4 }),
        b"U" => (Utf8, Storage::Offsets { width: 8 }),
        b"vu" => (Utf8, Storage::Views),
        b"z" => (Binary, Storage::Offsets { width: 4 }),
        b"Z" => (Binary, Storage::Offsets { width: 8 }),
        b"vz" => (Binary, Storage::Views),
        [b'w', b':', ..] => format[2..].parse().map(|bytes| fixed(FixedSizeBinary { bytes }, bytes)).ok()?,
        [b'd', b':', ..] => decimal(&format[2..]).map(|(bytes, scale)| fixed(Decimal { bytes, scale }, bytes))?,
        b"tdD" => fixed(Date32, 4),
        b"tdm" => fixed(Date64, 8),
        [b't', b't', code @ (b's' | b'm')] => time(4, unit(*code)?),
        [b't', b't', code] => time(8, unit(*code)?),
        [b't', b's', code, b':', ..] => fixed(Timestamp { unit: unit(*code)? }, 8),
        [b't', b'D', code] => fixed(Duration { unit: unit(*code)? }, 8),
        b"+l" => list(ListStorage::Offsets { width: 4 }),
        b"+L" => list(ListStorage::Offsets { width: 8 }),
        b"+vl" => list(ListStorage::Views { width: 4 }),
        b"+vL" => list(ListStorage::Views { width: 8 }),
        [b'+', b'w', b':', ..] => list(ListStorage::Fixed { size: format[3..].parse().ok()? }),
        _ => return None,
    })
}

fn unit(code: u8) -> Option<TimeUnit> {
    match code {
        b's' => Some(TimeUnit::Seconds),
        b'm' => Some(TimeUnit::Millis),
        b'u' => Some(TimeUnit::Micros),
        b'n' => Some(TimeUnit::Nanos),
        _ => None,
    }
}

/// The width in bytes and the scale, from `precision,scale` or `precision,scale,bits`.
fn decimal(parameters: &str) -> Option<(usize, i32)> {
    let (_precision, rest) = parameters.split_once(',')?;
    let (scale, bits) = rest.split_once(',').unwrap_or((rest, "128"));
    let bits: usize = bits.parse().ok().filter(|bits| [32, 64, 128, 256].contains(bits))?;
    Some((bits / 8, scale.parse().ok()?))
}
