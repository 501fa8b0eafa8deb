//! Reads ranges of one version of a file.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use futures::future;
use rustix::fs::{Mode, OFlags};

use super::Store;
use super::location::Location;
use super::object::{self, Object};

/// An open [`Object`]. It is cheap to clone, and threads may read it side by side.
#[derive(Clone, Debug)]
pub struct Reader {
    store: Store,
    object: Arc<Object>,
    file: Option<Arc<File>>,
}

impl Store {
    /// Opens a file. If it is local and has only just changed, this first waits for the file system's clock to tick.
    pub fn open(&self, object: &Object) -> io::Result<Reader> {
        let file = object.location.as_local().map(|_| open_local(object)).transpose()?;
        Ok(Reader { store: self.clone(), object: object.clone().into(), file: file.map(Arc::new) })
    }

    /// Up to `length` bytes from the start of a file, to tell what it is. They count as listing.
    pub(crate) fn peek(&self, object: &Object, length: u64) -> io::Result<Bytes> {
        let start = 0..length.min(object.size);
        Ok(self.open(object)?.fetch(std::slice::from_ref(&start))?.remove(0))
    }
}

impl Reader {
    /// The file that it reads.
    pub fn object(&self) -> &Object {
        &self.object
    }

    /// The bytes of one range.
    pub fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        Ok(self.read_ranges(&[range])?.remove(0))
    }

    /// The bytes of each range, in one round. Ranges that lie close together are read as one.
    pub fn read_ranges(&self, ranges: &[Range<u64>]) -> io::Result<Vec<Bytes>> {
        if ranges.iter().any(|range| range.start > range.end || range.end > self.object.size) {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "a range runs past the end of the file"));
        }
        self.store.check_cancelled().map_err(io::Error::other)?;
        let merged = merge(ranges, self.object.location.read_options().request_cost);
        let buffers = self.fetch(&merged)?;
        buffers.iter().for_each(|bytes| self.store.count_read(bytes.len() as u64));
        if !buffers.is_empty() {
            self.store.count_round();
        }
        let cut = |range: &Range<u64>| {
            let place = merged.partition_point(|read| read.end < range.end);
            let start = (range.start - merged[place].start) as usize;
            buffers[place].slice(start..start + (range.end - range.start) as usize)
        };
        Ok(ranges.iter().map(|range| if range.is_empty() { Bytes::new() } else { cut(range) }).collect())
    }

    fn fetch(&self, ranges: &[Range<u64>]) -> io::Result<Vec<Bytes>> {
        if let Some(file) = &self.file {
            return read_local(file, &self.object, ranges.iter().cloned());
        }
        let (object, ranges) = (self.object.clone(), ranges.to_vec());
        self.store.ask(&self.object.location, |client, _| async move {
            future::try_join_all(ranges.into_iter().map(|range| client.read(&object, range))).await
        })
    }
}

/// Sorted, disjoint ranges that cover these, with no gap of up to `max_gap` between them.
fn merge(ranges: &[Range<u64>], max_gap: u64) -> Vec<Range<u64>> {
    let mut merged: Vec<_> = ranges.iter().filter(|range| !range.is_empty()).cloned().collect();
    merged.sort_unstable_by_key(|range| range.start);
    merged.dedup_by(|next, last| {
        let is_near = next.start.saturating_sub(last.end) <= max_gap;
        if is_near {
            last.end = last.end.max(next.end);
        }
        is_near
    });
    merged
}

pub(super) fn open_local(object: &Object) -> io::Result<File> {
    object.settle();
    open_path(&object.location)
}

/// It does not wait if a pipe has taken the file's place.
fn open_path(location: &Location) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK;
    Ok(rustix::fs::open(location.as_local().ok_or(io::ErrorKind::InvalidInput)?, flags, Mode::empty())?.into())
}

/// The version is checked after the reads, so that an edit during them is seen too.
pub(super) fn read_local(
    file: &File,
    object: &Object,
    ranges: impl Iterator<Item = Range<u64>>,
) -> io::Result<Vec<Bytes>> {
    let buffers = ranges.map(|range| read_at(file, range)).collect();
    object.check_is(&file.metadata()?)?;
    buffers
}

fn read_at(file: &File, range: Range<u64>) -> io::Result<Bytes> {
    let length = range.end - range.start;
    let mut bytes = object::buffer(length)?;
    while (bytes.len() as u64) < length {
        let offset = range.start + bytes.len() as u64;
        // Reading into spare room saves filling it with zeros first.
        let read =
            rustix::io::retry_on_intr(|| rustix::io::pread(file, rustix::buffer::spare_capacity(&mut bytes), offset));
        if read? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    bytes.truncate(length as usize);
    Ok(bytes.into())
}

/// It is for files that are only ever replaced whole, so whichever version it opens will do.
pub(super) fn read_whole(location: &Location, max_bytes: u64) -> io::Result<(Object, Bytes)> {
    let file = open_path(location)?;
    let object = Object::local(location.clone(), &file.metadata()?)?;
    object.check_size(max_bytes)?;
    let mut bytes = object::buffer(object.size)?;
    file.take(object.size).read_to_end(&mut bytes)?;
    Ok((object, bytes.into()))
}
