//! Finds the index that covers a folder.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::glob::Glob;
use super::places::{self, Place};
use super::site::IndexSite;
use crate::dataset::Membership;
use crate::host::store::{Location, Store, side_by_side};

/// It looks at each place once, however many paths and threads lead there.
pub(super) struct SiteSearch<'a> {
    store: &'a Store,
    index_dir: Option<&'a Location>,
    sites: Mutex<HashMap<Place, Arc<OnceLock<Arc<IndexSite>>>>>,
}

impl<'a> SiteSearch<'a> {
    pub(super) fn new(store: &'a Store, index_dir: Option<&'a Location>) -> Self {
        Self { store, index_dir, sites: Mutex::default() }
    }

    /// Looks for the index of `path` before it is known what that names, so that this overlaps with the listing.
    pub(super) fn prefetch(&self, path: &Location) {
        match Glob::parse(path) {
            _ if path.is_on_the_web() => {}
            Ok(Some(glob)) => _ = self.search(&glob.folder, 1),
            // It is most likely a file, whose index is at the second place.
            _ if Membership::of(path.name()) == Membership::Data => _ = self.search(path, 2),
            _ => _ = self.search(path, 1),
        }
    }

    /// The nearest index that covers `folder`, or else where a new one would go.
    pub(super) fn find(&self, folder: &Location) -> crate::Result<Arc<IndexSite>> {
        self.search(folder, 1)
    }

    /// The files of the index that covers `folder`, if one does.
    pub(super) fn indexed_files(&self, folder: &Location) -> Vec<Location> {
        let Ok(site) = self.find(folder) else { return Vec::new() };
        site.index().into_iter().flat_map(|index| index.file_names()).map(|name| site.table.join(name)).collect()
    }

    /// In a bucket, it asks for the `likely` nearest places first, and then for all others at once.
    fn search(&self, folder: &Location, likely: usize) -> crate::Result<Arc<IndexSite>> {
        let places = places::index_candidates(folder, self.index_dir)?;
        let (near, far) = places.split_at(likely.min(places.len()));
        for places in [near, far] {
            if places.len() > 1 && places[0].folder.is_remote() {
                side_by_side(places, |place| self.site(place));
            }
            if let Some(site) = places.iter().map(|place| self.site(place)).find(|site| site.manifest.is_some()) {
                return Ok(site);
            }
        }
        Ok(self.site(&places::index_place(folder, self.index_dir)?))
    }

    fn site(&self, place: &Place) -> Arc<IndexSite> {
        let slot = self.sites.lock().unwrap_or_else(PoisonError::into_inner).entry(place.clone()).or_default().clone();
        slot.get_or_init(|| IndexSite::read(self.store, place.table.clone(), place.folder.clone()).into()).clone()
    }
}
