//! Files from real writers, with every index that each column can have.

use std::fs;
use std::path::Path;
use std::process::Command;

use pqskip::footer::{FileTags, Footer};
use pqskip::index::IndexBuilder;

use super::{Folder, PQSKIP, Run};
use crate::support::ALL_KINDS;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared");

/// Copies and indexes a file, unless it is no Parquet file.
fn index_a_copy(folder: &Folder, name: &str) {
    let bytes = fs::read(Path::new(SHARED).join(name)).unwrap();
    folder.write(name, &bytes);
    let Ok(footer) = Footer::from_file(bytes.into()) else { return };
    let (builder, mut command) = (IndexBuilder::new(&footer, FileTags::default()), folder.command("index"));
    for (leaf, kind) in footer.schema().leaves().flat_map(|leaf| ALL_KINDS.map(|kind| (leaf, kind))) {
        if builder.add_column(leaf.index(), kind, 0.01).is_ok() {
            command.arg(format!("--{kind}={leaf}"));
        }
    }
    let run = Run::of(command.arg(name).output().unwrap());
    assert!(run.status == Some(0) || run.stderr.contains("the chunk is encrypted"), "{}", run.stderr);
    // Some of these files have faults of their own, but their sidecars may not.
    let run = Run::of(folder.command("verify").arg(name).output().unwrap());
    assert!(folder.sidecar(name).is_some() && !run.stderr.contains("sidecar"), "{}", run.stderr);
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_cases_hold_on_indexed_copies() {
    let folder = Folder::with(&[]);
    for part in ["corpus", "corpus/files", "corpus/apache", "odd-files"] {
        let entries = fs::read_dir(Path::new(SHARED).join(part)).unwrap().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.path().is_file()) {
            index_a_copy(&folder, &format!("{part}/{}", entry.file_name().to_str().unwrap()));
        }
    }
    let cases = ["corpus/cases.jsonl", "odd-files/cases.jsonl"].map(|name| folder.path(name));
    let check = Command::new("python3").arg(format!("{SHARED}/check_cases.py")).arg(PQSKIP).args(cases).output();
    let run = Run::of(check.unwrap());
    assert_eq!(run.status, Some(0), "{}{}", run.stdout, run.stderr);
}
