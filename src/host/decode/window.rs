//! Reads through a chunk from its start to its end, in few requests and little memory.

use std::io;
use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::error::error;
use crate::host::store::Reader;
use crate::{Bytes, Result, memory};

const LEAST_JOINED: u64 = 16 << 10;
/// How much more than it needs a read takes, within its chunk. A local one takes the next page's header.
const LOCAL_READ_AHEAD: u64 = 512;
const REMOTE_READ_AHEAD: u64 = 4 << 20;

/// A file that threads may read side by side.
pub(super) struct File {
    reader: Reader,
    read_ahead: u64,
    /// All of a remote file that one request can fetch.
    whole: Option<Bytes>,
}

impl File {
    pub(super) fn new(reader: Reader) -> io::Result<Self> {
        let (size, is_remote) = (reader.object().size, reader.object().location.is_remote());
        let whole = (is_remote && (1..=REMOTE_READ_AHEAD).contains(&size)).then(|| reader.read(0..size)).transpose()?;
        Ok(Self { reader, read_ahead: if is_remote { REMOTE_READ_AHEAD } else { LOCAL_READ_AHEAD }, whole })
    }

    pub(super) fn read(&self, range: Range<u64>) -> Result<Bytes> {
        match &self.whole {
            Some(whole) if range.end <= whole.len() as u64 => Ok(whole.slice(range.start as usize..range.end as usize)),
            _ => self.reader.read(range).map_err(|cause| error!(ReadFailed, "{cause}")),
        }
    }
}

pub(super) struct Window<'a> {
    file: &'a File,
    chunk_end: u64,
    /// The bytes that end where the next read starts.
    held: Bytes,
    next: u64,
}

impl<'a> Window<'a> {
    pub(super) fn new(file: &'a File, chunk: Range<u64>) -> Self {
        Self { file, chunk_end: chunk.end, held: Bytes::new(), next: chunk.start }
    }

    /// A range that starts no earlier than the last one. What lies between them is not read.
    pub(super) fn read_skipping(&mut self, range: Range<u64>) -> Result<Bytes> {
        if range.start > self.next {
            (self.held, self.next) = (Bytes::new(), range.start);
        }
        self.read(range, &mut |_| ())
    }

    /// A range that starts no earlier than the last one. `see` is shown each byte of the chunk once, in order.
    pub(super) fn read(&mut self, range: Range<u64>, see: &mut dyn FnMut(&[u8])) -> Result<Bytes> {
        if range.end > self.next {
            let at_hand = self.held.slice(self.held.len() - self.next.saturating_sub(range.start) as usize..);
            // A few bytes are cheaper to read again than to join to the rest.
            let start = if at_hand.len() as u64 <= LEAST_JOINED { self.next.min(range.start) } else { self.next };
            let end = range.end.max(self.chunk_end.min(range.end.saturating_add(self.file.read_ahead)));
            let bytes = self.file.read(start..end)?;
            see(&bytes[(self.next - start) as usize..(end.min(self.chunk_end).max(self.next) - start) as usize]);
            self.held = if start > range.start { joined(&at_hand, &bytes)? } else { bytes };
            self.next = end;
        }
        let start = self.held.len() - (self.next - range.start) as usize;
        Ok(self.held.slice(start..start + (range.end - range.start) as usize))
    }

    /// Shows `see` the rest of the chunk.
    pub(super) fn finish(&mut self, see: &mut dyn FnMut(&[u8])) -> Result<()> {
        if self.next < self.chunk_end { self.read(self.next..self.chunk_end, see).map(drop) } else { Ok(()) }
    }
}

fn joined(first: &[u8], second: &[u8]) -> Result<Bytes> {
    let mut both = memory::with_capacity(first.len() + second.len())?;
    both.extend_from_slice(first);
    both.extend_from_slice(second);
    Ok(both.into())
}

/// Large pages take turns, so that the memory of a process does not grow with its threads.
pub(super) struct Turn(u64);

const LARGE_PAGE_BYTES: u64 = 4 << 20;
/// What the large pages of all threads may take at once. One that is larger has it all to itself.
const SHARED_BYTES: u64 = 128 << 20;
static TAKEN_BYTES: Mutex<u64> = Mutex::new(0);
static GIVEN_BACK: Condvar = Condvar::new();

impl Turn {
    /// A thread must have at most one turn at a time.
    pub(super) fn wait_for(bytes: u64) -> Option<Self> {
        (bytes > LARGE_PAGE_BYTES).then(|| {
            let bytes = bytes.min(SHARED_BYTES);
            let taken = TAKEN_BYTES.lock().unwrap_or_else(PoisonError::into_inner);
            let taken = GIVEN_BACK.wait_while(taken, |taken| *taken + bytes > SHARED_BYTES);
            *taken.unwrap_or_else(PoisonError::into_inner) += bytes;
            Self(bytes)
        })
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *TAKEN_BYTES.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        GIVEN_BACK.notify_all();
    }
}
