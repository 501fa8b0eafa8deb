//! `--cache`: it saves reads, changes no answer, and is replaced whole or not at all.

use std::fs::File;
use std::process::Stdio;
use std::time::UNIX_EPOCH;

use serde_json::json;

use crate::run::{Folder, Run, ids};

const FILES: i64 = 30;
/// Statistics settle this, so only footers are read.
const PRUNE: &[&str] = &["prune", "t", "--json", "--where", "id < 2", "--cache", "footers"];

fn table() -> Folder {
    let folder = Folder::new();
    (0..FILES).for_each(|file| folder.write(format!("t/{file:02}.parquet"), ids(&[file, 100])));
    folder
}

fn reads(run: &Run) -> i64 {
    run.json()["io"]["reads"].as_i64().unwrap()
}

#[test]
fn a_reopen_reads_nothing_and_prints_the_same() {
    for args in [PRUNE, &["inspect", "t", "--json", "--cache", "t/among the data"]] {
        let folder = table();
        let (first, second) = (folder.run(args).expect(0, ""), folder.run(args).expect(0, ""));
        assert_eq!((reads(&first), reads(&second)), (FILES, 0));
        let [first, second] = [first, second].map(|run| run.stdout.split_once(r#""io""#).unwrap().0.to_owned());
        assert_eq!(first, second);
    }
}

#[test]
fn one_changed_file_costs_one_footer() {
    let folder = table();
    folder.run(PRUNE).expect(0, "");
    folder.write("t/09.parquet", ids(&[100, 1]));
    File::open(folder.path("t/09.parquet")).unwrap().set_modified(UNIX_EPOCH).unwrap();
    let run = folder.run(PRUNE).expect(0, "");
    assert_eq!((reads(&run), &run.each("keep")[9]), (1, &json!([1])));
}

#[test]
fn equal_names_from_two_working_directories_are_two_files() {
    let folder = Folder::new();
    let files = [("a", [1, 100], 0), ("b", [100, 1], 1)];
    for (directory, values, kept) in files {
        let path = format!("{directory}/x.parquet");
        folder.write(&path, ids(&values));
        File::open(folder.path(path)).unwrap().set_modified(UNIX_EPOCH).unwrap();
        let args = ["prune", "x.parquet", "--json", "--where", "id < 2", "--cache", "../footers"];
        assert_eq!(folder.run_after(&format!("cd {directory}"), &args).expect(0, "").each("keep"), json!([[kept]]));
    }
}

#[test]
fn a_damaged_cache_costs_speed_once() {
    let folder = table();
    let expected = folder.run(PRUNE).expect(0, "").each("keep");
    let mut cache = folder.read("footers");
    cache[200] ^= 1;
    for damaged in [&cache[..], &cache[..100], &cache[..8]] {
        folder.write("footers", damaged);
        let run = folder.run(PRUNE).expect(0, "warning: footers: ");
        assert_eq!((reads(&run), run.each("keep")), (FILES, expected.clone()));
        assert_eq!(reads(&folder.run(PRUNE).expect(0, "")), 0);
    }
}

#[test]
fn data_and_directories_are_never_replaced() {
    let folder = table();
    folder.run(&["inspect", "t", "--cache", "t/00.parquet"]).expect(2, "a Parquet file");
    folder.run(&["inspect", "t", "--cache", "t"]).expect(2, "not a regular file");
    assert_eq!(folder.read("t/00.parquet"), ids(&[0, 100]));
}

/// A limit on the size of files stops the write midway: by killing the process or, if that is ignored, with an error.
#[test]
fn the_old_cache_stands_after_a_kill_or_a_full_disk() {
    let folder = table();
    folder.run(PRUNE).expect(0, "");
    let old = folder.read("footers");
    folder.write("t/new.parquet", ids(&[1]));

    let full = folder.run_after("trap '' XFSZ; ulimit -f 1", PRUNE).expect(0, "cannot write the cache");
    assert_eq!(full.each("keep")[FILES as usize], json!([0]));
    assert_eq!(folder.run_after("ulimit -c 0; ulimit -f 1", PRUNE).status, None);
    assert_eq!(folder.names("."), ["footers", "t"], "no draft is left");

    assert_eq!(folder.read("footers"), old);
    assert_eq!(reads(&folder.run(PRUNE).expect(0, "")), 1);
}

#[test]
fn runs_at_once_leave_one_whole_cache() {
    let folder = table();
    // Each lists other files than the last, so each replaces the cache.
    let start = |run: i64| {
        let file = format!("t/{run:02}.parquet");
        let mut command = folder.command(&["inspect", if run % 2 == 0 { "t" } else { &file }, "--cache", "footers"]);
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in (0..12).map(start).collect::<Vec<_>>() {
        Run::from(child.wait_with_output().unwrap()).expect(0, "");
    }
    assert!(reads(&folder.run(PRUNE).expect(0, "")) < FILES);
}
