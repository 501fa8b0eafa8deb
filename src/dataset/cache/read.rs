//! Reads a footer cache in one pass, and unpacks only the records that the listing still wants.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;

use super::{Content, FORMAT, Head, LASTING_ERRORS, Outcome, RELEASE, Record};
use crate::dataset::FileEntry;
use crate::error::{ensure, error};
use crate::footer::{ArrowSchema, FileTags, Footer, Schema, SchemaPool, SchemaSource};
use crate::{Error, Result, memory, stored};

/// What `cache` knows of each file of `listing`: `None` where the footer must be read. One that cannot be used
/// knows nothing.
pub(in crate::dataset) fn load(
    cache: Option<&[u8]>,
    listing: &[FileEntry],
    pool: &mut SchemaPool,
) -> Result<(Vec<Option<Result<Footer>>>, Outcome)> {
    let mut loaded = memory::with_capacity(listing.len())?;
    loaded.resize_with(listing.len(), || None);
    let outcome = match cache.map(|cache| read(cache, listing, pool, &mut loaded)) {
        None => Outcome::default(),
        Some(Ok(is_current)) => Outcome { is_current, warning: None },
        Some(Err(error)) => {
            loaded.fill_with(|| None);
            Outcome { is_current: false, warning: Some(format!("the footer cache is ignored: {error}")) }
        }
    };
    Ok((loaded, outcome))
}

/// Fills in `loaded`, and says whether every record is still as it would be written.
fn read(
    cache: &[u8],
    listing: &[FileEntry],
    pool: &mut SchemaPool,
    loaded: &mut [Option<Result<Footer>>],
) -> Result<bool> {
    let mut rest = FORMAT.body(cache)?;
    let version = FORMAT.version_of(cache)?;
    let (mut shared, mut is_current) = (Shared::read(&mut rest, version)?, version == FORMAT.version);
    let (mut finder, mut name) = (Finder { listing, next: 0, by_name: None }, Vec::new());
    while !rest.is_empty() {
        let record: Record<'_> = next(&mut rest)?;
        ensure!(usize::from(record.name_shared) <= name.len(), Corrupt, "a name continues one that is too short");
        name.truncate(record.name_shared.into());
        memory::extend(&mut name, record.name_rest)?;

        let tags = FileTags { mtime_ms: record.mtime_ms, etag: record.etag.map(String::from) };
        let is_unchanged = |entry: &FileEntry| entry.size == record.size && vouches_for(&tags, &entry.tags);
        let file = finder.find(&name)?.filter(|&file| loaded[file].is_none() && is_unchanged(&listing[file]));
        if let Some(file) = file {
            loaded[file] = shared.unpack(record.content, record.size, pool)?;
        }
        is_current &= file.is_some_and(|file| loaded[file].is_some() && listing[file].tags == tags);
    }
    Ok(is_current)
}

/// An mtime can be set back, so it is not enough once the listing has an ETag, and a footer is cheap to read again.
fn vouches_for(stored: &FileTags, listed: &FileTags) -> bool {
    let has_etag = |tags: &FileTags| tags.etag.as_ref().is_some_and(|etag| !etag.is_empty());
    stored.same_version(listed) == Some(true) && (has_etag(stored) || !has_etag(listed))
}

fn next<'a, T: Deserialize<'a>>(rest: &mut &'a [u8]) -> Result<T> {
    let (value, after) = stored::take(rest)?;
    *rest = after;
    Ok(value)
}

/// What the records refer to. Each schema and writer is made when a record first needs it.
struct Shared<'a> {
    is_of_this_release: bool,
    schemas: Vec<(SchemaSource<'a>, Option<Arc<Schema>>)>,
    writers: Vec<(&'a str, Option<Arc<str>>)>,
}

impl<'a> Shared<'a> {
    fn read(rest: &mut &'a [u8], version: u32) -> Result<Self> {
        let head: Head<'_> = next(rest)?;
        // Growing with what is really there, since the counts are only claims.
        let (mut schemas, mut writers) = (Vec::new(), Vec::new());
        for _ in 0..head.schema_count {
            let source = match version {
                1 => SchemaSource { elements: next(rest)?, orders: next(rest)?, arrow: ArrowSchema::Unknown },
                _ => next(rest)?,
            };
            memory::push(&mut schemas, (source, None))?;
        }
        (0..head.writer_count).try_for_each(|_| memory::push(&mut writers, (next(rest)?, None)))?;
        Ok(Self { is_of_this_release: head.release == RELEASE, schemas, writers })
    }

    /// A file's footer or its error, unless the file deserves another try.
    fn unpack(&mut self, content: Content<'_>, size: u64, pool: &mut SchemaPool) -> Result<Option<Result<Footer>>> {
        match content {
            Content::Readable { schema, writer, footer } => {
                let writer = writer.map(|writer| self.writer(writer)).transpose()?;
                Ok(Some(Footer::unpack(footer, size, writer, self.schema(schema, pool)?)?.within_dataset_limit()))
            }
            Content::Unreadable { kind, message } => {
                let kind = LASTING_ERRORS.get(usize::from(kind)).filter(|_| self.is_of_this_release);
                Ok(kind.map(|&kind| Err(Error::new(kind, message))))
            }
        }
    }

    fn schema(&mut self, number: u32, pool: &mut SchemaPool) -> Result<Arc<Schema>> {
        let (source, parsed) =
            self.schemas.get_mut(number as usize).ok_or_else(|| error!(Corrupt, "there is no schema {number}"))?;
        match parsed {
            Some(schema) => Ok(schema.clone()),
            None => Ok(parsed.insert(pool.share(*source)?).clone()),
        }
    }

    fn writer(&mut self, number: u32) -> Result<Arc<str>> {
        let (text, shared) =
            self.writers.get_mut(number as usize).ok_or_else(|| error!(Corrupt, "there is no writer {number}"))?;
        Ok(shared.get_or_insert_with(|| Arc::from(*text)).clone())
    }
}

/// Finds files by name. A listing usually comes in the order it had before, and then nothing is hashed.
struct Finder<'a> {
    listing: &'a [FileEntry],
    next: usize,
    by_name: Option<HashMap<&'a [u8], usize>>,
}

impl<'a> Finder<'a> {
    fn find(&mut self, name: &[u8]) -> Result<Option<usize>> {
        let found = match self.listing.get(self.next) {
            Some(entry) if entry.name == name => Some(self.next),
            _ => self.by_name()?.get(name).copied(),
        };
        self.next = found.map_or(self.next, |file| file + 1);
        Ok(found)
    }

    fn by_name(&mut self) -> Result<&HashMap<&'a [u8], usize>> {
        let by_name = self.by_name.get_or_insert_default();
        if by_name.is_empty() {
            by_name.try_reserve(self.listing.len()).map_err(|_| error!(OutOfMemory, "cannot index the listing"))?;
            by_name.extend(self.listing.iter().enumerate().rev().map(|(file, entry)| (&entry.name[..], file)));
        }
        Ok(by_name)
    }
}
