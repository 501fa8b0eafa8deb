//! Builds the index of one file: a sidecar, or a file's share of a table's segment.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;

use super::chunk::ChunkBuilder;
use super::draft::FileDraft;
use super::pool::PooledList;
use crate::error::{ensure, error};
use crate::footer::{FileTags, Footer};
use crate::index::catalog::Catalog;
use crate::index::data_pages::DataPage;
use crate::index::kind::IndexKind;
use crate::index::read::{Index, Loaded};
use crate::index::wanted::{WantedColumn, checked_rate, domain_to_index};
use crate::index::write::{Layout, Payload, SegmentWriter};
use crate::push::{Decoder, Inbox, ReadOptions, Series};
use crate::{Error, Result, memory};

/// Builds the index of one file. Clones share one index, so threads may build its chunks side by side.
///
/// For a sidecar, name the columns with [`add_column`](Self::add_column), feed and close a [`chunk`](Self::chunk) for
/// each of their row groups, and [`finish`](Self::finish). One from a [`SegmentBuilder`](crate::index::SegmentBuilder)
/// has its columns already, and is finished there.
#[derive(Clone)]
pub struct IndexBuilder(pub(in crate::index) Arc<FileDraft>);

impl IndexBuilder {
    /// Starts the sidecar of the file with this footer. Take `tags` before reading the file, and store the sidecar
    /// only if they are the same afterwards.
    pub fn new(footer: &Footer, tags: FileTags) -> Self {
        Self(Arc::new(FileDraft::new(footer, tags, Arc::default())))
    }

    /// Indexes a leaf, with a false-positive `rate` for each key and granule, from 1e-9 to below 1. A leaf may have
    /// each kind once. One that no predicate could use is refused.
    pub fn add_column(&self, leaf: usize, kind: IndexKind, rate: f64) -> Result<()> {
        let rate = if kind == IndexKind::Bounds { kind.default_rate() } else { checked_rate(rate)? };
        let (schema, mut state) = (self.0.footer.schema(), self.0.state());
        let column = schema.leaf(leaf)?;
        domain_to_index(schema, column, kind)?;
        let is_new =
            !state.rates.contains_key(&(leaf, kind)) && !self.0.carried.parts.contains(&(leaf, kind.contents()[0]));
        ensure!(is_new, InvalidState, "column {column} already has a {kind} index");
        state.rates.insert((leaf, kind), rate);
        Ok(())
    }

    /// Takes a leaf's index of one kind from an earlier sidecar, so that its values need not be read again.
    ///
    /// `earlier` comes from [`Index::decoder`], and must be current for this builder's footer and tags. From a sidecar
    /// of release 1.0 only the column is taken, and its chunks stay unindexed until they are fed.
    pub fn copy_column(&self, earlier: &Index, leaf: usize, kind: IndexKind) -> Result<()> {
        let footer = &self.0.footer;
        earlier.check_current(footer, Some(&self.0.tags))?;
        let column = earlier.columns().into_iter().find(|column| (column.leaf, column.kind) == (leaf, kind));
        let column =
            column.ok_or_else(|| error!(OutOfRange, "the earlier sidecar has no {kind} index of leaf {leaf}"))?;
        let mut granules = Vec::new();
        for &content in kind.contents() {
            for (granule, loaded) in earlier.loaded(leaf, content)?.unwrap_or_default() {
                let payload = match loaded {
                    Loaded::Record(record) => Payload::Record(record.clone()),
                    Loaded::Keys(list) => {
                        let (number, universe) = (self.0.pool.new_granule(), granule.universe);
                        self.0.pool.add(PooledList {
                            lane: (content, leaf),
                            granule: number,
                            universe,
                            list: list.clone(),
                        })?;
                        Payload::Keys(number)
                    }
                };
                memory::push(
                    &mut granules,
                    ((leaf, content, footer.row_group_of(granule.first_row)?.index()), (*granule, payload)),
                )?;
            }
        }

        self.add_column(leaf, kind, column.rate)?;
        let mut state = self.0.state();
        granules.into_iter().for_each(|(chunk, granule)| state.chunks.entry(chunk).or_default().push(granule));
        if let Some(read) = earlier.read_leaf(leaf) {
            state.copied_hashes.extend(read.data_hash.map(|hash| (leaf, hash)));
            state.wrong_statistics.extend(read.wrong_statistics.iter().map(|&row_group| (leaf, row_group as usize)));
        }
        Ok(())
    }

