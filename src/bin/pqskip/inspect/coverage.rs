//! What each table's index holds, and how many of the listed files it covers.

use pqskip::ErrorKind;
use pqskip::host::{DataFile, IndexSite, Table};
use pqskip::index::{TableColumn, TableIndex};

/// What its table's index has of a file.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Standing {
    Current,
    Stale,
}

impl Standing {
    /// `None` if no index covers it.
    pub(super) fn of(table: &Table, file: &DataFile) -> Option<Self> {
        match table.indexed(file)? {
            Ok(_) => Some(Self::Current),
            Err(error) => (error.kind() == ErrorKind::InvalidState).then_some(Self::Stale),
        }
    }
}

pub(super) struct Coverage {
    pub(super) path: String,
    pub(super) table: String,
    pub(super) bytes: u64,
    pub(super) segments: usize,
    /// What it indexes, or why it is ignored.
    pub(super) columns: pqskip::Result<Vec<TableColumn>>,
    pub(super) current_files: usize,
    pub(super) stale_files: usize,
    pub(super) uncovered_files: usize,
}

/// One for each index that the paths lead to.
pub(super) fn of_all(table: &Table) -> Vec<Coverage> {
    table.index_sites().filter_map(|site| of_one(table, site)).collect()
}

fn of_one(table: &Table, site: &IndexSite) -> Option<Coverage> {
    let (manifest, index) = site.manifest.as_ref()?;
    let is_its =
        |file: &&DataFile| table.roots()[file.root].index.as_ref().is_some_and(|own| own.folder == site.folder);
    let standings: Vec<_> = table.files().iter().filter(is_its).map(|file| Standing::of(table, file)).collect();
    let files = |wanted| standings.iter().filter(|&&standing| standing == wanted).count();
    let segments = index.as_ref().map(TableIndex::segments).unwrap_or_default();
    Some(Coverage {
        path: site.folder.to_string(),
        table: site.table.to_string(),
        bytes: manifest.size + segments.iter().map(|segment| segment.size).sum::<u64>(),
        segments: segments.len(),
        columns: index.as_ref().map(TableIndex::columns).map_err(Clone::clone),
        current_files: files(Some(Standing::Current)),
        stale_files: files(Some(Standing::Stale)),
        uncovered_files: files(None),
    })
}
