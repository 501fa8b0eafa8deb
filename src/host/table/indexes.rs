//! The indexes of a table's files.

use std::sync::Arc;

use super::file::DataFile;
use super::listing::Root;
use super::site::IndexSite;
use super::{Table, places};
use crate::error::error;
use crate::footer::FileTags;
use crate::host::store::Location;
use crate::index::IndexedFile;

impl Table {
    /// The site of each index that it found, or would make, once each.
    pub fn index_sites(&self) -> impl Iterator<Item = &Arc<IndexSite>> {
        self.listing.sites.iter()
    }

    /// The site of a root's index, or why it can have none.
    pub fn index_site<'a>(&self, root: &'a Root) -> crate::Result<&'a Arc<IndexSite>> {
        root.index.as_ref().ok_or_else(|| {
            let refusal =
                root.folder.as_ref().and_then(|folder| places::index_place(folder, self.index_dir.as_ref()).err());
            refusal.unwrap_or_else(|| error!(InvalidArgument, "{} is in no folder", root.location))
        })
    }

    /// What its table's index knows of a file, if there is one: see [`TableIndex::file`](crate::index::TableIndex::file).
    pub fn indexed(&self, file: &DataFile) -> Option<crate::Result<IndexedFile>> {
        self.indexed_as(file, &file.object.tags())
    }

    pub(super) fn indexed_as(&self, file: &DataFile, tags: &FileTags) -> Option<crate::Result<IndexedFile>> {
        let site = self.roots()[file.root].index.as_ref()?;
        let (index, name) = site.index().zip(site.name_of(file))?;
        Some(index.file(name, file.object.size, (!self.settings.ignore_tags).then_some(tags)))
    }

    /// Where the sidecar of `file` is, or would be.
    pub fn sidecar_location(&self, file: &DataFile) -> crate::Result<Location> {
        places::sidecar_location(&file.object.location, self.index_dir.as_ref())
    }
}
