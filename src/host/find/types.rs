//! Joins the types that files give one column, by name at every depth.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::{DECIMAL128_MAX_PRECISION, DECIMAL256_MAX_PRECISION, DataType, Field, FieldRef, Fields};

/// The name of Arrow's extension type for UUIDs.
pub(super) const UUID: &str = "arrow.uuid";

/// `field` with each of its leaves changed, in order.
pub(super) fn map_leaves(field: &Field, change: &mut dyn FnMut(Field) -> Field) -> Field {
    let mut changed = |child: &FieldRef| Arc::new(map_leaves(child, change));
    let data_type = match field.data_type() {
        DataType::List(element) => DataType::List(changed(element)),
        DataType::Map(entries, is_sorted) => DataType::Map(changed(entries), *is_sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(changed).collect()),
        _ => return change(field.clone()),
    };
    field.clone().with_data_type(data_type)
}

/// `field` as no writer has left its mark on it: lists and maps have Arrow's names, and all but keys may be null.
pub(super) fn neutral(field: &Field) -> Field {
    let data_type = match field.data_type() {
        DataType::List(element) => DataType::List(neutral(element).with_name(Field::LIST_FIELD_DEFAULT_NAME).into()),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(|field| neutral(field)).collect()),
        DataType::Map(entries, _) => {
            let [key, value] = key_and_value(entries);
            map_of(neutral(key), neutral(value))
        }
        plain => plain.clone(),
    };
    field.clone().with_data_type(data_type).with_nullable(true)
}

/// `field` as the output has it: with text and blobs in the layout that every consumer knows.
pub(super) fn without_views(field: &Field) -> Field {
    map_leaves(field, &mut |leaf| match leaf.data_type() {
        DataType::Utf8View => leaf.with_data_type(DataType::Utf8),
        DataType::BinaryView => leaf.with_data_type(DataType::Binary),
        _ => leaf,
    })
}

/// `field` as CSV and JSON can hold it: its UUIDs and its maps' keys are text.
pub(super) fn printable(field: &Field) -> Field {
    let data_type = match field.data_type() {
        _ if field.extension_type_name() == Some(UUID) => DataType::Utf8,
        DataType::List(element) => DataType::List(printable(element).into()),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(|field| printable(field)).collect()),
        DataType::Map(entries, _) => {
            map_of(Field::new("", DataType::Utf8, false), printable(key_and_value(entries)[1]))
        }
        plain => plain.clone(),
    };
    Field::new(field.name(), data_type, true)
}

/// The fields of a map's entries.
pub(super) fn key_and_value(entries: &Field) -> [&FieldRef; 2] {
    match entries.data_type() {
        DataType::Struct(fields) if fields.len() == 2 => [&fields[0], &fields[1]],
        other => unreachable!("a map's entries are pairs, not {other}"),
    }
}

fn map_of(key: Field, value: Field) -> DataType {
    let pair = vec![key.with_name("key").with_nullable(false), value.with_name("value")];
    DataType::Map(Field::new_struct("entries", pair, false).into(), false)
}

/// For each of the names `wanted`, its place among `stored`.
///
/// Letter case does not tell names apart, as in DuckDB, unless one of the two lists does so itself.
pub(super) fn places<'a>(wanted: &[&'a str], stored: &[&'a str]) -> Vec<Option<usize>> {
    if wanted == stored {
        return (0..wanted.len()).map(Some).collect();
    }
    let exact: HashMap<_, _> = stored.iter().enumerate().rev().map(|(place, &name)| (name, place)).collect();
    let (wanted_alone, stored_alone) = (alone_in_any_case(wanted), alone_in_any_case(stored));
    let in_any_case = |name: &str| {
        let name = name.to_lowercase();
        wanted_alone[&name].and(*stored_alone.get(&name)?)
    };
    wanted.iter().map(|name| exact.get(name).copied().or_else(|| in_any_case(name))).collect()
}

/// From each lower-cased name to its place, if it has only one.
fn alone_in_any_case(names: &[&str]) -> HashMap<String, Option<usize>> {
    let mut alone = HashMap::new();
    for (place, name) in names.iter().enumerate() {
        alone.entry(name.to_lowercase()).and_modify(|only| *only = None).or_insert(Some(place));
    }
    alone
}

/// The names of a struct's fields.
pub(super) fn names(fields: &Fields) -> Vec<&str> {
    fields.iter().map(|field| field.name().as_str()).collect()
}

