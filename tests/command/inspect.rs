//! What `inspect` reports.

use std::sync::Arc;

use arrow_array::{
    BinaryArray, BooleanArray, Date32Array, Decimal128Array, Float32Array, StringArray, Time32MillisecondArray,
    TimestampNanosecondArray, UInt64Array,
};
use parquet::file::metadata::ParquetMetaDataReader;
use serde_json::json;

use crate::run::{Folder, SAMPLE, ids, longs, parquet};

#[test]
fn it_reports_what_the_parquet_crate_reads() {
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&std::fs::File::open(SAMPLE).unwrap()).unwrap();
    let report = Folder::new().run(&["inspect", SAMPLE, "--json"]).expect(0, "").json();
    let file = &report["files"][0];
    assert_eq!((&report["rows"], &file["row_groups"]), (&json!(1600), &json!(8)));
    assert_eq!(file["created_by"], json!(metadata.file_metadata().created_by()));
    assert_eq!(report["columns"][0]["type"], "INT64 TIMESTAMP(MICROS, UTC)");
    for (index, expected) in metadata.row_groups().iter().enumerate() {
        let group = &file["groups"][index];
        assert_eq!((&group["first_row"], &group["offset"]), (&json!(index * 200), &json!(expected.file_offset())));
        for (leaf, expected) in expected.columns().iter().enumerate() {
            let chunk = &group["chunks"][leaf];
            assert_eq!(chunk["compressed_bytes"], expected.compressed_size());
            assert_eq!(chunk["filter"]["offset"], json!(expected.bloom_filter_offset()));
            assert_eq!(chunk["filter"]["length"], json!(expected.bloom_filter_length()));
        }
    }
}

#[test]
fn bounds_are_literals_that_find_their_row_group() {
    let folder = Folder::new();
    let decimals =
        |precision| Arc::new(Decimal128Array::from(vec![-5, 1]).with_precision_and_scale(precision, 2).unwrap());
    let file = parquet([
        ("flag", Arc::new(BooleanArray::from(vec![true, false]))),
        ("unsigned", Arc::new(UInt64Array::from(vec![u64::MAX, 1]))),
        ("real", Arc::new(Float32Array::from(vec![f32::NEG_INFINITY, 1.0]))),
        ("narrow", decimals(9)),
        ("wide", decimals(30)),
        ("day", Arc::new(Date32Array::from(vec![-1, 1]))),
        ("clock", Arc::new(Time32MillisecondArray::from(vec![45_000_250, 1]))),
        ("moment", Arc::new(TimestampNanosecondArray::from(vec![-1, 1]))),
        ("text", Arc::new(StringArray::from(vec!["it's", "z"]))),
        ("blob", Arc::new(BinaryArray::from(vec![&b"\0\xff"[..], b"z"]))),
    ]);
    folder.write("t.parquet", file);
    let expected = [
        "TRUE",
        "18446744073709551615",
        "'-Infinity'",
        "-0.05",
        "-0.05",
        "'1969-12-31'",
        "'12:30:00.25'",
        "'1969-12-31 23:59:59.999999999'",
        "'it''s'",
        "X'00ff'",
    ];
    let groups = folder.run(&["inspect", "t.parquet", "--json"]).expect(0, "").each("groups");
    for (leaf, literal) in expected.into_iter().enumerate() {
        let chunk = &groups[0][0]["chunks"][leaf];
        assert_eq!([&chunk["min"], &chunk["max"]], [literal; 2]);
        let sql = format!("{} = {literal}", chunk["column"]);
        assert_eq!(folder.prune("t.parquet", &sql).expect(0, "").each("keep"), json!([[0]]), "{sql}");
    }
}

#[test]
fn it_tells_how_the_files_of_a_table_differ() {
    let folder = Folder::new();
    folder.write("t/a.parquet", ids(&[1, 2]));
    folder.write("t/b.parquet", parquet([("id", longs(&[3])), ("region", longs(&[7]))]));
    folder.write("t/c.parquet", ids(&[4]));
    let run = folder.run(&["inspect", "t", "--json"]).expect(0, "");
    assert_eq!((run.each("first_row"), run.each("schema")), (json!([0, 2, 3]), json!([0, 1, 0])));
    assert_eq!(run.json()["schemas"][1]["differences"][0]["kind"], "added");

    let text = folder.run(&["inspect", "t"]).expect(0, "").stdout;
    for expected in
        ["3 files: 4 rows in 4 row groups", "adds region", "missing from 2 of 3 files (such as t/a.parquet)"]
    {
        assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
    }
}

#[test]
fn it_tells_what_a_sidecar_holds_and_when_it_is_stale() {
    let folder = Folder::new();
    folder.write("t.parquet", ids(&[1, 2]));
    assert_eq!(folder.run(&["index", "t.parquet", "--bloom", "id"]).status, Some(0));
    let sidecar = || folder.run(&["inspect", "t.parquet", "--json"]).expect(0, "").each("sidecar")[0].clone();
    assert_eq!((&sidecar()["columns"][0]["kind"], &sidecar()["ignored"]), (&json!("bloom"), &json!(null)));
    assert!(folder.run(&["inspect", "t.parquet"]).stdout.contains("bloom ("));

    folder.write("t.parquet", ids(&[1, 2, 3]));
    assert!(sidecar()["ignored"].is_string());
    assert!(folder.run(&["inspect", "t.parquet"]).stdout.contains("the sidecar _pqskip/t.parquet.pqskip is ignored"));
}
