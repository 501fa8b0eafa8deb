//! What these tests do with a folder.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use crate::run::{Folder, Run};

pub(crate) const INDEX: &str = "_t.pqskip";
pub(crate) const MANIFEST: &str = "_t.pqskip/_manifest";

/// The rows that a prune keeps, for each file that has some.
pub(crate) type Kept = Vec<(String, Vec<Range<u64>>)>;

pub(crate) fn only(file: &str, rows: Range<u64>) -> Kept {
    vec![(file.into(), vec![rows])]
}

impl Folder {
    pub(crate) fn with(files: impl IntoIterator<Item = (impl AsRef<Path>, Vec<u8>)>) -> Self {
        let folder = Self::new();
        files.into_iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    /// Runs the command with arguments that are split at spaces, and asserts its exit status.
    #[track_caller]
    pub(crate) fn pqskip(&self, arguments: &str, status: i32) -> Run {
        self.run(&arguments.split(' ').collect::<Vec<_>>()).exits(status)
    }

    /// `arguments` are the paths and flags of the prune.
    #[track_caller]
    pub(crate) fn kept(&self, arguments: &str, sql: &str) -> Kept {
        let arguments: Vec<_> = ["prune", "--json", "--where", sql].into_iter().chain(arguments.split(' ')).collect();
        self.run(&arguments).exits(0).kept()
    }

    /// Every file under a folder, with its bytes.
    pub(crate) fn contents(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut contents = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().map(Result::unwrap) {
            let name = format!("{folder}/{}", entry.file_name().to_str().unwrap());
            if entry.path().is_dir() {
                contents.extend(self.contents(&name));
            } else {
                contents.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        contents
    }

    pub(crate) fn segments(&self) -> Vec<String> {
        self.contents(INDEX).into_keys().filter(|name| name != MANIFEST).collect()
    }

    /// Each column of the index of `t`, or of the sidecar of a file, as `id bloom 1e-6`.
    #[track_caller]
    pub(crate) fn columns(&self, path: &str) -> Vec<String> {
        let report = self.pqskip(&format!("inspect {path} --json"), 0).json();
        let index = if path == "t" { &report["indexes"][0] } else { &report["files"][0]["sidecar"] };
        let describe = |column: &Value| {
            let path: Vec<_> = column["path"].as_array().unwrap().iter().map(|part| part.as_str().unwrap()).collect();
            format!("{} {} {:e}", path.join("."), column["kind"].as_str().unwrap(), column["fpp"].as_f64().unwrap())
        };
        index["columns"].as_array().into_iter().flatten().map(describe).collect()
    }

    /// Puts a new file with the same bytes in a file's place, as a restore does.
    pub(crate) fn restore(&self, name: &str) {
        fs::copy(self.path(name), self.path("restored")).unwrap();
        fs::rename(self.path("restored"), self.path(name)).unwrap();
    }

    /// Changes one bit of a file, this far through it.
    pub(crate) fn damage(&self, name: &str, share: f64) {
        let mut bytes = self.read(name);
        let place = (bytes.len() as f64 * share) as usize;
        bytes[place] ^= 1;
        self.write(name, bytes);
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert!(self.status == Some(status) && !self.stderr.contains("panicked"), "expected {status}: {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub(crate) fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn kept(&self) -> Kept {
        let of_file = |file: &Value| {
            let rows: Vec<(u64, u64)> = serde_json::from_value(file["rows"].clone()).unwrap();
            let rows: Vec<_> = rows.into_iter().map(|(start, end)| start..end).collect();
            (!rows.is_empty()).then(|| (file["path"].as_str().unwrap().to_owned(), rows))
        };
        self.json()["files"].as_array().unwrap().iter().filter_map(of_file).collect()
    }
}
