//! The values that a column can hold: how their PLAIN bytes become keys, and how keys are hashed.

use num_bigint::BigInt;

use super::Key;
use super::float::{FloatWidth, NEGATIVE_ZERO};
use crate::footer::{ColumnType, LogicalType};
use crate::limits::MAX_DECIMAL_DIGITS;
use crate::sbbf;
use crate::values::{PhysicalType, TimeUnit};

pub(super) const NANOS_PER_DAY: i128 = 86_400_000_000_000;
const JULIAN_DAY_OF_1970: i128 = 2_440_588;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Domain {
    storage: Storage,
    pub(crate) meaning: Meaning,
    /// Whether a timestamp is adjusted to UTC. `None` for INT96, which readers take either way, and for other types.
    pub(super) is_utc: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Storage {
    Boolean,
    LittleEndian {
        width: usize,
        signed: bool,
    },
    /// Two's complement. A BYTE_ARRAY has no width, and may repeat its sign byte.
    BigEndian {
        width: Option<usize>,
    },
    Int96,
    Float(FloatWidth),
    Bytes {
        width: Option<usize>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Boolean,
    Integer,
    Decimal {
        scale: i32,
    },
    Float(FloatWidth),
    Date,
    Time(TimeUnit),
    Timestamp(TimeUnit),
    /// Text or binary, which compare alike.
    Bytes,
    Uuid,
}

impl Domain {
    /// The domain of a column. `None` if its annotation is unknown or does not fit its physical type.
    pub(crate) fn of(column: ColumnType) -> Option<Self> {
        use {LogicalType as L, PhysicalType as P};
        let width = column.width();
        let integer = |signed| Some(Storage::LittleEndian { width: width?, signed });
        let float = |width| (Storage::Float(width), Meaning::Float(width));
        let (storage, meaning) = match (column.physical, column.logical) {
            (P::Boolean, L::None) => (Storage::Boolean, Meaning::Boolean),
            (P::Int32 | P::Int64, L::None) => (integer(true)?, Meaning::Integer),
            (P::Int32, L::Integer { bits: ..=32, signed }) | (P::Int64, L::Integer { bits: 64, signed }) => {
                (integer(signed)?, Meaning::Integer)
            }
            (_, L::Decimal { scale, .. }) if u64::from(scale.unsigned_abs()) > MAX_DECIMAL_DIGITS => return None,
            (P::Int32 | P::Int64, L::Decimal { scale, .. }) => (integer(true)?, Meaning::Decimal { scale }),
            (P::ByteArray | P::FixedLenByteArray, L::Decimal { scale, .. })
                if width.is_none_or(|width| (1..=MAX_DECIMAL_DIGITS).contains(&(width as u64))) =>
            {
                (Storage::BigEndian { width }, Meaning::Decimal { scale })
            }
            (P::Int32, L::Date) => (integer(true)?, Meaning::Date),
            (P::Int32, L::Time { unit: unit @ TimeUnit::Millis, .. })
            | (P::Int64, L::Time { unit: unit @ (TimeUnit::Micros | TimeUnit::Nanos), .. }) => {
                (integer(true)?, Meaning::Time(unit))
            }
            (P::Int64, L::Timestamp { unit, .. }) => (integer(true)?, Meaning::Timestamp(unit)),
            (P::Int96, L::None) => (Storage::Int96, Meaning::Timestamp(TimeUnit::Nanos)),
            (P::Float, L::None) => float(FloatWidth::Single),
            (P::Double, L::None) => float(FloatWidth::Double),
            (P::FixedLenByteArray, L::Float16) if column.length == 2 => float(FloatWidth::Half),
            (P::FixedLenByteArray, L::Uuid) if column.length == 16 => (Storage::Bytes { width }, Meaning::Uuid),
            (P::ByteArray | P::FixedLenByteArray, L::None | L::String | L::Enum | L::Json | L::Bson) => {
                (Storage::Bytes { width }, Meaning::Bytes)
            }
            _ => return None,
        };
        let is_utc = if let L::Timestamp { utc, .. } = column.logical { Some(utc) } else { None };
        Some(Self { storage, meaning, is_utc })
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.meaning, Meaning::Float(_))
    }

    pub(super) fn is_int96(self) -> bool {
        self.storage == Storage::Int96
    }

    pub(crate) fn is_signed_integer(self) -> bool {
        matches!(self.storage, Storage::LittleEndian { signed: true, .. })
    }

    /// Widens bounds so that a float's zero stands for both zeros.
    pub(crate) fn with_both_zeros(self, min: Key, max: Key) -> (Key, Key) {
        let widen = |bound, from, to| if self.is_float() && bound == Key::Int(from) { Key::Int(to) } else { bound };
        (widen(min, 0, NEGATIVE_ZERO), widen(max, NEGATIVE_ZERO, 0))
    }

    /// The key of a PLAIN value. `None` for NaN, and for bytes of a length that no number of this type has.
    pub(crate) fn decode(self, plain: &[u8]) -> Option<Key> {
        let unsigned = |width| (plain.len() == width).then(|| little_endian(plain));
        Some(match self.storage {
            Storage::Boolean => Key::Int(unsigned(1).filter(|&value| value <= 1)?.into()),
            Storage::LittleEndian { width, signed: false } => Key::Int(unsigned(width)?.into()),
            Storage::LittleEndian { width, signed: true } => Key::Int(sign_extend(unsigned(width)?, width)),
            Storage::BigEndian { .. } if plain.is_empty() => return None,
            Storage::BigEndian { .. } => Key::from_big_endian(plain),
            Storage::Int96 => Key::Int(int96_nanos(plain.try_into().ok()?)),
            Storage::Float(width) => Key::Int(width.rank_of_bits(unsigned(width as usize)?)?),
            Storage::Bytes { .. } => plain.into(),
        })
    }

    /// Puts the PLAIN bytes of `key` in `plain`. `None` if the column cannot hold it.
    pub(crate) fn encode(self, key: &Key, plain: &mut Vec<u8>) -> Option<()> {
        plain.clear();
        match self.storage {
            Storage::Boolean => plain.push(u8::try_from(key.as_i128()?).ok().filter(|&value| value <= 1)?),
            Storage::LittleEndian { width, signed } => {
                let value = key.as_i128().filter(|value| integer_range(width, signed).contains(value))?;
                plain.extend_from_slice(&value.to_le_bytes()[..width]);
            }
            Storage::BigEndian { width } => {
                let (small, large);
                let bytes = without_sign_padding(match key {
                    Key::BelowI128(value) | Key::AboveI128(value) => {
                        large = value.to_signed_bytes_be();
                        &large
                    }
                    _ => {
                        small = key.as_i128()?.to_be_bytes();
                        &small
                    }
                });
                plain.resize(width.unwrap_or(bytes.len()).checked_sub(bytes.len())?, sign_byte(bytes[0]));
                plain.extend_from_slice(bytes);
            }
            Storage::Int96 => plain.extend_from_slice(&int96(key.as_i128()?, 0)?),
            Storage::Float(width) => {
                plain.extend_from_slice(&width.bits_of_rank(key.as_i128()?).to_le_bytes()[..width as usize]);
            }
            Storage::Bytes { width } => {
                plain.extend_from_slice(key.as_bytes().filter(|bytes| width.is_none_or(|width| width == bytes.len()))?);
            }
        }
        Some(())
    }

    /// The least and the greatest key that the column can hold, where its storage limits them.
    pub(super) fn range(self) -> Option<(Key, Key)> {
        match self.storage {
            Storage::Boolean => Some((Key::Int(0), Key::Int(1))),
            Storage::LittleEndian { width, signed } => {
                let (least, greatest) = integer_range(width, signed).into_inner();
                Some((least.into(), greatest.into()))
            }
            Storage::BigEndian { width: Some(width) } => {
                let half = BigInt::from(1) << (width * 8 - 1);
                Some(((-&half).into(), (half - 1i32).into()))
            }
            _ => None,
        }
    }

    /// Whether [`index_hash`](Self::index_hash) is just the hash of the PLAIN bytes.
    pub(crate) fn index_hashes_plain_bytes(self) -> bool {
        !matches!(self.storage, Storage::Int96 | Storage::BigEndian { width: None })
    }

    /// The hash of a PLAIN value in a sidecar. Where a value has several spellings, they all get the same one.
    pub(crate) fn index_hash(self, plain: &[u8]) -> u64 {
        match (self.storage, plain.try_into()) {
            // Arrow readers wrap a far-off INT96 into 64 bits, so that is all that a builder can be sure to see.
            (Storage::Int96, Ok(int96)) => sbbf::hash(&(int96_nanos(int96) as i64).to_le_bytes()),
            (Storage::BigEndian { width: None }, _) => sbbf::hash(without_sign_padding(plain)),
            _ => sbbf::hash(plain),
        }
    }

    /// For INT96, the hashes that a writer may have put in its filter for `key`. Before 1970, some count back
    /// from the next midnight.
    pub(crate) fn int96_filter_hashes(self, key: &Key) -> Option<[u64; 2]> {
        let nanos = key.as_i128().filter(|_| self.is_int96())?;
        Some([0, 1].map(|days_on| sbbf::hash(&int96(nanos, days_on).unwrap_or_default())))
    }
}

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(super) fn sign_extend(value: u64, width: usize) -> i128 {
    let unused = 64 - width * 8;
    i128::from((value << unused) as i64 >> unused)
}

fn integer_range(width: usize, signed: bool) -> std::ops::RangeInclusive<i128> {
    let count = 1i128 << (width * 8);
    if signed { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
}

fn sign_byte(first: u8) -> u8 {
    (first as i8 >> 7) as u8
}

fn without_sign_padding(mut bytes: &[u8]) -> &[u8] {
    while let [first, second, ..] = *bytes
        && first == sign_byte(second)
    {
        bytes = &bytes[1..];
    }
    // Readers take no bytes for zero.
    if bytes.is_empty() { &[0] } else { bytes }
}

/// Nanoseconds since 1970.
pub(super) fn int96_nanos(plain: &[u8; 12]) -> i128 {
    let (nanos, day) = plain.split_at(8);
    (sign_extend(little_endian(day), 4) - JULIAN_DAY_OF_1970) * NANOS_PER_DAY + sign_extend(little_endian(nanos), 8)
}

/// An instant as an INT96, counted from the midnight `days_on` days after the one before it.
fn int96(nanos: i128, days_on: i128) -> Option<[u8; 12]> {
    let day = i32::try_from(nanos.div_euclid(NANOS_PER_DAY) + days_on + JULIAN_DAY_OF_1970).ok()?;
    let mut plain = [0; 12];
    plain[..8].copy_from_slice(&((nanos.rem_euclid(NANOS_PER_DAY) - days_on * NANOS_PER_DAY) as i64).to_le_bytes());
    plain[8..].copy_from_slice(&day.to_le_bytes());
    Some(plain)
}
