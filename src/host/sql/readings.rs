//! A literal in each of the ways that DuckDB, Polars, DataFusion and Spark read it.

use std::cell::OnceCell;

use super::time::{self, Moment, NANOS_PER_DAY, Zone, whole_micros};
use super::{Literal, literal};
use crate::Result;
use crate::predicate::{Scalar, ScalarList};
use crate::values::TimeUnit;

/// A double tells apart all numbers of this many digits.
const DOUBLE_DIGITS: u32 = 15;
/// Past this, several integers make one double.
const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Reads the literals that meet one column.
pub(super) struct Readings<'a> {
    /// The zones that an engine's session may be in.
    sessions: &'a [Zone],
    /// Finds those that files give the column. Few literals need them.
    find_column_zones: &'a dyn Fn() -> Vec<Zone>,
    column_zones: OnceCell<Vec<Zone>>,
    /// One such literal gives its type to the others.
    has_double: bool,
    has_timestamp: bool,
    meets_nanos: bool,
}

/// How a time was written.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    Quoted,
    Date,
    Timestamp { is_zoned: bool, has_nanos: bool },
}

impl Written {
    const TIMESTAMP: Self = Self::Timestamp { is_zoned: false, has_nanos: false };
}

impl<'a> Readings<'a> {
    /// For `literals` that an engine casts to one type, as it does those of an IN list.
    pub(super) fn new<'l>(
        sessions: &'a [Zone],
        find_column_zones: &'a dyn Fn() -> Vec<Zone>,
        literals: impl IntoIterator<Item = &'l Literal>,
    ) -> Self {
        let (mut has_double, mut has_timestamp) = (false, false);
        for literal in literals {
            has_double |= matches!(literal, Literal::Double(_));
            has_timestamp |= matches!(literal, Literal::Timestamp { .. });
        }
        Self {
            sessions,
            find_column_zones,
            column_zones: OnceCell::new(),
            has_double,
            has_timestamp,
            meets_nanos: false,
        }
    }

    /// Says whether the column has timestamps in nanoseconds.
    pub(super) fn meeting_nanos(self, meets_nanos: bool) -> Self {
        Self { meets_nanos, ..self }
    }

    pub(super) fn list(&self, literals: &[Literal]) -> Result<ScalarList> {
        let mut failure = Ok(());
        let list = ScalarList::new(literals.iter().map(|literal| {
            self.scalar(literal).unwrap_or_else(|error| {
                failure = Err(error);
                Scalar::NULL
            })
        }));
        failure.and(list)
    }

    pub(super) fn scalar(&self, literal: &Literal) -> Result<Scalar> {
        let as_double = || match literal {
            Literal::Text(text) => text.trim().parse().ok(),
            _ => literal.as_double(),
        };
        let as_timestamp = || match literal {
            Literal::Text(text) => Moment::parse(text),
            Literal::Date { days } | Literal::OffsetDate { days, .. } => Some(Moment::midnight(*days)),
            _ => None,
        };
        let double = self.has_double.then(as_double).flatten().map(Scalar::from);
        let timestamp = self.has_timestamp.then(as_timestamp).flatten();
        let alone = self.alone(literal)?;
        Ok(match double.or(timestamp.map(|moment| self.moment(moment, Written::TIMESTAMP))) {
            Some(cast) => Scalar::any_reading([alone, cast]),
            None => alone,
        })
    }

    fn alone(&self, literal: &Literal) -> Result<Scalar> {
        let date = |days| self.moment(Moment::midnight(days), Written::Date);
        Ok(match *literal {
            Literal::Null => Scalar::NULL,
            Literal::Boolean(value) => value.into(),
            Literal::Number { .. } | Literal::LongNumber(_) => match as_other_integers(literal) {
                Some(double) => Scalar::any_reading([exact(literal)?, double]),
                None => exact(literal)?,
            },
            Literal::Double(value) => value.into(),
            Literal::Text(ref text) => self.quoted(text)?,
            Literal::Blob(ref bytes) => Scalar::binary(bytes),
            Literal::Uuid(bytes) => Scalar::uuid(bytes),
            Literal::Date { days } => date(days),
            Literal::OffsetDate { days, days_in_utc } => Scalar::any_reading([days, days_in_utc].map(date)),
            Literal::Time { nanos } => {
                Scalar::any_reading([nanos, nanos - nanos % 1000].map(|at| Scalar::time(at, TimeUnit::Nanos).or_cast()))
            }
            Literal::Timestamp { wall, offset, is_zoned, has_nanos } => {
                self.moment(Moment { wall, offset }, Written::Timestamp { is_zoned, has_nanos })
            }
        })
    }

    /// A quoted string is read as the type of whichever column it meets.
    fn quoted(&self, text: &str) -> Result<Scalar> {
        let number = match literal::number(text) {
            Some(number) => Some(exact(&number)?.or_cast()),
            None => text.trim().parse::<f64>().ok().map(Scalar::from),
        };
        let readings = [
            Some(Scalar::string(text)),
            text.contains('\\').then(|| literal::blob(text)).flatten().map(Scalar::string),
            super::escapes::as_spark_reads(text).map(Scalar::string),
            number,
            literal::boolean(text).map(Scalar::from),
            Moment::parse(text).map(|moment| self.moment(moment, Written::Quoted)),
            time::time_of_day(text).map(|nanos| Scalar::time(nanos, TimeUnit::Nanos).or_cast()),
            literal::uuid(text).map(Scalar::uuid),
        ];
        Ok(Scalar::any_reading(readings.into_iter().flatten()))
    }

    /// A date or a timestamp, for a column of dates or of either kind of timestamp.
    fn moment(&self, moment: Moment, written: Written) -> Scalar {
        let (instants, walls) = (self.instants(moment, written), self.walls(moment, written));
        let mut readings = Vec::new();
        let mut add = |nanos: i128, only_for: Option<bool>| {
            let mut add = |time: Scalar| {
                readings.push(if let Some(is_utc) = only_for { time.only_if_utc_is(is_utc) } else { time }.or_cast());
            };
            // Polars cuts a column of nanoseconds to the microseconds of a TIMESTAMP.
            let has_micros = matches!(written, Written::Timestamp { has_nanos: false, .. });
            if has_micros {
                add(Scalar::timestamp(nanos.div_euclid(1000), TimeUnit::Micros));
            }
            if !has_micros || nanos != whole_micros(nanos) {
                add(Scalar::timestamp(nanos, TimeUnit::Nanos));
            }
        };
        walls.iter().for_each(|wall| add(*wall, (!instants.contains(wall)).then_some(false)));
        instants.iter().filter(|instant| !walls.contains(instant)).for_each(|instant| add(*instant, Some(true)));
        let dates = if written == Written::Date { &[moment.wall][..] } else { &walls };
        readings.extend(dates.iter().map(|&wall| {
            let days = Moment { wall, offset: None }.days();
            if wall % NANOS_PER_DAY == 0 { Scalar::date(days) } else { Scalar::during_date(days) }
        }));
        Scalar::any_reading(readings)
    }

    /// What it may stand for in a column that is adjusted to UTC.
    fn instants(&self, moment: Moment, written: Written) -> Vec<i128> {
        let column_zones = || self.column_zones.get_or_init(self.find_column_zones).iter();
        let mut instants = Vec::from_iter(moment.instant());
        // DuckDB drops the offset of a TIMESTAMP.
        if instants.is_empty() || matches!(written, Written::Timestamp { is_zoned: false, .. }) {
            instants.extend(self.sessions.iter().chain(column_zones()).flat_map(|zone| zone.instants(moment.wall)));
        }
        // Against nanoseconds, DuckDB reads a DATE or a TIMESTAMP in UTC, whatever its session's zone.
        if self.meets_nanos && (written == Written::Date || written == Written::TIMESTAMP) {
            instants.push(moment.wall);
        }
        // DataFusion applies an offset, and then takes the result for a time in the column's zone.
        if let (Some(in_utc), Written::Timestamp { has_nanos: false, .. }) = (moment.instant(), written) {
            instants.extend(column_zones().flat_map(|zone| zone.instants(in_utc)));
        }
        distinct(instants)
    }

    /// What it may stand for in a column of local times or of dates.
    fn walls(&self, moment: Moment, written: Written) -> Vec<i128> {
        let mut walls = Vec::from_iter(moment.instant().into_iter().chain([moment.wall]));
        for zone in self.sessions {
            match moment.instant() {
                Some(instant) => walls.extend(zone.walls(instant)),
                // Spark's TIMESTAMP is an instant too, and the stored times become instants to meet it.
                None if matches!(written, Written::Timestamp { .. }) => {
                    walls.extend(zone.instants(moment.wall).into_iter().flat_map(|instant| zone.walls(instant)));
                }
                None => {}
            }
        }
        distinct(walls)
    }
}

