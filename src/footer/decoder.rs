//! The push decoder for a footer: one guess at the file's tail, and a second range if that fell short.

use bytes::Bytes;

use super::{Footer, SchemaPool};
use crate::error::ensure;
use crate::push::{Decoder, Inbox, Job, Range, ReadOptions};
use crate::{Result, limits, memory};

const MAGIC: &[u8] = b"PAR1";
const ENCRYPTED_MAGIC: &[u8] = b"PARE";
/// The footer's length and the magic.
const TRAILER_BYTES: u64 = 8;
const SMALLEST_FILE: u64 = MAGIC.len() as u64 + TRAILER_BYTES;

impl Footer {
    /// A decoder for the footer of a file of `file_size` bytes, which is source 0.
    pub fn decoder(file_size: u64, options: &ReadOptions) -> Decoder<Self> {
        Decoder::new(FooterRead::new(0, file_size), *options)
    }

    /// Reads the footer of a whole file that is held in memory.
    pub fn from_file(file: Bytes) -> Result<Self> {
        Self::decoder(file.len() as u64, &ReadOptions::default()).run_in_memory(file)
    }
}

/// The reading of one file's footer.
pub(crate) struct FooterRead {
    source: u64,
    file_size: u64,
    tail: Option<Bytes>,
}

impl FooterRead {
    pub(crate) fn new(source: u64, file_size: u64) -> Self {
        Self { source, file_size, tail: None }
    }

    pub(crate) fn advance(&mut self, inbox: &mut Inbox, schemas: &mut SchemaPool) -> Result<Option<Footer>> {
        let size = self.file_size;
        ensure!(size >= SMALLEST_FILE, Corrupt, "not a Parquet file: it has only {size} bytes");
        if self.tail.is_none() {
            let guess = inbox.options().footer_guess.clamp(TRAILER_BYTES, size);
            let last = |bytes| Range::between(self.source, size - bytes, size);
            // A host that has pushed the trailer in advance may have pushed the exact footer too, so nothing is guessed.
            self.tail = inbox.peek(last(guess))?.or(inbox.peek(last(TRAILER_BYTES))?);
            if self.tail.is_none() {
                self.tail = inbox.fetch(last(guess))?;
            }
        }
        let Some(tail) = &self.tail else { return Ok(None) };
        let (before_trailer, trailer) = tail.split_at(tail.len() - TRAILER_BYTES as usize);
        let length = footer_length(trailer, size)?;

        let (start, tail_start) = (size - TRAILER_BYTES - length as u64, size - tail.len() as u64);
        let head = if start < tail_start {
            let Some(head) = inbox.fetch(Range::between(self.source, start, tail_start))? else { return Ok(None) };
            head
        } else {
            Bytes::new()
        };
        // Once the inbox lets go, a buffer that the host gave away is ours alone, and need not be copied.
        inbox.forget(self.source);
        let mut bytes = memory::grown(head, length)?;
        bytes.extend_from_slice(&before_trailer[before_trailer.len().saturating_sub(length)..]);
        Footer::parse(bytes, size, schemas).map(Some).map_err(|error| error.context("cannot read the footer"))
    }
}

fn footer_length(trailer: &[u8], file_size: u64) -> Result<usize> {
    ensure!(!trailer.ends_with(ENCRYPTED_MAGIC), Encrypted, "the footer is encrypted");
    ensure!(trailer.ends_with(MAGIC), Corrupt, "not a Parquet file, or one cut short: it does not end in PAR1");
    let length = u64::from(u32::from_le_bytes([trailer[0], trailer[1], trailer[2], trailer[3]]));
    ensure!(length <= file_size - SMALLEST_FILE, Corrupt, "the footer claims {length} bytes, in a file of {file_size}");
    limits::check("the footer's size", length, limits::MAX_FOOTER_BYTES)?;
    Ok(length as usize)
}

impl Job for FooterRead {
    type Output = Footer;

    fn source_size(&self, source: u64) -> Option<u64> {
        (source == self.source).then_some(self.file_size)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Footer>> {
        self.advance(inbox, &mut SchemaPool::default())
    }
}
