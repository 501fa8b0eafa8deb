//! The blocks of a sidecar lie in small pages, each with its own checksum, so that any part can be checked alone.

use std::ops::Range;

use bytes::Bytes;

use crate::Result;
use crate::error::ensure;
use crate::push::{self, Inbox};
use crate::sbbf::BLOCK_BYTES;

const BLOCKS_PER_PAGE: u64 = 32;
const CONTENT_BYTES: usize = BLOCKS_PER_PAGE as usize * BLOCK_BYTES;
const PAGE_BYTES: usize = CONTENT_BYTES + 4;
/// Longer runs are read in parts, so that the bound on bytes in flight holds.
const MAX_RUN_PAGES: u64 = 8192;

/// The stored size of this many blocks. The last page is filled up with zeros.
pub(super) fn stored_bytes(blocks: u64) -> u64 {
    blocks.div_ceil(BLOCKS_PER_PAGE) * PAGE_BYTES as u64
}

/// Where a block lies, from the start of the first page.
fn offset_of(block: u64) -> usize {
    (block / BLOCKS_PER_PAGE) as usize * PAGE_BYTES + (block % BLOCKS_PER_PAGE) as usize * BLOCK_BYTES
}

/// It depends on the page's place and on its sidecar's `salt`, so a page from elsewhere does not pass; and it is
/// never 0, so a zeroed page does not either.
fn checksum(salt: u32, page: u64, content: &[u8]) -> [u8; 4] {
    crc32c::crc32c_append(salt ^ page as u32, content).max(1).to_le_bytes()
}

/// Some of a sidecar's blocks, read and checked.
#[derive(Debug)]
pub(crate) struct Blocks {
    /// The sidecar's source, and where its first page starts.
    source: u64,
    start: u64,
    salt: u32,
    /// Sorted and disjoint.
    runs: Vec<(Range<u64>, Option<Bytes>)>,
}

impl Blocks {
    /// The pages that hold these blocks, which are sorted by their start. None is read yet.
    pub(super) fn holding(blocks: impl IntoIterator<Item = Range<u64>>, source: u64, start: u64, salt: u32) -> Self {
        let mut runs: Vec<(Range<u64>, _)> = Vec::new();
        for blocks in blocks.into_iter().filter(|blocks| !blocks.is_empty()) {
            let first = (blocks.start / BLOCKS_PER_PAGE).max(runs.last().map_or(0, |(run, _)| run.end));
            for page in first..blocks.end.div_ceil(BLOCKS_PER_PAGE) {
                match runs.last_mut() {
                    Some((run, _)) if run.end == page && run.end - run.start < MAX_RUN_PAGES => run.end += 1,
                    _ => runs.push((page..page + 1, None)),
                }
            }
        }
        Self { source, start, salt, runs }
    }

    /// Reads and checks what it can, and says whether that was all.
    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> Result<bool> {
        let offset = |page: u64| self.start + page * PAGE_BYTES as u64;
        for (run, held) in self.runs.iter_mut().filter(|(_, held)| held.is_none()) {
            let Some(bytes) = inbox.fetch(push::Range::between(self.source, offset(run.start), offset(run.end)))?
            else {
                continue;
            };
            for (bytes, page) in bytes.chunks_exact(PAGE_BYTES).zip(run.clone()) {
                let (content, stored) = bytes.split_at(CONTENT_BYTES);
                ensure!(stored == checksum(self.salt, page, content), Corrupt, "page {page} of the index is damaged");
            }
            *held = Some(bytes);
        }
        Ok(self.runs.iter().all(|(_, held)| held.is_some()))
    }

    /// A block, if its page has been read.
    pub(super) fn block(&self, block: u64) -> Option<&[u8; BLOCK_BYTES]> {
        let (run, bytes) = self.runs.get(self.runs.partition_point(|(run, _)| run.end <= block / BLOCKS_PER_PAGE))?;
        bytes.as_ref()?[offset_of(block.checked_sub(run.start * BLOCKS_PER_PAGE)?)..].first_chunk()
    }
}
