//! Runs each program in `c_tests/`, and the C example. `PQSKIP_C_TEST=name` picks one program.

use std::{env, fs};

use crate::in_project;
use crate::toolchain::Workshop;

#[test]
fn every_c_program_passes() {
    let only = env::var_os("PQSKIP_C_TEST");
    let mut sources: Vec<_> = fs::read_dir(in_project("c_tests")).unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    sources.retain(|path| only.is_none() || path.file_stem() == only.as_deref());
    assert!(!sources.is_empty());

    let workshop = Workshop::new();
    for source in sources {
        workshop.run(&source, "include", &[]);
    }
}

#[test]
fn the_example_finds_the_planted_values() {
    let workshop = Workshop::new();
    let prune = |column, value| {
        workshop.run(&in_project("examples/c/prune.c"), "include", &["samples/logs.parquet", column, value])
    };
    assert_eq!(prune("user_id", "424242"), "read row group 2\nread row group 6\n");
    assert_eq!(prune("trace_id", "4bf92f3577b34da6"), "read row group 5\n");
}
