//! `pqskip index` and `pqskip verify`, run on files in a folder of their own.

mod building;
mod corpus;
mod interrupted;
mod verifying;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Output};

use pqskip::index::{IndexKind, sidecar_path};
use pqskip::predicate::Predicate;
use tempfile::TempDir;

use crate::support::{Rows, Table, i64s, open, prune, texts};

const PQSKIP: &str = env!("CARGO_BIN_EXE_pqskip");
const LOG_FIELDS: &str = "optional int64 id; optional binary message (STRING);";

/// Row `n` has the id `first + n`, and a message that names it.
fn log_rows(first: i64, row_groups: i64, rows: i64) -> Vec<Vec<Rows>> {
    let ids = |group: i64| first + group * rows..first + (group + 1) * rows;
    (0..row_groups)
        .map(|group| vec![i64s(ids(group)), texts(ids(group).map(|id| format!("order ord{id:07} shipped")))])
        .collect()
}

fn logs(first: i64) -> Table {
    Table::new(LOG_FIELDS, log_rows(first, 3, 100))
}

struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Changes a file's bytes but not its mtime, so that nothing but its data shows it.
    fn edit_unnoticed(&self, name: &str, bytes: &[u8]) {
        let mtime = fs::metadata(self.path(name)).unwrap().modified().unwrap();
        self.write(name, bytes);
        File::open(self.path(name)).unwrap().set_modified(mtime).unwrap();
    }

    fn touch(&self, name: &str) {
        let file = File::open(self.path(name)).unwrap();
        file.set_modified(file.metadata().unwrap().modified().unwrap() + std::time::Duration::from_secs(1)).unwrap();
    }

    fn sidecar(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.path(&sidecar_path(name, None).unwrap())).ok()
    }

    /// Each column of a file's sidecar, which must be whole, with its kind and rate.
    fn indexed(&self, name: &str) -> Vec<(String, IndexKind, f64)> {
        let columns = open(&self.sidecar(name).unwrap()).unwrap().columns();
        columns.into_iter().map(|column| (column.path.join("."), column.kind, column.rate)).collect()
    }

    fn kept(&self, name: &str, predicate: &Predicate) -> Vec<usize> {
        let file = fs::read(self.path(name)).unwrap().into();
        prune(&file, &self.sidecar(name).unwrap(), None, predicate).0.kept().collect()
    }

    /// The command with these arguments, which are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PQSKIP);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Run {
        let run = Run::of(self.command(arguments).output().unwrap());
        assert_eq!(run.status, Some(status), "pqskip {arguments}\n{}{}", run.stdout, run.stderr);
        run
    }
}

impl Run {
    fn of(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }
}

/// `bytes` with the first `old` in them replaced.
fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).expect("the bytes to replace");
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}
