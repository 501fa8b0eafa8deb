//! Which files a PATH names, and how their sidecars are found.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use pqskip::host::{Quiet, Settings, Table};
use serde_json::json;

use crate::run::{Folder, SAMPLE, ids, longs, parquet};

#[test]
fn a_directory_is_searched_as_readers_search_it() {
    let folder = Folder::new();
    let data = ["t/000000_0", "t/_p=1/b.parquet", "t/a.parquet", "t/day=1/hour=2/c.parq"];
    data.iter().for_each(|name| folder.write(name, ids(&[1])));
    for name in
        ["_SUCCESS", "_metadata", ".a.parquet.crc", "a.crc", ".hidden/x", "_temporary/0/x", "d.parquet._COPYING_"]
    {
        folder.write(format!("t/{name}"), "not Parquet");
    }
    symlink(folder.path("t"), folder.path("t/day=1/loop")).unwrap();
    symlink("gone", folder.path("t/.lock")).unwrap();
    assert_eq!(folder.prune("t", "id = 1").expect(0, "").each("path"), json!(data));
}

#[test]
fn hidden_parquet_is_named_and_other_files_are_no_error() {
    let folder = Folder::new();
    let hidden = ["t/.old/part-0", "t/_backfill/b.parquet", "t/_c.parquet"];
    let machinery = ["t/_delta_log/0.checkpoint.parquet", "t/_temporary/0/a.parquet", "t/_metadata"];
    hidden.iter().chain(&machinery).chain(&["t/a.parquet", "t/part-0"]).for_each(|name| folder.write(name, ids(&[1])));
    ["t/README.md", "t/manifest", "t/_backfill/notes"].iter().for_each(|name| folder.write(name, "not Parquet"));

    let run = folder.prune("t", "id = 1").expect(0, &hidden.join(", "));
    assert_eq!((run.each("path"), &run.json()["hidden"]), (json!(["t/a.parquet", "t/part-0"]), &json!(hidden)));
    assert_eq!(run.stderr.lines().count(), 1);

    folder.write("t/b.parquet", "not Parquet");
    folder.write("t/part-1", &ids(&[1])[..100]);
    assert_eq!(folder.prune("t", "id = 1").expect(1, "t/b.parquet").each("keep"), json!([[0], null, [0], null]));
}

#[test]
fn a_glob_says_exactly_which_files() {
    let folder = Folder::new();
    let [c, a, b, literal, old] =
        ["t/_c.parquet", "t/d=1/a.parquet", "t/d=2/e/b.parquet", "t/d=[1]/a.parquet", "t/old.pq"];
    [c, a, b, literal, old, "t/_temporary/a.parquet"].iter().for_each(|name| folder.write(name, ids(&[1])));
    folder.write("t/README", "not Parquet");
    for (glob, expected) in [
        ("t/*.parquet", &[c][..]),
        ("t/**/*.parquet", &[c, a, b, literal]),
        ("*/d=[12]", &[a, b]),
        ("t/d=?/*.parquet", &[a]),
        ("t/d=[1]/*", &[a]),
        ("t/d=[1]", &[literal]),
        ("t/*", &[c, a, b, literal, old]),
    ] {
        assert_eq!(folder.prune(glob, "id = 1").expect(0, "").each("path"), json!(expected), "{glob}");
    }
    folder.prune("t/*.orc", "id = 1").expect(1, "t/*.orc: no file matches");
    folder.prune("t/a**b", "id = 1").expect(2, "t/a**b");
}

#[test]
fn a_table_with_a_log_is_recognised_from_any_folder_in_it() {
    let logs = [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/a", "Hudi")];
    for (log, expected) in logs.map(|(log, name)| (log, Some(name))).into_iter().chain([("metadata/a.json", None)]) {
        let folder = Folder::new();
        folder.write("db/t/data/d=1/a.parquet", ids(&[1]));
        folder.write(format!("db/t/{log}"), "{}");
        let format = |path| {
            let table = Table::open(&[folder.path(path)], &Settings::default(), Arc::new(Quiet)).unwrap();
            table.managed_by().unwrap().map(|(format, _)| format.to_string())
        };
        for path in ["db", "db/t", "db/t/data/d=1", "db/t/d*/*/*.parquet", "db/*/data/**"] {
            assert_eq!(format(path).as_deref(), expected, "{path}");
        }
        assert_eq!(format("db/t/data/d=1/a.parquet"), None);
    }
}

#[test]
fn a_file_that_is_named_is_read_once_whatever_its_name() {
    let folder = Folder::new();
    folder.write("_t/.a", ids(&[1]));
    folder.write("_t/b", ids(&[1]));
    let run = folder.run(&["prune", "_t/.a", "_t", "./_t/b", "--json", "--where", "id = 1"]).expect(0, "");
    assert_eq!(run.each("path"), json!(["_t/.a", "_t/b"]));
}

#[test]
fn links_are_followed_and_a_broken_one_is_an_error() {
    let folder = Folder::new();
    folder.write("elsewhere/a.parquet", ids(&[1]));
    folder.write("t/_SUCCESS", "");
    symlink("../elsewhere", folder.path("t/linked")).unwrap();
    symlink("gone", folder.path("t/broken")).unwrap();
    assert_eq!(folder.prune("t", "id = 1").expect(1, "t/broken").each("keep"), json!([null, [0]]));
}

#[test]
fn nothing_to_read_is_an_error() {
    let folder = Folder::new();
    folder.write("t/_SUCCESS", "");
    folder.prune("t", "id = 1").expect(1, "there are no files in t");
    folder.run_after("mkfifo pipe", &["inspect", "pipe"]).expect(1, "not a regular file");
}

#[test]
fn no_limit_on_open_files_is_hit() {
    let folder = Folder::new();
    (0..100).for_each(|file| folder.write(format!("t/{}{file}", "d/".repeat(file / 3)), ids(&[1])));
    let run = folder.run_after("ulimit -n 20", &["prune", "t", "--json", "--where", "id = 1"]).expect(0, "");
    assert_eq!((run.each("keep"), &run.json()["io"]["rounds"]), (json!(vec![[0]; 100]), &json!(1)));
}

#[test]
fn a_file_without_the_column_is_kept() {
    let folder = Folder::new();
    folder.write("t/new.parquet", parquet([("id", longs(&[1, 2])), ("region", longs(&[7, 8]))]));
    folder.write("t/old.parquet", ids(&[1, 2]));
    assert_eq!(folder.prune("t", "region = 8").expect(0, "").each("keep"), json!([[1], [0, 1]]));
}

#[test]
fn a_sidecar_is_found_beside_its_file_or_in_the_index_folder() {
    for place in [&[][..], &["--index-dir", "t/indexes"]] {
        let (folder, name) = (Folder::new(), OsStr::from_bytes(b"t/\xe9t\xe9/logs.parquet"));
        folder.write(name, std::fs::read(SAMPLE).unwrap());
        assert_eq!(folder.run(&[&["index", "t", "--tokens", "message"], place].concat()).status, Some(0));
        let prune = |more: &[&str]| {
            folder.run(&[&["prune", "t", "--json", "--where", "has_token(message, 'segfault')"], place, more].concat())
        };
        assert_eq!(prune(&[]).expect(0, "").each("keep"), json!([[3]]));

        File::open(folder.path(name)).unwrap().set_modified(UNIX_EPOCH).unwrap();
        assert_eq!(prune(&[]).expect(0, "the index is stale").each("keep"), json!([Vec::from_iter(0..8)]));
        assert_eq!(prune(&["--ignore-tags"]).expect(0, "").each("keep"), json!([[3]]));
    }
}
