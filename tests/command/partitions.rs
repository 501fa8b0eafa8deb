//! Folders named `column=value`.

use serde_json::json;

use crate::run::{Folder, ids, longs, parquet};

fn table() -> Folder {
    let folder = Folder::new();
    for partition in ["day=2026-01-02/month=9", "day=2026-01-03/month=10", "day=__HIVE_DEFAULT_PARTITION__/month=a%2Fb"]
    {
        folder.write(format!("t/{partition}/a.parquet"), ids(&[1, 2]));
    }
    folder
}

#[test]
fn a_file_that_its_folders_rule_out_is_not_read() {
    let folder = table();
    folder.write("t/day=2026-01-02/month=9/a.parquet", "never read");
    let run = folder.prune("t", "day = '2026-01-03' AND id = 2").expect(0, "");
    let unread = json!({
        "path": "t/day=2026-01-02/month=9/a.parquet",
        "row_groups": null, "keep": [], "rows": [], "verdicts": [], "reason": "constants", "warnings": [],
    });
    assert_eq!((&run.json()["files"][0], &run.json()["io"]["reads"]), (&unread, &json!(1)));
    assert_eq!(run.each("rows"), json!([[], [[1, 2]], []]));

    let text = folder.run(&["prune", "t", "--where", "day = '2026-01-03' AND id = 2"]).expect(0, "").stdout;
    assert!(
        text.contains("ruled out by partition folder") && text.contains("Kept 1 of 3 files, 1 row group, 1 row, "),
        "{text}"
    );
}

#[test]
fn a_value_keeps_for_each_type_that_it_could_have() {
    let (folder, all) = (table(), [0, 1]);
    for (sql, keep) in [
        ("month >= '9' AND DAY IS NOT NULL", json!([all, all, []])),
        ("day > DATE '2026-01-02'", json!([[], all, []])),
        ("day IS NULL AND month = 'a/b'", json!([[], [], all])),
        ("day = '2026-01-02' OR id = 1", json!([all, [0], [0]])),
        ("day = '2027-01-01' AND id = 1", json!([[], [], []])),
    ] {
        assert_eq!(folder.prune("t", sql).expect(0, "").each("keep"), keep, "{sql}");
    }
}

#[test]
fn the_folders_are_those_of_the_path_as_it_is_given() {
    let (folder, sql) = (table(), "day = '2026-01-03'");
    assert_eq!(folder.prune("t/day=2026-01-02/month=9/a.parquet", sql).expect(0, "").each("keep"), json!([[]]));
    folder.run_after("cd t/day=2026-01-02", &["prune", ".", "--where", sql]).expect(2, "day");
}

#[test]
fn where_files_store_the_column_too_either_value_keeps() {
    let folder = Folder::new();
    folder.write("t/k=1/a.parquet", parquet([("k", longs(&[2, 3]))]));
    folder.write("t/k=2/a.parquet", parquet([("k", longs(&[3, 3]))]));
    assert_eq!(folder.prune("t", "k = 2").expect(0, "").each("keep"), json!([[0], [0, 1]]));
    assert_eq!(folder.prune("t", "k = 3").expect(0, "").each("keep"), json!([[1], [0, 1]]));
}

#[test]
fn a_name_is_unknown_only_if_no_file_has_it() {
    let folder = table();
    folder.write("t/day=2026-01-04/a.parquet", parquet([("newer", longs(&[1]))]));
    let run = folder.prune("t", "day = '2026-01-02' AND newer = 1").expect(0, "");
    assert_eq!(run.each("keep"), json!([[0, 1], [], [], []]));
    folder.prune("t", "day = '2026-01-02' AND newest = 1").expect(2, "newer");
}
