//! Drives the library's decoders over a table's files, and keeps the footer cache.

use super::Table;
use super::cache::CacheFile;
use super::file::DataFile;
use crate::dataset::{Dataset, FileEntry, FileSet};
use crate::host::Failure;
use crate::host::store::Object;
use crate::index::FIRST_SEGMENT_SOURCE;
use crate::push::Decoder;

impl Table {
    /// Reads every footer that the cache does not hold, and updates the cache. Its files are these, in order.
    pub fn dataset(&self) -> Result<Dataset, Failure> {
        let decoder = Dataset::decoder(self.files().iter().map(entry).collect(), self.cached(), &self.read_options());
        let dataset = self.run(decoder.map_err(Failure::failed)?, "reading footers")?;
        self.update_cache(dataset.file_set());
        Ok(dataset)
    }

    /// Drives a decoder over its files and their indexes, and tells the observer that it is `doing` so.
    pub fn run<T>(&self, decoder: Decoder<T>, doing: &'static str) -> Result<T, Failure> {
        self.run_each(decoder, doing)?.pop().ok_or_else(|| Failure::failed("the decoder has finished"))
    }

    /// The file for a source's number, in a decoder over all its files.
    pub fn source(&self, source: u64) -> Option<Object> {
        if source >= FIRST_SEGMENT_SOURCE {
            return self.index_sites().find_map(|site| site.segment(source));
        }
        let file = self.files().get(usize::try_from(source / 2).ok()?)?;
        if source.is_multiple_of(2) { Some(file.object.clone()) } else { file.sidecar.clone() }
    }

    pub(super) fn run_each<T>(&self, decoder: Decoder<T>, doing: &'static str) -> Result<Vec<T>, Failure> {
        let (observer, total, mut done) = (self.store.observer(), self.files().len() as u64, 0);
        let sources = |source: u64| {
            if (done + total / 100 + 1..total).contains(&(source / 2)) {
                done = source / 2;
                observer.progress(doing, done, total);
            }
            self.source(source)
        };
        let results: crate::Result<_> = self.store.stream(decoder, sources).collect();
        observer.progress(doing, total, total);
        results.map_err(|error| self.store.check_cancelled().err().unwrap_or_else(|| Failure::failed(error)))
    }

    /// The files, with what the cache and the index know of them.
    pub(super) fn file_set(&self) -> Result<FileSet, Failure> {
        let with_index = |file| {
            let mut entry = entry(file);
            entry.indexed = self.indexed_as(file, &entry.tags);
            entry
        };
        FileSet::new(self.files().iter().map(with_index).collect(), self.cached()).map_err(Failure::failed)
    }

    pub(super) fn update_cache(&self, set: &FileSet) {
        let Some(cache) = &self.cache else { return };
        if let Some(warning) = set.cache_warning() {
            cache.warn(&self.store, warning);
        }
        if !set.cache_is_current() {
            cache.replace(&self.store, set.encode_cache(), self.files().iter().map(|file| &file.object));
        }
    }

    fn cached(&self) -> Option<&[u8]> {
        self.cache.as_ref().and_then(CacheFile::bytes)
    }
}

/// The cache's key is the absolute path, since a relative one names another file from another directory.
fn entry(file: &DataFile) -> FileEntry {
    let mut entry = FileEntry::new(file.absolute.as_bytes(), file.object.size, file.object.tags());
    entry.sidecar_size = file.sidecar.as_ref().map(|sidecar| sidecar.size);
    entry.constants = file.constants.clone();
    entry
}
