//! Reads a sidecar's directory, and the whole of a sidecar for those who maintain it.

use super::builder::ClosedChunk;
use super::directory::{Content, Directory, FORMAT, StoredSection};
use super::pages::Pages;
use super::stripes::Stripes;
use super::{IndexKind, Query};
use crate::error::{ensure, error};
use crate::footer::{FileTags, Footer};
use crate::push::{Decoder, Inbox, Job, Range, ReadOptions};
use crate::sbbf::{BLOCK_BYTES, Sbbf};
use crate::{Result, memory, stored};

/// Enough for the directory of a few columns of an ordinary file.
const DIRECTORY_GUESS: u64 = 4096;
const DIRECTORY_GUESS_PER_ROW_GROUP: u64 = 64;

/// The reading of a directory: one guess at the sidecar's head, and a second range if that fell short.
pub(crate) struct DirectoryRead {
    source: u64,
    size: u64,
    guess: u64,
}

impl DirectoryRead {
    pub(crate) fn new(source: u64, size: u64, row_groups: usize) -> Self {
        Self { source, size, guess: size.min(DIRECTORY_GUESS + DIRECTORY_GUESS_PER_ROW_GROUP * row_groups as u64) }
    }

    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> Result<Option<Directory>> {
        ensure!(
            self.size >= stored::HEAD_BYTES as u64,
            Corrupt,
            "it is not a pqskip index: it has only {} bytes",
            self.size
        );
        while let Some(head) = inbox.fetch(Range::between(self.source, 0, self.guess))? {
            let length = FORMAT.frame_length(&head)?.min(self.size);
            if length <= self.guess {
                return Directory::decode(&head, self.size).map(Some);
            }
            self.guess = length;
        }
        Ok(None)
    }
}

/// A sidecar, opened to learn what it holds and whether it is current. A prune does not need one.
#[derive(Debug)]
pub struct Index {
    directory: Directory,
    pages: Pages,
}

/// One column of an [`Index`], of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct IndexedColumn {
    /// Its leaf in the file that was indexed.
    pub leaf: usize,
    /// The path by which a predicate names it.
    pub path: Vec<String>,
    /// What it serves.
    pub kind: IndexKind,
    /// The false-positive rate that it was built for.
    pub rate: f64,
    /// The size of its filters.
    pub bytes: u64,
    /// How many of its chunks are not indexed, and so are always kept.
    pub unindexed_chunks: usize,
}

impl Index {
    /// A decoder that reads all of a sidecar of `size` bytes, which is source 0, and checks every page.
    pub fn decoder(size: u64, options: &ReadOptions) -> Decoder<Self> {
        Decoder::new(IndexJob { read: DirectoryRead::new(0, size, 0), whole: true, index: None }, *options)
    }

    /// A decoder that reads only the directory, usually in one small range. It misses damage further on.
    pub fn directory_decoder(size: u64, options: &ReadOptions) -> Decoder<Self> {
        Decoder::new(IndexJob { read: DirectoryRead::new(0, size, 0), whole: false, index: None }, *options)
    }

    /// What is indexed, by leaf and then by kind.
    pub fn columns(&self) -> Vec<IndexedColumn> {
        let sections: Vec<_> = self.directory.stored.sections.iter().zip(&self.directory.stripes).collect();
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

    /// Checks that this is the index of the file with this footer and these tags. `None` ignores tags.
    ///
    /// For a stale index the error is [`InvalidState`](crate::ErrorKind::InvalidState), and says what differs.
    pub fn check_current(&self, footer: &Footer, tags: Option<&FileTags>) -> Result<()> {
        self.directory.check_current(footer, tags)
    }

    /// Whether a prune would find each of these hashes in a chunk. True where nothing was indexed or read.
    pub(crate) fn may_hold_all(&self, row_group: usize, leaf: usize, content: Content, hashes: &[u64]) -> bool {
        self.directory.find(leaf, content).is_none_or(|section| {
            let query = |hash| Query::any_value(section, row_group, std::slice::from_ref(hash));
            hashes.iter().all(|hash| query(hash).may_match(&self.directory, &self.pages))
        })
    }

    /// Whether a prune would keep a chunk for every ILIKE, or has no text index to skip it by.
    pub(crate) fn allows_for_folding(&self, row_group: usize, leaf: usize) -> bool {
        [Content::Tokens, Content::Trigrams].into_iter().filter_map(|content| self.directory.find(leaf, content)).all(
            |section| {
                self.directory.stored.sections[section].chunks[row_group].is_none_or(|chunk| chunk.folds_to_ascii)
            },
        )
    }

    /// The rate of a leaf's index of this kind, if it has one.
    pub(crate) fn rate_of(&self, leaf: usize, kind: IndexKind) -> Option<f64> {
        self.directory.find(leaf, kind.contents()[0]).map(|section| self.directory.stored.sections[section].rate)
    }

    /// Puts a chunk's filter together again from its stripes. `None` if the chunk is not indexed.
    pub(super) fn chunk(&self, row_group: usize, leaf: usize, content: Content) -> Result<Option<ClosedChunk>> {
        let Some(section) = self.directory.find(leaf, content) else { return Ok(None) };
        let Some(stored) = self.directory.stored.sections[section].chunks[row_group] else { return Ok(None) };
        let mut blocks = memory::filled([0; BLOCK_BYTES], stored.blocks as usize)?;
        let stripes = &self.directory.stripes[section];
        let places = (0..stripes.count()).flat_map(|stripe| stripes.places(stripe, row_group));
        for (block, place) in places.filter(|&(block, _)| block < stored.blocks as usize) {
            let read = self.pages.block(place);
            blocks[block] = *read.ok_or_else(|| error!(InvalidState, "only the sidecar's directory has been read"))?;
        }
        let filter = (!blocks.is_empty()).then(|| Sbbf::from_bitset(blocks.into_flattened().into())).transpose()?;
        Ok(Some(ClosedChunk { filter, folds_to_ascii: stored.folds_to_ascii }))
    }
}

struct IndexJob {
    read: DirectoryRead,
    whole: bool,
    index: Option<Index>,
}

impl Job for IndexJob {
    type Output = Index;

    fn source_size(&self, source: u64) -> Option<u64> {
        (source == 0).then_some(self.read.size)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Index>> {
        let index = match &mut self.index {
            Some(index) => index,
            None => {
                let Some(directory) = self.read.advance(inbox)? else { return Ok(None) };
                let pages = directory.pages_holding(0, self.whole.then(|| 0..directory.block_count()));
                self.index.insert(Index { directory, pages })
            }
        };
        Ok(if index.pages.advance(inbox)? { self.index.take() } else { None })
    }
}
