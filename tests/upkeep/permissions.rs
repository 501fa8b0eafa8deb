//! An index reveals its files' values, so it is never more readable than they are.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::files::logs;
use crate::run::Folder;

const F: &str = "t/f.parquet";

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

fn index_files(folder: &Folder) -> Vec<String> {
    folder.contents(".").into_keys().filter(|name| name.contains("pqskip/")).collect()
}

/// The modes that the index's files have after a run, each once.
fn modes_after(folder: &Folder, arguments: &[&str]) -> Vec<u32> {
    folder.run_after("umask 022", &[&["index"], arguments].concat()).exits(0);
    let mode = |name: String| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    let mut modes: Vec<_> = index_files(folder).into_iter().map(mode).collect();
    modes.dedup();
    modes
}

fn open_table() -> Folder {
    let folder = Folder::with([(F, logs(0..100))]);
    set_mode(&folder, "t", 0o755);
    set_mode(&folder, F, 0o644);
    folder
}

#[test]
fn a_refresh_narrows_the_index_to_its_least_readable_file() {
    for path in ["t", F] {
        let folder = open_table();
        assert_eq!(modes_after(&folder, &[path, "--bloom", "id"]), [0o644]);
        set_mode(&folder, F, 0o640);
        assert_eq!(modes_after(&folder, &[path]), [0o640]);
        set_mode(&folder, F, 0o600);
        assert_eq!(modes_after(&folder, &[path]), [0o600]);
    }
}

#[test]
fn narrowing_the_index_is_not_taken_for_another_run_s_write() {
    let folder = open_table();
    modes_after(&folder, &["t", "--bloom", "id"]);
    set_mode(&folder, F, 0o600);
    folder.run(&["index", "t"]).exits(0).says("0 read, 1 bound again");
}

#[test]
fn a_private_folder_or_one_private_file_makes_the_table_s_index_private() {
    let folder = open_table();
    modes_after(&folder, &["t", "--bloom", "id"]);
    set_mode(&folder, "t", 0o700);
    assert_eq!(modes_after(&folder, &["t"]), [0o600]);

    let folder = open_table();
    folder.write("t/day=1/secret.parquet", logs(100..200));
    set_mode(&folder, "t/day=1/secret.parquet", 0o600);
    assert_eq!(modes_after(&folder, &["t", "--bloom", "id"]), [0o600]);
    // This run does not see the private file.
    folder.write("t/day=2/open.parquet", logs(200..300));
    assert_eq!(modes_after(&folder, &["t/day=2"]), [0o600]);
}

#[test]
fn a_chmod_of_the_index_is_not_undone() {
    for path in ["t", F] {
        let folder = open_table();
        modes_after(&folder, &[path, "--bloom", "id"]);
        index_files(&folder).iter().for_each(|name| set_mode(&folder, name, 0o600));
        assert_eq!(modes_after(&folder, &[path, "--tokens", "message"]), [0o600]);
    }
}

#[test]
fn with_no_writable_parent_the_error_names_the_flag() {
    let folder = open_table();
    set_mode(&folder, ".", 0o555);
    // Permissions do not bind the superuser, for whom a file stands in the way instead.
    _ = fs::write(folder.path("_t.pqskip"), "");
    let run = folder.run(&["index", "t", "--bloom", "id"]);
    set_mode(&folder, ".", 0o755);
    run.exits(1).complains("cannot write").complains("--index-dir");
}
