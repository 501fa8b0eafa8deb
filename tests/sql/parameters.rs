//! Values that are bound to a clause.

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{ArrayRef, Decimal128Array, DictionaryArray, Float32Array, TimestampNanosecondArray, UInt64Array};
use pqskip::host::sql::{Literal, Parameter};

use crate::table::{Table, assert_refused, longs, texts};

fn table(positional: impl IntoIterator<Item = Parameter>) -> Table {
    let mut table = Table::new([("n", longs([Some(1), Some(2), None])), ("s", texts(["a", "' OR 1 = 1 --", "?"]))]);
    table.context.positional = positional.into_iter().collect();
    table
}

fn text(value: &str) -> Parameter {
    Parameter::Value(Literal::Text(value.into()))
}

#[test]
fn a_value_stays_a_value() {
    let mut table = table([Parameter::Value(Literal::integer(1)), text("' OR 1 = 1 --")]);
    table.assert_exact(&[("n = ? OR s = '?' OR s LIKE ?", &[0, 1, 2]), ("s = $2 AND n > $1", &[1])]);
    table.context.positional.clear();
    table.context.named.insert("word".into(), text("a"));
    table.assert_exact(&[("s IN ($word, 'b')", &[0])]);
}

#[test]
fn parameters_and_values_have_to_pair_up() {
    assert_refused(table([]).prune("n = ?"), "$1 has no value");
    assert_refused(table([]).prune("abs(n) = $limit"), "$limit has no value");
    assert_refused(table([text("a"), text("b")]).prune("s = ?"), "does not use the parameter $2");
    assert_refused(table([Parameter::list_from_arrow(&[longs([1])]).unwrap()]).prune("n = ?"), "$1 is a list");
}

#[test]
fn a_list_may_be_long_or_empty() {
    let long = Parameter::list_from_arrow(&[longs(2..50_000), longs([None])]).unwrap();
    table([long]).assert_exact(&[("n IN ?", &[1]), ("n IN (?)", &[1]), ("n NOT IN $1", &[0])]);
    table([Parameter::list_from_arrow(&[]).unwrap()]).assert_exact(&[("n IN ?", &[]), ("n NOT IN ?", &[0, 1, 2])]);
}

#[test]
fn a_list_keeps_the_type_of_its_array() {
    let columns: [ArrayRef; 5] = [
        Arc::new(UInt64Array::from(vec![u64::MAX - 1, u64::MAX])),
        Arc::new(Float32Array::from(vec![0.1, 0.2])),
        Arc::new(Decimal128Array::from(vec![-5, -6]).with_precision_and_scale(20, 3).unwrap()),
        Arc::new(TimestampNanosecondArray::from(vec![1, 2]).with_timezone("Asia/Tokyo")),
        Arc::new(DictionaryArray::<Int8Type>::from_iter(["a", "b"])),
    ];
    for column in columns {
        let mut table = Table::new([("c", column.clone())]).in_zone("America/Denver");
        table.context.positional = vec![Parameter::list_from_arrow(&[column.slice(1, 1)]).unwrap()];
        table.assert_exact(&[("c IN ?", &[1])]);
    }
}
