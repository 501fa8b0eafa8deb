//! Gathers the filters of closed chunks, and lays them out as a sidecar.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::Xxh3;

use super::directory::{Content, Directory, FORMAT, StoredChunk, StoredDirectory, StoredSection};
use super::pages::PageWriter;
use super::stripes::choose_stripe_bits;
use super::{ChunkBuilder, Index, IndexKind};
use crate::error::{ensure, error};
use crate::footer::{FileTags, Footer};
use crate::predicate::{Domain, Meaning};
use crate::sbbf::{self, BLOCK_BYTES, Sbbf};
use crate::{Result, limits, memory, stored};

/// The usual false-positive rate of an index. At the 1% of Parquet's own filters, a list of 200 absent keys keeps
/// nearly every row group.
pub const DEFAULT_RATE: f64 = 0.001;
/// Below this a filter's size grows as fast as its rate falls.
const LOWEST_RATE: f64 = 1e-9;
/// There are many 8-grams, and a needle usually has several, so their filter may be a poor one (about 10%).
const BITS_PER_OCTAGRAM: f64 = 6.0;

/// Builds the sidecar of one file. Clones share one index, so threads may build its chunks side by side.
///
/// Name the columns with [`add_column`](Self::add_column), feed and close a [`chunk`](Self::chunk) for each of
/// their row groups, and [`finish`](Self::finish).
#[derive(Clone)]
pub struct IndexBuilder(Arc<Shared>);

struct Shared {
    footer: Footer,
    tags: FileTags,
    sections: Mutex<Sections>,
    /// The size of the filters in `sections`. It changes only under their lock.
    filter_bytes: AtomicU64,
}

type Sections = BTreeMap<(usize, Content), Section>;

struct Section {
    rate: f64,
    bits_per_hash: f64,
    /// By row group.
    chunks: Vec<Option<ClosedChunk>>,
}

#[derive(Clone)]
pub(super) struct ClosedChunk {
    /// `None` if there was nothing to hold.
    pub(super) filter: Option<Sbbf>,
    pub(super) folds_to_ascii: bool,
}

impl ClosedChunk {
    fn blocks(&self) -> &[[u8; BLOCK_BYTES]] {
        self.filter.as_ref().map_or(&[], |filter| filter.bitset().as_chunks().0)
    }
}

impl IndexBuilder {
    /// Starts the index of the file with this footer. Take `tags` before reading the file, and store the index
    /// only if they are the same afterwards.
    pub fn new(footer: &Footer, tags: FileTags) -> Self {
        Self(Arc::new(Shared {
            footer: footer.clone(),
            tags,
            sections: Mutex::default(),
            filter_bytes: AtomicU64::new(0),
        }))
    }

