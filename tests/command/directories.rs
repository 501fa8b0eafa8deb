//! Which files a PATH names, and how their sidecars are found.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::time::UNIX_EPOCH;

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
    assert_eq!((run.each("keep"), &run.json()["io"]["rounds"]), (json!(vec![[0]; 100]), &json!(2)));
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
        assert_eq!(prune(&[]).expect(0, "sidecar index is ignored").each("keep"), json!([Vec::from_iter(0..8)]));
        assert_eq!(prune(&["--ignore-tags"]).expect(0, "").each("keep"), json!([[3]]));
    }
}
