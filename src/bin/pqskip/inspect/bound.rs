//! A chunk's min and max, as the literals that a predicate would use for them.

use jiff::Timestamp;
use num_bigint::{BigInt, Sign};
use pqskip::footer::{ColumnType, LogicalType, Statistics};
use pqskip::limits::MAX_DECIMAL_DIGITS;
use pqskip::values::{PhysicalType, TimeUnit};

const NANOS_PER_DAY: i128 = 86_400_000_000_000;

/// The bounds as they were written, whether or not they are fit to prune by.
pub(super) fn min_and_max(statistics: &Statistics<'_>, column: ColumnType) -> [Option<String>; 2] {
    let bounds = [statistics.min.or(statistics.legacy_min), statistics.max.or(statistics.legacy_max)];
    bounds
        .map(|plain| plain.map(|plain| literal(plain, column).unwrap_or_else(|| format!("X'{}'", hex::encode(plain)))))
}

fn literal(plain: &[u8], column: ColumnType) -> Option<String> {
    use {LogicalType as L, PhysicalType as P};
    let integer = || match column.physical {
        P::Int32 => Some(i128::from(i32::from_le_bytes(plain.try_into().ok()?))),
        P::Int64 => Some(i128::from(i64::from_le_bytes(plain.try_into().ok()?))),
        _ => None,
    };
    Some(match (column.physical, column.logical) {
        (P::Boolean, _) => ["FALSE", "TRUE"].get(usize::from(*plain.first()?))?.to_string(),
        (P::Float, _) => float(f32::from_le_bytes(plain.try_into().ok()?)),
        (P::Double, _) => float(f64::from_le_bytes(plain.try_into().ok()?)),
        (_, L::Float16) => float(half::f16::from_le_bytes(plain.try_into().ok()?).to_f32()),
        (P::Int32 | P::Int64, L::Decimal { scale, .. }) => decimal(&integer()?.into(), scale)?,
        (_, L::Decimal { scale, .. }) if plain.len() as u64 <= MAX_DECIMAL_DIGITS => {
            decimal(&BigInt::from_signed_bytes_be(plain), scale)?
        }
        (_, L::Date) => instant(integer()? * NANOS_PER_DAY, "'%F'")?,
        (_, L::Time { unit, .. }) => instant(nanos(integer()?, unit).filter(is_within_a_day)?, "'%T%.f'")?,
        (_, L::Timestamp { unit, .. }) => instant(nanos(integer()?, unit)?, "'%F %T%.f'")?,
        (_, L::Uuid) => format!("'{}'", uuid::Uuid::from_slice(plain).ok()?),
        (_, L::String | L::Enum | L::Json) => format!("'{}'", str::from_utf8(plain).ok()?.replace('\'', "''")),
        (_, L::Integer { signed: false, .. }) => integer()?.rem_euclid(1 << (8 * plain.len())).to_string(),
        _ => integer()?.to_string(),
    })
}

fn float(value: impl std::fmt::Debug) -> String {
    match format!("{value:?}") {
        word if word.ends_with("inf") || word == "NaN" => format!("'{}'", word.replace("inf", "Infinity")),
        number => number,
    }
}

fn decimal(unscaled: &BigInt, scale: i32) -> Option<String> {
    let scale = usize::try_from(scale).ok().filter(|&scale| scale as u64 <= MAX_DECIMAL_DIGITS)?;
    let digits = format!("{:0>width$}", unscaled.magnitude().to_string(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let (sign, point) = (if unscaled.sign() == Sign::Minus { "-" } else { "" }, if scale > 0 { "." } else { "" });
    Some(format!("{sign}{whole}{point}{fraction}"))
}

fn nanos(ticks: i128, unit: TimeUnit) -> Option<i128> {
    match unit {
        TimeUnit::Seconds => None,
        TimeUnit::Millis => Some(ticks * 1_000_000),
        TimeUnit::Micros => Some(ticks * 1_000),
        TimeUnit::Nanos => Some(ticks),
    }
}

fn is_within_a_day(nanos: &i128) -> bool {
    (0..NANOS_PER_DAY).contains(nanos)
}

fn instant(nanos: i128, format: &str) -> Option<String> {
    Some(Timestamp::from_nanosecond(nanos).ok()?.strftime(format).to_string())
}
