//! The files of a table, with those of their footers that have been needed so far.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::cache::{self, Outcome};
use super::listing::source_of;
use super::{FileEntry, Source};
use crate::footer::{Footer, FooterRead, Schema, SchemaPool};
use crate::index::{FIRST_SEGMENT_SOURCE, IndexedFile};
use crate::push::Inbox;
use crate::{Error, Result, memory};

/// Files to prune, whose footers are read only when they are needed, and then kept.
///
/// It is cheap to clone, and threads and queries may share it. A footer that could not be read is not tried again.
#[derive(Clone)]
pub struct FileSet(Arc<Contents>);

struct Contents {
    listing: Vec<FileEntry>,
    footers: Vec<Slot>,
    cache_warning: Option<String>,
    reading: Mutex<(SchemaPool, Outcome)>,
    /// The segments that have been asked for, by source, each with its size.
    segments: Mutex<HashMap<u64, (Source, u64)>>,
}

struct Slot {
    footer: OnceLock<Result<Footer>>,
    is_from_cache: bool,
}

impl FileSet {
    /// The files of `listing`. It reads nothing.
    ///
    /// It takes the footers that `cache`, the bytes of an earlier [`encode_cache`](Self::encode_cache), holds for the
    /// same name, size and tags. A cache that cannot be used is no error: see [`cache_warning`](Self::cache_warning).
    pub fn new(listing: Vec<FileEntry>, cache: Option<&[u8]>) -> Result<Self> {
        listing.iter().enumerate().try_for_each(|(index, entry)| FileEntry::check(index, &entry.name))?;
        let mut schemas = SchemaPool::default();
        let (cached, mut outcome) = cache::load(cache, &listing, &mut schemas)?;
        let mut footers = memory::with_capacity(listing.len())?;
        footers.extend(cached.into_iter().map(|footer| Slot {
            is_from_cache: footer.is_some(),
            footer: footer.map_or_else(OnceLock::new, OnceLock::from),
        }));
        let cache_warning = outcome.warning.take();
        Ok(Self(Arc::new(Contents {
            listing,
            footers,
            cache_warning,
            reading: Mutex::new((schemas, outcome)),
            segments: Mutex::default(),
        })))
    }

    /// The listing.
    pub fn entries(&self) -> &[FileEntry] {
        &self.0.listing
    }

    /// A file's footer, or why it is unreadable. `None` if it has been neither cached nor read.
    pub fn footer(&self, file: usize) -> Option<Result<&Footer>> {
        Some(self.0.footers.get(file)?.footer.get()?.as_ref().map_err(Error::clone))
    }

    /// A file's schema, if its footer or the index has told it.
    pub fn schema(&self, file: usize) -> Option<&Schema> {
        self.shared_schema(file).map(|schema| &**schema)
    }

    /// What a range's source is, in this set's decoders.
    pub fn source(&self, source: u64) -> Option<Source> {
        self.find_source(source).map(|(source, _)| source)
    }

    /// Whether the cache that this was made with holds just what [`encode_cache`](Self::encode_cache) would now,
    /// so that it need not be written again.
    pub fn cache_is_current(&self) -> bool {
        self.reading().1.is_current
    }

    /// Why the cache that this was made with was ignored, if it was.
    pub fn cache_warning(&self) -> Option<&str> {
        self.0.cache_warning.as_deref()
    }

    /// A cache of the footers that are known so far. It leaves out files without tags, and those whose read the host
    /// failed.
    pub fn encode_cache(&self) -> Result<Vec<u8>> {
        let files = self.entries().iter().zip(&self.0.footers);
        cache::encode(files.filter_map(|(entry, slot)| Some((entry, slot.footer.get()?))))
    }

    pub(super) fn shared_schema(&self, file: usize) -> Option<&Arc<Schema>> {
        match self.footer(file) {
            Some(Ok(footer)) => Some(footer.shared_schema()),
            _ => self.trusted_index(file).map(IndexedFile::schema),
        }
    }

    /// A file's part of the table's index, if that can be believed without a look at the footer.
    pub(super) fn trusted_index(&self, file: usize) -> Option<&IndexedFile> {
        self.entries().get(file)?.index().filter(|index| !index.needs_footer_check())
    }

    pub(super) fn is_from_cache(&self, file: usize) -> bool {
        self.0.footers[file].is_from_cache
    }

    pub(super) fn source_size(&self, source: u64) -> Option<u64> {
        self.find_source(source).map(|(_, size)| size)
    }

    fn find_source(&self, source: u64) -> Option<(Source, u64)> {
        if source < FIRST_SEGMENT_SOURCE {
            let file = usize::try_from(source / 2).ok()?;
            let FileEntry { size, sidecar_size, .. } = *self.entries().get(file)?;
            return Some(if source.is_multiple_of(2) {
                (Source::File(file), size)
            } else {
                (Source::Sidecar(file), sidecar_size?)
            });
        }
        let mut known = self.0.segments.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&found) = known.get(&source) {
            return Some(found);
        }
        let mut entries = self.entries().iter().enumerate();
        let found =
            entries.find_map(|(file, entry)| Some((Source::Segment(file), entry.index()?.source_size(source)?)))?;
        known.insert(source, found);
        Some(found)
    }

    /// The reading of a file's footer, unless that is known.
    pub(super) fn start_footer(&self, file: usize) -> Option<FooterRead> {
        self.footer(file).is_none().then(|| FooterRead::new(source_of(file), self.entries()[file].size))
    }

    /// Reads what it can of a file's footer, and says whether it is now known, or known to be unreadable.
    pub(super) fn read_footer(&self, file: usize, read: &mut FooterRead, inbox: &mut Inbox) -> bool {
        let (schemas, outcome) = &mut *self.reading();
        let Some(footer) = read.advance(inbox, schemas).transpose() else { return false };
        inbox.forget(source_of(file));
        // Compacting gives a fresh footer the very form of a cached one.
        let footer = footer.and_then(|footer| footer.compact()).and_then(Footer::within_dataset_limit);
        outcome.note_read(&self.entries()[file], &footer);
        // Another decoder may have read it meanwhile.
        _ = self.0.footers[file].footer.set(footer);
        true
    }

    fn reading(&self) -> MutexGuard<'_, (SchemaPool, Outcome)> {
        self.0.reading.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for FileSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileSet").field("files", &self.entries().len()).finish_non_exhaustive()
    }
}
