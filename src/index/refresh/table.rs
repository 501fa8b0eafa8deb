//! Brings a table's index up to date, in rounds of tasks.

use std::collections::BTreeSet;
use std::time::Duration;
use std::{fmt, mem};

use hashbrown::{HashMap, HashSet};

use super::earlier::Earlier;
use super::merges::{self, Candidate};
use super::task::{ListedFile, Report, Task};
use crate::error::{ensure, error};
use crate::index::catalog::{Catalog, Part, Segment};
use crate::index::frame::{self, segment_name, segment_source};
use crate::index::kind::Content;
use crate::index::read::{Opened, TableIndex};
use crate::index::wanted::{Changes, LeafRates, WantedColumn, leaf_rates};
use crate::{ErrorKind, Result, limits};

/// The number of a file's new record, and the leaves' contents that it takes over from the old one.
type Successor = (u32, BTreeSet<(usize, Content)>);

const BATCH_FILES: usize = 4096;
const BATCH_BYTES: u64 = 1 << 30;
/// No run is thought to take longer than this between writing a segment and listing it in the manifest.
const ORPHAN_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// One run over a table's index.
///
/// 1. Take the [next tasks](Self::next_tasks), run them side by side, and [complete](Self::complete) or
///    [fail](Self::fail) each. Repeat until there are none.
/// 2. Replace the [manifest](Self::manifest) atomically, at the end and as often before as you like.
/// 3. Only then delete the [retired](Self::take_retired) segments.
///
/// Segments never change, so a run that stops anywhere leaves the index as its last manifest has it.
pub struct Refresh {
    columns: Vec<WantedColumn>,
    /// Sorted by name.
    listing: Vec<ListedFile>,
    /// How often the listing has been gone through for files to read, and how often it is to be: once more after damage.
    passes: u32,
    passes_due: u32,
    batch: (usize, u64),
    /// The files that reports brought come after the `sorted_files`, until it is [settled](Self::settle).
    catalog: Catalog,
    sorted_files: usize,
    /// What becomes of sorted files: they are gone, or have a new record that takes over some of their parts.
    fates: HashMap<u32, Option<Successor>>,
    is_settled: bool,
    is_stored: bool,
    running: HashSet<u64>,
    /// These three are of segments, by source.
    with_dropped_columns: HashSet<u64>,
    unmergeable: HashSet<u64>,
    unlisted: Vec<u64>,
    retired: Vec<u64>,
    counts: RefreshCounts,
}

/// What a refresh has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefreshCounts {
    /// Files that needed nothing.
    pub current: usize,
    /// Files that were new or changed, or lacked a column.
    pub read: usize,
    /// Files that were known, by their bytes, as copies of what was indexed.
    pub rebound: usize,
    /// Files that are gone.
    pub forgotten: usize,
    /// Segments that were merged into others.
    pub merged_segments: usize,
}

impl Refresh {
    /// Starts a run over the files of `listing`, from the `index` that the table has.
    ///
    /// The error is [`Unsupported`](ErrorKind::Unsupported) if that holds something that a later release wrote.
    pub fn new(index: Option<&TableIndex>, mut listing: Vec<ListedFile>, changes: &Changes) -> Result<Self> {
        let mut catalog = index.map(|index| index.0.catalog.clone()).unwrap_or_default();
        catalog.check_is_ours()?;
        let earlier = index.map(|_| catalog.wanted_columns());
        changes.check_drops(earlier.as_ref().unwrap_or(&changes.inherited))?;
        let columns = changes.apply(earlier.clone())?;
        let has_work = index.is_some() || !columns.is_empty() || !changes.drop.is_empty();
        ensure!(has_work, InvalidArgument, "nothing is indexed yet, and no column is named");
        catalog.columns = columns.iter().map(Into::into).collect();

        limits::check("the number of files in the table", listing.len() as u64, limits::MAX_DATASET_FILES)?;
        listing.sort_by(|a, b| a.name.cmp(&b.name));
        listing.dedup_by(|a, b| a.name == b.name);
        Ok(Self {
            is_stored: earlier.as_ref() == Some(&columns),
            columns,
            listing,
            passes: 0,
            passes_due: 1,
            batch: (BATCH_FILES, BATCH_BYTES),
            sorted_files: catalog.files.len(),
            catalog,
            fates: HashMap::new(),
            is_settled: false,
            running: HashSet::new(),
            with_dropped_columns: HashSet::new(),
            unmergeable: HashSet::new(),
            unlisted: Vec::new(),
            retired: Vec::new(),
            counts: RefreshCounts::default(),
        })
    }

    /// Forgets the files whose names start with `prefix` and that the listing lacks. Call it only for a prefix under
    /// which the listing is complete.
    pub fn forget_unlisted(&mut self, prefix: &[u8]) {
        let is_listed = |name: &Vec<u8>| self.listing.binary_search_by(|file| file.name.cmp(name)).is_ok();
        for (file, number) in self.catalog.files[..self.sorted_files].iter().zip(0..) {
            if file.name.starts_with(prefix) && !is_listed(&file.name) {
                self.counts.forgotten += usize::from(self.fates.insert(number, None).is_none());
                (self.is_settled, self.is_stored) = (false, false);
            }
        }
    }

