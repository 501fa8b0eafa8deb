//! Partition folders as columns, with the types that DuckDB gives them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryViewArray, Date32Array, Int64Array, NullArray, StringViewArray, TimestampMicrosecondArray,
};
use arrow_schema::{DataType, Field, TimeUnit};
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use crate::predicate::Constants;

const NULL_MARKER: &[u8] = b"__HIVE_DEFAULT_PARTITION__";
/// Null too, but in a column of text.
const NULL_WORD: &[u8] = b"NULL";

/// The values that the folders of one name have, as they stand in paths.
pub(super) struct Folders<'a> {
    name: &'a str,
    values: BTreeSet<&'a [u8]>,
}

impl<'a> Folders<'a> {
    /// One for each name, in any letter case, in the order of the names.
    pub(super) fn of(files: impl Iterator<Item = &'a Constants>) -> Vec<Self> {
        let (mut by_name, mut previous) = (BTreeMap::new(), None);
        for constants in files.filter(|&constants| previous.replace(constants) != Some(constants)) {
            for (name, _) in constants.folders() {
                let folders = by_name.entry(name.to_lowercase()).or_insert(Self { name, values: BTreeSet::new() });
                folders.values.extend(value_in(constants, name));
            }
        }
        by_name.into_values().collect()
    }

    pub(super) fn name(&self) -> &'a str {
        self.name
    }

    /// A number, a date or a timestamp if every value is one, and otherwise text.
    pub(super) fn field(&self) -> Field {
        let values = || self.values.iter().filter(|&&value| value != NULL_MARKER && value != NULL_WORD);
        let all = |is_one: fn(&str) -> bool| values().all(|value| str::from_utf8(value).is_ok_and(is_one));
        let data_type = if values().next().is_none() {
            DataType::Utf8View
        } else if all(|text| integer(text).is_some()) {
            DataType::Int64
        } else if all(|text| days(text).is_some()) {
            DataType::Date32
        } else if all(|text| microseconds(text).is_some()) {
            DataType::Timestamp(TimeUnit::Microsecond, None)
        } else if values().all(|value| str::from_utf8(&decoded(value)).is_ok()) {
            DataType::Utf8View
        } else {
            DataType::BinaryView
        };
        Field::new(self.name, data_type, true)
    }
}

/// The value of the outermost folder that has this name.
pub(super) fn value_in<'a>(constants: &'a Constants, name: &str) -> Option<&'a [u8]> {
    let is_it = |other: &str| other == name || other.to_lowercase() == name.to_lowercase();
    constants.folders().find(|(other, _)| is_it(other)).map(|(_, value)| value)
}

/// A folder's value as one row, where [`Folders::field`] gave `data_type`.
pub(super) fn one_row(value: &[u8], data_type: &DataType) -> ArrayRef {
    let value = decoded(value);
    let text = str::from_utf8(&value).ok();
    match data_type {
        _ if *value == *NULL_MARKER => Arc::new(NullArray::new(1)),
        DataType::Int64 => Arc::new(Int64Array::from(vec![text.and_then(integer)])),
        DataType::Date32 => Arc::new(Date32Array::from(vec![text.and_then(days)])),
        DataType::Timestamp(..) => Arc::new(TimestampMicrosecondArray::from(vec![text.and_then(microseconds)])),
        DataType::Utf8View => Arc::new(StringViewArray::from(vec![text])),
        _ => Arc::new(BinaryViewArray::from(vec![&*value])),
    }
}

fn decoded(value: &[u8]) -> Cow<'_, [u8]> {
    percent_encoding::percent_decode(value).into()
}

/// `07` is text, so that it is not printed as another folder's name.
fn integer(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}

fn days(text: &str) -> Option<i32> {
    let date = Date::strptime("%Y-%m-%d", text).ok().filter(|_| text.find('-') == Some("2026".len()))?;
    Some((Offset::UTC.to_timestamp(date.into()).ok()?.as_second() / 86_400) as i32)
}

fn microseconds(text: &str) -> Option<i64> {
    let (date, time) = text.split_once(['T', ' '])?;
    let time = time.strip_suffix('Z').unwrap_or(time);
    let is_plain = days(date).is_some() && time.contains(':') && !time.contains(['+', '-', '[']);
    let clock: DateTime = format!("{date}T{time}").parse().ok().filter(|_| is_plain)?;
    Some(Offset::UTC.to_timestamp(clock).ok()?.as_microsecond())
}
