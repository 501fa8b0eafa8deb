//! A table and its index folder in memory, with a host that refreshes and prunes it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use pqskip::dataset::{FileAnswer, FileEntry, FileSet, Source};
use pqskip::footer::FileTags;
use pqskip::index::{
    Changes, IndexBuilder, IndexKind, ListedFile, Refresh, RefreshCounts, Report, SCRATCH_SOURCE, SegmentBuilder,
    TableIndex, Task, WantedColumn, Written, segment_name,
};
use pqskip::predicate::Predicate;
use pqskip::prune::Request;
use pqskip::push::{Range, ReadOptions};
use pqskip::rows::RowSet;
use pqskip::{Error, ErrorKind, Result};

use crate::support::{EXACT, Table, add_rows};

/// The host says that a page ends after this many rows.
pub(crate) const PAGE_ROWS: usize = 500;

#[derive(Default)]
pub(crate) struct Lake {
    pub(crate) files: BTreeMap<String, (Rc<Table>, FileTags)>,
    pub(crate) manifest: Option<Vec<u8>>,
    pub(crate) segments: BTreeMap<String, Vec<u8>>,
    /// How the host works.
    pub(crate) files_in_a_task: Option<usize>,
    pub(crate) spill_bytes: Option<u64>,
    pub(crate) options: ReadOptions,
    /// A chunk, by its file's name and its row group, that does not decode.
    pub(crate) bad_chunk: Option<(String, usize)>,
    pub(crate) decoded_chunks: Cell<usize>,
    pub(crate) clock: i64,
}

pub(crate) fn adding(columns: &[(&str, IndexKind)]) -> Changes {
    let column = |&(name, kind): &(&str, IndexKind)| WantedColumn::new([name], kind, Some(EXACT)).unwrap();
    Changes { add: columns.iter().map(column).collect(), ..Changes::default() }
}

pub(crate) fn part_of(source: Option<&[u8]>, range: Range) -> Result<Vec<u8>> {
    let part = source.and_then(|bytes| bytes.get(range.offset as usize..(range.offset + range.length) as usize));
    part.map(Vec::from).ok_or_else(|| Error::new(ErrorKind::ReadFailed, "no such bytes"))
}

impl Lake {
    /// Writes a file, which gets new tags.
    pub(crate) fn put(&mut self, name: &str, table: impl Into<Rc<Table>>) {
        self.clock += 1;
        self.files.insert(name.into(), (table.into(), FileTags { mtime_ms: Some(self.clock), etag: None }));
    }

    pub(crate) fn index(&self) -> Option<TableIndex> {
        TableIndex::open(self.manifest.as_ref()?).ok()
    }

    pub(crate) fn listing(&self) -> Vec<ListedFile> {
        let listed = |(name, (table, tags)): (&String, &(Rc<Table>, FileTags))| ListedFile {
            name: name.clone().into(),
            size: table.bytes.len() as u64,
            tags: tags.clone(),
        };
        self.files.iter().map(listed).collect()
    }

    pub(crate) fn start(&self, changes: &Changes) -> Result<Refresh> {
        let mut refresh = Refresh::new(self.index().as_ref(), self.listing(), changes)?;
        refresh.forget_unlisted(b"");
        refresh.check_folder(&Vec::from_iter(self.segments.iter().map(|(name, bytes)| (name, bytes.len() as u64))));
        self.files_in_a_task.inspect(|&files| refresh.set_batch(files, u64::MAX));
        Ok(refresh)
    }

    /// Runs a round of tasks, and says whether there were any.
    pub(crate) fn round(&mut self, refresh: &mut Refresh) -> bool {
        let tasks = refresh.next_tasks().unwrap();
        for task in &tasks {
            match self.run(&Task::from_bytes(&task.to_bytes().unwrap()).unwrap(), None) {
                Ok((bytes, report)) => {
                    assert_eq!(report.segment().size, bytes.len() as u64);
                    self.segments.insert(report.segment().name, bytes);
                    refresh.complete(task, &Report::from_bytes(&report.to_bytes().unwrap()).unwrap()).unwrap();
                }
                Err(error) => refresh.fail(task, error.kind()).unwrap(),
            }
        }
        !tasks.is_empty()
    }

    pub(crate) fn commit(&mut self, refresh: &mut Refresh) {
        self.manifest = refresh.manifest().unwrap().or(self.manifest.take());
        refresh.take_retired().iter().for_each(|name| _ = self.segments.remove(name));
    }

