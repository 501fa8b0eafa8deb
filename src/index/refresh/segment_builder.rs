//! Runs one task: gathers what the host decodes of its files, and writes the segment.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;

use super::earlier::Earlier;
use super::task::{Report, Task};
use crate::error::{ensure, error};
use crate::footer::Footer;
use crate::index::build::{BuiltFile, Carried, DataHashRead, FileDraft, IndexBuilder, Pool, SCRATCH_SOURCE, Spill};
use crate::index::catalog::{Catalog, Part, ReadLeaf};
use crate::index::frame::{new_segment_source, segment_name};
use crate::index::wanted::{LeafRates, WantedColumn, leaf_rates};
use crate::index::write::{Layout, SegmentWriter};
use crate::push::{Decoder, Inbox, Job, ReadOptions, Series};
use crate::{Error, Result};

/// Builds the segment of one [`Task`]. Clones share it, so threads may read its files side by side.
///
/// For each of the task's files, run [`file_decoder`](Self::file_decoder), feed the builder that it gives, and
/// [`close_file`](Self::close_file). Then store what the [`writer`](Self::writer) gives.
#[derive(Clone)]
pub struct SegmentBuilder(Arc<Shared>);

struct Shared {
    task: Task,
    source: u64,
    columns: Vec<WantedColumn>,
    pool: Arc<Pool>,
    /// By their place in the task.
    files: Mutex<BTreeMap<usize, FileState>>,
}

enum FileState {
    Open(Arc<FileDraft>),
    Closed(Box<BuiltFile>),
}

/// What a segment's writer gives.
#[derive(Debug)]
pub enum Written {
    /// The segment's next bytes.
    Bytes(Bytes),
    /// There are no more. Once they are stored, give this to [`Refresh::complete`](crate::index::Refresh::complete).
    Done(Report),
}

impl SegmentBuilder {
    /// Starts an attempt at a task.
    pub fn new(task: &Task) -> Result<Self> {
        task.catalog().check_is_ours()?;
        let (source, columns, (pool, files)) =
            (new_segment_source(), task.catalog().wanted_columns(), Default::default());
        Ok(Self(Arc::new(Shared { task: task.clone(), source, columns, pool, files })))
    }

    /// The name that the segment is to have in its table's index folder. Each attempt has its own.
    pub fn name(&self) -> String {
        segment_name(self.0.source).expect("the source is a segment's")
    }

    /// A decoder that gives the builder of the task's file at this place, with the columns that have to be read.
    ///
    /// The file is source 0. It is read only if it may be a copy of one that was indexed, to compare its bytes.
    pub fn file_decoder(&self, file: usize, footer: &Footer, options: &ReadOptions) -> Result<Decoder<IndexBuilder>> {
        let (plan, count) = (self.0.task.plan(), self.0.task.files().len());
        let listed =
            plan.files.get(file).ok_or_else(|| error!(OutOfRange, "there is no file {file}: the task has {count}"))?;
        ensure!(listed.size == footer.file_size(), InvalidState, "the file's size has changed since it was listed");
        let (wanted, notes) = leaf_rates(&self.0.columns, footer.schema());
        let earlier = plan.earlier[file].clone().filter(|earlier| earlier.has_footer(footer));
        let (mut unchanged, mut to_compare) = (Vec::new(), Vec::new());
        for (earlier, read) in earlier.iter().flat_map(|earlier| earlier.leaves.iter().map(move |read| (earlier, read)))
        {
            if earlier.is_same_version {
                unchanged.push(read.clone());
            } else if read.data_hash.is_some() && earlier.has_any_of(read.leaf as usize, &wanted) {
                to_compare.push((read.clone(), DataHashRead::new(footer, footer.schema().leaf(read.leaf as usize)?)));
            }
        }
        let (segment, footer) = (self.clone(), footer.clone());
        Ok(Decoder::new(FileJob { segment, file, footer, wanted, notes, earlier, unchanged, to_compare }, *options))
    }

    /// Puts a file in the segment. Call it once its chunks are closed, and its tags are seen to be as they were listed.
    pub fn close_file(&self, file: usize) -> Result<()> {
        let draft = match self.files().get(&file) {
            Some(FileState::Open(draft)) => draft.clone(),
            _ => return Err(error!(InvalidState, "file {file} of the task is not open")),
        };
        let plan = self.0.task.plan();
        let built = draft.built(if plan.is_sidecar { &[] } else { &plan.files[file].name }, true)?;
        self.files().insert(file, FileState::Closed(Box::new(built)));
        Ok(())
    }