    /// Indexes a leaf, with a false-positive `rate` for each key, from 1e-9 to below 1. A leaf may have each kind
    /// once.
    pub fn add_column(&self, leaf: usize, kind: IndexKind, rate: f64) -> Result<()> {
        let bits = sbbf::bits_per_value(rate)?;
        ensure!(rate >= LOWEST_RATE, LimitExceeded, "the rate {rate:e} is below an index's limit of {LOWEST_RATE:e}");
        let (column, domain) = (self.0.footer.schema().leaf(leaf)?, self.domain_of(leaf)?);
        ensure!(
            kind == IndexKind::Bloom || domain.meaning == Meaning::Bytes,
            InvalidArgument,
            "column {column} is {}, and a {kind} index needs text",
            column.column_type()
        );
        let mut sections = self.sections();
        let is_new = !sections.contains_key(&(leaf, kind.contents()[0]));
        ensure!(is_new, InvalidState, "column {column} already has a {kind} index");
        // A section takes at least a byte of the directory for each row group.
        let row_groups = self.0.footer.row_group_count();
        let least = (sections.len() + kind.contents().len()) as u64 * row_groups as u64;
        limits::check("the size of the index's directory", least, limits::MAX_INDEX_DIRECTORY_BYTES)?;

        let section = |&content| {
            let bits_per_hash = if content == Content::Octagrams { BITS_PER_OCTAGRAM } else { bits };
            Ok(((leaf, content), Section { rate, bits_per_hash, chunks: memory::filled(None, row_groups)? }))
        };
        sections.extend(kind.contents().iter().map(section).collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    /// Takes a leaf's index of one kind from an earlier sidecar, so that its values need not be read again.
    ///
    /// `earlier` comes from [`Index::decoder`], and must be current for this builder's footer and tags.
    pub fn copy_column(&self, earlier: &Index, leaf: usize, kind: IndexKind) -> Result<()> {
        earlier.check_current(&self.0.footer, Some(&self.0.tags))?;
        let rate = earlier.rate_of(leaf, kind);
        let rate = rate.ok_or_else(|| error!(OutOfRange, "the earlier sidecar has no {kind} index of leaf {leaf}"))?;
        self.add_column(leaf, kind, rate)?;
        for row_group in 0..self.0.footer.row_group_count() {
            let mut chunks = Vec::new();
            for &content in kind.contents() {
                chunks.extend(earlier.chunk(row_group, leaf, content)?.map(|chunk| (content, chunk)));
            }
            self.record(row_group, leaf, chunks)?;
        }
        Ok(())
    }

    /// Starts the chunk of an indexed leaf in one row group. An encrypted one is refused, since a sidecar would tell
    /// anyone which values it holds.
    pub fn chunk(&self, row_group: usize, leaf: usize) -> Result<ChunkBuilder> {
        let (group, column) = (self.0.footer.row_group(row_group)?, self.0.footer.schema().leaf(leaf)?);
        let is_plain = !group.chunk_of(column).is_encrypted;
        ensure!(is_plain, Encrypted, "the chunk is encrypted, and a sidecar would reveal its values");
        let sections = self.sections();
        let of_leaf = sections.range((leaf, Content::Values)..=(leaf, Content::Octagrams));
        let wanted: Vec<_> = of_leaf.map(|(&(_, content), section)| (content, section.bits_per_hash)).collect();
        ensure!(!wanted.is_empty(), InvalidState, "column {column} has not been added to the index");
        Ok(ChunkBuilder::new(self.clone(), group, column, self.domain_of(leaf)?, wanted))
    }

    /// The bytes of the sidecar. A chunk that has not been closed is recorded as unindexed.
    pub fn finish(&self) -> Result<Vec<u8>> {
        let sections = self.sections();
        let (frame, directory) = self.lay_out(&sections)?;
        let mut bytes = memory::with_capacity(usize::try_from(directory.sidecar_bytes()).unwrap_or(usize::MAX))?;
        bytes.extend_from_slice(&frame);
        write_pages(&sections, &directory, &mut bytes).expect("a vector takes every write");
        Ok(bytes)
    }

    /// Writes what [`finish`](Self::finish) gives without holding it in memory, and returns its size.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<u64> {
        let sections = self.sections();
        let (frame, directory) = self.lay_out(&sections).map_err(io::Error::other)?;
        out.write_all(&frame)?;
        write_pages(&sections, &directory, out).map(|()| directory.sidecar_bytes())
    }

    /// The frame that the sidecar starts with, and the directory in it.
    fn lay_out(&self, sections: &Sections) -> Result<(Vec<u8>, Directory)> {
        let stored = self.describe(sections)?;
        let frame = FORMAT.frame(|body| stored::append(body, &stored))?;
        let directory = Directory::new(stored, frame.len() as u64)?;
        Ok((frame, directory))
    }

    /// Records a chunk's filters, in place of any earlier ones.
    pub(super) fn record(&self, row_group: usize, leaf: usize, chunks: Vec<(Content, ClosedChunk)>) -> Result<()> {
        let mut sections = self.sections();
        let bytes_of = |chunk: &ClosedChunk| size_of_val(chunk.blocks()) as u64;
        let mut total = self.0.filter_bytes.load(Ordering::Relaxed);
        for (content, chunk) in &chunks {
            total += bytes_of(chunk);
            total -= sections[&(leaf, *content)].chunks[row_group].as_ref().map_or(0, bytes_of);
        }
        limits::check("the index's size", total, limits::MAX_INDEX_BYTES)?;
        self.0.filter_bytes.store(total, Ordering::Relaxed);
        for (content, chunk) in chunks {
            sections.entry((leaf, content)).and_modify(|section| section.chunks[row_group] = Some(chunk));
        }
        Ok(())
    }

    fn describe(&self, sections: &Sections) -> Result<StoredDirectory> {
        let Shared { footer, tags, .. } = &*self.0;
        // Two builds get different salts unless they hold the same, so a read that spans a replacement fails.
        let mut salt = Xxh3::with_seed(footer.hash());
        let mut described = Vec::new();
        for (&(leaf, content), section) in sections {
            let block_counts: Vec<_> = section.filters().map(|blocks| blocks.len() as u64).collect();
            for blocks in section.filters() {
                salt.update(&(blocks.len() as u64).to_le_bytes());
                salt.update(blocks.as_flattened());
            }
            let describe = |chunk: &ClosedChunk| StoredChunk {
                blocks: chunk.blocks().len() as u32,
                folds_to_ascii: chunk.folds_to_ascii,
            };
            described.push(StoredSection {
                leaf: leaf as u32,
                content,
                path: footer.schema().leaf(leaf)?.column_path().into_iter().map(Into::into).collect(),
                rate: section.rate,
                stripe_bits: choose_stripe_bits(&block_counts),
                chunks: section.chunks.iter().map(|chunk| chunk.as_ref().map(describe)).collect(),
            });
        }
        Ok(StoredDirectory {
            file_size: footer.file_size(),
            footer_hash: footer.hash().to_le_bytes(),
            mtime_ms: tags.mtime_ms,
            etag: tags.etag.clone(),
            salt: (salt.digest() as u32).to_le_bytes(),
            sections: described,
        })
    }

    fn domain_of(&self, leaf: usize) -> Result<Domain> {
        let leaf = self.0.footer.schema().leaf(leaf)?;
        let column = leaf.column_type();
        Domain::of(column).ok_or_else(|| error!(Unsupported, "column {leaf} is {column}, which cannot be indexed"))
    }

    fn sections(&self) -> MutexGuard<'_, Sections> {
        self.0.sections.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_pages(sections: &Sections, directory: &Directory, out: &mut dyn Write) -> io::Result<()> {
    let mut pages = PageWriter::new(directory.salt(), out);
    for (section, stripes) in sections.values().zip(&directory.stripes) {
        let filters: Vec<_> = section.filters().enumerate().filter(|(_, blocks)| !blocks.is_empty()).collect();
        for stripe in 0..stripes.count() {
            for &(row_group, blocks) in &filters {
                for (block, _) in stripes.places(stripe, row_group) {
                    pages.push(blocks.get(block).unwrap_or(&[0; BLOCK_BYTES]))?;
                }
            }
        }
    }
    pages.finish()
}

impl Section {
    /// The blocks of each row group's filter.
    fn filters(&self) -> impl Iterator<Item = &[[u8; BLOCK_BYTES]]> {
        self.chunks.iter().map(|chunk| chunk.as_ref().map_or(&[][..], ClosedChunk::blocks))
    }
}

impl fmt::Debug for IndexBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IndexBuilder").field("sections", &self.sections().keys()).finish_non_exhaustive()
    }
}
