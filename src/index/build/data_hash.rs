//! The hash of the bytes that a leaf was indexed from, by which a copy of its file is known without decoding.

use std::collections::VecDeque;
use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::Result;
use crate::footer::{Chunk, Footer, Leaf, RowGroup};
use crate::push::{self, Inbox};

const PIECE_BYTES: u64 = 1 << 20;
const WINDOW_BYTES: u64 = 16 << 20;

/// Takes a chunk's stored bytes, in order.
pub(super) struct ChunkHasher {
    hasher: Box<Xxh3Default>,
    added: u64,
    expected: u64,
}

impl ChunkHasher {
    pub(super) fn new(chunk: &Chunk<'_>) -> Self {
        Self { hasher: Box::default(), added: 0, expected: chunk.compressed_bytes }
    }

    pub(super) fn add(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
        self.added = self.added.saturating_add(bytes.len() as u64);
    }

    /// The hash, if it has had as many bytes as the chunk has.
    pub(super) fn finish(&self) -> Option<u64> {
        (self.added == self.expected && self.added > 0).then(|| self.hasher.digest())
    }
}

/// The row groups whose chunks count.
pub(super) fn groups_with_rows(footer: &Footer) -> impl Iterator<Item = RowGroup<'_>> {
    footer.row_groups().filter(|group| group.row_count() > 0)
}

/// The hash of a leaf, from those of its chunks.
pub(super) fn leaf_hash(chunks: impl Iterator<Item = Option<u64>>) -> Option<[u8; 8]> {
    let hashes: Vec<_> = chunks.map(|hash| hash.map(u64::to_le_bytes)).collect::<Option<_>>()?;
    Some(xxh3_64(hashes.as_flattened()).to_le_bytes())
}

/// Reads a leaf's chunks from source 0, and hashes them.
pub(crate) struct DataHashRead {
    /// What is left of each.
    chunks: VecDeque<Range<u64>>,
    hasher: Box<Xxh3Default>,
    hashes: Vec<u64>,
}

impl DataHashRead {
    pub(crate) fn new(footer: &Footer, leaf: Leaf<'_>) -> Self {
        let in_file = |offset: u64| offset.min(footer.file_size());
        let range =
            |chunk: Chunk<'_>| in_file(chunk.offset())..in_file(chunk.offset().saturating_add(chunk.compressed_bytes));
        let chunks = groups_with_rows(footer).map(|group| range(group.chunk_of(leaf))).collect();
        Self { chunks, hasher: Box::default(), hashes: Vec::new() }
    }

    /// The leaf's hash, or `None` if it has asked `inbox`.
    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> Result<Option<[u8; 8]>> {
        let piece = |start: u64, end: u64| push::Range::between(0, start, end.min(start + PIECE_BYTES));
        while let Some(chunk) = self.chunks.front_mut()
            && let Some(bytes) = inbox.fetch(piece(chunk.start, chunk.end))?
        {
            self.hasher.update(&bytes);
            chunk.start += bytes.len() as u64;
            if chunk.is_empty() {
                self.hashes.push(self.hasher.digest());
                self.hasher.reset();
                self.chunks.pop_front();
            }
        }
        let pieces = |chunk: &Range<u64>| {
            let end = chunk.end;
            chunk.clone().step_by(PIECE_BYTES as usize).map(move |start| piece(start, end))
        };
        let mut asked = 0;
        for range in self.chunks.iter().flat_map(pieces) {
            inbox.fetch(range)?;
            asked += range.length;
            if asked >= WINDOW_BYTES {
                break;
            }
        }
        Ok(self.chunks.is_empty().then(|| leaf_hash(self.hashes.iter().copied().map(Some))).flatten())
    }
}
