//! The four formats, and `--output`.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::sync::Arc;

use arrow_array::builder::{Int32Builder, MapBuilder, StringBuilder};
use arrow_array::{Float64Array, StringArray};
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use parquet::file::properties::WriterProperties;
use serde_json::json;

use crate::run::{Folder, ids, longs};
use crate::support::{file, file_of, key, logs};

fn awkward_values() -> Folder {
    let mut map = MapBuilder::new(None, Int32Builder::new(), StringBuilder::new());
    map.keys().append_value(7);
    map.values().append_null();
    [true, true, false].into_iter().for_each(|is_valid| map.append(is_valid).unwrap());
    let folder = Folder::new();
    let bytes = file([
        ("n", longs(&[5, 1000, -1])),
        ("text", Arc::new(StringArray::from(vec![Some("a,\"b\"\n\u{1b}[2J\u{202e}"), Some("错误"), None]))),
        ("x", Arc::new(Float64Array::from(vec![f64::NAN, f64::NEG_INFINITY, 0.5]))),
        ("map", Arc::new(map.finish())),
    ]);
    folder.write("t/0.parquet", bytes);
    folder
}

#[test]
fn json_lines_lose_no_value_and_cannot_steer_a_terminal() {
    let folder = awkward_values();
    let expected = json!([
        {"n": 5, "text": "a,\"b\"\n\u{1b}[2J\u{202e}", "x": "NaN", "map": {"7": null}},
        {"n": 1000, "text": "错误", "x": "-Infinity", "map": {}},
        {"n": -1, "text": null, "x": 0.5, "map": null},
    ]);
    assert_eq!(folder.rows("true", &[]), expected);
    assert!(!folder.find("true", &["--format", "jsonl"]).stdout.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn csv_is_the_default_for_a_pipe_and_has_nested_values_as_json() {
    let expected =
        "n,text,x,map\n5,\"a,\"\"b\"\"\n\u{1b}[2J\u{202e}\",NaN,\"{\"\"7\"\":null}\"\n1000,错误,-inf,{}\n-1,,0.5,\n";
    assert_eq!(awkward_values().find("true", &[]).stdout, expected);
}

#[test]
fn a_table_lines_up_and_escapes() {
    let expected = [
        r#"   n  text                         x  map"#,
        r#"   5  a,"b"\n\u{1b}[2J\u{202e}   NaN  {"7":null}"#,
        r#"1000  错误                      -inf  {}"#,
        r#"  -1  NULL                       0.5  NULL"#,
    ];
    let lines = awkward_values().find("true", &["--format", "table"]).stdout;
    assert_eq!(lines.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn parquet_holds_the_rows_and_its_schema_when_there_are_none() {
    let folder = Folder::new();
    folder.write("t/0.parquet", file_of(&logs(0..100), WriterProperties::builder()));
    for (sql, expected) in [("id >= 90", logs(90..100)), ("id < 0", logs(0..0))] {
        assert_eq!(folder.find(sql, &["--output", "out.parquet", "--columns", "id,key"]).expect(0, "Found").stdout, "");
        let reader = ParquetRecordBatchReader::try_new(File::open(folder.path("out.parquet")).unwrap(), 100).unwrap();
        let schema = arrow_array::RecordBatchReader::schema(&reader);
        let rows =
            arrow_select::concat::concat_batches(&schema, &reader.map(Result::unwrap).collect::<Vec<_>>()).unwrap();
        assert_eq!(rows.columns(), &expected.columns()[..2]);
    }
}

#[test]
fn a_count_is_only_a_number() {
    let folder = awkward_values();
    assert_eq!(folder.find("n > 0", &["--count", "--format", "jsonl"]).stdout, "2\n");
    assert_eq!(folder.find("n > 0", &["--count", "--limit", "1"]).stdout, "1\n");
    assert_eq!(folder.find("n > 1000", &["--count"]).stdout, "0\n");
}

#[test]
fn the_output_is_never_an_input() {
    let folder = Folder::new();
    folder.write("t/0.parquet", ids(&[1]));
    folder.write("where.sql", "id = 1");
    symlink("t", folder.path("link")).unwrap();
    for output in ["t/0.parquet", "link/../t/0.parquet", "where.sql", "cache"] {
        let call = ["find", "t", "--where-file", "where.sql", "--cache", "cache", "--output", output];
        folder.run(&call).expect(2, "which is an input");
    }
    for output in ["t/out.parquet", "link/new/out.parquet"] {
        folder.find("true", &["--output", output]).expect(2, "would become an input");
    }
    assert_eq!((folder.read("t/0.parquet"), folder.read("where.sql")), (ids(&[1]), b"id = 1".into()));
    folder.find("true", &["--output", "t/out.csv"]).expect(0, "Found 1 row");
    assert_eq!(folder.read("t/out.csv"), b"id\n1\n");
}

#[test]
fn the_output_is_replaced_only_by_a_whole_answer_and_is_as_private_as_the_table() {
    let folder = Folder::new();
    folder.write("t/0.parquet", ids(&[1]));
    fs::set_permissions(folder.path("t/0.parquet"), Permissions::from_mode(0o600)).unwrap();
    folder.find("true", &["--output", "out.jsonl"]).expect(0, "Found 1 row");
    assert_eq!(fs::metadata(folder.path("out.jsonl")).unwrap().permissions().mode() & 0o777, 0o600);

    folder.write("t/1.parquet", "damaged");
    folder.find("id > 1", &["--output", "out.jsonl"]).expect(1, "out.jsonl is not written");
    assert_eq!(folder.read("out.jsonl"), b"{\"id\":1}\n");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_reader_that_leaves_is_no_failure_but_a_full_disk_is() {
    let folder = Folder::new();
    folder.write("t/0.parquet", file_of(&logs(0..50_000), WriterProperties::builder()));
    let mut command = folder.command(&["find", "t", "--where", "true", "--columns", "key"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut start = [0; 20];
    child.stdout.take().unwrap().read_exact(&mut start).unwrap();
    assert_eq!(start, format!("key\n{}", key(0)).as_bytes());
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), end.stderr), (Some(0), Vec::new()));

    folder.run_after("exec >/dev/full", &["find", "t", "--where", "id = 1"]).expect(1, "cannot write the output");
}
