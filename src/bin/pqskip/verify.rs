//! `pqskip verify`: reads the data, and checks it against the statistics, the filters and the sidecar.

use pqskip::ErrorKind;
use pqskip::footer::{FilterStatus, Footer};
use pqskip::index::Index;
use pqskip::prune::ChunkAudit;
use pqskip::push::ReadOptions;
use pqskip::sbbf::Sbbf;

use crate::each_file::{self, FileError, Report};
use crate::exit::Outcome;
use crate::paths::Paths;
use crate::terminal::count;
use pqskip::host::Failure;
use pqskip::host::decode::ColumnData;
use pqskip::host::store::Store;
use pqskip::host::{DataFile, Settings};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Use a sidecar whose file has a new mtime, as after copying both
    #[arg(long)]
    ignore_tags: bool,
}

/// What the check of one chunk found.
#[derive(Default)]
struct Findings {
    faults: Vec<String>,
    /// What could not be checked, through no fault of the file.
    unchecked: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let table = args.paths.open(Settings::default())?;
    each_file::run("verifying", &table, |file, report| verify_file(table.store(), file, args.ignore_tags, report))
}

fn verify_file(store: &Store, file: &DataFile, ignore_tags: bool, report: &mut Report<'_>) -> Result<(), FileError> {
    let options = ReadOptions::default();
    let footer = store.run(Footer::decoder(file.object.size, &options), &file.object)?;
    let index = file.sidecar.as_ref().and_then(|sidecar| {
        let tags = (!ignore_tags).then(|| file.object.tags());
        let index = store.run(Index::decoder(sidecar.size, &options), sidecar);
        let index = index.and_then(|index| index.check_current(&footer, tags.as_ref()).map(|()| index));
        index.inspect_err(|error| report.errors.push(format!("the sidecar cannot be used: {error}"))).ok()
    });

    let verifier =
        Verifier { store, file, data: ColumnData::new(store.open(&file.object)?, &footer), footer: &footer, index };
    let leaves = 0..footer.schema().leaf_count();
    let groups = footer.row_groups().filter(|group| group.row_count() > 0);
    let chunks: Vec<_> = groups.flat_map(|group| leaves.clone().map(move |leaf| (group.index(), leaf))).collect();
    let found = report.in_parallel(&chunks, |&(row_group, leaf)| {
        let findings = verifier.check(row_group, leaf)?;
        let is_clean = findings.faults.is_empty() && findings.unchecked.is_empty();
        Ok((!is_clean).then_some((row_group, leaf, findings)))
    });
    store.check_unchanged(&file.object)?;
    for (row_group, leaf, findings) in found? {
        let column = footer.schema().leaf(leaf)?;
        let placed = |finding| format!("row group {row_group}, column {column}: {finding}");
        report.errors.extend(findings.faults.into_iter().map(placed));
        report.warnings.extend(findings.unchecked.into_iter().map(placed));
    }

    report.lines.push(if report.errors.is_empty() {
        let sidecar = if verifier.index.is_some() { "with its sidecar" } else { "no sidecar" };
        format!("ok ({}, {sidecar})", count(footer.row_count(), "row"))
    } else {
        format!("failed ({})", count(report.errors.len(), "fault"))
    });
    Ok(())
}

struct Verifier<'a> {
    store: &'a Store,
    file: &'a DataFile,
    footer: &'a Footer,
    data: ColumnData<'a>,
    index: Option<Index>,
}

impl Verifier<'_> {
    fn check(&self, row_group: usize, leaf: usize) -> pqskip::Result<Findings> {
        let mut findings = Findings::default();
        let filter = self.filter(row_group, leaf).unwrap_or_else(|error| {
            match error.kind() {
                ErrorKind::Unsupported => findings.unchecked.push(format!("its filter is not checked: {error}")),
                _ => findings.faults.push(format!("its filter cannot be read: {error}")),
            }
            None
        });
        let mut audit = ChunkAudit::new(self.footer, row_group, leaf, filter, self.index.as_ref())?;
        let read = self.data.read(row_group, leaf, &mut |batch| {
            audit.add_nulls(batch.nulls);
            audit.add_view(&batch.values)
        });
        match read {
            Ok(()) => findings.faults.extend(audit.finish()),
            Err(error) if matches!(error.kind(), ErrorKind::Encrypted | ErrorKind::Unsupported) => {
                findings.unchecked.push(format!("it is not checked: {error}"));
            }
            Err(error) => findings.faults.push(error.to_string()),
        }
        Ok(findings)
    }

    /// The chunk's own filter, even if it is empty or its writer is distrusted: other readers may believe it.
    fn filter(&self, row_group: usize, leaf: usize) -> pqskip::Result<Option<Sbbf>> {
        let group = self.footer.row_group(row_group)?;
        match group.filter_status(leaf)? {
            FilterStatus::Usable | FilterStatus::Distrusted(_) => {
                let chunk = group.chunk(leaf)?;
                let decoder = Sbbf::decoder(self.footer.file_size(), chunk.filter_offset, chunk.filter_length)?;
                self.store.run(decoder, &self.file.object)
            }
            FilterStatus::Damaged(error) => Err(error),
            _ => Ok(None),
        }
    }
}