    pub(crate) fn refresh(&mut self, changes: &Changes) -> RefreshCounts {
        let mut refresh = self.start(changes).unwrap();
        while self.round(&mut refresh) {}
        self.commit(&mut refresh);
        self.segments.retain(|name, _| !refresh.is_orphan(name, Duration::ZERO, true));
        refresh.counts()
    }

    /// Writes a task's segment. `sidecar` is the one that it replaces.
    pub(crate) fn run(&self, task: &Task, sidecar: Option<&[u8]>) -> Result<(Vec<u8>, Report)> {
        let (segment, mut scratch) = (SegmentBuilder::new(task)?, Vec::new());
        for (place, file) in task.files().iter().enumerate() {
            let name = str::from_utf8(&file.name).unwrap();
            let table = &self.files[name].0;
            let builder = segment.file_decoder(place, &table.footer, &self.options)?;
            let builder = builder.run(|range| part_of(Some(&table.bytes), range))?;
            self.feed(&builder, name, &mut || {
                if let Some(spill) = segment.spill(self.spill_bytes.unwrap_or(u64::MAX)).unwrap() {
                    assert_eq!(spill.offset, scratch.len() as u64);
                    scratch.extend_from_slice(&spill.bytes);
                }
            });
            segment.close_file(place)?;
        }
        let read = |range: Range| match range.source {
            SCRATCH_SOURCE => part_of(Some(&scratch), range),
            _ => part_of(sidecar.or(self.segment(range.source)), range),
        };
        let mut bytes = Vec::new();
        for written in segment.writer(&self.options)?.run_each(read) {
            match written? {
                Written::Bytes(more) => bytes.extend_from_slice(&more),
                Written::Done(report) => return Ok((bytes, report)),
            }
        }
        panic!("the writer ended without a report")
    }

    fn feed(&self, builder: &IndexBuilder, name: &str, between_pages: &mut dyn FnMut()) {
        let table = &self.files[name].0;
        for (leaf, group) in builder
            .leaves_to_read()
            .into_iter()
            .flat_map(|leaf| table.footer.row_groups().map(move |group| (leaf, group)))
        {
            let (mut chunk, stored) = (builder.chunk(group.index(), leaf).unwrap(), group.chunk(leaf).unwrap());
            self.decoded_chunks.set(self.decoded_chunks.get() + 1);
            chunk.add_stored_bytes(&table.bytes[stored.offset() as usize..][..stored.compressed_bytes as usize]);
            for page in table.groups[group.index()][leaf].chunks(PAGE_ROWS) {
                add_rows(&mut chunk, page).and_then(|()| chunk.end_page()).unwrap();
                between_pages();
            }
            if self.bad_chunk != Some((name.into(), group.index())) {
                chunk.close().unwrap();
            }
        }
    }

    pub(crate) fn segment(&self, source: u64) -> Option<&[u8]> {
        self.segments.get(&segment_name(source)?).map(Vec::as_slice)
    }

    /// The rows that are kept of each file that has any, and the reads that it took, beside the manifest's.
    pub(crate) fn prune_by(
        &self,
        index: Option<&TableIndex>,
        predicate: &Predicate,
    ) -> (BTreeMap<&str, RowSet>, Vec<Range>) {
        let entry = |ListedFile { name, size, tags }| {
            let indexed = index.map(|index| index.file(&name, size, Some(&tags)));
            let mut entry = FileEntry::new(name, size, tags);
            entry.indexed = indexed;
            entry
        };
        let set = FileSet::new(self.listing().into_iter().map(entry).collect(), None).unwrap();
        let (files, mut reads) = (Vec::from_iter(&self.files), Vec::new());
        let answers = set.prune_decoder(&Request::new(predicate), &self.options).unwrap().run_each(|range| {
            reads.push(range);
            match set.source(range.source).unwrap() {
                Source::File(file) => part_of(Some(&files[file].1.0.bytes), range),
                _ => part_of(self.segment(range.source), range),
            }
        });
        let kept = answers.map(Result::unwrap).filter(|file| file.answer.keeps()).map(|file| match file.answer {
            FileAnswer::Verdicts(verdicts) => (files[file.file].0.as_str(), verdicts.rows()),
            other => panic!("{other:?}"),
        });
        (kept.collect(), reads)
    }

    pub(crate) fn kept(&self, predicate: &Predicate) -> BTreeMap<&str, RowSet> {
        self.prune_by(self.index().as_ref(), predicate).0
    }
}
