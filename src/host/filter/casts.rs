//! Brings a column and what it is compared with to a common type, by DuckDB's rules.

use arrow_buffer::i256;
use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::keys::{Cast, Kind, Stored, parse_float, rank};
use crate::host::sql::time::{self, Moment, NANOS_PER_DAY, whole_micros};
use crate::host::sql::{Literal, Zone, literal};

/// The keys at or just below a literal, and at or just above it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) floor: i256,
    pub(super) ceiling: i256,
}

impl Place {
    fn at(key: i256) -> Self {
        Self { floor: key, ceiling: key }
    }

    /// The key that equals the literal, if one does.
    pub(super) fn key(self) -> Option<i256> {
        (self.floor == self.ceiling).then_some(self.floor)
    }
}

/// The type in which a column meets the literals of one test.
pub(super) struct Common<'a> {
    pub(super) cast: Cast,
    kind: Kind,
    /// How many places a quoted number is rounded to.
    places: i32,
    has_timestamp: bool,
    zone: &'a Zone,
}

impl<'a> Common<'a> {
    pub(super) fn of<'l>(kind: Kind, literals: impl Iterator<Item = &'l Literal>, zone: &'a Zone) -> Self {
        let (mut has_double, mut has_timestamp, mut has_instant, mut places) = (false, false, false, 0);
        for literal in literals {
            match literal {
                Literal::Double(_) => has_double = true,
                Literal::Number { scale, .. } => places = places.max(i32::from(*scale)),
                Literal::Timestamp { is_zoned, .. } => (has_timestamp, has_instant) = (true, has_instant || *is_zoned),
                _ => {}
            }
        }
        let (cast, kind) = match kind {
            Kind::Exact { scale } if has_double => (Cast::ToFloat { scale, is_single: false }, Kind::Double),
            Kind::Single if !has_double => (Cast::Float, Kind::Single),
            Kind::Single | Kind::Double => (Cast::Float, Kind::Double),
            Kind::Date { tick } | Kind::Timestamp { tick: tick @ 2.., is_instant: false } if has_instant => {
                (Cast::ToInstant { tick, zone: zone.clone() }, Kind::Timestamp { tick, is_instant: true })
            }
            _ => (Cast::None, kind),
        };
        Self { cast, kind, places, has_timestamp, zone }
    }

    /// Where `literal` lies among the keys. `None` if it cannot be compared with the column.
    pub(super) fn place(&self, literal: &Literal) -> Option<Place> {
        match (self.kind, literal) {
            (Kind::Boolean, Literal::Text(text)) => {
                literal::boolean(text).map(|value| Place::at(u8::from(value).key()))
            }
            (Kind::Boolean, _) => among_exact(literal, 0, None),
            (Kind::Exact { scale }, Literal::Text(text)) => {
                among_exact(&literal::number(text)?, scale, Some(scale.max(self.places)))
            }
            (Kind::Exact { scale }, _) => among_exact(literal, scale, None),
            (Kind::Single | Kind::Double, _) => {
                float(literal, self.kind == Kind::Single).map(|x| Place::at(rank(x).key()))
            }
            (Kind::Time { tick }, Literal::Text(text)) => {
                Some(self.among_ticks(cut(time::time_of_day(text)?.into(), tick), tick))
            }
            (Kind::Time { tick }, Literal::Time { nanos }) => {
                Some(self.among_ticks(whole_micros((*nanos).into()), tick))
            }
            (Kind::Date { tick }, Literal::Text(text)) if !self.has_timestamp => {
                Some(self.among_ticks(i128::from(Moment::parse(text)?.days()) * NANOS_PER_DAY, tick))
            }
            (Kind::Date { tick }, _) => Some(self.among_ticks(moment(literal, tick)?.wall, tick)),
            (Kind::Timestamp { tick, is_instant }, _) => {
                let moment = moment(literal, tick)?;
                let instant = || moment.instant().unwrap_or_else(|| self.zone.instants(moment.wall)[1]);
                let nanos = match (is_instant, literal) {
                    (false, Literal::Timestamp { is_zoned: true, .. }) => self.zone.wall(instant()),
                    (false, _) => moment.wall,
                    (true, _) if tick == 1 && literal.is_utc_to_nanos() => moment.wall,
                    (true, _) => instant(),
                };
                Some(self.among_ticks(nanos, tick))
            }
            _ => None,
        }
    }

    fn among_ticks(&self, nanos: i128, tick: i128) -> Place {
        let tick = if matches!(self.cast, Cast::None) { tick } else { 1 };
        Place { floor: Integer::div_floor(&nanos, &tick).key(), ceiling: Integer::div_ceil(&nanos, &tick).key() }
    }
}

/// The bytes that `literal` is to a column of text, blobs or UUIDs.
pub(super) fn bytes(literal: &Literal, kind: Kind) -> Option<Box<[u8]>> {
    match (kind, literal) {
        (Kind::Text, Literal::Text(text)) => Some(text.as_bytes().into()),
        (Kind::Blob, Literal::Text(text)) => literal::blob(text).map(Vec::into),
        (Kind::Uuid, Literal::Text(text)) => literal::uuid(text).map(Box::from),
        (Kind::Uuid, Literal::Uuid(bytes)) => Some(bytes[..].into()),
        (_, Literal::Blob(bytes)) => Some(bytes.clone()),
        _ => None,
    }
}

