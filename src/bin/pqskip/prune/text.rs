//! The output of `prune` for people.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use pqskip::prune::{Reason, Verdicts};

use super::Report;
use crate::table::Table;
use crate::terminal::{Output, count, size};
use pqskip::host::store::Reads;

/// With more files than this, each that is kept gets one line, and the reasons are added up.
const MAX_FILES_IN_FULL: usize = 10;
/// A longer list of skipped row groups is cut short. One of kept row groups never is.
const MAX_SKIPPED_RUNS: usize = 12;

pub(super) fn print(reports: &[Report<'_>], reads: Reads, output: &mut Output) {
    let in_full = reports.len() <= MAX_FILES_IN_FULL;
    for Report { path, answer } in reports {
        let Ok((_, verdicts)) = answer else {
            output.line(format_args!("{path}: unreadable, so keep all of it"));
            continue;
        };
        let kept: Vec<_> = verdicts.kept().collect();
        if in_full {
            output.line(format_args!(
                "{path}: keep {}",
                share(kept.len() as u64, verdicts.row_groups().len() as u64, "row group")
            ));
            print_reasons(verdicts, output);
        } else if !kept.is_empty() {
            output.line(format_args!("{path}: keep {}", runs(&kept, usize::MAX)));
        }
    }

    let totals = Totals::of(reports);
    if !in_full {
        totals.print_reasons(output);
    }
    if totals.files.all > 0 {
        totals.print(reads, output);
    }
}

/// One line for each distinct verdict, the keeps first.
fn print_reasons(verdicts: &Verdicts, output: &mut Output) {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (index, verdict) in verdicts.row_groups().iter().enumerate() {
        alike.entry((!verdict.keeps(), verdict.reason(), verdict.detail())).or_default().push(index);
    }
    for ((is_skipped, reason, detail), groups) in alike {
        let groups = runs(&groups, if is_skipped { MAX_SKIPPED_RUNS } else { usize::MAX });
        output.line(format_args!("  {} {groups}: {}", verb(reason), why(reason, detail)));
    }
}

fn verb(reason: Reason) -> &'static str {
    if reason.keeps() { "keep" } else { "skip" }
}

fn why(reason: Reason, detail: Option<&str>) -> String {
    let phrase = match reason {
        Reason::NoRows => "no rows",
        Reason::NeverTrue => "the predicate is never true",
        Reason::Statistics => "ruled out by statistics",
        Reason::Index => "ruled out by the sidecar index",
        Reason::Filter => "ruled out by bloom filter",
        Reason::MayMatch => "may match",
        Reason::NoFilter => "no filter",
        Reason::PredicateNotUsable => "predicate not usable",
        Reason::WriterDistrusted => "writer distrusted",
        Reason::IndexIgnored => "sidecar index ignored",
        Reason::FilterDamaged => "filter damaged",
        Reason::ReadFailed => "read failed",
        other => other.name(),
    };
    detail.map_or_else(|| phrase.to_owned(), |detail| format!("{phrase} ({detail})"))
}

/// Sorted numbers, as in `0-4, 6`.
fn runs(numbers: &[usize], max_runs: usize) -> String {
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b);
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let shown = runs.by_ref().take(max_runs).map(run).collect::<Vec<_>>().join(", ");
    match runs.map(<[usize]>::len).sum::<usize>() {
        0 => shown,
        more => format!("{shown} and {} more", HumanCount(more as u64)),
    }
}

fn share(part: u64, whole: u64, noun: &str) -> String {
    format!("{} of {}", HumanCount(part), count(whole, noun))
}

#[derive(Clone, Copy, Default)]
struct Share {
    kept: u64,
    all: u64,
}

impl Share {
    fn add(&mut self, amount: u64, is_kept: bool) {
        self.all = self.all.saturating_add(amount);
        self.kept = self.kept.saturating_add(if is_kept { amount } else { 0 });
    }

    fn of(self, noun: &str) -> String {
        share(self.kept, self.all, noun)
    }
}

/// Over the readable files.
#[derive(Default)]
struct Totals<'a> {
    files: Share,
    row_groups: Share,
    rows: Share,
    bytes: Share,
    /// How many row groups have each reason, and the first detail given for it.
    reasons: BTreeMap<Reason, (u64, Option<&'a str>)>,
}

impl<'a> Totals<'a> {
    fn of(reports: &[Report<'a>]) -> Self {
        let mut totals = Self::default();
        for &(footer, verdicts) in reports.iter().flat_map(|report| &report.answer) {
            totals.files.add(1, verdicts.kept().next().is_some());
            for (group, verdict) in footer.row_groups().zip(verdicts.row_groups()) {
                totals.row_groups.add(1, verdict.keeps());
                totals.rows.add(group.row_count(), verdict.keeps());
                totals.bytes.add(group.compressed_bytes(), verdict.keeps());
                let (groups, detail) = totals.reasons.entry(verdict.reason()).or_default();
                *groups += 1;
                *detail = detail.or(verdict.detail());
            }
        }
        totals
    }

    fn print_reasons(&self, output: &mut Output) {
        let mut table = Table::new(["", ">row groups", "why"]);
        let (keeps, skips): (Vec<_>, Vec<_>) = self.reasons.iter().partition(|(reason, _)| reason.keeps());
        for (&reason, &(groups, detail)) in keeps.into_iter().chain(skips) {
            table.row([verb(reason).into(), HumanCount(groups).to_string(), why(reason, detail)]);
        }
        table.print(output);
    }

    fn print(&self, reads: Reads, output: &mut Output) {
        let mut kept = vec![self.rows.of("row"), format!("{} of {}", size(self.bytes.kept), size(self.bytes.all))];
        if self.files.all > 1 {
            kept.splice(..0, [self.files.of("file"), self.row_groups.of("row group")]);
        }
        output.line("");
        output.line(format_args!("Kept {}.", kept.join(", ")));
        output.line(crate::terminal::reads(reads));
        if self.reasons.contains_key(&Reason::NoFilter) {
            output.line("`pqskip index` builds bloom, tokens and substrings indexes without rewriting the files.");
        }
        if self.reasons.contains_key(&Reason::IndexIgnored) {
            output.line("`pqskip index` rebuilds a sidecar. After copying data with its sidecars, use --ignore-tags.");
        }
    }
}
