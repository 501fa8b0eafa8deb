//! A column of each type, and values for it that crowd around the edges.

use half::f16;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Boolean,
    /// An integer or a decimal: its least and greatest unscaled value, and its scale.
    Number(i128, i128, u32),
    /// Of this many bytes.
    Float(u8),
    Date,
    /// With the nanoseconds in a tick.
    Time(i128),
    Timestamp(i128),
    Text,
    /// Of any length, or of this one.
    Binary(Option<usize>),
    Uuid,
}

pub(super) struct Column {
    pub(super) schema: &'static str,
    pub(super) path: &'static [&'static str],
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// Booleans, unscaled numbers, days and ticks.
    Int(i128),
    Float(f64),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Null,
    One(Value),
    List(Vec<Option<Value>>),
}

const fn signed(bits: u32) -> Kind {
    Kind::Number(-(1 << (bits - 1)), (1 << (bits - 1)) - 1, 0)
}

const fn unsigned(bits: u32) -> Kind {
    Kind::Number(0, (1 << bits) - 1, 0)
}

const fn decimal(precision: u32, scale: u32) -> Kind {
    Kind::Number(1 - 10i128.pow(precision), 10i128.pow(precision) - 1, scale)
}

const fn column(schema: &'static str, path: &'static [&'static str], kind: Kind) -> Column {
    Column { schema, path, kind }
}

pub(super) const COLUMNS: [Column; 35] = [
    column("optional boolean flag;", &["flag"], Kind::Boolean),
    column("optional int32 i8 (INTEGER(8,true));", &["i8"], signed(8)),
    column("optional int32 i16 (INTEGER(16,true));", &["i16"], signed(16)),
    column("required int32 i32;", &["i32"], signed(32)),
    column("optional int64 i64;", &["i64"], signed(64)),
    column("optional int32 u8 (INTEGER(8,false));", &["u8"], unsigned(8)),
    column("optional int32 u16 (INTEGER(16,false));", &["u16"], unsigned(16)),
    column("optional int32 u32 (INTEGER(32,false));", &["u32"], unsigned(32)),
    column("optional int64 u64 (INTEGER(64,false));", &["u64"], unsigned(64)),
    column("optional fixed_len_byte_array(2) f16 (FLOAT16);", &["f16"], Kind::Float(2)),
    column("optional float f32;", &["f32"], Kind::Float(4)),
    column("optional double f64;", &["f64"], Kind::Float(8)),
    column("optional int32 d32 (DECIMAL(9,2));", &["d32"], decimal(9, 2)),
    column("optional int64 d64 (DECIMAL(18,4));", &["d64"], decimal(18, 4)),
    column("optional fixed_len_byte_array(5) d5 (DECIMAL(11,1));", &["d5"], decimal(11, 1)),
    column("optional fixed_len_byte_array(20) d20 (DECIMAL(30,3));", &["d20"], decimal(30, 3)),
    column("optional binary dvar (DECIMAL(20,2));", &["dvar"], decimal(20, 2)),
    column("optional int32 day (DATE);", &["day"], Kind::Date),
    column("optional int32 time_ms (TIME(MILLIS,true));", &["time_ms"], Kind::Time(1_000_000)),
    column("optional int64 time_us (TIME(MICROS,true));", &["time_us"], Kind::Time(1_000)),
    column("optional int64 time_ns (TIME(NANOS,false));", &["time_ns"], Kind::Time(1)),
    column("optional int64 ts_ms (TIMESTAMP(MILLIS,true));", &["ts_ms"], Kind::Timestamp(1_000_000)),
    column("optional int64 ts_us (TIMESTAMP(MICROS,false));", &["ts_us"], Kind::Timestamp(1_000)),
    column("optional int64 ts_ns (TIMESTAMP(NANOS,true));", &["ts_ns"], Kind::Timestamp(1)),
    column("optional int96 ts_96;", &["ts_96"], Kind::Timestamp(1)),
    column("optional binary text (STRING);", &["text"], Kind::Text),
    column("required binary label (ENUM);", &["label"], Kind::Text),
    column("optional binary doc (JSON);", &["doc"], Kind::Text),
    column("optional binary blob;", &["blob"], Kind::Binary(None)),
    column("optional fixed_len_byte_array(3) fixed;", &["fixed"], Kind::Binary(Some(3))),
    column("optional fixed_len_byte_array(16) id (UUID);", &["id"], Kind::Uuid),
    column("optional group s { optional int64 a; }", &["s", "a"], signed(64)),
    column("optional group ints (LIST) { repeated group list { optional int32 element; } }", &["ints"], signed(32)),
    column(
        "optional group reals (LIST) { repeated group list { optional float element; } }",
        &["reals"],
        Kind::Float(4),
    ),
    column(
        "optional group words (LIST) { repeated group list { optional binary element (STRING); } }",
        &["words"],
        Kind::Text,
    ),
];

pub(super) const NANOS_PER_DAY: i128 = 86_400_000_000_000;

/// The float of `width` bytes that is nearest to `value`.
pub(super) fn nearest_float(value: f64, width: u8) -> f64 {
    match width {
        2 => f16::from_f64(value).to_f64(),
        4 => f64::from(value as f32),
        _ => value,
    }
}

impl Column {
    pub(super) fn is_list(&self) -> bool {
        self.schema.contains("(LIST)")
    }

    pub(super) fn has_usable_filter(&self) -> bool {
        !matches!(self.path, ["flag" | "dvar"])
    }

    /// A value from anywhere in the type.
    pub(super) fn any_value(&self, rng: &mut StdRng) -> Value {
        let mut bytes =
            |length| Value::Bytes((0..length).map(|_| *[0, 1, 0x7f, 0x80, 0xff].choose(rng).unwrap()).collect());
        match self.kind {
            Kind::Binary(Some(length)) => bytes(length),
            Kind::Uuid => bytes(16),
            Kind::Binary(None) => {
                let Value::Bytes(bytes) = bytes(4) else { unreachable!() };
                Value::Bytes(bytes[..rng.random_range(0..=4)].to_vec())
            }
            Kind::Text => {
                let length = rng.random_range(0..5);
                let text: String =
                    (0..length).map(|_| *['a', 'b', 'B', ' ', '%', 'é', char::MAX].choose(rng).unwrap()).collect();
                Value::Bytes(text.into())
            }
            Kind::Float(width) => {
                let odd =
                    [0.0, f64::NAN, f64::INFINITY, 0.1, 0.5, 1.0, 2049.0, 65504.0, 16_777_217.0, 1e-7, 1e-45, 1e39];
                let magnitude =
                    if rng.random_bool(0.6) { *odd.choose(rng).unwrap() } else { rng.random_range(0.0..8.0) };
                Value::Float(nearest_float(if rng.random() { magnitude } else { -magnitude }, width))
            }
            _ => {
                let (least, greatest) = self.range();
                let power = 1 << rng.random_range(0..100);
                let round = 10i128.pow(rng.random_range(0..10)) * rng.random_range(-10..10) / 2;
                let edge = *[least, greatest, 0, power, -power, round, round, rng.random_range(least..=greatest)]
                    .choose(rng)
                    .unwrap();
                self.near(&Value::Int(edge), rng)
            }
        }
    }

    /// A value that is `value` or close to it.
    pub(super) fn near(&self, value: &Value, rng: &mut StdRng) -> Value {
        match (value, self.kind) {
            (Value::Int(value), _) => {
                let (least, greatest) = self.range();
                Value::Int((value + rng.random_range(-3..=3)).clamp(least, greatest))
            }
            (Value::Float(value), Kind::Float(width)) if value.is_finite() => {
                Value::Float(nearest_float(value * (1.0 + f64::from(rng.random_range(-2..=2)) / 1024.0), width))
            }
            (Value::Bytes(bytes), Kind::Text | Kind::Binary(None)) => {
                Value::Bytes([bytes, ["", "a", "b", "é"].choose(rng).unwrap().as_bytes()].concat())
            }
            _ => self.any_value(rng),
        }
    }

    fn range(&self) -> (i128, i128) {
        match self.kind {
            Kind::Number(least, greatest, _) => (least, greatest),
            Kind::Date => (i32::MIN.into(), i32::MAX.into()),
            Kind::Time(tick) => (0, NANOS_PER_DAY / tick - 1),
            Kind::Timestamp(_) => (i64::MIN.into(), i64::MAX.into()),
            _ => (0, 1),
        }
    }
}