fn exact(number: &Literal) -> Result<Scalar> {
    match number {
        Literal::Number { unscaled, scale } => Scalar::decimal(*unscaled, (*scale).into()),
        Literal::LongNumber(text) => Scalar::number(text),
        other => Ok(other.as_double().map_or(Scalar::NULL, Scalar::from)),
    }
}

/// DataFusion reads a number with a point as a double. This is that reading, where it gives an integer column other
/// rows than the exact one does.
fn as_other_integers(number: &Literal) -> Option<Scalar> {
    let is_whole = match number {
        Literal::Number { unscaled, scale } if *scale > 0 && unscaled.unsigned_abs() >= 10u128.pow(DOUBLE_DIGITS) => {
            unscaled % 10i128.pow((*scale).into()) == 0
        }
        Literal::LongNumber(text) if text.contains('.') => false,
        _ => return None,
    };
    let double = number.as_double().filter(|double| double.fract() == 0.0 && double.abs() <= u64::MAX as f64)?;
    if double.abs() < EXACT_INTEGERS {
        (!is_whole).then(|| Scalar::from(double as i64))
    } else {
        is_whole.then(|| double.into())
    }
}

fn distinct(mut times: Vec<i128>) -> Vec<i128> {
    times.sort_unstable();
    times.dedup();
    times
}
