//! The union schema, and the drift groups.

use parquet::file::metadata::ParquetMetaDataReader;
use pqskip::dataset::{Dataset, DifferenceKind};

use crate::store::{ID, Store, claiming, plain};

fn columns(dataset: &Dataset) -> Vec<String> {
    let describe = |column: &pqskip::dataset::UnionColumn| {
        let (repeated, nullable) =
            (["", "*"][usize::from(column.is_repeated())], ["", "?"][usize::from(column.is_nullable())]);
        format!("{column} {}{repeated}{nullable} in {}", column.column_type(), column.file_count())
    };
    dataset.columns().iter().map(describe).collect()
}

#[test]
fn the_union_has_each_column_once_in_its_most_common_type() {
    let store = Store::of(
        [
            "required int32 id; required int64 a;",
            "required int64 a; required int64 id; required group s { required int64 x; }",
            "required int64 id; optional int64 a; required int64 s.x;",
        ]
        .map(plain),
    );
    let dataset = store.open();
    assert_eq!(columns(&dataset), ["id INT64 in 3", "a INT64? in 3", "s.x INT64? in 1", "\"s.x\" INT64? in 1"]);
    let types: Vec<_> = dataset.columns()[0].types().iter().map(|(kind, files)| (kind.to_string(), *files)).collect();
    assert_eq!(types, [("INT64".into(), 2), ("INT32".into(), 1)]);
    assert_eq!(dataset.columns()[2].path(), ["s", "x"]);

    let chunks_of_a = store.files.iter().zip([1, 0, 1]).map(|(file, leaf)| {
        ParquetMetaDataReader::new().parse_and_finish(&file.bytes).unwrap().row_group(0).column(leaf).clone()
    });
    let sizes =
        chunks_of_a.fold((0, 0), |sum, chunk| (sum.0 + chunk.compressed_size(), sum.1 + chunk.uncompressed_size()));
    let a = &dataset.columns()[1];
    assert_eq!((a.compressed_bytes() as i64, a.uncompressed_bytes() as i64), sizes);
}

#[test]
fn a_list_is_one_column_in_every_layout_and_not_the_same_as_a_plain_value() {
    let layouts = [
        "optional group n (LIST) { repeated group list { optional int64 element; } }",
        "optional group n (LIST) { repeated group list { optional int64 item; } }",
        "optional group n (LIST) { repeated int64 array; }",
        "repeated int64 n;",
        "required int64 n;",
    ];
    let dataset = Store::of(layouts.map(plain)).open();
    assert_eq!(columns(&dataset), ["n INT64*? in 4", "n INT64? in 1"]);
    assert_eq!(dataset.drift_groups()[0].files(), [0, 1, 2, 3]);
}

#[test]
fn leaves_of_one_name_stay_apart() {
    let dataset = Store::of(["required int64 a; required int32 a;", "required int64 a;"].map(plain)).open();
    assert_eq!(columns(&dataset), ["a INT64 in 2", "a INT32? in 1"]);
}

#[test]
fn what_no_reader_sees_is_no_drift() {
    // They differ in the root's name, in a field id, and in spelling out what INT64 means.
    let files = [plain(ID), claiming(1, 1), plain("required int64 id = 7;"), plain("required int64 id (INT_64);")];
    assert_eq!(Store::of(files).open().drift_groups().len(), 1);
}

#[test]
fn each_group_says_how_it_differs_from_the_largest() {
    use DifferenceKind::{Added, Missing, Nullability, Reordered, Retyped};
    let usual = "required int64 id; required int64 a;";
    let schemas = [
        "required int64 id; required int32 extra (DATE);",
        usual,
        "required int64 a; required int64 id;",
        usual,
        "optional int32 id; required int64 a;",
    ];
    let dataset = Store::of(schemas.map(plain)).open();
    let groups = dataset.drift_groups();
    assert_eq!(groups.iter().map(|group| group.files()).collect::<Vec<_>>(), [&[1, 3][..], &[0], &[2], &[4]]);

    let differences = |group: usize| {
        groups[group].differences().iter().map(|each| (each.kind(), each.column(), each.message())).collect::<Vec<_>>()
    };
    assert_eq!(differences(0), []);
    assert_eq!(differences(1), [(Added, Some(1), "adds extra (INT32 DATE)"), (Missing, Some(2), "lacks a")]);
    assert_eq!(differences(2), [(Reordered, None, "has its columns in another order")]);
    assert_eq!(
        differences(3),
        [(Retyped, Some(0), "has id as INT32, not INT64"), (Nullability, Some(0), "has id as nullable, not required")]
    );
    assert_eq!([0, 1, 2].map(|leaf| groups[2].column_of(leaf).ok()), [Some(2), Some(0), None]);
}
