//! Reopening 10,000 files through their cache and pruning them, beside DuckDB's first query of them.

use std::cell::LazyCell;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use pqskip::dataset::{FileAnswer, FileVerdicts};
use pqskip::predicate::{Comparison, Predicate};
use serde_json::Value;

use crate::ROUNDS;
use crate::host::Table;
use crate::workloads::{STORED_ID, workload};

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Whether the cache served, and the kept row groups, each with its file.
fn by_library(folder: &Path, cache: &Path) -> (bool, Vec<(usize, usize)>) {
    let table = Table::open(folder, cache).unwrap();
    let answers = table.prune(&Predicate::compare("id", Comparison::Equal, STORED_ID)).unwrap();
    let kept = answers.iter().flat_map(|FileVerdicts { file, answer, .. }| {
        let FileAnswer::Verdicts(verdicts) = answer else { panic!("{answer:?}") };
        verdicts.kept().map(|row_group| (*file, row_group))
    });
    (table.files.cache_is_current(), kept.collect())
}

fn by_command(folder: &Path, cache: &Path) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pqskip"));
    command.args(["prune", "--json", "--where", &format!("id = {STORED_ID}"), "--cache"]);
    output(command.arg(cache).arg(folder))
}

/// The query's own time, without that of starting Python.
fn by_duckdb(folder: &Path) -> Duration {
    let mut command = Command::new("python3");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/prune/duckdb_peer.py"));
    Duration::from_nanos(output(command.arg(folder).arg(STORED_ID.to_string())).trim().parse().unwrap())
}

pub(crate) fn reopen(criterion: &mut Criterion) {
    let (folder, scratch) = (workload("many"), tempfile::tempdir().unwrap());
    let command_cache = LazyCell::new(|| {
        let cache = scratch.path().join("command");
        let [first, again] = [(); 2].map(|()| serde_json::from_str::<Value>(&by_command(&folder, &cache)).unwrap());
        assert!(again["io"]["reads"] == 0 && again["files"] == first["files"] && again["files"][5432]["keep"][0] == 1);
        cache
    });
    let library_cache = LazyCell::new(|| {
        let cache = scratch.path().join("library");
        assert_eq!(
            [(); 2].map(|()| by_library(&folder, &cache)),
            [false, true].map(|is_cached| (is_cached, vec![(5432, 1)]))
        );
        cache
    });

    let mut group = criterion.benchmark_group("reopen_many");
    group.sampling_mode(SamplingMode::Flat).measurement_time(Duration::from_secs(2));
    for round in 1..=ROUNDS {
        let id = |name| BenchmarkId::new(name, format!("10000 files #{round}"));
        group.bench_function(id("pqskip"), |b| b.iter(|| by_command(&folder, &command_cache)));
        group.bench_function(id("in-process"), |b| b.iter(|| by_library(&folder, &library_cache)));
        group.bench_function(id("duckdb"), |b| b.iter_custom(|runs| (0..runs).map(|_| by_duckdb(&folder)).sum()));
    }
}
