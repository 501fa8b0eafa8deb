//! What `pqskip inspect` says of a table's index.

use serde_json::json;

use crate::files::logs;
use crate::folder::{INDEX, MANIFEST};
use crate::refreshing::indexed_table;

#[test]
fn it_shows_coverage_and_the_size_of_each_column() {
    let folder = indexed_table();
    folder.pqskip("index t --substrings message", 0);
    folder.write("t/new.parquet", logs(0..10));
    folder.restore("t/day=1/a.parquet");

    let run = folder.pqskip("inspect t --json", 0);
    assert_eq!(run.each("index"), json!(["stale", "current", null]));
    let index = &run.json()["indexes"][0];
    let on_disk: usize = folder.contents(INDEX).values().map(Vec::len).sum();
    assert_eq!([&index["bytes"], &index["segments"]], [on_disk, folder.segments().len()]);
    assert_eq!([&index["current_files"], &index["stale_files"], &index["uncovered_files"]], [1, 1, 1]);
    let sizes = [0, 1].map(|column| index["columns"][column]["bytes"].as_u64().unwrap() as usize);
    // No index of 600 keys at one in a million can have under 20 bits a key.
    assert!(sizes[0] >= 600 * 20 / 8 && sizes[1] > 0 && sizes[0] + sizes[1] < on_disk, "{sizes:?}");

    folder.pqskip("inspect t", 0).says("covers 1 of 3 files (1 changed, 1 new)").says("substrings");
}

#[test]
fn it_says_why_an_index_is_ignored() {
    let folder = indexed_table();
    folder.damage(MANIFEST, 0.7);
    assert!(folder.pqskip("inspect t --json", 0).json()["indexes"][0]["ignored"].is_string());
    folder.pqskip("inspect t", 0).says("_t.pqskip is ignored: ");
}
