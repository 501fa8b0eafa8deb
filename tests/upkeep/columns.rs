//! Adding, changing and dropping columns, nested ones too.

use std::sync::Arc;

use arrow_array::builder::{Int64Builder, ListBuilder, MapBuilder, StringBuilder, StructBuilder};
use arrow_array::{ArrayRef, Int64Array};
use arrow_schema::{DataType, Field};
use parquet::file::properties::{EnabledStatistics, WriterVersion};

use crate::files::{bare, group_of, log_columns, logs, page_of, paged, replaced, write};
use crate::folder::{INDEX, only};
use crate::refreshing::indexed_table;
use crate::run::Folder;

const F: &str = "t/f.parquet";

#[test]
fn columns_are_remembered_changed_and_dropped() {
    for path in ["t", F] {
        let folder = Folder::with([(F, logs(0..300))]);
        let after = |flags: &str| {
            folder.pqskip(&format!("index {path} {flags}"), 0);
            folder.pqskip(&format!("verify {path}"), 0);
            folder.columns(path)
        };
        assert_eq!(after("--bloom id --fpp 1e-7"), ["id bloom 1e-7"]);
        assert_eq!(after("--bloom id --tokens message --fpp 1e-5"), ["id bloom 1e-5", "message tokens 1e-5"]);
        assert_eq!(after("--bloom message"), ["id bloom 1e-5", "message bloom 1e-6", "message tokens 1e-5"]);
        assert_eq!(after("--fpp 1e-8"), ["id bloom 1e-8", "message bloom 1e-8", "message tokens 1e-8"]);
        assert_eq!(after("--drop MESSAGE"), ["id bloom 1e-8"]);
        assert_eq!(folder.kept(path, "has_token(message, 'ord0000751')"), only(F, 0..300));
        assert_eq!(folder.kept(path, "id = 150"), only(F, group_of(150)));
        assert_eq!(after("--drop id"), [""; 0]);
        assert_eq!(folder.contents(".").len(), 1);
    }
}

#[test]
fn a_column_that_no_file_has_any_more_can_be_dropped() {
    let folder = Folder::with([(F, logs(0..100))]);
    folder.pqskip("index t --bloom id --tokens message", 0);
    folder.write(F, crate::run::ids(&[1]));
    folder.pqskip("index t", 0).complains("the file has no column message");
    folder.pqskip("index t --drop message", 0);
    assert_eq!(folder.columns("t"), ["id bloom 1e-6"]);
}

#[test]
fn a_wrong_call_writes_nothing() {
    let mut grid = ListBuilder::new(ListBuilder::new(Int64Builder::new()));
    grid.append_value([Some([Some(1)])]);
    let columns = log_columns([Some(1)]).into_iter().chain([("grid", Arc::new(grid.finish()) as ArrayRef)]);
    let folder = Folder::with([(F, write(bare(), columns))]);
    for (flags, cause) in [
        ("--fpp 0.1", "name a column"),
        ("--bloom id --bloom mesage", "message"),
        ("--bloom message --tokens id", "needs text"),
        ("--bloom grid", "no predicate can test column grid"),
        ("--bloom id --drop message", "cannot drop message"),
        ("--bloom id --fpp 1", "between 0 and 1"),
        ("--bloom id --fpp 1e-30", "limit"),
    ] {
        for path in ["t", F] {
            folder.pqskip(&format!("index {path} {flags}"), 2).complains(cause);
        }
        assert!(!folder.path(INDEX).exists() && !folder.path("t/_pqskip").exists());
    }
    indexed_table().pqskip("index t --drop idd", 2).complains("the indexed columns are id");
}

#[test]
fn a_column_that_only_a_late_file_has_is_found() {
    let folder = Folder::with((0..70).map(|file| (format!("t/{file:02}.parquet"), crate::run::ids(&[file]))));
    folder.write("t/late.parquet", logs(0..100));
    let run = folder.pqskip("index t --tokens message", 0);
    assert_eq!(run.complains("t/00.parquet and 69 other files: the file has no column").stderr.lines().count(), 1);
}

#[test]
fn bounds_prune_ranges_and_nulls_by_page() {
    let folder = Folder::with([(F, write(paged(), log_columns((0..2000).map(|id| (id != 1750).then_some(id)))))]);
    folder.pqskip("index t --bounds id", 0);
    assert_eq!(folder.kept("t", "id BETWEEN 990 AND 1010"), only(F, 500..1500));
    assert_eq!(folder.kept("t", "id IS NULL"), only(F, page_of(1750)));
}

#[test]
fn statistics_that_the_data_belies_are_not_believed() {
    let properties = bare().set_statistics_enabled(EnabledStatistics::Chunk);
    let honest = write(properties, [("id", Arc::new(Int64Array::from_iter_values(1000..1100)) as ArrayRef)]);
    let folder = Folder::with([(F, replaced(&honest, &1050i64.to_le_bytes(), &9000i64.to_le_bytes()))]);
    folder.pqskip("index t --bloom id", 0).complains("column id has wrong statistics");
    assert_eq!(folder.kept("t", "id = 9000"), only(F, group_of(50)));
    assert!(folder.kept("t", "id > 5000")[0].1.iter().any(|rows| rows.contains(&50)));
}

/// Row `n` has the customer `customer-n` and the item `sku-n`, among others. Some rows are null and some are empty.
fn nested_columns() -> [(&'static str, ArrayRef); 2] {
    let mut attributes = MapBuilder::new(None, StringBuilder::new(), StringBuilder::new());
    let fields = vec![Field::new("sku", DataType::Utf8, true), Field::new("count", DataType::Int64, true)];
    let mut items = ListBuilder::new(StructBuilder::from_fields(fields, 0));
    for row in 0..2000 {
        let entries = [("pod", None), ("zone", Some("west".into())), ("customer", Some(format!("customer-{row:04}")))];
        for (key, value) in entries.into_iter().skip(row % 3).filter(|_| row % 7 > 1) {
            attributes.keys().append_value(key);
            attributes.values().append_option(value.as_ref());
            let sku = value.map(|value| value.replace("customer", "sku"));
            items.values().field_builder::<StringBuilder>(0).unwrap().append_option(sku);
            items.values().field_builder::<Int64Builder>(1).unwrap().append_value(row as i64);
            items.values().append(true);
        }
        attributes.append(row % 7 > 0).unwrap();
        items.append(row % 7 > 0);
    }
    [("attributes", Arc::new(attributes.finish())), ("items", Arc::new(items.finish()))]
}

#[test]
fn maps_and_lists_of_structs_are_indexed_by_page() {
    let queries = [
        ("--bloom attributes", "attributes['customer'] = 'customer-0751'"),
        ("--substrings attributes", "attributes['customer'] LIKE '%mer-0751%'"),
        ("--tokens attributes", "has_token(attributes['customer'], '0751')"),
        ("--bloom items.sku", "list_contains(items.sku, 'sku-0751')"),
        ("--bounds items.count", "list_contains(items.count, 751)"),
    ];
    for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
        let file = write(paged().set_writer_version(version), nested_columns());
        for (flags, sql) in queries {
            let folder = Folder::with([(F, file.clone())]);
            folder.pqskip(&format!("index t {flags}"), 0);
            folder.pqskip("verify t", 0);
            // The writer ends a page of a repeated leaf after a batch of levels, so at some row past the limit.
            let [rows] = &folder.kept("t", sql)[0].1[..] else { panic!("{flags} keeps several ranges") };
            assert!(rows.contains(&751) && rows.end - rows.start < 600, "{flags} keeps {rows:?}");
        }
    }
}
