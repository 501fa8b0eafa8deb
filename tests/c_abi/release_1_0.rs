//! A program that was written against release 1.0 still builds, links and runs.

use std::collections::HashSet;
use std::fs;

use crate::in_project;
use crate::toolchain::Workshop;

/// The library works with any value that a program took from these.
const MAY_CHANGE: [&str; 2] = ["PQSKIP_VERSION", "PQSKIP_DEFAULT_INDEX_FPP"];

/// Each constant, type and function of a header, without comments and spacing.
fn declarations(header: &str) -> HashSet<String> {
    let header = fs::read_to_string(in_project(header)).unwrap();
    let lines = header.lines().map(|line| line.split("//").next().unwrap());
    let (directives, code): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with('#'));
    let is_fixed = |line: &&str| !MAY_CHANGE.iter().any(|name| line.split(' ').nth(1) == Some(name));
    let constants = directives.into_iter().filter(is_fixed);
    // The fields of a struct stay together, so that their order counts.
    let code: String = code
        .iter()
        .map(
            |line| if line.starts_with(' ') && !line.contains(')') { line.replace(';', ",") } else { line.to_string() },
        )
        .collect();
    let code = code.replace("extern \"C\" {", "");
    constants.chain(code.split(';')).map(|text| text.split_whitespace().collect()).collect()
}

#[test]
fn the_header_declares_all_that_it_did() {
    let (then, now) = (declarations("tests/compatibility/pqskip.h"), declarations("include/pqskip.h"));
    assert!(then.contains("typedefstruct{uint64_tsource,uint64_toffset,uint64_tlength,}pqskip_range"));
    assert_eq!(then.difference(&now).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_program_with_its_header_runs() {
    Workshop::new().run(&in_project("tests/compatibility/host.c"), "tests/compatibility", &[]);
}
