//! The output of `prune` for people.

use std::collections::BTreeMap;
use std::ops::Range;

use indicatif::HumanCount;
use pqskip::dataset::FileAnswer;
use pqskip::footer::Footer;
use pqskip::host::{DataFile, Pruned, Table};
use pqskip::prune::{Reason, Verdicts};
use pqskip::rows::RowSet;

use super::reasons::{verb, why};
use super::totals::{Totals, share};
use crate::terminal::{self, Output};

/// With more files than this, each that is kept gets one line, and the reasons are added up.
const MAX_FILES_IN_FULL: usize = 10;
/// A longer list of rows, or of skipped row groups, is cut short. One of kept row groups never is.
const MAX_RUNS: usize = 12;
const UNREADABLE: &str = "unreadable, so keep all of it";

pub(super) fn print(table: &Table, pruned: &Pruned, output: &mut Output) {
    let in_full = table.files().len() + table.unlisted().len() <= MAX_FILES_IN_FULL;
    for entry in table.entries() {
        let (place, file) = match entry {
            Ok(place) => (place, &table.files()[place]),
            Err(unlisted) => {
                output.line(format_args!("{}: {UNREADABLE}", unlisted.location));
                continue;
            }
        };
        match (pruned.ruled_out(place), &pruned.verdicts[place].answer, pruned.files.footer(place)) {
            (_, FileAnswer::Verdicts(verdicts), Some(Ok(footer))) => {
                print_file(file, footer, verdicts, in_full, output)
            }
            (Some(reason), ..) if in_full => output.line(format_args!("{file}: skip unread: {}", why(reason, None))),
            (Some(_), ..) => {}
            (None, ..) => output.line(format_args!("{file}: {UNREADABLE}")),
        }
    }

    let totals = Totals::of(pruned);
    if totals.is_empty() {
        return;
    } else if !in_full {
        totals.print_reasons(output);
    }
    output.line("");
    output.line(totals.kept());
    output.line(terminal::reads(table.store().reads()));
    if totals.has(Reason::NoFilter) {
        output.line("`pqskip index` builds bloom, tokens, substrings and bounds indexes without rewriting the files.");
    }
}

fn print_file(file: &DataFile, footer: &Footer, verdicts: &Verdicts, in_full: bool, output: &mut Output) {
    let (kept, rows) = (verdicts.kept().collect::<Vec<_>>(), verdicts.rows());
    let whole_rows: u64 = kept.iter().flat_map(|&group| footer.row_group(group)).map(|group| group.row_count()).sum();
    let only = if rows.row_count() < whole_rows {
        format!(", only rows {}", runs(rows.ranges(), MAX_RUNS))
    } else {
        String::new()
    };
    if in_full {
        output.line(format_args!(
            "{file}: keep {}{only}",
            share(kept.len() as u64, verdicts.row_groups().len() as u64, "row group")
        ));
        print_reasons(verdicts, output);
    } else if !kept.is_empty() {
        output.line(format_args!("{file}: keep {}{only}", numbers(&kept, usize::MAX)));
    }
}

/// One line for each distinct verdict, the keeps first.
fn print_reasons(verdicts: &Verdicts, output: &mut Output) {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (index, verdict) in verdicts.row_groups().iter().enumerate() {
        alike.entry((!verdict.keeps(), verdict.reason(), verdict.detail())).or_default().push(index);
    }
    for ((is_skipped, reason, detail), groups) in alike {
        let groups = numbers(&groups, if is_skipped { MAX_RUNS } else { usize::MAX });
        output.line(format_args!("  {} {groups}: {}", verb(reason), why(reason, detail)));
    }
}

fn numbers(numbers: &[usize], max_runs: usize) -> String {
    runs(numbers.iter().map(|&number| number as u64..number as u64 + 1).collect::<RowSet>().ranges(), max_runs)
}

/// Sorted numbers, as in `0-4, 6`.
fn runs(runs: &[Range<u64>], max_runs: usize) -> String {
    let (shown, rest) = runs.split_at(runs.len().min(max_runs));
    let run = |&Range { start, end }: &Range<u64>| {
        if end - start == 1 { start.to_string() } else { format!("{start}-{}", end - 1) }
    };
    let shown = shown.iter().map(run).collect::<Vec<_>>().join(", ");
    match rest.iter().map(|run| run.end - run.start).sum() {
        0 => shown,
        more => format!("{shown} and {} more", HumanCount(more)),
    }
}
