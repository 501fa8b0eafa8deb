//! A plain row-by-row evaluation in SQL's three-valued logic, in each of the ways that engines compare values.

use std::cmp::Ordering;

use pqskip::predicate::Comparison;

use super::columns::{COLUMNS, Cell, Kind, Value, nearest_float};
use super::file::Row;

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Box<Expr>),
    /// The pruner is not told what this is.
    Hidden(Box<Expr>),
    Test(usize, Test),
}

#[derive(Clone, Debug)]
pub(crate) enum Test {
    Compare(Comparison, Literal),
    Between(Literal, Literal),
    In(Vec<Literal>),
    IsNull,
    ListContains(Literal),
    StartsWith(Vec<u8>),
    Like(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Literal {
    Null,
    /// A value of the column's own type.
    Own(Value),
    /// Unscaled, and its scale.
    Decimal(i128, u32),
    Double(f64),
    Single(f32),
    /// Ticks, and the nanoseconds in one.
    Time(i128, i128),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Engine {
    floats: FloatOrder,
    /// Whether two types meet in the narrower float, where one is a float.
    narrows: bool,
    times: Cut,
}

#[derive(Clone, Copy, Debug)]
enum FloatOrder {
    Ieee,
    NanIsGreatest,
    Total,
}

/// How a stored time is brought to a coarser literal's unit.
#[derive(Clone, Copy, Debug)]
enum Cut {
    Not,
    Down,
    TowardsZero,
    ToNearest,
}

pub(super) const ENGINES: [Engine; 6] = [
    Engine { floats: FloatOrder::Ieee, narrows: false, times: Cut::Not },
    Engine { floats: FloatOrder::Ieee, narrows: true, times: Cut::Down },
    Engine { floats: FloatOrder::NanIsGreatest, narrows: false, times: Cut::TowardsZero },
    Engine { floats: FloatOrder::NanIsGreatest, narrows: true, times: Cut::ToNearest },
    Engine { floats: FloatOrder::Total, narrows: false, times: Cut::Not },
    Engine { floats: FloatOrder::Total, narrows: true, times: Cut::Not },
];

fn any(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let truths: Vec<_> = truths.into_iter().collect();
    if truths.contains(&Some(true)) { Some(true) } else { (!truths.contains(&None)).then_some(false) }
}

fn all(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    any(truths.into_iter().map(|truth| truth.map(|truth| !truth))).map(|truth| !truth)
}

impl Expr {
    pub(super) fn evaluate(&self, row: &Row, engine: Engine) -> Option<bool> {
        match self {
            Self::And(parts) => all(parts.iter().map(|part| part.evaluate(row, engine))),
            Self::Or(parts) => any(parts.iter().map(|part| part.evaluate(row, engine))),
            Self::Not(inner) => inner.evaluate(row, engine).map(|truth| !truth),
            Self::Hidden(inner) => inner.evaluate(row, engine),
            Self::Test(column, test) => test.evaluate(&row[*column], COLUMNS[*column].kind, engine),
        }
    }
}

impl Test {
    fn evaluate(&self, cell: &Cell, kind: Kind, engine: Engine) -> Option<bool> {
        let holds = |value, op, literal: &Literal| {
            let order = (!matches!(literal, Literal::Null)).then(|| engine.compare(value, kind, literal))?;
            Some(match op {
                Comparison::Equal => order.is_some_and(Ordering::is_eq),
                Comparison::NotEqual => order.is_none_or(Ordering::is_ne),
                Comparison::Less => order.is_some_and(Ordering::is_lt),
                Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
                Comparison::Greater => order.is_some_and(Ordering::is_gt),
                Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
            })
        };
        match (self, cell) {
            (Self::IsNull, _) => Some(matches!(cell, Cell::Null)),
            (Self::In(literals), _) if literals.is_empty() => Some(false),
            (_, Cell::Null) => None,
            (Self::Compare(op, literal), Cell::One(value)) => holds(value, *op, literal),
            (Self::Between(low, high), Cell::One(value)) => {
                all([holds(value, Comparison::GreaterOrEqual, low), holds(value, Comparison::LessOrEqual, high)])
            }
            (Self::In(literals), Cell::One(value)) => {
                any(literals.iter().map(|literal| holds(value, Comparison::Equal, literal)))
            }
            (Self::ListContains(literal), Cell::List(elements)) => {
                any(elements.iter().flatten().map(|element| holds(element, Comparison::Equal, literal)))
            }
            (Self::StartsWith(prefix), Cell::One(Value::Bytes(bytes))) => Some(bytes.starts_with(prefix)),
            (Self::Like(pattern), Cell::One(Value::Bytes(bytes))) => {
                Some(like(str::from_utf8(bytes).unwrap(), pattern))
            }
            _ => unreachable!("{self:?} is not drawn for {cell:?}"),
        }
    }
}

/// With `!` as the escape character.
fn like(text: &str, pattern: &str) -> bool {
    let (mut rest_of_text, mut rest) = (text.chars(), pattern.chars());
    let first = rest_of_text.next();
    let matches_one = match rest.next() {
        None => return first.is_none(),
        Some('%') => return like(text, rest.as_str()) || first.is_some() && like(rest_of_text.as_str(), pattern),
        Some('_') => first.is_some(),
        Some('!') => first == rest.next(),
        literal => first == literal,
    };
    matches_one && like(rest_of_text.as_str(), rest.as_str())
}

fn to_double(unscaled: i128, scale: u32) -> f64 {
    format!("{unscaled}e-{scale}").parse().unwrap()
}

impl Engine {
    /// `None` where a NaN makes them unordered.
    fn compare(self, value: &Value, kind: Kind, literal: &Literal) -> Option<Ordering> {
        match (value, kind, literal) {
            (Value::Bytes(value), _, Literal::Own(Value::Bytes(literal))) => Some(value.cmp(literal)),
            (Value::Int(value), _, Literal::Own(Value::Int(literal))) => Some(value.cmp(literal)),
            (&Value::Int(value), Kind::Number(.., scale), &Literal::Decimal(literal, literal_scale)) => {
                Some((value * 10i128.pow(literal_scale)).cmp(&(literal * 10i128.pow(scale))))
            }
            (&Value::Int(value), Kind::Number(.., scale), &Literal::Double(literal)) => {
                // The second is how an engine casts a decimal, and may be off by a float or two.
                let cast = if self.narrows { to_double(value, scale) } else { value as f64 / 10f64.powi(scale as i32) };
                cast.partial_cmp(&literal)
            }
            (&Value::Int(value), Kind::Number(.., scale), &Literal::Single(literal)) if self.narrows => {
                (value as f32 / 10f32.powi(scale as i32)).partial_cmp(&literal)
            }
            (_, Kind::Number(..), &Literal::Single(literal)) => {
                self.compare(value, kind, &Literal::Double(literal.into()))
            }
            (&Value::Int(value), Kind::Time(tick) | Kind::Timestamp(tick), &Literal::Time(literal, unit)) => {
                let nanos = value * tick;
                Some(match self.times {
                    Cut::Down if unit > tick => nanos.div_euclid(unit).cmp(&literal),
                    Cut::TowardsZero if unit > tick => (nanos / unit).cmp(&literal),
                    Cut::ToNearest if unit > tick => ((nanos + nanos.signum() * unit / 2) / unit).cmp(&literal),
                    _ => nanos.cmp(&(literal * unit)),
                })
            }
            (&Value::Float(value), Kind::Float(width), _) => {
                let (literal, literal_width) = match *literal {
                    Literal::Own(Value::Float(literal)) => (literal, width),
                    Literal::Double(literal) => (literal, 8),
                    Literal::Single(literal) => (literal.into(), 4),
                    Literal::Decimal(unscaled, scale) => (to_double(unscaled, scale), 8),
                    _ => unreachable!(),
                };
                let width = if self.narrows { width.min(literal_width) } else { 8 };
                self.compare_floats(nearest_float(value, width), nearest_float(literal, width))
            }
            _ => unreachable!("{literal:?} is not drawn for {kind:?}"),
        }
    }

    fn compare_floats(self, value: f64, literal: f64) -> Option<Ordering> {
        match self.floats {
            FloatOrder::Ieee => value.partial_cmp(&literal),
            FloatOrder::NanIsGreatest => value.partial_cmp(&literal).or(Some(value.is_nan().cmp(&literal.is_nan()))),
            FloatOrder::Total => Some(value.total_cmp(&literal)),
        }
    }
}
