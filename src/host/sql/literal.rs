//! The values that a clause holds or is given.

use std::fmt;

use super::time::Moment;
use crate::host::Failure;
use crate::limits::MAX_DECIMAL_DIGITS;
use crate::predicate::Scalar;

/// A value in a clause, or one that is bound to it as a parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Literal {
    /// NULL.
    Null,
    /// TRUE or FALSE.
    Boolean(bool),
    /// An exact number, from [`integer`](Self::integer) or [`decimal`](Self::decimal).
    #[non_exhaustive]
    Number {
        /// Its digits.
        unscaled: i128,
        /// How many of them follow the point.
        scale: u8,
    },
    /// The same, if it has more than 38 digits or is a negative zero.
    #[non_exhaustive]
    LongNumber(Box<str>),
    /// A double, which is what a number with an exponent is.
    Double(f64),
    /// A quoted string. It is read as the type of the column that it meets.
    Text(Box<str>),
    /// Bytes.
    Blob(Box<[u8]>),
    /// A UUID, with its bytes in the order of its text.
    Uuid([u8; 16]),
    /// A date.
    Date {
        /// Since 1970.
        days: i32,
    },
    /// A DATE that is written with a time and an offset, which put it on another day in UTC.
    #[non_exhaustive]
    OffsetDate {
        /// As it is written.
        days: i32,
        /// With the offset applied.
        days_in_utc: i32,
    },
    /// A time of day.
    Time {
        /// Since midnight.
        nanos: i64,
    },
    /// A timestamp, from [`wall_clock`](Self::wall_clock) or [`instant`](Self::instant).
    #[non_exhaustive]
    Timestamp {
        /// Nanoseconds since 1970, with the offset dropped.
        wall: i128,
        /// In seconds.
        offset: Option<i32>,
        /// Whether it is a TIMESTAMPTZ.
        is_zoned: bool,
        /// Whether its type has nanoseconds. SQL's have microseconds.
        has_nanos: bool,
    },
}

/// No column holds a time this far off, and the margin keeps the arithmetic on it from overflowing.
const FAR_NANOS: i128 = 1 << 96;
const MAX_SHORT_DIGITS: usize = 38;

impl Literal {
    /// An integer.
    pub fn integer(value: i128) -> Self {
        Self::Number { unscaled: value, scale: 0 }
    }

    /// The exact number that `text` spells, such as `-12.50` or `1E+3`.
    pub fn decimal(text: &str) -> Result<Self, Failure> {
        // Some engines order floats by the sign of a zero, so that sign stays in the text.
        let has_its_sign = |unscaled: &i128| *unscaled != 0 || !text.starts_with('-');
        if let Some(integer) = text.parse().ok().filter(has_its_sign) {
            return Ok(Self::integer(integer));
        }
        Scalar::number(text).map_err(Failure::usage)?;
        let Some((digits, scale)) = digits(text) else { return Ok(Self::LongNumber(text.into())) };
        let is_short = digits.trim_start_matches(['-', '+']).len().max(scale as usize) <= MAX_SHORT_DIGITS;
        Ok(match digits.parse().ok().filter(has_its_sign) {
            Some(unscaled) if is_short => Self::Number { unscaled, scale: scale as u8 },
            _ => Self::LongNumber(text.into()),
        })
    }

    /// A timestamp with no time zone.
    pub fn wall_clock(nanos_since_1970: i128) -> Self {
        let wall = nanos_since_1970.clamp(-FAR_NANOS, FAR_NANOS);
        Self::Timestamp { wall, offset: None, is_zoned: false, has_nanos: true }
    }

    /// A timestamp in UTC.
    pub fn instant(nanos_since_1970: i128) -> Self {
        let wall = nanos_since_1970.clamp(-FAR_NANOS, FAR_NANOS);
        Self::Timestamp { wall, offset: Some(0), is_zoned: true, has_nanos: true }
    }

    pub(super) fn date(moment: Moment) -> Self {
        let (days, in_utc) = (moment.days(), moment.instant().map(|wall| Moment { wall, offset: None }.days()));
        in_utc
            .filter(|&other| other != days)
            .map_or(Self::Date { days }, |days_in_utc| Self::OffsetDate { days, days_in_utc })
    }

    pub(super) fn timestamp(Moment { wall, offset }: Moment, is_zoned: bool, has_nanos: bool) -> Self {
        Self::Timestamp { wall, offset, is_zoned, has_nanos }
    }

    /// Whether DuckDB reads it in UTC, whatever the session's zone, against instants in nanoseconds.
    pub(crate) fn is_utc_to_nanos(&self) -> bool {
        matches!(
            self,
            Self::Date { .. } | Self::OffsetDate { .. } | Self::Timestamp { is_zoned: false, has_nanos: false, .. }
        )
    }

    /// The nearest double, if this is a number.
    pub(crate) fn as_double(&self) -> Option<f64> {
        match self {
            Self::Number { unscaled, scale: 0 } => Some(*unscaled as f64),
            Self::Number { unscaled, scale } => format!("{unscaled}e-{scale}").parse().ok(),
            Self::LongNumber(text) => text.parse().ok(),
            Self::Double(value) => Some(*value),
            _ => None,
        }
    }
}

/// The signed digits of a valid number, and how many of them follow its point.
pub(crate) fn digits(number: &str) -> Option<(String, i32)> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scale = (fraction.len() as i32).checked_sub(exponent.parse().ok()?)?;
    // Only a zero is valid with an exponent past the limit.
    let zeros = u64::from(scale.min(0).unsigned_abs()).min(MAX_DECIMAL_DIGITS) as usize;
    Some((format!("{whole}{fraction}{}", "0".repeat(zeros)), scale.clamp(0, MAX_DECIMAL_DIGITS as i32)))
}

/// The boolean that DuckDB reads `text` as.
pub(crate) fn boolean(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let (is_true, is_false) = (is_one_of(["true", "t", "yes", "y", "1"]), is_one_of(["false", "f", "no", "n", "0"]));
    (is_true || is_false).then_some(is_true)
}

/// The exact number that `text` is.
pub(crate) fn number(text: &str) -> Option<Literal> {
    let text = text.trim();
    // Most strings fail here, before an error is made for them.
    text.parse::<f64>().ok().and_then(|_| Literal::decimal(text).ok())
}

/// The bytes that DuckDB reads `text` as, with its `\xAA` escapes.
pub(crate) fn blob(text: &str) -> Option<Vec<u8>> {
    let mut pieces = text.split('\\');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.strip_prefix('x')?.split_at_checked(2)?;
        bytes.extend(hex::decode(digits).ok()?);
        bytes.extend_from_slice(rest.as_bytes());
    }
    Some(bytes)
}

pub(crate) fn uuid(text: &str) -> Option<[u8; 16]> {
    uuid::Uuid::try_parse(text).ok().map(uuid::Uuid::into_bytes)
}

/// For a message.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Boolean(value) => write!(f, "{value}"),
            Self::Number { unscaled, scale: 0 } => write!(f, "{unscaled}"),
            Self::Number { .. } | Self::LongNumber(_) | Self::Double(_) => {
                write!(f, "{:?}", self.as_double().unwrap_or(f64::NAN))
            }
            Self::Text(text) => write!(f, "'{text:.60}'"),
            Self::Blob(_) => f.write_str("a blob"),
            Self::Uuid(_) => f.write_str("a UUID"),
            Self::Date { .. } | Self::OffsetDate { .. } => f.write_str("a date"),
            Self::Time { .. } => f.write_str("a time"),
            Self::Timestamp { .. } => f.write_str("a timestamp"),
        }
    }
}