/// A field that holds the values of both, if there is one. Both are [`neutral`], and so is the result.
pub(super) fn join(a: &Field, b: &Field) -> Option<Field> {
    let data_type = match (a.data_type(), b.data_type()) {
        (_, DataType::Null) => return Some(a.clone()),
        (DataType::Null, _) => return Some(b.clone().with_name(a.name())),
        _ if a.extension_type_name() != b.extension_type_name() => return None,
        (same, other) if same == other => same.clone(),
        (DataType::List(a), DataType::List(b)) => DataType::List(join(a, b)?.into()),
        (DataType::Struct(a), DataType::Struct(b)) => DataType::Struct(join_structs(a, b)?),
        (DataType::Map(a, _), DataType::Map(b, _)) => {
            let ([a_key, a_value], [b_key, b_value]) = (key_and_value(a), key_and_value(b));
            map_of(join(a_key, b_key)?, join(a_value, b_value)?)
        }
        (a, b) => join_plain(a, b)?,
    };
    Some(a.clone().with_data_type(data_type))
}

fn join_structs(a: &Fields, b: &Fields) -> Option<Fields> {
    let mut joined = a.to_vec();
    for (field, place) in b.iter().zip(places(&names(b), &names(a))) {
        match place {
            Some(place) => joined[place] = join(&joined[place], field)?.into(),
            None => joined.push(field.clone()),
        }
    }
    Some(joined.into())
}

fn join_plain(a: &DataType, b: &DataType) -> Option<DataType> {
    use DataType::{BinaryView, FixedSizeBinary, Float16, Float32, Float64, Time32, Time64, Timestamp, Utf8View};
    Some(match (a, b) {
        (Utf8View | BinaryView | FixedSizeBinary(_), Utf8View | BinaryView | FixedSizeBinary(_)) => BinaryView,
        // An instant and a reading of a wall clock are not the same thing.
        (Timestamp(a, zone), Timestamp(b, other)) if zone.is_some() == other.is_some() => {
            Timestamp(*a.max(b), zone.clone())
        }
        (Time32(a) | Time64(a), Time32(b) | Time64(b)) => Time64(*a.max(b)),
        (Float16 | Float32, Float16 | Float32) => Float32,
        _ if !(a.is_numeric() && b.is_numeric()) => return None,
        // As in DuckDB. pandas writes a column of integers as doubles wherever it has a null.
        _ if a.is_floating() || b.is_floating() => Float64,
        _ => join_integers(a, b).or_else(|| join_decimals(a, b))?,
    })
}

fn join_integers(a: &DataType, b: &DataType) -> Option<DataType> {
    use DataType::{Int16, Int32, Int64, UInt16, UInt32, UInt64};
    let holds = |wide: &DataType, narrow: &DataType| match (wide.is_signed_integer(), narrow.is_signed_integer()) {
        (false, true) => false,
        (true, false) => wide.primitive_width() > narrow.primitive_width(),
        _ => wide.primitive_width() >= narrow.primitive_width(),
    };
    let holds_both = |wide: &DataType| a.is_integer() && b.is_integer() && holds(wide, a) && holds(wide, b);
    [UInt16, Int16, UInt32, Int32, UInt64, Int64].into_iter().find(holds_both)
}

fn join_decimals(a: &DataType, b: &DataType) -> Option<DataType> {
    let digits_before_and_after_the_point = |number: &DataType| match *number {
        DataType::Decimal128(precision, scale) | DataType::Decimal256(precision, scale) => {
            let scale = u8::try_from(scale).ok()?;
            Some((precision.checked_sub(scale)?, scale))
        }
        DataType::Int8 | DataType::UInt8 => Some((3, 0)),
        DataType::Int16 | DataType::UInt16 => Some((5, 0)),
        DataType::Int32 | DataType::UInt32 => Some((10, 0)),
        DataType::Int64 => Some((19, 0)),
        DataType::UInt64 => Some((20, 0)),
        _ => None,
    };
    let (a, b) = (digits_before_and_after_the_point(a)?, digits_before_and_after_the_point(b)?);
    let scale = a.1.max(b.1);
    match a.0.max(b.0) + scale {
        precision @ ..=DECIMAL128_MAX_PRECISION => Some(DataType::Decimal128(precision, scale as i8)),
        precision @ ..=DECIMAL256_MAX_PRECISION => Some(DataType::Decimal256(precision, scale as i8)),
        _ => None,
    }
}

/// Its type, for a message.
pub(super) fn described(field: &Field) -> String {
    field.extension_type_name().map_or_else(|| without_views(field).data_type().to_string(), str::to_owned)
}
