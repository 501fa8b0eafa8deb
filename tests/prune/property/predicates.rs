//! Random predicate trees over a file's own values and their neighbours.

use half::f16;
use pqskip::predicate::{self, Comparison, Predicate, Scalar, ScalarList};
use pqskip::values::TimeUnit;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::columns::{COLUMNS, Cell, Kind, Value};
use super::engine::{Expr, Literal, Test};
use super::file::RandomFile;

const UNITS: [(i128, TimeUnit); 4] = [
    (1, TimeUnit::Nanos),
    (1_000, TimeUnit::Micros),
    (1_000_000, TimeUnit::Millis),
    (1_000_000_000, TimeUnit::Seconds),
];

impl RandomFile {
    /// One predicate, for the row-by-row evaluation and for the pruner.
    pub(crate) fn predicate(&self, rng: &mut StdRng) -> (Expr, Predicate) {
        let depth = *[0, 0, 0, 1, 2, 3].choose(rng).unwrap();
        let expr = self.expr(depth, rng.random_range(0..COLUMNS.len()), rng);
        let predicate = lower(&expr);
        (expr, predicate)
    }

    /// Half of its tests are of the `favourite` column, so that they interact.
    fn expr(&self, depth: u32, favourite: usize, rng: &mut StdRng) -> Expr {
        if depth == 0 {
            let column = if rng.random() { favourite } else { rng.random_range(0..COLUMNS.len()) };
            return Expr::Test(column, self.test(column, rng));
        }
        let (choice, width) = (rng.random_range(0..11), rng.random_range(0..4));
        let mut part = || self.expr(rng.random_range(0..depth), favourite, rng);
        match choice {
            0..3 => Expr::And((0..width).map(|_| part()).collect()),
            3..6 => Expr::Or((0..width).map(|_| part()).collect()),
            6..9 => Expr::Not(Box::new(part())),
            9 => Expr::Hidden(Box::new(part())),
            _ => self.composite_keys([favourite, rng.random_range(0..COLUMNS.len())], rng),
        }
    }

    /// `(a = 1 AND b = 2) OR …`, long enough for the pruner to take its keys in runs.
    fn composite_keys(&self, columns: [usize; 2], rng: &mut StdRng) -> Expr {
        let count = rng.random_range(16..40);
        let mut equality = |column: usize| {
            let literal = literal(self.value(column, rng), COLUMNS[column].kind, rng);
            let is_list = COLUMNS[column].is_list();
            Expr::Test(
                column,
                if is_list { Test::ListContains(literal) } else { Test::Compare(Comparison::Equal, literal) },
            )
        };
        Expr::Or((0..count).map(|_| Expr::And(columns.map(&mut equality).into())).collect())
    }

    fn test(&self, column: usize, rng: &mut StdRng) -> Test {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let literal = |rng: &mut StdRng| literal(self.value(column, rng), COLUMNS[column].kind, rng);
        match (rng.random_range(0..12), COLUMNS[column].kind) {
            (0, _) => Test::IsNull,
            _ if COLUMNS[column].is_list() => Test::ListContains(literal(rng)),
            (1, _) => Test::Between(literal(rng), literal(rng)),
            (2 | 3, _) => Test::In((0..rng.random_range(0..6)).map(|_| literal(rng)).collect()),
            (4, Kind::Text | Kind::Binary(_)) => {
                let bytes = self.bytes_of(column, rng);
                Test::StartsWith(bytes[..rng.random_range(0..=bytes.len())].to_vec())
            }
            (5 | 6, Kind::Text) => {
                let text = String::from_utf8(self.bytes_of(column, rng)).unwrap();
                let prefix: String = text.chars().take(rng.random_range(0..4)).collect();
                Test::Like(prefix.replace('%', "!%") + ["", "%", "%", "_", "_%", "%a"].choose(rng).unwrap())
            }
            _ => {
                let op =
                    *[Equal, Equal, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual].choose(rng).unwrap();
                Test::Compare(op, literal(rng))
            }
        }
    }

    /// Mostly a stored value, or one beside it.
    fn value(&self, column: usize, rng: &mut StdRng) -> Value {
        let stored = match self.row_groups.choose(rng).and_then(|rows| rows.choose(rng)).map(|row| &row[column]) {
            Some(Cell::One(value)) => Some(value),
            Some(Cell::List(elements)) => elements.iter().flatten().next(),
            _ => None,
        };
        match (stored, rng.random_range(0..6)) {
            (Some(value), 0..3) => value.clone(),
            (Some(value), 3..5) => COLUMNS[column].near(value, rng),
            _ => COLUMNS[column].any_value(rng),
        }
    }

    fn bytes_of(&self, column: usize, rng: &mut StdRng) -> Vec<u8> {
        if let Value::Bytes(bytes) = self.value(column, rng) { bytes } else { unreachable!() }
    }
}

