//! Reads as little of one bloom filter as its probes need.

use bytes::Bytes;

use super::small_map::SmallMap;
use crate::Result;
use crate::error::ensure;
use crate::push::{Inbox, Range};
use crate::sbbf::header::Header;
use crate::sbbf::{BLOCK_BYTES, FilterRead, block_contains, block_index};

/// A bitset this small is always read whole, and checked for being empty: a writer that fails to fill its filter
/// also sizes it for no values.
const SMALL_BITSET_BYTES: u64 = 4096;
/// The start of a bitset, from which its false-positive rate is estimated.
const SAMPLE_BYTES: u64 = 4096;

pub(super) struct FilterProbe {
    read: FilterRead,
    content: Content,
}

enum Content {
    Unread,
    Whole(Bytes),
    Blocks { count: u64, blocks: SmallMap<u64, [u8; BLOCK_BYTES]> },
}

impl FilterProbe {
    pub(super) fn new(read: FilterRead) -> Self {
        Self { read, content: Content::Unread }
    }

    /// Whether the filter may hold `hash`. True if its block has not been read.
    #[inline]
    pub(super) fn may_hold(&self, hash: u64) -> bool {
        let block = match &self.content {
            Content::Unread => None,
            Content::Whole(bitset) => {
                let blocks = bitset.as_chunks().0;
                blocks.get(block_index(hash, blocks.len() as u64) as usize)
            }
            Content::Blocks { count, blocks } => blocks.get(block_index(hash, *count)),
        };
        block.is_none_or(|block| block_contains(block, hash))
    }

    /// The size of the bitset and the chance that it lets an absent value through, from its first blocks.
    pub(super) fn sample(&mut self, inbox: &mut Inbox) -> Result<Option<(u64, f64)>> {
        let guess = self.read.expected_header();
        // Where a second request would cost more than the rest of the bitset, there is none.
        if guess.is_some_and(|guess| guess.bitset_bytes <= inbox.options().request_cost.max(SMALL_BITSET_BYTES)) {
            self.read_whole(inbox)?;
        }
        if let Content::Whole(bitset) = &self.content {
            return Ok(Some((bitset.len() as u64, rate_of(&bitset[..bitset.len().min(SAMPLE_BYTES as usize)]))));
        }
        let header = self.read.header(inbox)?;
        let Some(expected) = header.or(guess) else { return Ok(None) };
        let bitset = self.read.bitset_range(expected);
        let sample = inbox.fetch(Range { length: bitset.length.min(SAMPLE_BYTES), ..bitset });
        // Nothing is concluded from a guess.
        Ok(if header.is_some() { sample?.map(|sample| (bitset.length, rate_of(&sample))) } else { None })
    }

    /// Reads what it can of the blocks of `hashes`, or of the whole bitset if that is cheaper. Says if that was all.
    pub(super) fn read<'a>(
        &mut self,
        hashes: impl Iterator<Item = &'a [u64]> + Clone,
        inbox: &mut Inbox,
    ) -> Result<bool> {
        let probes: usize = hashes.clone().map(<[u64]>::len).sum();
        let cost = inbox.options().request_cost.saturating_add(BLOCK_BYTES as u64).saturating_mul(probes as u64);
        let wants_whole = |header: Header| header.bitset_bytes <= cost.max(SMALL_BITSET_BYTES);

        let guess = self.read.expected_header();
        if matches!(self.content, Content::Whole(_)) || guess.is_some_and(wants_whole) {
            return self.read_whole(inbox);
        }
        match (self.read.header(inbox)?, guess) {
            (Some(header), _) if wants_whole(header) => self.read_whole(inbox),
            (Some(header), _) => self.read_blocks(header, hashes.flatten(), inbox),
            (None, Some(guess)) => {
                // The blocks come in the same round as the header. Nothing is concluded from them before it does.
                for &hash in hashes.flatten() {
                    _ = inbox.fetch(self.block_range(guess, hash));
                }
                Ok(false)
            }
            (None, None) => Ok(false),
        }
    }

    /// Reads what it can of the whole bitset, and says whether that was all.
    pub(super) fn read_whole(&mut self, inbox: &mut Inbox) -> Result<bool> {
        if !matches!(self.content, Content::Whole(_)) {
            let Some(bitset) = self.read.bitset(inbox)? else { return Ok(false) };
            let is_empty = bitset.len() as u64 <= SMALL_BITSET_BYTES && bitset.iter().all(|&byte| byte == 0);
            ensure!(!is_empty, Corrupt, "it has no bit set, although the chunk may hold values");
            self.content = Content::Whole(bitset);
        }
        Ok(true)
    }

    fn read_blocks<'a>(
        &mut self,
        header: Header,
        hashes: impl Iterator<Item = &'a u64>,
        inbox: &mut Inbox,
    ) -> Result<bool> {
        let mut blocks = match std::mem::replace(&mut self.content, Content::Unread) {
            Content::Blocks { blocks, .. } => blocks,
            _ => SmallMap::new(),
        };
        let (count, mut has_all) = (header.block_count(), true);
        for &hash in hashes {
            let index = block_index(hash, count);
            if blocks.get(index).is_none() {
                match inbox.fetch(self.block_range(header, hash))?.as_deref().and_then(<[u8]>::first_chunk) {
                    Some(&block) => _ = blocks.get_or_insert_with(index, || block),
                    None => has_all = false,
                }
            }
        }
        self.content = Content::Blocks { count, blocks };
        Ok(has_all)
    }

    fn block_range(&self, header: Header, hash: u64) -> Range {
        let bitset = self.read.bitset_range(header);
        let block = block_index(hash, header.block_count());
        Range { offset: bitset.offset + block * BLOCK_BYTES as u64, length: BLOCK_BYTES as u64, ..bitset }
    }
}

/// A probe passes a block if it meets a set bit in each of its eight words.
fn rate_of(bitset: &[u8]) -> f64 {
    let blocks = bitset.as_chunks::<BLOCK_BYTES>().0;
    let filled = |word: &[u8; 4]| f64::from(u32::from_le_bytes(*word).count_ones()) / 32.0;
    let passing: f64 = blocks.iter().map(|block| block.as_chunks().0.iter().map(filled).product::<f64>()).sum();
    passing / blocks.len().max(1) as f64
}