    /// Takes the name and size of each sound file in the index's folder. What a missing segment held is read again.
    pub fn check_folder(&mut self, stored: &[(impl AsRef<str>, u64)]) {
        let stored: HashSet<_> =
            stored.iter().filter_map(|(name, size)| Some((segment_source(name.as_ref())?, *size))).collect();
        self.remove_segments(|segment| !stored.contains(&(segment.source, segment.size)));
    }

    /// Sets the most files, and bytes of them, in one task. Smaller tasks spread wider, and leave more to merge.
    pub fn set_batch(&mut self, files: usize, bytes: u64) {
        self.batch = (files.max(1), bytes);
    }

    /// The tasks of the next round, or none when all is done. Those of the last round must have been answered.
    pub fn next_tasks(&mut self) -> Result<Vec<Task>> {
        ensure!(
            self.running.is_empty(),
            InvalidState,
            "{} tasks have yet to be completed or failed",
            self.running.len()
        );
        self.settle();
        let mut tasks = self.builds()?;
        if tasks.is_empty() {
            tasks = self.merges();
        }
        self.running.extend(tasks.iter().map(|task| task.plan().id));
        Ok(tasks)
    }

    /// Takes in the segment that a task wrote, which has been stored.
    pub fn complete(&mut self, task: &Task, report: &Report) -> Result<()> {
        ensure!(report.task == task.plan().id, InvalidArgument, "the report is of another task");
        self.end(task)?;
        let mut numbers = Vec::new();
        let mut next = match task.files() {
            [] => 0,
            _ => self.catalog.append_files(&report.catalog.schemas, &report.catalog.files),
        };
        for (file, carried) in report.catalog.files.iter().zip(&report.carried) {
            let sorted = &self.catalog.files[..self.sorted_files];
            let earlier =
                sorted.binary_search_by(|earlier| earlier.name.cmp(&file.name)).ok().map(|earlier| earlier as u32);
            // A merge changes nothing of a file, so its record stays.
            let Some(carried) = carried.as_ref().filter(|_| !task.files().is_empty()) else {
                numbers.push(earlier);
                continue;
            };
            *if carried.is_rebound { &mut self.counts.rebound } else { &mut self.counts.read } += 1;
            self.fates.extend(earlier.map(|earlier| (earlier, Some((next, carried.parts.clone())))));
            numbers.push(Some(next));
            next += 1;
        }
        let mut segment = report.catalog.segments[0].clone();
        for part in segment.sections.iter_mut().flat_map(|section| &mut section.parts) {
            part.file = part.file.and_then(|file| numbers[file as usize]);
        }
        self.counts.merged_segments += task.catalog().segments.len();
        self.remove_segments(|segment| task.catalog().segments.iter().any(|input| input.source == segment.source));
        self.catalog.segments.push(segment);
        (self.is_settled, self.is_stored) = (false, false);
        Ok(())
    }

    /// Notes that a task wrote no segment. The next refresh tries again.
    ///
    /// If it failed as [`Corrupt`](ErrorKind::Corrupt), its inputs are dropped, and this one reads their files again.
    pub fn fail(&mut self, task: &Task, kind: ErrorKind) -> Result<()> {
        self.end(task)?;
        let inputs: HashSet<_> = task.catalog().segments.iter().map(|input| input.source).collect();
        if kind == ErrorKind::Corrupt && !inputs.is_empty() && self.passes < 2 {
            self.remove_segments(|segment| inputs.contains(&segment.source));
            self.passes_due = 2;
        }
        self.unmergeable.extend(inputs);
        Ok(())
    }

    /// The manifest of what has been done, or `None` if that is the last that was given or opened.
    pub fn manifest(&mut self) -> Result<Option<Vec<u8>>> {
        self.settle();
        let manifest = (!self.is_stored).then(|| frame::manifest(&self.catalog)).transpose()?;
        self.is_stored = true;
        self.retired.append(&mut self.unlisted);
        Ok(manifest)
    }

    /// The names of the segments that the last manifest no longer has. Delete them once it is stored.
    pub fn take_retired(&mut self) -> Vec<String> {
        self.retired.drain(..).filter_map(segment_name).collect()
    }

    /// Whether a file in the index's folder is a segment that a run left behind, and may be deleted once the last manifest
    /// is stored. A host that `holds_lock` knows that no other run is under way.
    pub fn is_orphan(&self, name: &str, age: Duration, holds_lock: bool) -> bool {
        let is_in_use = |source| {
            self.unlisted.contains(&source) || self.catalog.segments.iter().any(|segment| segment.source == source)
        };
        self.running.is_empty()
            && (holds_lock || age > ORPHAN_AGE)
            && segment_source(name).is_some_and(|source| !is_in_use(source))
    }

    /// The columns that the index has from now on.
    pub fn columns(&self) -> &[WantedColumn] {
        &self.columns
    }