/// A literal at or near `value`, often of another type, scale or unit than the column.
fn literal(value: Value, kind: Kind, rng: &mut StdRng) -> Literal {
    let nudge = rng.random_range(-1..=1);
    match (rng.random_range(0..20), &value, kind) {
        (0, ..) => Literal::Null,
        (1..4, &Value::Int(value), Kind::Number(.., scale)) => Literal::Decimal(value * 10 + nudge, scale + 1),
        (4, &Value::Int(value), Kind::Number(.., scale)) => Literal::Decimal(value / 10i128.pow(scale), 0),
        (5, &Value::Int(value), Kind::Number(.., scale)) => {
            Literal::Decimal(value + (nudge << [8, 32, 64].choose(rng).unwrap()), scale)
        }
        (6..8, &Value::Int(value), Kind::Number(.., scale)) => Literal::Double(value as f64 / 10f64.powi(scale as i32)),
        (8, &Value::Int(value), Kind::Number(.., scale)) => Literal::Single(value as f32 / 10f32.powi(scale as i32)),
        (1..5, &Value::Float(value), _) => Literal::Double(value * (1.0 + nudge as f64 * 1e-9)),
        (5..8, &Value::Float(value), _) => Literal::Single(value as f32),
        (8..11, &Value::Float(value), _) if value.abs() < 1e20 => Literal::Decimal((value * 10.0).round() as i128, 1),
        (11..13, &Value::Float(value), _) if value.abs() < 1e20 => Literal::Decimal(value as i128 + nudge, 0),
        (1..12, &Value::Int(value), Kind::Time(tick) | Kind::Timestamp(tick)) => {
            let (unit, _) = *UNITS.choose(rng).unwrap();
            Literal::Time(value * tick / unit + nudge, unit)
        }
        _ => Literal::Own(value),
    }
}

fn scalar(literal: &Literal, kind: Kind) -> Scalar {
    match (literal, kind) {
        (Literal::Null, _) => Scalar::NULL,
        (&Literal::Double(value), _) => value.into(),
        (&Literal::Single(value), _) => value.into(),
        (&Literal::Decimal(unscaled, scale), _) | (&Literal::Own(Value::Int(unscaled)), Kind::Number(.., scale)) => {
            Scalar::decimal(unscaled, scale as i32).unwrap()
        }
        (&Literal::Time(ticks, tick), _)
        | (&Literal::Own(Value::Int(ticks)), Kind::Time(tick) | Kind::Timestamp(tick)) => {
            let (_, unit) = *UNITS.iter().find(|(nanos, _)| *nanos == tick).unwrap();
            if matches!(kind, Kind::Time(_)) {
                Scalar::time(ticks as i64, unit)
            } else {
                Scalar::timestamp(ticks, unit)
            }
        }
        (&Literal::Own(Value::Int(days)), Kind::Date) => Scalar::date(days as i32),
        (&Literal::Own(Value::Int(flag)), _) => (flag == 1).into(),
        (&Literal::Own(Value::Float(value)), Kind::Float(2)) => Scalar::float16(f16::from_f64(value).to_bits()),
        (&Literal::Own(Value::Float(value)), Kind::Float(4)) => (value as f32).into(),
        (&Literal::Own(Value::Float(value)), _) => Scalar::raw(value.to_le_bytes()),
        (Literal::Own(Value::Bytes(bytes)), Kind::Uuid) => Scalar::uuid(bytes[..].try_into().unwrap()),
        (Literal::Own(Value::Bytes(bytes)), Kind::Text) => Scalar::string(bytes),
        (Literal::Own(Value::Bytes(bytes)), _) => Scalar::binary(bytes),
    }
}

fn lower(expr: &Expr) -> Predicate {
    let (column, test) = match expr {
        Expr::And(parts) => return Predicate::and(parts.iter().map(lower)).unwrap(),
        Expr::Or(parts) => return Predicate::or(parts.iter().map(lower)).unwrap(),
        Expr::Not(inner) => return lower(inner).negate().unwrap(),
        Expr::Hidden(_) => return Predicate::unknown(),
        Expr::Test(column, test) => (&COLUMNS[*column], test),
    };
    let scalar = |literal| scalar(literal, column.kind);
    let column = predicate::Column::new(column.path.iter().copied()).unwrap();
    match test {
        Test::Compare(op, literal) => Predicate::compare(column, *op, scalar(literal)),
        Test::Between(low, high) => Predicate::between(column, scalar(low), scalar(high)),
        Test::In(literals) => Predicate::is_in(column, ScalarList::new(literals.iter().map(scalar)).unwrap()),
        Test::IsNull => Predicate::is_null(column),
        Test::ListContains(literal) => Predicate::list_contains(column, scalar(literal)),
        Test::StartsWith(prefix) => Predicate::starts_with(column, prefix),
        Test::Like(pattern) => Predicate::like(column, pattern, Some('!')),
    }
}
