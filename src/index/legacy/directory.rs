//! The head of such a sidecar: which file it belongs to, and what its sections hold.
//!
//! The `Stored` structs are a stored format, described in `docs/index-format.md`. Do not reorder or retype a field.

use std::ops::Range;

use serde::Deserialize;

use super::blocks::{self, Blocks};
use super::stripes::{MAX_STRIPE_BITS, Stripes};
use crate::error::ensure;
use crate::footer::FileTags;
use crate::index::catalog::StoredTags;
use crate::index::frame::SEGMENT;
use crate::index::kind::{IndexKind, IndexedColumn};
use crate::index::lists::list;
use crate::sbbf::BLOCK_BYTES;
use crate::{Result, limits, memory, stored};

/// What the hashes in a section are of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) enum Content {
    Values,
    Tokens,
    Trigrams,
    Octagrams,
}

impl Content {
    fn kind(self) -> IndexKind {
        match self {
            Self::Values => IndexKind::Bloom,
            Self::Tokens => IndexKind::Tokens,
            Self::Trigrams | Self::Octagrams => IndexKind::Substrings,
        }
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct StoredDirectory {
    pub(crate) file_size: u64,
    pub(crate) footer_hash: [u8; 8],
    #[serde(with = "StoredTags")]
    pub(crate) tags: FileTags,
    salt: [u8; 4],
    /// Sorted by leaf and content.
    #[serde(deserialize_with = "list")]
    sections: Vec<StoredSection>,
}

/// The filters of one leaf in all row groups.
#[derive(Debug, Deserialize)]
struct StoredSection {
    leaf: u32,
    content: Content,
    #[serde(deserialize_with = "list")]
    path: Vec<String>,
    rate: f64,
    stripe_bits: u8,
    /// `None` for a chunk that is not indexed.
    #[serde(deserialize_with = "list")]
    chunks: Vec<Option<StoredChunk>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct StoredChunk {
    /// The size of its filter, which is 0 if it has nothing to hold.
    blocks: u32,
    /// Whether its text holds a letter that is not ASCII but folds to ASCII.
    pub(super) folds_to_ascii: bool,
}

/// A directory whose sizes have been checked, with the layout that follows from them.
#[derive(Debug)]
pub(crate) struct Directory {
    pub(crate) stored: StoredDirectory,
    pub(crate) source: u64,
    pub(crate) size: u64,
    /// For each section.
    pub(super) stripes: Vec<Stripes>,
    /// Where the first page starts.
    pages_start: u64,
}

impl Directory {
    /// Reads the frame that `bytes` start with, from a sidecar of `size` bytes.
    pub(crate) fn decode(bytes: &[u8], source: u64, size: u64) -> Result<Self> {
        let body = SEGMENT.body(bytes)?;
        let (stored, pages_start): (StoredDirectory, _) =
            (stored::take(body)?.0, (stored::HEAD_BYTES + body.len()) as u64);
        let is_sorted = stored.sections.is_sorted_by(|a, b| (a.leaf, a.content) < (b.leaf, b.content));
        ensure!(is_sorted, Corrupt, "the index's sections are out of order");
        let stripes = memory::with_capacity(stored.sections.len())?;
        let mut directory = Self { stored, source, size, stripes, pages_start };
        for section in &directory.stored.sections {
            ensure!(section.stripe_bits <= MAX_STRIPE_BITS, Corrupt, "the index has too many stripes");
            ensure!(section.rate > 0.0 && section.rate < 1.0, Corrupt, "the index has a rate of {}", section.rate);
            limits::check("the number of row groups", section.chunks.len() as u64, limits::MAX_ROW_GROUPS)?;
            let mut counts = memory::with_capacity(section.chunks.len())?;
            counts.extend(section.chunks.iter().map(|chunk| chunk.map_or(0, |chunk| u64::from(chunk.blocks))));
            let stripes = Stripes::new(directory.block_count(), section.stripe_bits, counts)?;
            limits::check("the index's size", stripes.blocks().end * BLOCK_BYTES as u64, limits::MAX_INDEX_BYTES)?;
            directory.stripes.push(stripes);
        }
        let expected = pages_start + blocks::stored_bytes(directory.block_count());
        ensure!(size == expected, Corrupt, "the index has {size} bytes, where its directory describes {expected}");
        Ok(directory)
    }

    /// What is indexed, by leaf and then by kind.
    pub(crate) fn columns(&self) -> Vec<IndexedColumn> {
        let sections: Vec<_> = self.stored.sections.iter().zip(&self.stripes).collect();
        let columns = sections.chunk_by(|(a, _), (b, _)| a.leaf == b.leaf && a.content.kind() == b.content.kind());
        let column = |sections: &[(&StoredSection, &Stripes)]| {
            let (first, last) = (sections[0], sections[sections.len() - 1]);
            IndexedColumn {
                leaf: first.0.leaf as usize,
                path: first.0.path.clone(),
                kind: first.0.content.kind(),
                rate: first.0.rate,
                bytes: (last.1.blocks().end - first.1.blocks().start) * BLOCK_BYTES as u64,
                unindexed_chunks: first.0.chunks.iter().filter(|chunk| chunk.is_none()).count(),
            }
        };
        columns.map(column).collect()
    }

    pub(crate) fn has_row_groups(&self, count: usize) -> bool {
        self.stored.sections.iter().all(|section| section.chunks.len() == count)
    }

    /// The reading of all its blocks.
    pub(crate) fn all_blocks(&self) -> Blocks {
        self.blocks(Some(0..self.block_count()))
    }

    pub(super) fn blocks(&self, blocks: impl IntoIterator<Item = Range<u64>>) -> Blocks {
        Blocks::holding(blocks, self.source, self.pages_start, u32::from_le_bytes(self.stored.salt))
    }

    /// The section that holds this for a leaf.
    pub(super) fn find(&self, leaf: usize, content: Content) -> Option<usize> {
        let sections = &self.stored.sections;
        sections.binary_search_by_key(&(leaf, content), |section| (section.leaf as usize, section.content)).ok()
    }

    pub(super) fn chunk(&self, section: usize, row_group: usize) -> Option<StoredChunk> {
        self.stored.sections[section].chunks[row_group]
    }

    fn block_count(&self) -> u64 {
        self.stripes.last().map_or(0, |stripes| stripes.blocks().end)
    }
}
