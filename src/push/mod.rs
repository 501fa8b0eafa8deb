//! The one loop that drives every decoder: it needs ranges, the host pushes or fails them, it decodes.

mod decoder;
mod inbox;
mod job;
mod range_map;

pub use decoder::{Decoder, Step};
pub(crate) use inbox::Inbox;
pub(crate) use job::{Job, Series};

/// Bytes of one of the host's sources. Each decoder says how it numbers its sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Range {
    /// Which file.
    pub source: u64,
    /// The first byte, from the start of the file.
    pub offset: u64,
    /// How many bytes.
    pub length: u64,
}

impl Range {
    /// The bytes from `offset` up to, and not including, `end`.
    pub(crate) fn between(source: u64, offset: u64, end: u64) -> Self {
        Self { source, offset, length: end - offset }
    }

    /// The offset past the last byte. Ranges from the host are checked for overflow when they arrive.
    pub(crate) fn end(self) -> u64 {
        self.offset + self.length
    }
}

/// How a decoder shapes its requests. No option changes a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What one request costs, in bytes: two ranges are merged if the gap between them is no larger.
    /// The default suits a local disk. About 1 MiB suits object storage.
    pub request_cost: u64,
    /// How much of a file's tail to ask for, in the hope that it holds the whole footer.
    pub footer_guess: u64,
    /// No new read is started in a round that already asks for this many bytes.
    pub max_bytes_in_flight: u64,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { request_cost: 4 << 10, footer_guess: 64 << 10, max_bytes_in_flight: 64 << 20 }
    }
}
