//! Opens a dataset: takes what the cache still knows, and reads the other footers.

use std::mem;

use super::cache::{self, Outcome};
use super::listing::{source_of, source_size};
use super::queue::{Queue, Tasks};
use super::{Dataset, FileEntry, Loaded};
use crate::Result;
use crate::footer::{Footer, FooterRead, SchemaPool};
use crate::push::{Decoder, Inbox, Job, ReadOptions};

impl Dataset {
    /// A decoder for the files of `listing`. It asks only for the footers that `cache`, the bytes of an earlier
    /// [`encode_cache`](Self::encode_cache), does not hold for the same name, size and tags.
    ///
    /// A file that cannot be read does not fail the decoder: see [`File::footer`](super::File::footer).
    /// Nor does a cache that cannot be used: see [`cache_warning`](Self::cache_warning).
    pub fn decoder(listing: Vec<FileEntry>, cache: Option<&[u8]>, options: &ReadOptions) -> Result<Decoder<Self>> {
        listing.iter().enumerate().try_for_each(|(index, entry)| FileEntry::check(index, &entry.name))?;
        let mut schemas = SchemaPool::default();
        let (loaded, cache) = cache::load(cache, &listing, &mut schemas)?;
        let from_cache = |footer| Loaded { footer, is_from_cache: true };
        let loaded = loaded.into_iter().map(|footer| footer.map(from_cache)).collect();
        let queue = Queue::new(listing.len());
        Ok(Decoder::new(Open { queue, footers: Footers { listing, loaded, schemas, cache } }, *options))
    }
}

struct Open {
    queue: Queue<FooterRead>,
    footers: Footers,
}

struct Footers {
    listing: Vec<FileEntry>,
    loaded: Vec<Option<Loaded>>,
    schemas: SchemaPool,
    cache: Outcome,
}

impl Job for Open {
    type Output = Dataset;

    fn source_size(&self, source: u64) -> Option<u64> {
        source_size(source, |file| self.footers.listing.get(file))
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Dataset>> {
        if !self.queue.step(&mut self.footers, inbox)? {
            return Ok(None);
        }
        let Footers { listing, loaded, cache, .. } = &mut self.footers;
        let loaded = mem::take(loaded).into_iter().map(|loaded| loaded.expect("the queue is done with every file"));
        Dataset::new(mem::take(listing).into_iter().zip(loaded), mem::take(cache)).map(Some)
    }
}

impl Tasks for Footers {
    type Task = FooterRead;

    fn start(&mut self, file: usize) -> Option<FooterRead> {
        self.loaded[file].is_none().then(|| FooterRead::new(source_of(file), self.listing[file].size))
    }

    fn advance(&mut self, file: usize, read: &mut FooterRead, inbox: &mut Inbox) -> bool {
        let Some(footer) = read.advance(inbox, &mut self.schemas).transpose() else { return false };
        inbox.forget(source_of(file));
        // Compacting gives a fresh footer the very form of a cached one.
        let footer = footer.and_then(|footer| footer.compact()).and_then(Footer::within_dataset_limit);
        self.cache.note_read(&self.listing[file], &footer);
        self.loaded[file] = Some(Loaded { footer, is_from_cache: false });
        true
    }
}
