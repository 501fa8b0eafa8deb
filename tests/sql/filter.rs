//! The exact filter. The expected rows are DuckDB's.

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Decimal128Array, Decimal256Array, DictionaryArray, FixedSizeBinaryArray,
    Float32Array, Float64Array, Int8Array, LargeStringArray, NullArray, RecordBatch, StringViewArray,
    TimestampMicrosecondArray, UInt64Array,
};
use arrow_buffer::i256;
use arrow_schema::{DataType, Field, Schema};

use crate::table::{Table, assert_refused, longs, texts};

#[test]
fn logic_has_three_values() {
    let flags = Arc::new(BooleanArray::from(vec![Some(true), Some(false), None, None]));
    Table::new([("n", longs([Some(1), Some(2), Some(3), None])), ("flag", flags)]).assert_matches(&[
        ("NOT n = 1", &[1, 2]),
        ("n = 3 OR flag", &[0, 2]),
        ("NOT (n = 1 AND flag)", &[1, 2]),
        ("n IN (1, NULL)", &[0]),
        ("n NOT IN (1, NULL)", &[]),
        ("n NOT BETWEEN 2 AND NULL", &[0]),
        ("n = NULL OR n <> NULL", &[]),
        ("n IS DISTINCT FROM 1", &[1, 2, 3]),
        ("flag IS NOT TRUE", &[1, 2, 3]),
        ("n AND n IS TRUE", &[0, 1, 2]),
        ("flag = 'yes' OR flag < true", &[0, 1]),
    ]);
}

#[test]
fn a_boolean_column_is_a_test() {
    let table = Table::new([("flag", Arc::new(BooleanArray::from(vec![Some(true), Some(false), None])))]);
    table.assert_exact(&[("flag", &[0]), ("NOT flag", &[1]), ("flag IS NOT TRUE", &[1, 2]), ("flag IS FALSE", &[1])]);
}

#[test]
fn nan_is_greatest_and_the_zeros_are_equal() {
    let values = [-0.0, 0.0, 0.1, f64::INFINITY, f64::NAN, -f64::NAN, -1.0];
    let singles = Float32Array::from_iter_values(values.map(|value| value as f32));
    let table = Table::new([("d", Arc::new(Float64Array::from(values.to_vec())) as _), ("f", Arc::new(singles) as _)]);
    table.assert_matches(&[
        ("d = 0", &[0, 1]),
        ("d IN (-0.0, 'nan')", &[0, 1, 4, 5]),
        ("d < 0", &[6]),
        ("d > 'inf'", &[4, 5]),
        ("d <> 'NaN'::DOUBLE", &[0, 1, 2, 3, 6]),
        ("f = 0.1 AND f = '0.1'", &[2]),
        ("f = 1e-1 OR f IN (0.1, 2e0)", &[]),
        ("f = d", &[0, 1, 3, 4, 5, 6]),
    ]);
}

#[test]
fn exact_numbers_are_compared_exactly() {
    let huge = i256::from_string(&"9".repeat(50)).unwrap();
    let wide = Decimal256Array::from(vec![-huge, huge - i256::ONE, huge]).with_precision_and_scale(50, 0).unwrap();
    let table = Table::new([
        ("small", Arc::new(Int8Array::from(vec![-128, 1, 127])) as _),
        ("unsigned", Arc::new(UInt64Array::from(vec![0, 1 << 63, u64::MAX])) as _),
        ("price", Arc::new(Decimal128Array::from(vec![-150, 100, 151]).with_precision_and_scale(9, 2).unwrap()) as _),
        ("wide", Arc::new(wide) as _),
    ]);
    table.assert_matches(&[
        ("small < 300 AND small > -300 AND small <> 257", &[0, 1, 2]),
        ("small > 127 OR small < -128 OR small = 257 OR small = 1.5", &[]),
        ("small >= 0.5", &[1, 2]),
        ("unsigned > -1 AND unsigned < 18446744073709551615", &[0, 1]),
        ("unsigned IN (-1, 9223372036854775808)", &[1]),
        ("price > 1.505 OR price <= -1.5", &[0, 2]),
        ("price = 151e-2", &[2]),
        ("price = small", &[1]),
        ("small < unsigned", &[0, 1, 2]),
        (&format!("wide = {huge}"), &[2]),
        (&format!("wide < {huge}{huge}"), &[0, 1, 2]),
    ]);
}

