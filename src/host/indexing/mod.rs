//! Builds and refreshes indexes.
//!
//! What has to be read, merged and deleted is decided by [`Refresh`](crate::index::Refresh). This does it.

mod columns;
mod file;
mod options;
mod report;
mod segment;
mod sidecars;
mod table;
mod target;

pub use options::Options;
pub use report::{IndexReport, Report};

use self::columns::Request;
use self::report::Findings;
use super::{Failure, RootKind, Table, workers};

/// Brings the indexes of a table's files up to date: one for each folder, and a sidecar for each file that was named.
///
/// A wrong call writes nothing. A file that fails is among the report's problems, and does not stop the others.
pub fn index(table: &Table, options: &Options) -> Result<Report, Failure> {
    workers::run(table, || {
        let has_sidecar = |root: usize| options.per_file || table.roots()[root].kind == RootKind::File;
        let (alone, together): (Vec<_>, Vec<_>) = table.files().iter().partition(|file| has_sidecar(file.root));
        let targets = target::targets(table, &together)?;
        let manifests = targets.iter().flat_map(|target| &target.site.manifest).map(|(_, index)| index);
        let request = Request::new(table, options, &manifests.collect::<Vec<_>>())?;

        let findings = Findings::new(table);
        let mut indexes = Vec::new();
        for target in &targets {
            indexes.extend(table::refresh(table, target, &request, &findings)?);
        }
        indexes.extend(sidecars::refresh(table, &alone, &request, &findings)?);
        Ok(findings.into_report(indexes, table.store().observer()))
    })
}
