//! Reads every value, and checks it against all that a reader may believe of it.

mod chunk;
mod indexes;
mod page_index;

use rayon::prelude::*;
use serde::Serialize;

use self::chunk::Verifier;
use self::indexes::Claims;
use super::decode::OpenFile;
use super::workers::{self, Progress, Share};
use super::{DataFile, Failure, Problem, Table};
use crate::Result;
use crate::error::error;

/// What [`verify`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Each file, in the table's order.
    pub files: Vec<FileReport>,
    /// What could not be listed, and damage to a table's index.
    pub problems: Vec<Problem>,
}

/// What was found in one file.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct FileReport {
    /// Its path, as it was given.
    pub file: String,
    /// How many rows it has.
    pub rows: u64,
    /// Whether it was checked against its table's index.
    pub with_index: bool,
    /// Whether it was checked against a sidecar.
    pub with_sidecar: bool,
    /// What is wrong, in words.
    pub faults: Vec<String>,
}

impl Report {
    /// Whether nothing is wrong.
    pub fn is_sound(&self) -> bool {
        self.problems.is_empty() && self.files.iter().all(|file| file.faults.is_empty())
    }
}

/// Checks each file's statistics, page indexes, bloom filters and indexes against its data.
///
/// What cannot be checked through no fault of the file, such as an encrypted chunk, is a warning.
pub fn verify(table: &Table) -> Result<Report, Failure> {
    workers::run(table, || {
        let mut problems = Problem::of_listing(table);
        let sound = indexes::check_whole(table, &mut problems);
        let progress =
            Progress::new(table.store(), "verifying", table.files().iter().map(|file| file.object.size).sum());
        let mut files = Vec::new();
        for batch in indexes::batches(table) {
            let claims = indexes::load(table, batch, &sound);
            files.par_extend(batch.par_iter().zip(claims).with_max_len(1).map(|(file, claims)| {
                let mut report = FileReport { file: file.to_string(), ..FileReport::default() };
                if let Err(error) = verify_file(table, file, claims, &progress.share(file.object.size), &mut report) {
                    report.faults.push(error.to_string());
                }
                report
            }));
            table.store().check_cancelled()?;
        }
        Ok(Report { files, problems })
    })
}

fn verify_file(
    table: &Table,
    file: &DataFile,
    claims: Claims,
    share: &Share<'_>,
    report: &mut FileReport,
) -> Result<()> {
    share.advance(0, 1)?;
    let data = OpenFile::open(table.store(), &file.object)?;
    let footer = data.footer();
    report.rows = footer.row_count();
    let indexes = claims.for_footer(table, file, footer, report);

    let leaves = 0..footer.schema().leaf_count();
    let groups = footer.row_groups().filter(|group| group.row_count() > 0);
    let chunks: Vec<_> = groups.flat_map(|group| leaves.clone().map(move |leaf| (group.index(), leaf))).collect();
    let verifier = Verifier { data: &data, indexes: &indexes, share };
    let found = share.each_chunk(&chunks, |&(row_group, leaf)| {
        let findings = verifier.check(row_group, leaf)?;
        let is_clean = findings.faults.is_empty() && findings.unchecked.is_empty();
        Ok((!is_clean).then_some((row_group, leaf, findings)))
    });
    // A change to the file explains anything that was found in it.
    table.store().check_unchanged(&file.object).map_err(|cause| error!(ReadFailed, "{cause}"))?;
    for (row_group, leaf, findings) in found? {
        let column = footer.schema().leaf(leaf)?;
        let placed = |finding: &String| format!("row group {row_group}, column {column}: {finding}");
        report.faults.extend(findings.faults.iter().map(placed));
        for unchecked in &findings.unchecked {
            table.store().observer().warning(&format!("{file}: {}", placed(unchecked)));
        }
    }
    Ok(())
}
