//! Partition folders, and files whose schemas differ.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, Decimal128Array, Float32Array, Int8Array, Int32Array, NullArray, StructArray, TimestampMicrosecondArray,
    TimestampMillisecondArray, UInt32Array, UInt64Array,
};
use arrow_schema::{DataType, TimeUnit};
use pqskip::host::find::Options;
use serde_json::json;

use crate::run::{Folder, ids, longs};
use crate::support::{file, texts};

fn type_of(folder: &Folder, column: &str) -> DataType {
    folder.search("true", &Options::default()).schema().field_with_name(column).unwrap().data_type().clone()
}

/// The types are those that DuckDB 2.0 gives the same folders.
#[test]
fn folders_are_typed_as_duckdb_types_them() {
    let timestamp = DataType::Timestamp(TimeUnit::Microsecond, None);
    for (values, data_type, expected) in [
        (&["-5", "10", "9"][..], DataType::Int64, json!([-5, 10, 9])),
        (&["01", "10"], DataType::Utf8, json!(["01", "10"])),
        (&["1", "NULL", "__HIVE_DEFAULT_PARTITION__"], DataType::Int64, json!([1, null, null])),
        (&["NULL", "__HIVE_DEFAULT_PARTITION__", "a%20b+c"], DataType::Utf8, json!(["NULL", null, "a b+c"])),
        (&["1969-12-31", "2026-1-3"], DataType::Date32, json!(["1969-12-31", "2026-01-03"])),
        (
            &["2026-01-03 10:00", "2026-01-03T11:00:00Z"],
            timestamp,
            json!(["2026-01-03T10:00:00", "2026-01-03T11:00:00"]),
        ),
        (&["2026-01-03%2010%3A00%3A00"], DataType::Utf8, json!(["2026-01-03 10:00:00"])),
        (&["1.5", "9223372036854775808"], DataType::Utf8, json!(["1.5", "9223372036854775808"])),
    ] {
        let folder = Folder::new();
        values.iter().for_each(|value| folder.write(format!("t/k={value}/0.parquet"), ids(&[1])));
        assert_eq!(type_of(&folder, "k"), data_type, "{values:?}");
        let found: Vec<_> = folder.rows("true", &[]).as_array().unwrap().iter().map(|row| row["k"].clone()).collect();
        assert_eq!(json!(found), expected);
    }
}

#[test]
fn folders_follow_the_stored_columns_and_win_over_them() {
    let folder = Folder::new();
    folder.write("t/z=1/month=9/b=x/0.parquet", file([("Month", texts(&["stale"])), ("id", longs(&[1]))]));
    folder.write("t/z=1/month=10/b=y/0.parquet", file([("Month", texts(&["9"])), ("id", longs(&[2]))]));
    assert_eq!(folder.find("month > 9", &[]).stdout, "Month,id,b,z\n10,2,y,1\n");
    assert_eq!(folder.find("month = 9", &["--columns", "ID,b"]).stdout, "id,b\n1,x\n");
}

#[test]
fn a_folder_that_rules_a_file_out_spares_even_its_footer() {
    let folder = Folder::new();
    folder.write("t/day=1/0.parquet", ids(&[1]));
    folder.write("t/day=2/0.parquet", "not Parquet");
    assert_eq!(folder.rows("day = 1", &[]), json!([{"id": 1, "day": 1}]));
    assert_eq!(folder.find("day = 3", &[]).expect(0, "Found 0 rows").stdout, "id,day\n");
}

#[test]
fn a_column_of_other_partitions_may_be_named() {
    let folder = Folder::new();
    folder.write("t/day=1/0.parquet", ids(&[1]));
    folder.write("t/day=2/0.parquet", file([("id", longs(&[2])), ("new", texts(&["x"]))]));
    assert_eq!(folder.rows("day = 1", &["--columns", "id,new"]), json!([{"id": 1, "new": null}]));
    assert_eq!(folder.rows("day = 1 AND new IS NULL", &["--columns", "id"]), json!([{"id": 1}]));
    folder.find("day = 1", &["--columns", "news"]).expect(2, "new");
}

