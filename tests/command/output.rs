//! What is printed, where, and with which exit status.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use arrow_array::StringArray;
use serde_json::json;

use crate::run::{Folder, Run, SAMPLE, ids, longs, parquet};

#[test]
fn the_json_has_each_verdict_and_the_reads() {
    let sql = "user_id = 424242 AND ts >= '2025-01-01 04:00:00'";
    let run = Folder::new().run(&["prune", SAMPLE, "--json", "--where", sql, "--request-cost", "0"]).expect(0, "");
    let (by_statistics, by_filter) =
        (json!({"keep": false, "reason": "statistics"}), json!({"keep": false, "reason": "filter"}));
    let kept = json!({"keep": true, "reason": "may_match"});
    let verdicts =
        [&by_statistics; 4].into_iter().chain([&by_filter, &by_filter, &kept, &by_filter]).collect::<Vec<_>>();
    let file = json!({"path": SAMPLE, "row_groups": 8, "keep": [6], "rows": [[1200, 1400]], "verdicts": verdicts, "warnings": []});
    // The guess at the footer, and then four filters, each of 512 bytes and a header.
    assert_eq!(run.json(), json!({"files": [file], "io": {"bytes": 65_536 + 4 * 528, "reads": 5, "rounds": 2}}));
}

#[test]
fn the_text_says_why_and_what_would_help() {
    let sql = "message LIKE '%segfault%' AND ts BETWEEN '2025-01-01 02:00' AND '2025-01-01 03:59'";
    let text = Folder::new().run(&["prune", SAMPLE, "--where", sql]).expect(0, "").stdout;
    for expected in [
        "logs.parquet: keep 2 of 8 row groups\n",
        "  keep 2-3: no filter (column message: ",
        "substrings index",
        "  skip 0-1, 4-7: ruled out by statistics\n",
        "Kept 400 of 1,600 rows",
    ] {
        assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
    }
}

#[test]
fn many_files_are_summed_up_and_warned_of_once() {
    let folder = Folder::new();
    (0..12).for_each(|file| folder.write(format!("t/{file:02}.parquet"), ids(&[file, 100])));
    let run =
        folder.run(&["prune", "t", "--where", "id = 7 AND id <> 'x'"]).expect(0, "t/00.parquet and 11 other files: ");
    assert_eq!(run.stderr.lines().count(), 1);
    assert!(run.stdout.starts_with("t/07.parquet: keep 0\n\n"), "{run:#?}");
    assert!(
        run.stdout.contains("23  ruled out by statistics") && run.stdout.contains("Kept 1 of 12 files"),
        "{run:#?}"
    );
}

#[test]
fn an_unreadable_file_is_status_1_and_the_others_are_still_reported() {
    let folder = Folder::new();
    folder.write("a.parquet", ids(&[1, 2]));
    folder.write("b.parquet", "id,name\n1,one\n2,two\n");
    let paths = ["b.parquet", "gone.parquet", "a.parquet"];
    let run = folder
        .run(&[&["prune", "--json", "--where", "id = 2"][..], &paths].concat())
        .expect(1, "b.parquet: not a Parquet file");
    assert_eq!((run.each("path"), run.each("keep")), (json!(paths), json!([null, null, [1]])));
    assert!(run.each("error")[1].to_string().contains("No such file") && run.each("error")[2].is_null());

    assert_eq!(folder.prune("b.parquet", "FALSE").expect(1, "PAR1").each("keep"), json!([null]));
    assert_eq!(folder.prune(".", "other = 1").expect(1, "nearest names").each("keep"), json!([[0, 1], null]));
    assert_eq!(folder.run(&["inspect", ".", "--json"]).expect(1, "PAR1").each("rows"), json!([2, null]));
}

#[test]
fn a_damaged_filter_is_a_warning() {
    let folder = Folder::new();
    let offset = &folder.run(&["inspect", SAMPLE, "--json"]).each("groups")[0][3]["chunks"][2]["filter"]["offset"];
    let mut bytes = std::fs::read(SAMPLE).unwrap();
    bytes[offset.as_u64().unwrap() as usize] = 0;
    folder.write("a.parquet", bytes);
    let run = folder
        .prune("a.parquet", "user_id = 424242")
        .expect(0, "warning: a.parquet: the filter of user_id in row group 3");
    assert_eq!(
        (run.each("keep"), &run.each("verdicts")[0][3]["reason"]),
        (json!([[2, 3, 6]]), &json!("filter_damaged"))
    );
}

#[test]
fn a_wrong_call_is_status_2() {
    let folder = Folder::new();
    folder.run(&["prune", SAMPLE]).expect(2, "--where");
    folder.run(&["prune", "--where", "TRUE"]).expect(2, "PATH");
    folder.run(&["prune", SAMPLE, "--where", "TRUE", "--request-cost", "cheap"]).expect(2, "--request-cost");
    folder.run(&["prune", SAMPLE, "--where-file", "gone.sql"]).expect(2, "gone.sql");
}

#[test]
fn the_kernel_is_shown_and_a_wrong_one_refused() {
    let with_kernel =
        |name, args: &[&str]| Run::from(Folder::new().command(args).env("PQSKIP_KERNEL", name).output().unwrap());
    let version = with_kernel("portable", &["--version"]).expect(0, "").stdout;
    assert_eq!(version, format!("pqskip {} (portable kernel)\n", env!("CARGO_PKG_VERSION")));
    with_kernel("abacus", &["inspect", SAMPLE]).expect(2, "PQSKIP_KERNEL");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for args in
        [&["inspect", SAMPLE, "--chunks"][..], &["inspect", SAMPLE, "--json"], &["prune", SAMPLE, "--where", "TRUE"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::from(Folder::new().command(args).stdout(writer).output().unwrap()).expect(0, "");
    }
}

#[test]
fn output_that_cannot_be_written_is_status_1() {
    let folder = Folder::new();
    let mut command = folder.command(&["prune", SAMPLE, "--where", "TRUE"]);
    Run::from(command.stdout(File::create("/dev/full").unwrap()).output().unwrap())
        .expect(1, "cannot write the output");
}

#[test]
fn names_and_values_cannot_steer_a_terminal_or_break_the_json() {
    const ODD: &str = "a\u{1b}[2J\u{9b}\u{7f}\u{202e}\r\n\\z";
    let folder = Folder::new();
    folder.write(format!("t/{ODD}"), parquet([(ODD, Arc::new(StringArray::from(vec![ODD]))), ("id", longs(&[1]))]));
    folder.write(format!("t/{ODD}.parquet"), "not Parquet at all");
    folder.write(OsStr::from_bytes(b"t/b\xff\"\x9b.parquet"), ids(&[1]));

    let sql = format!("\"{ODD}\" = 1");
    let runs = [
        folder.run(&["inspect", "t", "--chunks"]),
        folder.run(&["inspect", "t", "--json"]),
        folder.run(&["prune", "t", "--where", &sql]),
        folder.run(&["prune", "t", "--where", "unheard_of = 1"]),
        folder.prune("t", &sql),
    ];
    for Run { stdout, stderr, .. } in &runs {
        let printed = format!("{stdout}{stderr}");
        assert!(printed.contains("[2J") && !printed.contains("\n\\z"), "{printed}");
        assert!(!printed.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\u{202e}', '\r']), "{printed:?}");
    }
    assert_eq!(runs[1].json()["columns"][0]["path"], json!([ODD]));
    assert_eq!(
        runs[4].each("path"),
        json!([format!("t/{ODD}"), format!("t/{ODD}.parquet"), "t/b\\xff\"\\x9b.parquet"])
    );
}
