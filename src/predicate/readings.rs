//! The types that an engine may give a constant, each with the value that it then has.

use jiff::civil::{Date, DateTime};

use super::{Domain, Key, Scalar};
use crate::footer::{ColumnType, LogicalType};
use crate::values::{PhysicalType, TimeUnit};

/// What Hive, and all who follow it, write for null.
const NULL_MARKER: &[u8] = b"__HIVE_DEFAULT_PARTITION__";
/// The most digits after the point that engines' decimals have.
const MAX_SCALE: i32 = 38;
const EPOCH: DateTime = Date::constant(1970, 1, 1).at(0, 0, 0, 0);

#[derive(Clone, Debug)]
pub(super) enum Reading {
    Null,
    Value(Domain, Key),
    /// It is not null, but may be any value.
    Unknown,
}

/// A value that has a type already, in each type of column that holds it exactly.
pub(super) fn of_literal(value: &Scalar) -> Vec<Reading> {
    use {LogicalType as L, PhysicalType as P, TimeUnit::*};
    if value.is_null() {
        return vec![Reading::Null];
    }
    let as_type = |(physical, length, logical)| {
        let domain = Domain::of(ColumnType { physical, length, logical })?;
        Some(value.as_stored(domain)?.map_or(Reading::Unknown, |key| Reading::Value(domain, key)))
    };
    let decimals = (0..=MAX_SCALE).map(|scale| (P::ByteArray, 0, L::Decimal { precision: 2 * MAX_SCALE, scale }));
    let exact_number = [(P::Int64, 0, L::None)].into_iter().chain(decimals).find_map(as_type);
    let others = [
        (P::Boolean, 0, L::None),
        (P::Float, 0, L::None),
        (P::Double, 0, L::None),
        (P::Int32, 0, L::Date),
        (P::Int64, 0, L::Time { unit: Micros, utc: false }),
        (P::Int64, 0, L::Time { unit: Nanos, utc: false }),
        (P::Int64, 0, L::Timestamp { unit: Micros, utc: false }),
        (P::Int64, 0, L::Timestamp { unit: Nanos, utc: false }),
        (P::ByteArray, 0, L::String),
        (P::FixedLenByteArray, 16, L::Uuid),
    ];
    let readings: Vec<_> = others.into_iter().filter_map(as_type).chain(exact_number).collect();
    if readings.is_empty() { vec![Reading::Unknown] } else { readings }
}

/// The text after the `=` in a folder's name.
pub(super) fn of_folder(encoded: &[u8]) -> Vec<Reading> {
    let bytes: Vec<_> = percent_encoding::percent_decode(encoded).collect();
    if bytes == NULL_MARKER {
        return vec![Reading::Null];
    }
    let mut values = vec![Scalar::string(&bytes)];
    let text = str::from_utf8(&bytes).unwrap_or("?").trim();
    // DuckDB writes and reads null so.
    values.extend((text.is_empty() || text.eq_ignore_ascii_case("null")).then_some(Scalar::NULL));
    values.extend(text.to_ascii_lowercase().parse::<bool>().ok().map(Scalar::from));
    values.extend(Scalar::number(text).ok());
    if let Ok(number) = text.parse::<f64>() {
        // Spark reads `month=03` as 3, and then matches text against "3".
        values.extend([
            Scalar::from(number),
            Scalar::string(number.to_string()),
            Scalar::string(format!("{number:?}")),
        ]);
    }

    let moment = DateTime::strptime("%Y-%m-%d %H:%M:%S%.f", text.replacen('T', " ", 1)).ok();
    let date = Date::strptime("%Y-%m-%d", text).ok();
    if let Some(moment) = moment.or(date.map(DateTime::from)) {
        let since_1970 = moment.duration_since(EPOCH);
        values.push(Scalar::timestamp(since_1970.as_nanos(), TimeUnit::Nanos));
        values.extend(date.map(|_| Scalar::date((since_1970.as_hours() / 24) as i32)));
        values.push(Scalar::string(
            date.map_or_else(|| moment.strftime("%F %T%.f").to_string(), |date| date.to_string()),
        ));
    }
    let mut readings: Vec<_> = values.iter().flat_map(of_literal).collect();
    // Engines read more forms of a time than these, such as one with an offset or without its seconds.
    let starts_as_date =
        text.split_once([' ', 'T']).is_some_and(|(start, _)| Date::strptime("%Y-%m-%d", start).is_ok());
    readings.extend((starts_as_date && moment.is_none()).then_some(Reading::Unknown));
    readings
}