    /// The leaves that have columns, in order.
    pub fn leaves_to_read(&self) -> Vec<usize> {
        let mut leaves: Vec<_> = self.0.state().rates.keys().map(|&(leaf, _)| leaf).collect();
        leaves.dedup();
        leaves
    }

    /// Starts the chunk of an indexed leaf in one row group. An encrypted one is refused, since an index would tell
    /// anyone which values it holds.
    pub fn chunk(&self, row_group: usize, leaf: usize) -> Result<ChunkBuilder> {
        ChunkBuilder::new(self.0.clone(), row_group, leaf)
    }

    /// Whether the index would gain from [`set_pages`](Self::set_pages): nothing else says where a chunk's pages are.
    pub fn needs_pages(&self, row_group: usize, leaf: usize) -> bool {
        let footer = &self.0.footer;
        let Ok((group, leaf)) = footer.row_group(row_group).and_then(|group| Ok((group, footer.schema().leaf(leaf)?)))
        else {
            return false;
        };
        let chunk = group.chunk_of(leaf);
        let is_readable = group.row_count() > 1 && !chunk.is_encrypted && !chunk.is_external;
        is_readable && !self.0.has_earlier_pages() && group.offset_index_range(leaf).is_err()
    }

    /// Records the data pages of any chunk, indexed or not, so that a reader can fetch only those with its rows.
    pub fn set_pages(&self, row_group: usize, leaf: usize, pages: &[DataPage]) -> Result<()> {
        let (group, leaf) = (self.0.footer.row_group(row_group)?, self.0.footer.schema().leaf(leaf)?);
        self.0.state().pages.entry(row_group).or_default().insert(group, leaf, pages)
    }

    /// Why some of a task's columns are not built for this file. [`OutOfRange`](crate::ErrorKind::OutOfRange) means
    /// that it lacks one, which is ordinary for a file that is older than the column.
    pub fn notes(&self) -> Vec<Error> {
        self.0.notes.clone()
    }

    /// Whether the file was known, by its bytes, as a copy of one that was indexed.
    pub fn is_rebound(&self) -> bool {
        self.0.carried.is_rebound
    }

    /// The row group and the leaf of each closed chunk whose values contradict its statistics.
    pub fn wrong_statistics(&self) -> Vec<(usize, usize)> {
        self.0.state().wrong_statistics.iter().map(|&(leaf, row_group)| (row_group, leaf)).collect()
    }

    /// The bytes of the sidecar. A chunk that has not been closed is recorded as unindexed.
    pub fn finish(&self) -> Result<Vec<u8>> {
        let mut sidecar = Vec::new();
        self.pieces()?.try_for_each(|piece| memory::extend(&mut sidecar, &piece?)).map(|()| sidecar)
    }

    /// Writes what [`finish`](Self::finish) gives without holding it in memory, and returns its size.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<u64> {
        self.pieces().map_err(io::Error::other)?.try_fold(0, |size, piece| {
            let piece = piece.map_err(io::Error::other)?;
            out.write_all(&piece).map(|()| size + piece.len() as u64)
        })
    }

    fn pieces(&self) -> Result<impl Iterator<Item = Result<Bytes>>> {
        let (mut head, mut layout) = (Catalog::default(), Layout::default());
        for (&(leaf, kind), &rate) in &self.0.state().rates {
            head.columns
                .push((&WantedColumn::new(self.0.footer.schema().leaf(leaf)?.column_path(), kind, Some(rate))?).into());
        }
        self.0.built(&[], false)?.add_to(&mut head, &mut layout)?;
        let scratch_bytes = self.0.pool.add_to(&mut layout)?;
        ensure!(scratch_bytes == 0, InvalidState, "keys were spilled, so only their segment can be written");
        let decoder = Decoder::of_series(Sidecar(SegmentWriter::new(head, layout)?), |_| 0..=0, ReadOptions::default());
        Ok(decoder.run_each(|_| Err::<Bytes, _>("all of it is in memory")))
    }
}

struct Sidecar(SegmentWriter);

impl Series for Sidecar {
    type Item = Bytes;

    fn source_size(&self, _: u64) -> Option<u64> {
        None
    }

    fn step(&mut self, inbox: &mut Inbox, results: &mut VecDeque<Bytes>) -> Result<bool> {
        results.extend(self.0.advance(inbox)?);
        Ok(self.0.take_head().is_some())
    }
}

impl fmt::Debug for IndexBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IndexBuilder").field("columns", &self.0.state().rates.keys()).finish_non_exhaustive()
    }
}
