//! Whatever happens to `pqskip index` midway, the old sidecar or the new one stands, whole.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Command, Stdio};

use super::{Folder, LOG_FIELDS, PQSKIP, Run, log_rows};
use crate::support::Table;

const ADD_A_COLUMN: &str = "index f --substrings message";

/// A folder whose file takes a while to index, and has a sidecar already.
fn indexed_folder() -> (Folder, Vec<u8>) {
    let folder = Folder::with(&[("f", &Table::new(LOG_FIELDS, log_rows(0, 20, 2_000)).bytes)]);
    folder.run("index f --bloom id", 0);
    let old = folder.sidecar("f").unwrap();
    (folder, old)
}

/// Starts a run, and lets it read half of the file.
fn half_way(folder: &Folder) -> Child {
    let mut child = folder.command(ADD_A_COLUMN).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (io, half) = (format!("/proc/{}/io", child.id()), fs::metadata(folder.path("f")).unwrap().len() / 2);
    let bytes_read = || fs::read_to_string(&io).ok()?.split_whitespace().nth(1)?.parse().ok();
    while bytes_read() < Some(half) && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child
}

/// Gives the first run that `interrupt` reached in time. On a busy machine, a run may end before it.
fn interrupted(folder: &Folder, old: &[u8], interrupt: impl Fn(&mut Child)) -> Run {
    let attempt = |_| {
        folder.write("_pqskip/f.pqskip", old);
        let mut child = half_way(folder);
        interrupt(&mut child);
        let run = Run::of(child.wait_with_output().unwrap());
        assert!(matches!(folder.indexed("f").len(), 1 | 2));
        (folder.sidecar("f").unwrap() == old).then_some(run)
    };
    (0..20).find_map(attempt).expect("a run that left the old sidecar")
}

#[test]
fn a_kill_while_reading_leaves_the_old_sidecar() {
    let (folder, old) = indexed_folder();
    assert_eq!(interrupted(&folder, &old, |child| child.kill().unwrap()).status, None);
}

#[test]
fn nothing_is_written_if_the_file_changes_while_it_is_read() {
    let (folder, old) = indexed_folder();
    let run = interrupted(&folder, &old, |_| folder.touch("f"));
    assert_eq!(run.complains("the file changed while it was being read").status, Some(1));
}

#[test]
fn a_kill_or_a_full_disk_while_writing_leaves_the_old_sidecar() {
    let (folder, old) = indexed_folder();
    // A write past this limit ends the process with a signal or, if that is ignored, fails as on a full disk.
    let with_no_room = |setup: &str| {
        let script = format!("{setup}; ulimit -c 0; ulimit -f 20; exec \"$0\" {ADD_A_COLUMN}");
        Run::of(Command::new("sh").args(["-c", &script, PQSKIP]).current_dir(folder.path("")).output().unwrap())
    };
    let files = || fs::read_dir(folder.path("_pqskip")).unwrap().count();

    assert_eq!(with_no_room("trap '' XFSZ").complains("cannot write _pqskip/f.pqskip").status, Some(1));
    assert!(folder.sidecar("f").unwrap() == old && files() == 1);
    assert_eq!(with_no_room("true").status, None);
    assert!(folder.sidecar("f").unwrap() == old);

    folder.run(ADD_A_COLUMN, 0);
    assert_eq!(folder.indexed("f").len(), 2);
}
