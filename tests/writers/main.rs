//! The command on real files from writers that get their evidence wrong, and from the releases that mend it.
#![cfg(feature = "cli")]

mod rows;

use std::process::{Command, Output};

use serde_json::Value;

fn run(subcommand: &str, file: &str, options: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pqskip"));
    command.current_dir("tests/writers/files").env("TZ", "UTC").args([subcommand, file]).args(options).output().unwrap()
}

fn json(output: &Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn no_match_is_skipped_and_sound_evidence_still_skips() {
    let cases: Vec<Value> = include_str!("files/cases.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert!(cases.len() > 200);
    for case in cases {
        let condition = format!("--where={}", case["where"].as_str().unwrap());
        let verdicts = json(&run("prune", case["file"].as_str().unwrap(), &[&condition, "--json"]));
        let is_kept = |group| verdicts["files"][0]["keep"].as_array().unwrap().contains(group);
        assert!(case["must_keep"].as_array().unwrap().iter().all(is_kept), "rows are lost: {case}");
        assert!(!case["must_skip"].as_array().unwrap().iter().any(is_kept), "a skip is missed: {case}");
    }
}

/// Files in which the first chunk's bounds, or its count of nulls, disagree with its values.
const WRONG_BOUNDS: [&str; 12] = [
    "arrow-go-18.6.0-reuse-1",
    "clickhouse-25.5.2.1-d64",
    "fastparquet-2023.4.0-catint-1",
    "hyparquet-writer-0.6.1-long-2",
    "parquet-go-0.17.0-str-pages",
    "parquet-go-0.25.1-nan-plain",
    "parquet-mr-1.8.3-nanpages-1",
    "polars-1.31.0-decsign-1",
    "polars-1.36.1-prefix",
    "polars-2.0.0-nan-default",
    "polars-2.0.0-u32sign",
    "pyarrow-10.0.1-dictchunks-1",
];
const WRONG_NULL_COUNTS: [&str; 7] = [
    "polars-0.16.16-cat-nulls",
    "polars-0.19.19-strnull-1",
    "polars-1.44.2-nullpages-1",
    "pyarrow-10.0.1-dictchunks-null",
    "pyarrow-12.0.1-struct-dict",
    "pyarrow-26.0.1-struct-dict2",
    "pyarrow-3.0.0-dictnulls-1",
];
const SOUND: [&str; 5] = [
    "arrow-go-18.8.0-directchange-1",
    "parquet-go-0.34.0-i64-fallback",
    "polars-2.2.0-u64sign",
    "pyarrow-11.0.0-dictchunks-1",
    "pyarrow-27.0.0-struct-dict3",
];

#[test]
fn inspect_marks_what_is_set_aside() {
    let is_marked = |name: &str, what: &str| {
        let survey = json(&run("inspect", &format!("{name}.parquet"), &["--json"]));
        survey["files"][0]["groups"][0]["chunks"][0]["set_aside"][what].is_string()
    };
    WRONG_BOUNDS.iter().for_each(|name| assert!(is_marked(name, "bounds"), "{name}"));
    WRONG_NULL_COUNTS.iter().for_each(|name| assert!(is_marked(name, "nulls"), "{name}"));
    SOUND.iter().for_each(|name| assert!(!is_marked(name, "bounds") && !is_marked(name, "nulls"), "{name}"));

    let text = String::from_utf8(run("inspect", "polars-2.0.0-u32sign.parquet", &["--chunks"]).stdout).unwrap();
    assert!(text.contains("min and max: Polars before 2.1 merges"), "{text}");
}

#[test]
fn verify_reports_wrong_statistics_although_they_are_set_aside() {
    let verify = |name: &str| run("verify", &format!("{name}.parquet"), &[]);
    for (names, finding) in [(&WRONG_BOUNDS[..], "outside the statistics' bounds"), (&WRONG_NULL_COUNTS, "null, where")]
    {
        for name in names {
            let Output { status, stdout, stderr } = verify(name);
            let report = String::from_utf8([stdout, stderr].concat()).unwrap();
            assert_eq!(status.code(), Some(1), "{name}: {report}");
            assert!(report.contains(finding) && report.contains("other readers may not"), "{name}: {report}");
        }
    }
    SOUND.iter().for_each(|name| assert!(verify(name).status.success(), "{name}"));
}
