//! Whatever happens to a run midway, and whoever runs beside it, the old index or a new one stands, whole.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Stdio};

use crate::files::{bare, log_columns, logs, write};
use crate::folder::{INDEX, only};
use crate::run::{Folder, Run};

const F: &str = "t/f.parquet";

/// A table that takes a while to index, and has an index of `id` at `path`.
fn slow_table(path: &str) -> Folder {
    let properties = bare().set_max_row_group_row_count(Some(2_000));
    let folder = Folder::with([(F, write(properties, log_columns((0..40_000).map(Some))))]);
    folder.pqskip(&format!("index {path} --bloom id"), 0);
    folder
}

fn start(folder: &Folder, arguments: &[&str]) -> Child {
    folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn end(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

/// Gives the first run that `interrupt` reached half way through the file. On a busy machine, a run may end before.
fn interrupted(path: &str, interrupt: impl Fn(&Folder, &mut Child)) -> (Folder, Run) {
    let attempt = |_| {
        let folder = slow_table(path);
        let mut child = start(&folder, &["index", path, "--substrings", "message"]);
        let (io, half) = (format!("/proc/{}/io", child.id()), fs::metadata(folder.path(F)).unwrap().len() / 2);
        let bytes_read = || fs::read_to_string(&io).ok()?.split_whitespace().nth(1)?.parse().ok();
        while bytes_read() < Some(half) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        interrupt(&folder, &mut child);
        let run = end(child);
        (run.status != Some(0)).then_some((folder, run))
    };
    (0..20).find_map(attempt).expect("a run that was interrupted")
}

#[test]
fn a_kill_while_reading_leaves_the_old_index() {
    for path in ["t", F] {
        let (folder, _) = interrupted(path, |_, child| child.kill().unwrap());
        assert_eq!(folder.kept(path, "id = 30000"), only(F, 30_000..32_000));
    }
}

#[test]
fn a_file_that_changes_while_it_is_read_is_not_indexed() {
    for path in ["t", F] {
        let (folder, run) = interrupted(path, |folder, _| folder.restore(F));
        run.exits(1).complains("t/f.parquet: the file changed");
        assert_eq!(folder.kept(path, "message LIKE '%absent%'"), only(F, 0..40_000));
    }
}

#[test]
fn a_kill_or_a_full_disk_while_writing_changes_nothing_and_leaves_nothing() {
    for path in ["t", F] {
        let folder = slow_table(path);
        let (before, arguments) = (folder.contents("."), ["index", path, "--bloom", "message"]);
        // A write past this limit ends the process with a signal or, if that is ignored, fails as on a full disk.
        folder.run_after("trap '' XFSZ; ulimit -f 20", &arguments).exits(1).complains("cannot write");
        assert!(folder.contents(".") == before);
        assert_eq!(folder.run_after("ulimit -c 0; ulimit -f 20", &arguments).status, None);
        folder.run(&arguments).exits(0);
        assert_eq!(folder.columns(path), ["id bloom 1e-6", "message bloom 1e-6"]);
        assert!(folder.contents(".").keys().all(|name| !name.contains("/.")));
    }
}

#[test]
fn the_segment_of_a_run_that_died_before_its_manifest_is_cleared_away() {
    let folder = Folder::with([(F, logs(0..100))]);
    folder.pqskip("index t --bloom id", 0);
    let before = folder.contents(INDEX);
    folder.pqskip("index t --tokens message", 0);
    before.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    assert!(folder.contents(INDEX).len() > before.len());
    folder.pqskip("index t", 0).says("the index is current");
    assert!(folder.contents(INDEX) == before);
}

#[test]
fn runs_at_once_lose_no_column() {
    for path in ["t", F] {
        let folder = slow_table(path);
        let runs = [["--tokens", "message"], ["--bloom", "message"], ["--bounds", "id"]];
        for child in runs.map(|[kind, column]| start(&folder, &["index", path, kind, column])) {
            end(child).exits(0);
        }
        let kinds: Vec<_> =
            folder.columns(path).iter().map(|column| column.rsplit_once(' ').unwrap().0.to_owned()).collect();
        assert_eq!(kinds, ["id bloom", "id bounds", "message bloom", "message tokens"]);
    }
}

#[test]
fn a_query_loses_no_row_to_merges_beside_it() {
    let folder = Folder::with([(F, logs(0..100))]);
    folder.pqskip("index t --bloom id", 0);
    std::thread::scope(|scope| {
        let appender = scope.spawn(|| {
            for file in 1..10 {
                folder.write("next", logs(file * 100..file * 100 + 100));
                fs::rename(folder.path("next"), folder.path(format!("t/next-{file}.parquet"))).unwrap();
                folder.pqskip("index t", 0);
            }
        });
        while !appender.is_finished() {
            let kept = folder.kept("t", "id = 50");
            assert!(kept[0].0 == F && kept[0].1.iter().any(|rows| rows.contains(&50)), "{kept:?}");
        }
    });
}
