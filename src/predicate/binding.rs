//! Places a literal among the values that a column can hold.
//!
//! Engines disagree on how to compare values of two types. A binding covers every way that one is known to.

use std::cmp::Ordering;
use std::ops::{Add, Bound, Sub};

use num_bigint::BigInt;
use num_integer::Integer;

use super::domain::little_endian;
use super::float::{FloatWidth, NEGATIVE_ZERO, scale_float, scale_ratio};
use super::scalar::Value;
use super::{Domain, Key, Meaning, Scalar};
use crate::values::TimeUnit;

/// Engines turn a decimal into a float by a division or two, which may be off by this many floats.
const DECIMAL_CAST_ERROR: i128 = 4;
/// Unscaled values below this stay apart as doubles, even with that error.
const DISTINCT_AS_DOUBLES: u128 = 100_000_000_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Binding {
    Null,
    Nan,
    /// Every engine finds the literal equal to this value, above all before it and below all after it.
    Exact(Key),
    Inexact(Box<Inexact>),
    /// Any of these may be the one. There are two or more, and each is exact or inexact.
    Several(Box<[Binding]>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inexact {
    /// The first and the last value that may equal the literal. If none may, the first is the greater.
    pub(super) equal: (Key, Key),
    /// The greatest value that may be less than the literal.
    last_less: Key,
    /// The least value that may be greater than it.
    first_greater: Key,
}

impl Binding {
    /// Binds a literal, unless its type cannot be compared with the column's.
    pub(crate) fn of(literal: &Scalar, domain: Domain) -> Option<Self> {
        bind(&literal.0, domain)
    }

    /// The one value that the literal is, if the column can tell it from its neighbours.
    pub(super) fn surely_equal(self) -> Option<Key> {
        match self {
            Self::Exact(key) => Some(key),
            Self::Inexact(inexact) => {
                let between = inexact.last_less.as_i128()?.checked_add(1)?;
                (inexact.first_greater.as_i128()?.checked_sub(1)? == between).then_some(Key::Int(between))
            }
            Self::Null | Self::Nan | Self::Several(_) => None,
        }
    }

    /// The upper end of the values that may be less than the literal or, if `inclusive`, equal to it.
    pub(super) fn upper_end(self, inclusive: bool) -> Bound<Key> {
        match self {
            Self::Exact(key) if inclusive => Bound::Included(key),
            Self::Exact(key) => Bound::Excluded(key),
            Self::Inexact(inexact) if inclusive => Bound::Included(inexact.last_less.max(inexact.equal.1)),
            Self::Inexact(inexact) => Bound::Included(inexact.last_less),
            Self::Several(readings) => {
                outermost(readings.into_iter().map(|reading| reading.upper_end(inclusive)), Ordering::Greater)
            }
            Self::Null | Self::Nan => Bound::Unbounded,
        }
    }

    /// The lower end of the values that may be greater than the literal or, if `inclusive`, equal to it.
    pub(super) fn lower_end(self, inclusive: bool) -> Bound<Key> {
        match self {
            Self::Inexact(inexact) if inclusive => Bound::Included(inexact.first_greater.min(inexact.equal.0)),
            Self::Inexact(inexact) => Bound::Included(inexact.first_greater),
            Self::Several(readings) => {
                outermost(readings.into_iter().map(|reading| reading.lower_end(inclusive)), Ordering::Less)
            }
            symmetric => symmetric.upper_end(inclusive),
        }
    }

    /// A literal that may be any of `readings`. `None` if there are none, or if NULL or NaN is only one of them.
    fn any_of(readings: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut distinct = Vec::new();
        let mut add = |reading| {
            if !distinct.contains(&reading) {
                distinct.push(reading);
            }
        };
        for reading in readings {
            match reading {
                Self::Several(more) => more.into_iter().for_each(&mut add),
                reading => add(reading),
            }
        }
        if distinct.len() <= 1 {
            return distinct.pop();
        }
        let is_placed = |reading: &Self| !matches!(reading, Self::Null | Self::Nan);
        distinct.iter().all(is_placed).then(|| Self::Several(distinct.into()))
    }

    fn inexact<T: Into<Key>>(equal: (T, T), last_less: T, first_greater: T) -> Self {
        let equal = (equal.0.into(), equal.1.into());
        Self::Inexact(Box::new(Inexact { equal, last_less: last_less.into(), first_greater: first_greater.into() }))
    }

    /// A literal that is compared exactly, and lies from `floor` to `ceiling`.
    fn between<T>((floor, ceiling): (T, T)) -> Self
    where
        T: Into<Key> + Clone + PartialEq + Add<i128, Output = T> + Sub<i128, Output = T>,
    {
        if floor == ceiling {
            return Self::Exact(floor.into());
        }
        Self::inexact((ceiling.clone(), floor.clone()), ceiling - 1, floor + 1)
    }
}

/// The one of `ends` that lies furthest in the direction `outwards`.
fn outermost(ends: impl Iterator<Item = Bound<Key>>, outwards: Ordering) -> Bound<Key> {
    let further = |one: Bound<Key>, other: Bound<Key>| match (&one, &other) {
        (Bound::Included(a) | Bound::Excluded(a), Bound::Included(b) | Bound::Excluded(b)) => {
            if a.cmp(b) == outwards || a == b && matches!(one, Bound::Included(_)) { one } else { other }
        }
        _ => Bound::Unbounded,
    };
    ends.reduce(further).unwrap_or(Bound::Unbounded)
}

impl Scalar {
    /// The key of the very value that this is, with `None` inside for NaN. `None` if the column has no such value.
    pub(crate) fn as_stored(&self, domain: Domain) -> Option<Option<Key>> {
        match (&self.0, domain.meaning) {
            (Value::Float { value, .. }, Meaning::Float(_)) if value.is_nan() => Some(None),
            (&Value::Float { value, .. }, Meaning::Float(width)) => {
                let (floor, ceiling) = width.floor_and_ceiling(value);
                (floor == ceiling).then_some(Some(Key::Int(floor)))
            }
            // A reader that made a float of an exact number, or the reverse, may have rounded it.
            (Value::Float { .. }, _) | (_, Meaning::Float(_)) => None,
            _ => Binding::of(self, domain)?.surely_equal().map(Some),
        }
    }
}

fn bind(literal: &Value, domain: Domain) -> Option<Binding> {
    let scale = match domain.meaning {
        Meaning::Integer => Some(0),
        Meaning::Decimal { scale } => Some(scale),
        _ => None,
    };
    Some(match (literal, domain.meaning) {
        (Value::Null, _) => Binding::Null,
        (Value::Untyped(readings), _) => return readings.iter().find_map(|reading| bind(reading, domain)),
        (Value::Readings(readings), _) => Binding::any_of(readings.iter().filter_map(|value| bind(value, domain)))?,
        (Value::Raw(plain), Meaning::Float(width)) if plain.len() == width as usize => {
            among_floats(width.value_of_bits(little_endian(plain)), width, None)
        }
        (Value::Raw(plain), _) => Binding::Exact(domain.decode(plain)?),
        (&Value::Boolean(value), Meaning::Boolean) => Binding::Exact(Key::Int(value.into())),

        (&Value::Number { unscaled, scale: 0, .. }, Meaning::Float(width)) => {
            among_floats(unscaled as f64, width, Some(unscaled))
        }
        (Value::Number { unscaled, scale, .. }, Meaning::Float(width)) => {
            among_floats(nearest_double(unscaled, *scale)?, width, None)
        }
        (Value::WideNumber { unscaled, scale, .. }, Meaning::Float(width)) => {
            among_floats(nearest_double(unscaled, *scale)?, width, None)
        }
        (&Value::Number { unscaled, scale: from, may_be_cast }, meaning) => match rescale(unscaled, scale? - from) {
            Binding::Exact(Key::Int(exact)) if exact.unsigned_abs() < DISTINCT_AS_DOUBLES => {
                Binding::Exact(exact.into())
            }
            _ if may_be_cast => cast_number(&unscaled.into(), from, scale?, meaning)?,
            exact => exact,
        },
        (Value::WideNumber { unscaled, scale: from, may_be_cast: true }, meaning) => {
            cast_number(unscaled, *from, scale?, meaning)?
        }
        (Value::WideNumber { unscaled, scale: from, .. }, _) => {
            Binding::between(scale_ratio((**unscaled).clone(), BigInt::from(1), scale? - from))
        }

        (&Value::Float { value, width: literal_width }, Meaning::Float(width)) if literal_width < width => {
            among_wider_floats(value, literal_width, width)
        }
        (&Value::Float { value, .. }, Meaning::Float(width)) => among_floats(value, width, None),
        (&Value::Float { value, width }, meaning) => among_exact_numbers(value, width, scale?, meaning)?,

        (&Value::Date { days }, Meaning::Date) => Binding::Exact(Key::Int(days.into())),
        (&Value::DuringDate { days }, Meaning::Date) => {
            let day = i128::from(days);
            Binding::inexact((day, day), day, day + 1)
        }
        (&Value::Timestamp { is_utc: Some(is_utc), .. }, _) if domain.is_utc == Some(!is_utc) => return None,
        (&Value::Time { nanos, unit, may_be_cast }, Meaning::Time(column_unit))
        | (&Value::Timestamp { nanos, unit, may_be_cast, .. }, Meaning::Timestamp(column_unit)) => {
            let exact = among_times(nanos, unit, column_unit);
            if may_be_cast { cast_time(exact, nanos, column_unit, domain)? } else { exact }
        }

        (Value::String(bytes), Meaning::Bytes) | (Value::Binary(bytes), Meaning::Bytes | Meaning::Uuid) => {
            Binding::Exact(Key::Bytes(bytes.clone()))
        }
        (Value::Uuid(bytes), Meaning::Uuid) => Binding::Exact(bytes[..].into()),
        _ => return None,
    })
}

fn nearest_double(unscaled: impl std::fmt::Display, scale: i32) -> Option<f64> {
    format!("{unscaled}e{}", -scale).parse().ok()
}

/// Binds `unscaled` times ten to the `exponent` to a column of integers.
fn rescale(unscaled: i128, exponent: i32) -> Binding {
    let factor = u32::try_from(exponent).ok().and_then(|exponent| 10i128.checked_pow(exponent));
    match factor.and_then(|factor| unscaled.checked_mul(factor)) {
        Some(value) => Binding::Exact(Key::Int(value)),
        None => Binding::between(scale_ratio(unscaled.into(), BigInt::from(1), exponent)),
    }
}

/// The integers that a cast may make of a fraction: it cuts towards the past or towards zero, or rounds. `twice`
/// is the floor and the ceiling of twice the fraction, which differ unless it is a whole number or a tie.
fn casts<T: Integer + Clone + From<u8> + Into<Key>>(twice: (T, T)) -> impl Iterator<Item = Binding> {
    let two = T::from(2);
    let (floor, ceiling) = (twice.0.div_floor(&two), Integer::div_ceil(&twice.1, &two));
    let may_go_up = floor < T::zero() || twice.0.is_odd();
    [Some(floor), may_go_up.then_some(ceiling)].into_iter().flatten().map(|value| Binding::Exact(value.into()))
}

/// A number of the scale `from`, which may be compared exactly, or be cast to the column's `scale`.
fn cast_number(unscaled: &BigInt, from: i32, scale: i32, meaning: Meaning) -> Option<Binding> {
    let times = |factor: i32| scale_ratio(unscaled * factor, BigInt::from(1), scale - from);
    // Spark casts both a string and a decimal to doubles.
    let as_double = nearest_double(unscaled, from)
        .filter(|_| meaning != Meaning::Integer)
        .and_then(|value| among_exact_numbers(value, FloatWidth::Double, scale, meaning));
    Binding::any_of(casts(times(2)).chain([Binding::between(times(1))]).chain(as_double))
}

/// A time that may be compared as `exact` says, or be cast to the column's unit.
fn cast_time(exact: Binding, nanos: i128, column_unit: TimeUnit, domain: Domain) -> Option<Binding> {
    if domain.is_int96() {
        let cut = nanos - nanos.rem_euclid(TimeUnit::Micros.nanos());
        return Binding::any_of([exact, among_times(cut, TimeUnit::Micros, column_unit)]);
    }
    let (twice, tick) = (nanos * 2, column_unit.nanos());
    Binding::any_of(casts((Integer::div_floor(&twice, &tick), Integer::div_ceil(&twice, &tick))).chain([exact]))
}

/// An engine may widen the column to the literal's double, or round the literal to the column's width.
/// One that was an `integer` may also be compared exactly.
fn among_floats(value: f64, width: FloatWidth, integer: Option<i128>) -> Binding {
    if value.is_nan() {
        return Binding::Nan;
    }
    let (floor, ceiling) = width.floor_and_ceiling(value);
    let (mut first, mut last) = if floor == ceiling { (floor, floor) } else { width.roundings(value) };
    let (mut last_less, mut first_greater) = (last.max(ceiling) - 1, first.min(floor) + 1);
    if let Some(integer) = integer {
        last_less = last_less.max(if integer > value as i128 { floor } else { last_less });
        first_greater = first_greater.min(if integer < value as i128 { ceiling } else { first_greater });
    }
    // The zeros are equal in some engines and ordered in others, and a literal may lose its minus sign.
    if first <= 0 && last >= NEGATIVE_ZERO {
        (first, last, last_less) = (first.min(NEGATIVE_ZERO), last.max(0), last_less.max(NEGATIVE_ZERO));
    }
    if first == last && last_less < first && first_greater > first {
        return Binding::Exact(Key::Int(first));
    }
    Binding::inexact((first, last), last_less, first_greater)
}

/// An engine that holds the literal in a narrower float may narrow the column to it too.
fn among_wider_floats(value: f64, literal_width: FloatWidth, width: FloatWidth) -> Binding {
    if value.is_nan() {
        return Binding::Nan;
    }
    let rank = literal_width.round(value);
    let (low, high) = if value == 0.0 { (NEGATIVE_ZERO, 0) } else { (rank, rank) };
    let widened = width.round(value);
    // Past an infinity there is no neighbour.
    let neighbour =
        |rank| Some(literal_width.value_of_rank(rank)).filter(|v| !v.is_nan()).map_or(widened, |v| width.round(v));
    let last_less = if value == 0.0 { NEGATIVE_ZERO } else { widened - 1 };
    Binding::inexact((neighbour(low - 1), neighbour(high + 1)), last_less, widened + 1)
}

/// An engine casts the stored integer or decimal to the literal's float, so many values may equal it.
fn among_exact_numbers(value: f64, width: FloatWidth, scale: i32, meaning: Meaning) -> Option<Binding> {
    if value == 0.0 && scale == 0 {
        return Some(Binding::Exact(Key::Int(0)));
    }
    let error = if meaning == Meaning::Integer { 0 } else { DECIMAL_CAST_ERROR };
    let rank = if value.is_finite() { width.round(value) } else { return None };
    // Two steps get past both zeros.
    let reach = 1 + error + i128::from(value == 0.0);
    let scaled =
        |rank| Some(width.value_of_rank(rank)).filter(|end| end.is_finite()).map(|end| scale_float(end, scale));
    let equal = (scaled(rank - reach)?.0 + 1i32, scaled(rank + reach)?.1 - 1i32);
    let (last_less, first_greater) = if error == 0 || value == 0.0 {
        let (floor, ceiling) = scale_float(value, scale);
        (ceiling - 1i32, floor + 1i32)
    } else {
        (equal.1.clone(), equal.0.clone())
    };
    Some(Binding::inexact(equal, last_less, first_greater))
}

/// An engine may compare exactly, or first cut the stored value down to the literal's unit: towards the past,
/// towards 1970, or to the nearest.
fn among_times(nanos: i128, unit: TimeUnit, column_unit: TimeUnit) -> Binding {
    let (step, tick) = (unit.nanos() / column_unit.nanos(), column_unit.nanos());
    if step <= 1 {
        return Binding::between((Integer::div_floor(&nanos, &tick), Integer::div_ceil(&nanos, &tick)));
    }
    let exact = nanos / tick;
    let first = if exact > 0 { exact - step / 2 } else { exact - step + 1 };
    Binding::inexact((first, exact + step - 1), exact - 1, exact + 1)
}
