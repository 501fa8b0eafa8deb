//! Tells whether a folder is part of a table of Delta, Iceberg or Hudi.

use super::Table;
use super::listing::Root;
use super::search::RootKind;
use crate::dataset::TableFormat;
use crate::host::Failure;
use crate::host::store::{Location, Store, side_by_side};

impl Table {
    /// The format and the folder of such a table, if a folder or a glob reaches into one. Its files hold rows that
    /// its log has deleted. A file that is named by itself is taken for what it is.
    pub fn managed_by(&self) -> Result<Option<(TableFormat, Location)>, Failure> {
        if let Some(found) = self.roots().iter().find_map(|root| root.managed_by.clone()) {
            return Ok(Some(found));
        }
        let mut logs: Vec<_> = self.roots().iter().flat_map(unlisted_logs).collect();
        logs.dedup();
        let probe = |(table, log): &(Location, &str)| Some((format_of(self.store(), table, log)?, table.clone()));
        let found = match logs.iter().any(|(table, _)| table.is_remote()) {
            true => side_by_side(&logs, probe).into_iter().flatten().next(),
            false => logs.iter().find_map(probe),
        };
        self.store().check_cancelled().map(|()| found)
    }
}

/// Each folder that may be the table of a root, with each log folder that the listing would not have seen there.
fn unlisted_logs(root: &Root) -> Vec<(Location, &'static str)> {
    let Some(folder) = root.folder.as_ref().filter(|_| root.kind != RootKind::File) else { return Vec::new() };
    let mut folder =
        folder.as_local().and_then(|path| path.canonicalize().ok()).map_or_else(|| folder.clone(), Location::from);
    let mut tables = Vec::from_iter((root.kind == RootKind::Glob && !folder.is_remote()).then(|| folder.clone()));
    // Each look into a bucket is a request, so there it ends with the folders that such tables have.
    while let Some(parent) = folder.parent().filter(|_| !folder.is_remote() || is_within_a_table(folder.name())) {
        tables.push(parent.clone());
        folder = parent;
    }
    tables.into_iter().flat_map(|table| TableFormat::LOG_FOLDERS.map(|log| (table.clone(), log))).collect()
}

/// A partition, as `day=1` or Hudi's `2026/01`, or Iceberg's folder of data files.
fn is_within_a_table(name: &[u8]) -> bool {
    name.contains(&b'=') || name == b"data" || name.iter().all(|&byte| byte.is_ascii_digit() || byte == b'-')
}

fn format_of(store: &Store, table: &Location, log: &str) -> Option<TableFormat> {
    let entries = store.walk(&table.join(log), &|_| false, &Vec::new).ok()?;
    let mut names = entries.iter().map(|entry| entry.location().name()).chain((!table.is_remote()).then_some(&b""[..]));
    names.find_map(|name| TableFormat::marked_by(&[log.as_bytes(), b"/", name].concat()).map(|(format, _)| format))
}