    /// Gives up the keys that it holds, if they take more than `over_bytes`, for the host to keep in a scratch file.
    ///
    /// A host that calls this between batches, with [`SPILL_BYTES`](crate::index::SPILL_BYTES), builds a segment of any
    /// size in bounded memory. After an error the segment cannot be written.
    pub fn spill(&self, over_bytes: u64) -> Result<Option<Spill>> {
        self.0.pool.spill(over_bytes)
    }

    /// A decoder that gives the segment's bytes, a piece at a time, and last its report. It has the files that are
    /// closed by now. It reads the task's [inputs](Task::inputs), and what was spilled from [`SCRATCH_SOURCE`].
    pub fn writer(&self, options: &ReadOptions) -> Result<Decoder<Written>> {
        let (task, inputs) = (&self.0.task, self.0.task.catalog());
        let (mut head, mut layout) =
            (Catalog { columns: inputs.columns.clone(), ..Catalog::default() }, Layout::default());
        let mut carried = BTreeMap::new();
        for state in self.files().values() {
            if let FileState::Closed(built) = state {
                let file = built.add_to(&mut head, &mut layout)?;
                carried.insert(head.files[file as usize].name.clone(), built.carried.clone());
            }
        }
        let scratch_bytes = self.0.pool.add_to(&mut layout)?;

        let of_sidecar = task.plan().is_sidecar.then(|| carried.values().next());
        ensure!(
            of_sidecar.is_none_or(|carried| carried.is_some()),
            InvalidState,
            "the sidecar's file has not been closed"
        );
        let first_input = if of_sidecar.is_some() { 0 } else { head.append_files(&inputs.schemas, &inputs.files) };
        let file_of = |part: Part, content| match of_sidecar.flatten() {
            Some(carried) => carried.parts.contains(&(part.leaf as usize, content)).then_some(0),
            None => part.file.map(|file| first_input + file),
        };
        for segment in &inputs.segments {
            segment.sections.iter().try_for_each(|section| layout.add_stored(segment.source, section, file_of))?;
        }
        let writer = SegmentWriter::new(head, layout)?;
        let job = WriterJob { task: task.clone(), source: self.0.source, scratch_bytes, writer, carried };
        Ok(Decoder::of_series(job, |_| 0..=u64::MAX, *options))
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<usize, FileState>> {
        self.0.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for SegmentBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SegmentBuilder").field(&self.name()).finish()
    }
}

struct FileJob {
    segment: SegmentBuilder,
    file: usize,
    footer: Footer,
    wanted: LeafRates,
    notes: Vec<Error>,
    earlier: Option<Earlier>,
    unchanged: Vec<ReadLeaf>,
    to_compare: Vec<(ReadLeaf, DataHashRead)>,
}

impl Job for FileJob {
    type Output = IndexBuilder;

    fn source_size(&self, source: u64) -> Option<u64> {
        (source == 0).then(|| self.footer.file_size())
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<IndexBuilder>> {
        for (read, mut hash) in std::mem::take(&mut self.to_compare) {
            match hash.advance(inbox)? {
                None => self.to_compare.push((read, hash)),
                hash => self.unchanged.extend(Some(read).filter(|read| read.data_hash == hash)),
            }
        }
        if !self.to_compare.is_empty() {
            return Ok(None);
        }
        let (mut wanted, shared) = (self.wanted.clone(), &self.segment.0);
        let carried = self.earlier.as_ref().map(|earlier| earlier.carry(&mut wanted, self.unchanged.clone()));
        let draft = FileDraft::new(&self.footer, shared.task.files()[self.file].tags.clone(), shared.pool.clone());
        let draft = Arc::new(draft.planned(wanted, carried.unwrap_or_default(), self.notes.clone()));
        self.segment.files().insert(self.file, FileState::Open(draft.clone()));
        Ok(Some(IndexBuilder(draft)))
    }
}

struct WriterJob {
    task: Task,
    source: u64,
    scratch_bytes: u64,
    writer: SegmentWriter,
    /// By the name of each file that was read.
    carried: BTreeMap<Vec<u8>, Carried>,
}

impl Series for WriterJob {
    type Item = Written;

    fn source_size(&self, source: u64) -> Option<u64> {
        let input = || self.task.catalog().segments.iter().find(|segment| segment.source == source);
        if source == SCRATCH_SOURCE { Some(self.scratch_bytes) } else { input().map(|segment| segment.size) }
    }

    fn step(&mut self, inbox: &mut Inbox, results: &mut VecDeque<Written>) -> Result<bool> {
        results.extend(self.writer.advance(inbox)?.map(Written::Bytes));
        let Some(mut catalog) = self.writer.take_head() else { return Ok(false) };
        catalog.segments[0].source = self.source;
        let carried = catalog.files.iter().map(|file| self.carried.remove(&file.name)).collect();
        results.push_back(Written::Done(Report { task: self.task.plan().id, catalog, carried }));
        Ok(true)
    }
}