#[test]
fn a_date_meets_an_instant_at_midnight_in_the_zone() {
    let instants = TimestampMicrosecondArray::from(vec![0, 7 * 3_600_000_000]).with_timezone("Asia/Tokyo");
    let table = Table::new([("at", Arc::new(instants) as _), ("day", Arc::new(Date32Array::from(vec![0, 0])) as _)]);
    table.in_zone("America/Denver").assert_matches(&[("at = DATE '1970-01-01'", &[1]), ("at < day", &[0])]);
}

#[test]
fn a_uuid_is_written_as_text() {
    let field =
        Field::new("id", DataType::FixedSizeBinary(16), false).with_metadata([("ARROW:extension:name", "arrow.uuid")]);
    let ids = FixedSizeBinaryArray::try_from_iter([[0; 16], [0xff; 16]].into_iter()).unwrap();
    let batch = RecordBatch::try_new(Arc::new(Schema::new(vec![field])), vec![Arc::new(ids)]).unwrap();
    let (table, last) = (Table::in_groups_of(1, batch), "ffffffff-ffff-ffff-ffff-ffffffffffff");
    assert_eq!(table.matches(&format!("id = '{last}'")), [1]);
    assert_eq!(table.matches(&format!("id < UUID '{last}'")), [0]);
}

#[test]
fn every_layout_of_text_gives_the_same_rows() {
    let values = [Some("skipped"), Some("a long value, held apart"), None, Some("b"), Some("b")];
    let table = Table::new([("s", texts(values))]);
    let layouts: [ArrayRef; 4] = [
        texts(values),
        Arc::new(LargeStringArray::from(values.to_vec())),
        Arc::new(StringViewArray::from(values.to_vec())),
        Arc::new(DictionaryArray::<Int8Type>::from_iter(values)),
    ];
    for sql in [
        "s = 'b'",
        "s > 'az'",
        "s IN ('b', 'c')",
        "s NOT LIKE '%o%'",
        "s ILIKE 'B'",
        "upper(s) = 'B'",
        "(s, s) = ('b', 'b')",
    ] {
        let filter = table.filter(sql).unwrap();
        let passes = |array| filter.evaluate(&RecordBatch::try_from_iter([("s", array)]).unwrap()).unwrap();
        for layout in &layouts {
            assert_eq!(passes(layout.slice(1, 4)), BooleanArray::from(vec![false, false, true, true]), "{sql}");
            assert_eq!(passes(layout.slice(2, 2)), BooleanArray::from(vec![false, true]), "{sql}");
        }
        assert_eq!(passes(Arc::new(NullArray::new(2))), BooleanArray::from(vec![false; 2]), "{sql}");
    }
}

#[test]
fn it_reads_only_the_columns_that_it_tests() {
    let table = Table::new([("a", longs([1])), ("b", longs([1])), ("c", longs([1]))]);
    assert_eq!(table.filter("C = 1 OR a = c").unwrap().columns(), [0, 2]);
    assert!(table.filter("true").unwrap().columns().is_empty());
}

#[test]
fn what_is_not_exact_is_refused_by_name() {
    let table = Table::new([("n", longs([1])), ("s", texts(["a"]))]);
    for (sql, message) in [
        ("n = 1 AND abs(n) = 1", "`abs(n) = 1` cannot be evaluated exactly"),
        ("n = 'two'", "'two' cannot be compared with Int64"),
        ("s = 2", "2 cannot be compared with Utf8"),
        ("n = s", "`s`, which is Utf8, cannot be compared"),
        ("n LIKE '1%'", "not text"),
        ("list_contains(n, 1)", "not a list"),
        ("s LIKE 'a!' ESCAPE '!'", "ends with the escape"),
        ("s ~ '[a&&b]'", "`a&&b`"),
        (r"s ~ '\<a'", r"`\<`"),
        ("s ~ '(?=a)'", "look-around"),
        ("(n, s) IN (('1.0', 'a'))", "as text"),
        ("m = 1", "no file has a column m"),
        ("s = \"a\"", "single quotes"),
    ] {
        assert_refused(table.filter(sql), message);
    }
}