#[test]
fn columns_and_fields_are_joined_by_name_in_any_letter_case() {
    let folder = Folder::new();
    let record = |fields: Vec<(&str, ArrayRef)>| Arc::new(StructArray::try_from(fields).unwrap()) as ArrayRef;
    let old = record(vec![("a", Arc::new(Int32Array::from(vec![1]))), ("gone", texts(&["g"]))]);
    folder.write("t/0.parquet", file([("id", longs(&[1])), ("s", old)]));
    let new = record(vec![("b", texts(&["b"])), ("A", longs(&[1 << 40]))]);
    folder.write("t/1.parquet", file([("s", new), ("extra", texts(&["e"])), ("ID", longs(&[2]))]));
    let both = [
        json!({"id": 1, "s": {"a": 1, "gone": "g", "b": null}, "extra": null}),
        json!({"id": 2, "s": {"a": 1i64 << 40, "gone": null, "b": "b"}, "extra": "e"}),
    ];
    assert_eq!(folder.rows("true", &[]), json!(both));
    for (sql, row) in [("id = 2", 1), ("\"id\" = 2", 1), ("extra IS NULL", 0), ("s.b = 'b'", 1), ("s.a > 1", 1)] {
        assert_eq!(folder.rows(sql, &[]), json!([both[row]]), "{sql}");
    }
}

#[test]
fn types_are_widened_until_they_hold_both() {
    let decimal =
        |value, precision, scale| Decimal128Array::from(vec![value]).with_precision_and_scale(precision, scale);
    let pairs: [(ArrayRef, ArrayRef, _, _); 6] = [
        (
            Arc::new(Int8Array::from(vec![-1])),
            Arc::new(UInt32Array::from(vec![u32::MAX])),
            DataType::Int64,
            "-1\n4294967295",
        ),
        (
            longs(&[-1]),
            Arc::new(UInt64Array::from(vec![u64::MAX])),
            DataType::Decimal128(20, 0),
            "-1\n18446744073709551615",
        ),
        (longs(&[3]), Arc::new(Float32Array::from(vec![0.5])), DataType::Float64, "3.0\n0.5"),
        (
            Arc::new(decimal(12345, 5, 1).unwrap()),
            Arc::new(decimal(5, 3, 3).unwrap()),
            DataType::Decimal128(7, 3),
            "1234.500\n0.005",
        ),
        (Arc::new(NullArray::new(1)), texts(&["x"]), DataType::Utf8, "\"\"\nx"),
        (
            Arc::new(TimestampMillisecondArray::from(vec![1]).with_timezone("Asia/Tokyo")),
            Arc::new(TimestampMicrosecondArray::from(vec![1]).with_timezone("UTC")),
            DataType::Timestamp(TimeUnit::Microsecond, Some("Asia/Tokyo".into())),
            "1970-01-01T09:00:00.001+09:00\n1970-01-01T09:00:00.000001+09:00",
        ),
    ];
    for (first, second, data_type, values) in pairs {
        let folder = Folder::new();
        folder.write("t/0.parquet", file([("x", first)]));
        folder.write("t/1.parquet", file([("x", second)]));
        assert_eq!(type_of(&folder, "x"), data_type);
        assert_eq!(folder.find("true", &[]).stdout, format!("x\n{values}\n"));
    }
}

#[test]
fn types_that_do_not_join_are_in_the_way_only_of_those_who_use_them() {
    let folder = Folder::new();
    folder.write("t/a.parquet", file([("id", longs(&[1])), ("x", longs(&[1]))]));
    folder.write("t/b.parquet", file([("id", longs(&[2])), ("x", texts(&["one"]))]));
    let message = "the column x is Int64 in t/a.parquet and Utf8 in t/b.parquet";
    assert_eq!(folder.find("id = 1", &[]).expect(1, message).stdout, "");
    folder.find("x IS NULL", &["--count"]).expect(1, message);
    assert_eq!(folder.rows("id = 2", &["--columns", "id"]), json!([{"id": 2}]));
}

#[test]
fn the_schema_does_not_depend_on_the_index() {
    let folder = Folder::new();
    folder.write("t/day=1/0.parquet", file([("id", Arc::new(Int32Array::from(vec![1, 3])))]));
    folder.write("t/day=1/1.parquet", file([("id", longs(&[0, 2])), ("new", texts(&["a", "b"]))]));
    folder.write("t/day=2/0.parquet", file([("id", longs(&[1])), ("newer", texts(&["c"]))]));
    let schemas = || {
        ["id = 3", "id = 1 AND day = 1", "id = 9", "day = 9"]
            .map(|sql| folder.search(sql, &Options::default()).schema().clone())
    };
    let without = schemas();
    assert_eq!(without[0].fields().len(), 4);
    assert_eq!(folder.run(&["index", "t", "--bloom", "id"]).status, Some(0));
    assert_eq!(schemas(), without);
}
