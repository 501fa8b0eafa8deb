//! SQL's literals as typed values.

use crate::predicate::Scalar;
use crate::values::TimeUnit;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use sqlparser::ast::{DataType, Expr, TypedString, UnaryOperator, Value};

use crate::host::Failure;

const NANOS_PER_DAY: i128 = 86_400_000_000_000;
const EPOCH: DateTime = Date::constant(1970, 1, 1).at(0, 0, 0, 0);

/// The value of `expr`, if it is a literal.
pub(super) fn scalar(expr: &Expr) -> Result<Option<Scalar>, Failure> {
    let number = |text: &str| Scalar::number(text).map_err(Failure::usage);
    Ok(Some(match super::lower::bare(expr) {
        Expr::Value(literal) => match &literal.value {
            Value::Null => Scalar::NULL,
            Value::Boolean(value) => Scalar::from(*value),
            Value::Number(digits, _) => number(digits)?,
            Value::SingleQuotedString(text) => untyped(text),
            Value::HexStringLiteral(digits) => Scalar::binary(
                hex::decode(digits)
                    .map_err(|error| Failure::usage(format_args!("X'{digits}' is not valid: {error}")))?,
            ),
            _ => return Ok(None),
        },
        Expr::UnaryOp { op: sign @ (UnaryOperator::Minus | UnaryOperator::Plus), expr } => match value(expr) {
            Some(Value::Number(digits, _)) => number(&format!("{sign}{digits}"))?,
            _ => return Ok(None),
        },
        Expr::TypedString(TypedString { data_type, value, .. }) => return typed(data_type, Some(&value.value)),
        Expr::Cast { expr, data_type, format: None, .. } => return typed(data_type, value(expr)),
        _ => return Ok(None),
    }))
}

/// The text of `expr`, if it is a quoted string.
pub(super) fn text(expr: &Expr) -> Option<&str> {
    match value(expr)? {
        Value::SingleQuotedString(text) => Some(text),
        _ => None,
    }
}

pub(super) fn value(expr: &Expr) -> Option<&Value> {
    match super::lower::bare(expr) {
        Expr::Value(literal) => Some(&literal.value),
        _ => None,
    }
}

/// A quoted string is read as the type of whichever column it meets.
fn untyped(text: &str) -> Scalar {
    let number = Scalar::number(text).ok().or_else(|| text.parse::<f64>().ok().map(Scalar::from));
    let boolean = text.to_ascii_lowercase().parse::<bool>().ok().map(Scalar::from);
    let readings = [Some(Scalar::string(text)), number, boolean, instant(text).map(moment), time(text), uuid(text)];
    Scalar::untyped(readings.into_iter().flatten())
}

/// `DATE '2024-01-31'`, `'2024-01-31'::DATE` and the like. A cast that may round is no literal.
fn typed(data_type: &DataType, value: Option<&Value>) -> Result<Option<Scalar>, Failure> {
    let Some(Value::SingleQuotedString(text)) = value else { return Ok(None) };
    let scalar = match data_type {
        DataType::Date => instant(text).filter(|nanos| nanos % NANOS_PER_DAY == 0).map(moment),
        DataType::Timestamp(None, _) | DataType::TimestampNtz(None) | DataType::Datetime(None) => {
            instant(text).map(moment)
        }
        DataType::Time(None, _) => time(text),
        DataType::Uuid => uuid(text),
        _ => return Ok(None),
    };
    scalar.map(Some).ok_or_else(|| Failure::usage(format_args!("'{text}' is not a valid {data_type}")))
}

/// Nanoseconds since 1970, from a date with an optional time and offset.
fn instant(text: &str) -> Option<i128> {
    let pieces = Pieces::parse(text).ok().filter(|pieces| pieces.time_zone_annotation().is_none())?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let offset = pieces.to_numeric_offset().map_or(0, |offset| offset.seconds());
    (!has_leap_second(text)).then(|| local.duration_since(EPOCH).as_nanos() - i128::from(offset) * 1_000_000_000)
}

/// An instant, for a timestamp column or a date column.
fn moment(nanos: i128) -> Scalar {
    let days = nanos.div_euclid(NANOS_PER_DAY) as i32;
    let date = if nanos % NANOS_PER_DAY == 0 { Scalar::date(days) } else { Scalar::during_date(days) };
    Scalar::untyped([Scalar::timestamp(nanos, TimeUnit::Nanos), date])
}

fn time(text: &str) -> Option<Scalar> {
    // The parser would also take the time out of a timestamp, and drop an offset.
    let is_plain = text.contains(':') && text.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte));
    let time: Time = (is_plain && !has_leap_second(text)).then(|| text.parse().ok())??;
    Some(Scalar::time(time.duration_since(Time::midnight()).as_nanos() as i64, TimeUnit::Nanos))
}

/// The parser reads second 60 as 59, and engines as the next minute.
fn has_leap_second(text: &str) -> bool {
    text.contains(":60")
}

fn uuid(text: &str) -> Option<Scalar> {
    uuid::Uuid::try_parse(text).ok().map(|uuid| Scalar::uuid(uuid.into_bytes()))
}