    /// What it has done so far.
    pub fn counts(&self) -> RefreshCounts {
        self.counts
    }

    fn end(&mut self, task: &Task) -> Result<()> {
        self.running.take(&task.plan().id).map(|_| ()).ok_or_else(|| error!(InvalidState, "the task is not under way"))
    }

    fn remove_segments(&mut self, is_removed: impl Fn(&Segment) -> bool) {
        for segment in self.catalog.segments.extract_if(.., |segment| is_removed(segment)) {
            self.unlisted.push(segment.source);
            self.is_stored = false;
        }
    }

    /// What the columns ask of each of the catalog's schemas.
    fn wanted_by_schema(&self) -> Vec<LeafRates> {
        self.catalog.schemas.iter().map(|schema| leaf_rates(&self.columns, schema).0).collect()
    }

    /// Sorts in what the reports brought, and lets the parts die that nothing wants any more.
    fn settle(&mut self) {
        if mem::replace(&mut self.is_settled, true) {
            return;
        }
        let (wanted, fates) = (self.wanted_by_schema(), mem::take(&mut self.fates));
        let mut segments = mem::take(&mut self.catalog.segments);
        for Segment { source, sections, .. } in &mut segments {
            for section in sections.iter_mut() {
                let content = section.content();
                for Part { file, leaf, .. } in &mut section.parts {
                    let (earlier, leaf) = (*file, *leaf as usize);
                    *file = earlier.zip(content).and_then(|(file, content)| match fates.get(&file) {
                        Some(fate) => {
                            fate.as_ref().filter(|(_, parts)| parts.contains(&(leaf, content))).map(|fate| fate.0)
                        }
                        None => Some(file),
                    });
                    let wanted = file.map(|file| &wanted[self.catalog.files[file as usize].schema as usize]);
                    if let Some((wanted, kind)) = wanted.zip(content.and_then(Content::kind))
                        && !wanted.contains_key(&(leaf, kind))
                    {
                        *file = None;
                        self.with_dropped_columns.insert(*source);
                    }
                    self.is_stored &= *file == earlier;
                }
            }
            sections.retain(|section| section.parts.iter().any(|part| part.file.is_some()));
        }
        let stays = |file: &u32| !fates.contains_key(file) && !self.columns.is_empty();
        self.catalog = self.catalog.select((0..self.catalog.files.len() as u32).filter(stays).collect(), segments);
        self.sorted_files = self.catalog.files.len();
        self.remove_segments(|segment| {
            segment.sections.iter().flat_map(|section| &section.parts).all(|part| part.file.is_none())
        });
    }

    /// The tasks that read the files that are new, have changed, or lack a column.
    fn builds(&mut self) -> Result<Vec<Task>> {
        if self.passes == self.passes_due || self.columns.is_empty() {
            return Ok(Vec::new());
        }
        let opened = Opened::new(self.catalog.clone(), None)?;
        let wanted = self.wanted_by_schema();
        self.passes += 1;
        let (mut batches, mut bytes): (Vec<Vec<_>>, u64) = (Vec::new(), 0);
        for file in &self.listing {
            let found = opened.catalog.find(&file.name);
            let earlier = found.and_then(|number| Earlier::of(&opened, number, file.size, &file.tags));
            let wanted = found.map(|number| &wanted[opened.catalog.files[number].schema as usize]);
            if earlier.as_ref().zip(wanted).is_some_and(|(earlier, wanted)| earlier.is_current(wanted)) {
                self.counts.current += usize::from(self.passes == 1);
                continue;
            }
            bytes = bytes.saturating_add(file.size);
            match batches.last_mut() {
                Some(batch) if batch.len() < self.batch.0 && bytes <= self.batch.1 => {
                    batch.push((file.clone(), earlier))
                }
                _ => {
                    batches.push(vec![(file.clone(), earlier)]);
                    bytes = file.size;
                }
            }
        }
        let columns = self.catalog.select(Vec::new(), Vec::new());
        Ok(batches.into_iter().map(|files| Task::new(files, columns.clone(), false)).collect())
    }

    fn merges(&self) -> Vec<Task> {
        let segments =
            self.catalog.segments.iter().enumerate().filter(|(_, segment)| !self.unmergeable.contains(&segment.source));
        let candidate = |(number, segment): (_, &Segment)| {
            Candidate::new(number, segment, self.with_dropped_columns.contains(&segment.source))
        };
        let task = |inputs: Vec<Candidate>| {
            let segments: Vec<_> = inputs.iter().map(|input| self.catalog.segments[input.number].clone()).collect();
            let parts = segments.iter().flat_map(|segment| &segment.sections).flat_map(|section| &section.parts);
            Task::new(Vec::new(), self.catalog.select(parts.filter_map(|part| part.file).collect(), segments), false)
        };
        merges::choose(segments.map(candidate).collect()).into_iter().map(task).collect()
    }
}

impl fmt::Debug for Refresh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refresh").field("columns", &self.columns).field("counts", &self.counts).finish_non_exhaustive()
    }
}