/// How two columns that hold no bytes become keys of one type, if they can.
pub(super) fn for_pair(left: Kind, right: Kind, zone: &Zone) -> Option<[Cast; 2]> {
    let cast = |kind, other| match (kind, other) {
        (Kind::Boolean, Kind::Boolean) => Some(Cast::None),
        (Kind::Exact { scale }, Kind::Exact { scale: other }) => {
            i256::from_i128(10).checked_pow((other - scale).max(0) as u32).map(Cast::Times)
        }
        (Kind::Exact { scale }, Kind::Single | Kind::Double) => {
            Some(Cast::ToFloat { scale, is_single: other == Kind::Single })
        }
        (Kind::Single | Kind::Double, Kind::Exact { .. } | Kind::Single | Kind::Double) => Some(Cast::Float),
        // As for a literal, DuckDB applies no zone here.
        (Kind::Date { tick } | Kind::Timestamp { tick: tick @ 2.., .. }, Kind::Timestamp { tick: 1, .. }) => {
            Some(Cast::Times(tick.key()))
        }
        (
            Kind::Date { tick } | Kind::Timestamp { tick, is_instant: false },
            Kind::Timestamp { is_instant: true, .. },
        ) => Some(Cast::ToInstant { tick, zone: zone.clone() }),
        (Kind::Date { tick } | Kind::Timestamp { tick, .. }, Kind::Date { .. } | Kind::Timestamp { .. })
        | (Kind::Time { tick }, Kind::Time { .. }) => Some(Cast::Times(tick.key())),
        _ => None,
    };
    Some([cast(left, right)?, cast(right, left)?])
}

/// A string has nanoseconds only for a column that has them.
fn cut(nanos: i128, tick: i128) -> i128 {
    if tick == 1 { nanos } else { whole_micros(nanos) }
}

fn moment(literal: &Literal, tick: i128) -> Option<Moment> {
    Some(match *literal {
        Literal::Text(ref text) => {
            Moment::parse(text).map(|moment| Moment { wall: cut(moment.wall, tick), ..moment })?
        }
        Literal::Date { days } | Literal::OffsetDate { days, .. } => Moment::midnight(days),
        Literal::Timestamp { wall, offset, is_zoned, has_nanos } => {
            Moment { wall: if has_nanos { wall } else { whole_micros(wall) }, offset: offset.filter(|_| is_zoned) }
        }
        _ => return None,
    })
}

fn float(literal: &Literal, is_single: bool) -> Option<f64> {
    match literal {
        Literal::Text(text) | Literal::LongNumber(text) => parse_float(text.trim(), is_single),
        Literal::Number { unscaled, scale } if is_single => parse_float(&format!("{unscaled}e-{scale}"), true),
        _ => literal.as_double(),
    }
}

/// Places a number among the unscaled values of a column, after rounding it to so many `places`.
fn among_exact(literal: &Literal, scale: i32, places: Option<i32>) -> Option<Place> {
    let (mut unscaled, mut from) = match *literal {
        Literal::Number { unscaled, scale: from } if i32::from(from) == scale => {
            return Some(Place::at(unscaled.key()));
        }
        Literal::Number { unscaled, scale } => (BigInt::from(unscaled), i32::from(scale)),
        Literal::Boolean(value) => (BigInt::from(u8::from(value)), 0),
        Literal::LongNumber(ref text) => {
            literal::digits(text).and_then(|(digits, scale)| Some((digits.parse().ok()?, scale)))?
        }
        _ => return None,
    };
    let power = |exponent: i32| BigInt::from(10).pow(exponent.max(0) as u32);
    if let Some(places) = places.filter(|&places| places < from) {
        // Halves go away from zero.
        let half = BigInt::from_biguint(unscaled.sign(), power(from - places).magnitude() / 2u8);
        (unscaled, from) = ((unscaled + half) / power(from - places), places);
    }
    let (numerator, denominator) = (unscaled * power(scale - from), power(from - scale));
    Some(Place {
        floor: narrowed(&numerator.div_floor(&denominator)),
        ceiling: narrowed(&Integer::div_ceil(&numerator, &denominator)),
    })
}

/// No decimal has more than 76 digits, so a number that is cut to the range of a key still lies beyond them all.
fn narrowed(number: &BigInt) -> i256 {
    let beyond = if number.sign() == Sign::Minus { i256::MIN + i256::ONE } else { i256::MAX - i256::ONE };
    let fits = number.bits() < 255;
    fits.then(|| i256::from_string(&number.to_string())).flatten().unwrap_or(beyond)
}

/// Whether a column's value that is cast to text equals `text` just where it equals `text` cast to its type.
pub(super) fn is_as_printed(text: &str, kind: Kind) -> bool {
    match kind {
        Kind::Text => true,
        Kind::Exact { scale: 0 } => text.parse::<i128>().is_ok_and(|integer| integer.to_string() == text),
        Kind::Date { .. } => text.len() == "1970-01-01".len(),
        Kind::Uuid => literal::uuid(text).is_some_and(|bytes| uuid::Uuid::from_bytes(bytes).to_string() == text),
        Kind::Blob => text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && !b"\\'\"".contains(&byte)),
        _ => false,
    }
}
