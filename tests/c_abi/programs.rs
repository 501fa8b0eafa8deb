//! Runs each program in `c_tests/`, and the C example. `PQSKIP_C_TEST=name` picks one program.

use std::process::Command;
use std::{env, fs};

use crate::toolchain::{Workshop, output_of};
use crate::{fixtures, in_project};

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

/// 64 bytes for each pair and row group would pass the cap. Valgrind has no room under it.
#[test]
fn memory_does_not_grow_with_pairs_times_row_groups() {
    let workshop = Workshop::new();
    let mut program = Command::new(workshop.build(&in_project("c_tests/memory/pairs.c"), "include"));
    let (pairs, cap_mib) = ("1000", "24");
    output_of(program.arg(workshop.write("pairs.parquet", fixtures::pairs())).args([pairs, cap_mib]));
}

#[test]
fn the_header_names_the_manifest() {
    let definition = format!("#define PQSKIP_MANIFEST_NAME {:?}\n", pqskip::index::MANIFEST_NAME);
    assert!(fs::read_to_string(in_project("include/pqskip.h")).unwrap().contains(&definition));
}
