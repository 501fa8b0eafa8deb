//! The output of `prune --json`.

use serde::Serialize;

use super::Report;
use crate::terminal::{Lazily, Output};
use pqskip::host::store::Reads;

#[derive(Serialize)]
struct Document<Files> {
    files: Files,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hidden: Vec<String>,
    io: Reads,
}

#[derive(Default, Serialize)]
struct File<'a> {
    path: &'a str,
    row_groups: Option<usize>,
    keep: Option<Vec<usize>>,
    verdicts: Option<Vec<Verdict<'a>>>,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    keep: bool,
    reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
}

pub(super) fn print(reports: &[Report<'_>], table: &pqskip::host::Table, output: &mut Output) {
    output.json(&Document {
        files: Lazily(|| reports.iter().map(file)),
        hidden: table.hidden().iter().map(ToString::to_string).collect(),
        io: table.store().reads(),
    });
}

fn file<'a>(Report { path, answer }: &'a Report<'_>) -> File<'a> {
    let verdict = |verdict: &'a pqskip::prune::Verdict| Verdict {
        keep: verdict.keeps(),
        reason: verdict.reason().name(),
        detail: verdict.detail(),
    };
    match answer {
        Ok((_, verdicts)) => File {
            path,
            row_groups: Some(verdicts.row_groups().len()),
            keep: Some(verdicts.kept().collect()),
            verdicts: Some(verdicts.row_groups().iter().map(verdict).collect()),
            warnings: verdicts.warnings(),
            error: None,
        },
        Err(error) => File { path, error: Some(error), ..File::default() },
    }
}
