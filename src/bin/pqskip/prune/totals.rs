//! How much of a table a prune has left.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use pqskip::dataset::FileAnswer;
use pqskip::footer::Footer;
use pqskip::host::Pruned;
use pqskip::prune::{Reason, Verdicts};

use super::reasons::{verb, why};
use crate::table::Table;
use crate::terminal::{Output, count, size};

#[derive(Clone, Copy, Default)]
struct Share {
    kept: u64,
    all: u64,
}

impl Share {
    fn add(&mut self, kept: u64, all: u64) {
        *self = Self { kept: self.kept.saturating_add(kept), all: self.all.saturating_add(all) };
    }
}

/// What one reason accounts for.
#[derive(Default)]
struct Tally<'a> {
    row_groups: u64,
    unread_files: u64,
    first_detail: Option<&'a str>,
}

/// Over the readable files.
#[derive(Default)]
pub(super) struct Totals<'a> {
    files: Share,
    row_groups: Share,
    rows: Share,
    bytes: Share,
    /// Some file was ruled out before its rows were counted.
    lacks_counts: bool,
    /// Some row group is kept in part, and its bytes are taken to follow its rows.
    is_estimate: bool,
    reasons: BTreeMap<Reason, Tally<'a>>,
}

impl<'a> Totals<'a> {
    pub(super) fn of(pruned: &'a Pruned) -> Self {
        let mut totals = Self::default();
        for (file, verdicts) in pruned.verdicts.iter().enumerate() {
            match (pruned.ruled_out(file), &verdicts.answer, pruned.files.footer(file)) {
                (_, FileAnswer::Verdicts(verdicts), Some(Ok(footer))) => totals.add(footer, verdicts),
                (Some(reason), ..) => {
                    totals.add_unread(reason, pruned.files.entries()[file].size, pruned.row_counts(file))
                }
                _ => {}
            }
        }
        totals
    }

    fn add(&mut self, footer: &Footer, verdicts: &'a Verdicts) {
        self.files.add(verdicts.kept().next().is_some().into(), 1);
        for (group, verdict) in footer.row_groups().zip(verdicts.row_groups()) {
            let (kept, rows, bytes) = (verdict.rows().row_count(), group.row_count(), group.compressed_bytes());
            self.row_groups.add(verdict.keeps().into(), 1);
            self.rows.add(kept, rows);
            self.bytes.add((u128::from(bytes) * u128::from(kept) / u128::from(rows.max(1))) as u64, bytes);
            self.is_estimate |= kept > 0 && kept < rows;
            let tally = self.reasons.entry(verdict.reason()).or_default();
            tally.row_groups += 1;
            tally.first_detail = tally.first_detail.or(verdict.detail());
        }
    }

    fn add_unread(&mut self, reason: Reason, bytes: u64, row_counts: Option<Vec<u64>>) {
        self.files.add(0, 1);
        self.bytes.add(0, bytes);
        self.lacks_counts |= row_counts.is_none();
        let tally = self.reasons.entry(reason).or_default();
        tally.unread_files += 1;
        for rows in row_counts.into_iter().flatten() {
            tally.row_groups += 1;
            self.row_groups.add(0, 1);
            self.rows.add(0, rows);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.all == 0
    }

    pub(super) fn has(&self, reason: Reason) -> bool {
        self.reasons.contains_key(&reason)
    }

    pub(super) fn print_reasons(&self, output: &mut Output) {
        let number = |number| if number == 0 { String::new() } else { HumanCount(number).to_string() };
        let mut table = Table::new(["", ">unread files", ">row groups", "why"]);
        let (keeps, skips): (Vec<_>, Vec<_>) = self.reasons.iter().partition(|(reason, _)| reason.keeps());
        for (&reason, tally) in keeps.into_iter().chain(skips) {
            table.row([
                verb(reason).into(),
                number(tally.unread_files),
                number(tally.row_groups),
                why(reason, tally.first_detail),
            ]);
        }
        table.print(output);
    }

    /// What is kept, as a sentence.
    pub(super) fn kept(&self) -> String {
        let counted =
            |Share { kept, all }, noun| if self.lacks_counts { count(kept, noun) } else { share(kept, all, noun) };
        let about = if self.is_estimate { "about " } else { "" };
        let mut kept =
            vec![counted(self.rows, "row"), format!("{about}{} of {}", size(self.bytes.kept), size(self.bytes.all))];
        if self.files.all > 1 {
            kept.splice(..0, [share(self.files.kept, self.files.all, "file"), counted(self.row_groups, "row group")]);
        }
        format!("Kept {}.", kept.join(", "))
    }
}

pub(super) fn share(part: u64, whole: u64, noun: &str) -> String {
    format!("{} of {}", HumanCount(part), count(whole, noun))
}
