//! Runs the command in a folder of its own.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/logs.parquet");
const PQSKIP: &str = env!("CARGO_BIN_EXE_pqskip");

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    pub(crate) fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(PQSKIP);
        command.args(args).current_dir(self.0.path());
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// Runs it after `setup`, a line of shell that sets limits.
    pub(crate) fn run_after(&self, setup: &str, args: &[&str]) -> Run {
        let script = format!(r#"{setup}; exec "$@""#);
        Command::new("sh")
            .args(["-c", &script, "sh", PQSKIP])
            .args(args)
            .current_dir(self.0.path())
            .output()
            .unwrap()
            .into()
    }

    pub(crate) fn prune(&self, path: &str, sql: &str) -> Run {
        self.run(&["prune", path, "--json", "--where", sql])
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    /// `None` if a signal ended it.
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    /// Asserts the exit status, and that standard error holds `message` or, if that is empty, nothing.
    #[track_caller]
    pub(crate) fn expect(self, status: i32, message: &str) -> Self {
        let says_it = if message.is_empty() { self.stderr.is_empty() } else { self.stderr.contains(message) };
        assert!(self.status == Some(status) && says_it, "expected {status} and {message:?}: {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// One field of each file, as an array.
    #[track_caller]
    pub(crate) fn each(&self, field: &str) -> Value {
        self.json()["files"].as_array().unwrap().iter().map(|file| file[field].clone()).collect()
    }
}

/// A file with a row group for each row, and filters.
pub(crate) fn parquet<const N: usize>(columns: [(&str, ArrayRef); N]) -> Vec<u8> {
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(1)).set_bloom_filter_max_ndv(1);
    write(columns, properties.build())
}

/// A file of the one column `id`, with one row group and no filter. So only an index knows what lies within its bounds.
pub(crate) fn unsorted_ids(values: &[i64]) -> Vec<u8> {
    write([("id", longs(values))], WriterProperties::default())
}

fn write<const N: usize>(columns: [(&str, ArrayRef); N], properties: WriterProperties) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

pub(crate) fn longs(values: &[i64]) -> ArrayRef {
    Arc::new(Int64Array::from(values.to_vec()))
}

/// A file of the one column `id`.
pub(crate) fn ids(values: &[i64]) -> Vec<u8> {
    parquet([("id", longs(values))])
}
