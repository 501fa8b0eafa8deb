//! A table's index: where it is, and its manifest.

use std::io;

use super::file::DataFile;
use crate::host::store::{Location, Object, Store};
use crate::index::{MANIFEST_NAME, MAX_MANIFEST_BYTES, TableIndex, segment_name};
use crate::{Error, ErrorKind};

/// Where the index of a table is, or would be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IndexSite {
    /// The absolute folder from which the index names files.
    pub table: Location,
    /// The folder of the manifest and the segments.
    pub folder: Location,
    /// The manifest, if there is one, and the index or why it cannot be used.
    pub manifest: Option<(Object, crate::Result<TableIndex>)>,
}

impl IndexSite {
    /// A manifest that cannot be read still counts as one, so that nothing takes its place.
    pub(super) fn read(store: &Store, table: Location, folder: Location) -> Self {
        let site = Self { table, folder, manifest: None };
        site.reload(store).unwrap_or_else(|error| {
            let object = Object::immutable(site.manifest_location(), 0);
            Self { manifest: Some((object, Err(Error::new(ErrorKind::ReadFailed, error.to_string())))), ..site }
        })
    }

    /// The same site, with the manifest that stands there now.
    pub fn reload(&self, store: &Store) -> io::Result<Self> {
        let found = match store.get(&self.manifest_location(), MAX_MANIFEST_BYTES) {
            // A bucket says the same of a missing object to a user who may not list it.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied && self.folder.is_remote() => None,
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => None,
            found => found?,
        };
        let manifest = found.map(|(object, bytes)| (object, TableIndex::open(&bytes)));
        Ok(Self { table: self.table.clone(), folder: self.folder.clone(), manifest })
    }

    /// Where the manifest is, or would be.
    pub fn manifest_location(&self) -> Location {
        self.folder.join(MANIFEST_NAME)
    }

    /// The index, if there is one that can be used.
    pub fn index(&self) -> Option<&TableIndex> {
        self.manifest.as_ref()?.1.as_ref().ok()
    }

    /// What the index calls a file, if that lies in its table.
    pub fn name_of<'a>(&self, file: &'a DataFile) -> Option<&'a [u8]> {
        self.name_at(&file.absolute)
    }

    /// How the names of the files under a folder of its table start: with nothing, or with a path and a `/`.
    pub fn prefix_of(&self, folder: &Location) -> Option<Vec<u8>> {
        let folder = folder.absolute();
        if folder == self.table { Some(Vec::new()) } else { Some([self.name_at(&folder)?, b"/"].concat()) }
    }

    /// The segment that has this source's number, if the manifest names it.
    pub fn segment(&self, source: u64) -> Option<Object> {
        Some(Object::immutable(self.folder.join(segment_name(source)?), self.index()?.source_size(source)?))
    }

    pub(super) fn name_at<'a>(&self, absolute: &'a Location) -> Option<&'a [u8]> {
        let table = self.table.as_bytes();
        absolute.as_bytes().strip_prefix(table.strip_suffix(b"/").unwrap_or(table))?.strip_prefix(b"/")
    }
}
