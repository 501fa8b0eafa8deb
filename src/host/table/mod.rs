//! The files that some paths name, as one table.

mod cache;
mod file;
mod footers;
mod glob;
mod indexes;
mod listing;
mod managed;
mod places;
mod prune;
mod pruned;
mod report;
mod search;
mod sidecars;
mod site;
mod site_search;
mod warnings;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

pub use file::{DataFile, Unlisted};
pub use listing::Root;
pub use pruned::Pruned;
pub use search::RootKind;
pub use site::IndexSite;

use self::cache::CacheFile;
use self::listing::Listing;
use self::search::Searcher;
use super::store::{Location, Object, Store};
use super::{Failure, Observer};
use crate::push::ReadOptions;

/// Over more local files than this, copying bytes and faulting in memory cost more than a second read of some footers.
const MANY_FILES: usize = 128;
const MANY_FILES_FOOTER_GUESS: u64 = 8 << 10;
const MANY_FILES_BYTES_IN_FLIGHT: u64 = 4 << 20;

/// How to open a [`Table`].
#[derive(Clone, Default)]
pub struct Settings {
    /// Indexes are under this folder or URL, and not beside the data.
    pub index_dir: Option<OsString>,
    /// The file that keeps the footers from one run to the next.
    pub cache: Option<PathBuf>,
    /// Use an index whose file has other tags but the same size and footer, as after copying both.
    pub ignore_tags: bool,
    /// Merge two reads that are at most this far apart. The default suits the store.
    pub request_cost: Option<u64>,
    /// Settings of the `object_store` crate, such as `aws_endpoint`. They override the environment's.
    pub store_options: Vec<(String, String)>,
}

/// Files as they were when they were listed. Open it again to see changes. It may be shared by threads.
pub struct Table {
    store: Store,
    settings: Settings,
    index_dir: Option<Location>,
    cache: Option<CacheFile>,
    listing: Listing,
}

impl Table {
    /// Lists files, folders, globs and URLs. It is a failure if they name nothing.
    pub fn open(
        paths: &[impl AsRef<OsStr>],
        settings: &Settings,
        observer: Arc<dyn Observer>,
    ) -> Result<Self, Failure> {
        let paths = paths.iter().map(Location::parse).collect::<Result<Vec<_>, _>>()?;
        let index_dir = settings.index_dir.as_ref().map(Location::parse).transpose()?;
        if index_dir.as_ref().is_some_and(|folder| folder.as_bytes().is_empty() || folder.is_on_the_web()) {
            return Err(Failure::usage("--index-dir names a folder, on a disk or in a bucket"));
        }
        let store = Store::new(settings.store_options.clone(), observer);
        let cache = settings.cache.as_ref().map(|path| CacheFile::read(path, &store)).transpose()?;
        let searcher = Searcher::new(&store, index_dir.as_ref());
        let listing = Listing::of(&paths, &searcher, cache.as_ref().and_then(|cache| cache.old.as_ref()))?;
        Ok(Self { store, settings: settings.clone(), index_dir, cache, listing })
    }

    /// Where its files are read and written.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// What it was opened with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The options that suit its slowest store.
    pub fn read_options(&self) -> ReadOptions {
        let places = || self.roots().iter().map(|root| &root.location).chain(&self.index_dir);
        let mut options =
            places().map(Location::read_options).max_by_key(|options| options.request_cost).unwrap_or_default();
        if self.files().len() > MANY_FILES && !places().any(Location::is_remote) {
            options.footer_guess = MANY_FILES_FOOTER_GUESS;
            options.max_bytes_in_flight = MANY_FILES_BYTES_IN_FLIGHT;
        }
        options.request_cost = self.settings.request_cost.unwrap_or(options.request_cost);
        options
    }

    /// One for each path.
    pub fn roots(&self) -> &[Root] {
        &self.listing.roots
    }

    /// The files, each once: in the order of the paths, and by name within a folder.
    pub fn files(&self) -> &[DataFile] {
        &self.listing.files
    }

    /// What could not be listed. Report these: any answer lacks their files.
    pub fn unlisted(&self) -> &[Unlisted] {
        &self.listing.unlisted
    }

    /// Every file by its place, in order, and among them what could not be listed.
    pub fn entries(&self) -> impl Iterator<Item = Result<usize, &Unlisted>> {
        let (mut unlisted, mut files) = (self.unlisted().iter().peekable(), (0..self.files().len()).peekable());
        std::iter::from_fn(move || {
            let is_due = |unlisted: &&Unlisted| files.peek().is_none_or(|&file| unlisted.place <= file);
            unlisted.next_if(is_due).map(Err).or_else(|| files.next().map(Ok))
        })
    }

    /// The Parquet files that were left out for their names. The observer has been warned of them.
    pub fn hidden(&self) -> &[Location] {
        &self.listing.hidden
    }

    /// Whether the file at `location` is one that this table reads, under whatever name.
    pub fn holds(&self, location: &Location) -> bool {
        let found = if location.is_remote() {
            Some(Object::immutable(location.clone(), 0))
        } else {
            self.store.stat(location).ok().flatten()
        };
        let files = self.files().iter().flat_map(|file| [Some(&file.object), file.sidecar.as_ref()]);
        let mut inputs = files.chain(self.cache.iter().map(|cache| cache.old.as_ref())).flatten();
        found.is_some_and(|found| inputs.any(|input| input.is_same_file(&found)))
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table")
            .field("roots", &self.roots())
            .field("files", &self.files().len())
            .finish_non_exhaustive()
    }
}
