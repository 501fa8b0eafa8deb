//! Sorts files by the table whose index they belong in.

use crate::host::{DataFile, Failure, IndexSite, RootKind, Table};

/// The files that belong in one index.
pub(super) struct Target<'a> {
    /// The table, as the caller named it if they did.
    pub(super) subject: String,
    pub(super) site: &'a IndexSite,
    /// With their names in the table.
    pub(super) files: Vec<(&'a [u8], &'a DataFile)>,
    /// The parts of the table that were listed in full.
    pub(super) listed_prefixes: Vec<Vec<u8>>,
}

/// It is a failure if one of the files has no place for an index.
pub(super) fn targets<'a>(table: &'a Table, files: &[&'a DataFile]) -> Result<Vec<Target<'a>>, Failure> {
    let mut targets: Vec<Target<'_>> = Vec::new();
    for files in files.chunk_by(|a, b| a.root == b.root) {
        let (number, root) = (files[0].root, &table.roots()[files[0].root]);
        let site = table.index_site(root).map_err(|error| table.store().failure(&root.location, error))?;
        let (prefix, is_folder) =
            (root.folder.as_ref().and_then(|folder| site.prefix_of(folder)), root.kind == RootKind::Folder);
        let place = targets.iter().position(|target| target.site.folder == site.folder).unwrap_or_else(|| {
            let subject =
                if is_folder && prefix.as_ref().is_some_and(Vec::is_empty) { &root.location } else { &site.table }
                    .to_string();
            targets.push(Target { subject, site, files: Vec::new(), listed_prefixes: Vec::new() });
            targets.len() - 1
        });
        targets[place].files.extend(files.iter().filter_map(|&file| Some((site.name_of(file)?, file))));
        if is_folder && table.unlisted().iter().all(|unlisted| unlisted.root != number) {
            targets[place].listed_prefixes.extend(prefix);
        }
    }
    Ok(targets)
}
