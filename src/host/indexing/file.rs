//! Feeds one file to a segment.

use super::report::Findings;
use crate::error::error;
use crate::host::DataFile;
use crate::host::decode::{Batch, OpenFile, Visitor};
use crate::host::store::Store;
use crate::host::workers::{Share, count};
use crate::index::{ChunkBuilder, IndexBuilder, SegmentBuilder};
use crate::values::BinaryView;
use crate::{Error, ErrorKind, Result};

/// What the files of a segment share.
pub(super) struct Feeder<'a> {
    pub(super) store: &'a Store,
    pub(super) segment: &'a SegmentBuilder,
    pub(super) findings: &'a Findings,
    /// Is called between batches, to move keys out of memory.
    pub(super) make_room: &'a (dyn Fn() -> Result<()> + Sync),
}

impl Feeder<'_> {
    /// Adds the file that is at `place` in the task. Says whether its index was only bound to it again.
    ///
    /// After an error the file is not in the segment. A chunk that does not decode is no error, only unindexed.
    pub(super) fn add(&self, place: usize, file: &DataFile, share: &Share<'_>) -> Result<bool> {
        let read = self.read(place, file, share);
        // A change to the file explains any error in reading it.
        self.store.check_unchanged(&file.object).map_err(|cause| error!(ReadFailed, "{cause}"))?;
        let is_rebound = read?;
        self.segment.close_file(place).map(|()| is_rebound)
    }

    fn read(&self, place: usize, file: &DataFile, share: &Share<'_>) -> Result<bool> {
        let data = OpenFile::open(self.store, &file.object)?;
        let footer = data.footer();
        let builder = data.run(self.segment.file_decoder(place, footer, &file.object.location.read_options())?)?;
        for note in builder.notes() {
            match note.kind() {
                // A file may be older than a column.
                ErrorKind::OutOfRange => self.findings.warning(file, note),
                _ => self.findings.problem(file, note),
            }
        }

        let (leaves, groups) = (builder.leaves_to_read(), 0..footer.row_group_count());
        let chunks_of = |leaf| groups.clone().map(move |group| (group, leaf));
        let indexed: Vec<_> = leaves.iter().copied().flat_map(chunks_of).collect();
        let reading = Reading {
            feeder: self,
            data: &data,
            builder: &builder,
            share,
            steps: footer.row_count().saturating_mul(leaves.len() as u64),
        };
        let failures = share.each_chunk(&indexed, |&(group, leaf)| {
            Ok(chunk_fault(reading.index_chunk(group, leaf))?.map(|error| (leaf, group, error)))
        })?;
        let others = (0..footer.schema().leaf_count()).filter(|leaf| !leaves.contains(leaf)).flat_map(chunks_of);
        let others: Vec<_> = others.filter(|&(group, leaf)| builder.needs_pages(group, leaf)).collect();
        // A chunk whose pages cannot be found is read whole.
        share
            .each_chunk(&others, |&(group, leaf)| chunk_fault(reading.locate_pages(group, leaf)).map(|_| None::<()>))?;

        for failures in failures.chunk_by(|a, b| a.0 == b.0) {
            let (leaf, first, error) = &failures[0];
            let (column, groups) = (footer.schema().leaf(*leaf)?, count(failures.len(), "row group"));
            let message = format!("column {column} is not indexed in {groups}, which a prune keeps");
            self.findings.problem(file, format_args!("{message}; in row group {first}, {error}"));
        }
        for (_, leaf) in builder.wrong_statistics() {
            let column = footer.schema().leaf(leaf)?;
            let message = "has wrong statistics, which a prune with this index ignores but other readers may not";
            self.findings.warning(file, format_args!("column {column} {message}"));
        }
        Ok(builder.is_rebound())
    }
}

/// Tells what is wrong with a chunk from what stops the reading of its file.
fn chunk_fault(outcome: Result<()>) -> Result<Option<Error>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::ReadFailed => Err(error),
        outcome => Ok(outcome.err()),
    }
}

struct Reading<'a> {
    feeder: &'a Feeder<'a>,
    data: &'a OpenFile,
    builder: &'a IndexBuilder,
    share: &'a Share<'a>,
    /// The rows of all the chunks to index.
    steps: u64,
}

impl Reading<'_> {
    fn index_chunk(&self, group: usize, leaf: usize) -> Result<()> {
        let is_repeated = self.data.footer().schema().leaf(leaf)?.is_repeated();
        let mut filler = Filler { reading: self, chunk: self.builder.chunk(group, leaf)?, is_repeated };
        let pages = self.data.decode(group, leaf, &mut filler)?;
        filler.chunk.close()?;
        let wanted = pages.filter(|_| self.builder.needs_pages(group, leaf));
        // Pages that the builder refuses are only not recorded.
        _ = wanted.map(|pages| self.builder.set_pages(group, leaf, &pages));
        Ok(())
    }

    fn locate_pages(&self, group: usize, leaf: usize) -> Result<()> {
        self.share.advance(0, self.steps)?;
        self.data.locate(group, leaf)?.map_or(Ok(()), |pages| self.builder.set_pages(group, leaf, &pages))
    }
}

struct Filler<'a> {
    reading: &'a Reading<'a>,
    chunk: ChunkBuilder,
    is_repeated: bool,
}

impl Visitor for Filler<'_> {
    fn values(&mut self, values: &BinaryView<'_>) -> Result<()> {
        self.chunk.add_view(values)
    }

    fn end_batch(&mut self, batch: Batch) -> Result<()> {
        // Each value of a flat leaf has counted as a row.
        self.chunk.add_rows(if self.is_repeated { batch.rows } else { batch.nulls });
        if batch.ends_page { self.chunk.end_page() } else { self.chunk.end_batch() }?;
        (self.reading.feeder.make_room)()?;
        self.reading.share.advance(batch.rows, self.reading.steps)
    }

    fn stored_bytes(&mut self, bytes: &[u8]) {
        self.chunk.add_stored_bytes(bytes);
    }
}
