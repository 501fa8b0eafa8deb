//! Loads what the indexes say of some files, a bounded amount at a time.

use std::collections::HashSet;
use std::sync::Arc;

use super::FileReport;
use crate::footer::Footer;
use crate::host::store::{Location, Object};
use crate::host::{DataFile, IndexSite, Problem, Table};
use crate::index::{DataPage, Index, IndexedFile, RowGroupPages, TableIndex};
use crate::push::{Decoder, Inbox, Job};
use crate::{ErrorKind, Result};

/// About how much of a table's index is in memory at once.
const BATCH_BYTES: u64 = 64 << 20;

/// The folders of the tables' indexes that can be read from end to end.
pub(super) struct Sound(HashSet<Location>);

/// Reads every byte of each table's index, and reports the damage.
pub(super) fn check_whole(table: &Table, problems: &mut Vec<Problem>) -> Sound {
    let mut sound = HashSet::new();
    for site in table.index_sites() {
        let Some((manifest, index)) = &site.manifest else { continue };
        let check = |index: &TableIndex| {
            table.store().run_over(index.damage_decoder(&table.read_options()), |source| site.segment(source))
        };
        match index.as_ref().map_err(Clone::clone).and_then(check) {
            Ok(damaged) if damaged.is_empty() => _ = sound.insert(site.folder.clone()),
            Ok(damaged) => problems
                .extend(damaged.iter().map(|(segment, error)| Problem::new(site.folder.join(&segment.name), error))),
            Err(error) => problems.push(Problem::new(&manifest.location, error)),
        }
    }
    Sound(sound)
}

/// The table's files in order, in runs that have one index. A file's share of it goes by its size.
pub(super) fn batches(table: &Table) -> Vec<&[DataFile]> {
    let folder = |file: &DataFile| site_of(table, file).map(|site| &site.folder);
    let mut batches = Vec::new();
    for mut files in table.files().chunk_by(|a, b| folder(a) == folder(b)) {
        let segments = site_of(table, &files[0]).and_then(|site| site.index()).map(TableIndex::segments);
        let index_bytes: u64 = segments.iter().flatten().map(|segment| segment.size).sum();
        let data_bytes: u64 = files.iter().map(|file| file.object.size).sum();
        let most = data_bytes.div_ceil(index_bytes.div_ceil(BATCH_BYTES).max(1));
        while !files.is_empty() {
            let mut taken = 0;
            let is_full = |file: &DataFile| {
                taken += file.object.size;
                taken >= most
            };
            let length = files.iter().position(is_full).map_or(files.len(), |last| last + 1);
            batches.extend(files.split_off(..length));
        }
    }
    batches
}

fn site_of<'a>(table: &'a Table, file: &DataFile) -> Option<&'a Arc<IndexSite>> {
    table.roots()[file.root].index.as_ref()
}

/// What its table's index says of a file, or why that cannot be used.
pub(super) struct Claims(Option<Result<Index>>);

/// One for each file of a batch.
pub(super) fn load(table: &Table, files: &[DataFile], sound: &Sound) -> Vec<Claims> {
    let Some(site) = site_of(table, &files[0]).filter(|site| sound.0.contains(&site.folder)) else {
        return files.iter().map(|_| Claims(None)).collect();
    };
    let is_covered =
        |found: &Result<IndexedFile>| !found.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfRange);
    let found: Vec<_> = files.iter().map(|file| table.indexed(file).filter(is_covered)).collect();
    let current: Vec<_> = found.iter().flatten().flatten().cloned().collect();
    let decoder = TableIndex::contents_decoder(&current, &table.read_options());
    let mut contents = table.store().run_over(decoder, |source| site.segment(source)).map(Vec::into_iter);
    let load = |found: Option<Result<IndexedFile>>| match (found?, &mut contents) {
        (Err(stale), _) => Some(Err(stale)),
        (_, Err(error)) => Some(Err(error.clone())),
        (_, Ok(contents)) => contents.next().map(Ok),
    };
    found.into_iter().map(load).map(Claims).collect()
}

/// All that one index says of a file.
pub(super) struct Loaded {
    pub(super) index: Index,
    /// By row group.
    pages: Vec<RowGroupPages>,
}

impl Loaded {
    /// `sources` gives the files that `index` was read from.
    fn new(table: &Table, index: Index, footer: &Footer, sources: impl Fn(u64) -> Option<Object>) -> Result<Self> {
        let job = PagesRead { file: index.file(footer.file_size(), Some(footer), None)?, read: Vec::new() };
        Ok(Self { pages: table.store().run_over(Decoder::new(job, table.read_options()), sources)?, index })
    }

    pub(super) fn pages_of(&self, row_group: usize, leaf: usize) -> Option<&[DataPage]> {
        self.pages.get(row_group)?.of_leaf(leaf)
    }
}

struct PagesRead {
    file: IndexedFile,
    read: Vec<RowGroupPages>,
}

impl Job for PagesRead {
    type Output = Vec<RowGroupPages>;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.file.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Self::Output>> {
        while self.read.len() < self.file.row_counts().len() {
            let Some(pages) = self.file.read_pages(inbox, self.read.len())? else { return Ok(None) };
            self.read.push(pages);
        }
        Ok(Some(std::mem::take(&mut self.read)))
    }
}

impl Claims {
    /// These and the file's sidecar, as far as they are of the file with this footer. The rest is reported.
    pub(super) fn for_footer(
        self,
        table: &Table,
        file: &DataFile,
        footer: &Footer,
        report: &mut FileReport,
    ) -> Vec<Loaded> {
        let segment = |source| site_of(table, file)?.segment(source);
        let of_table = self.0.map(|index| Loaded::new(table, index?, footer, segment));
        let of_sidecar = file.sidecar.as_ref().map(|sidecar| {
            let index = table.store().run(Index::decoder(sidecar.size, &table.read_options()), sidecar)?;
            index.check_current(footer, (!table.settings().ignore_tags).then(|| file.object.tags()).as_ref())?;
            Loaded::new(table, index, footer, |_| Some(sidecar.clone()))
        });
        (report.with_index, report.with_sidecar) = (matches!(of_table, Some(Ok(_))), matches!(of_sidecar, Some(Ok(_))));
        let has_current = report.with_index || report.with_sidecar;
        let mut usable = Vec::new();
        for (what, index) in [("the table's index", of_table), ("the sidecar", of_sidecar)] {
            match index {
                Some(Ok(index)) => usable.push(index),
                // The current one has taken the place of the stale one.
                Some(Err(error)) if has_current && error.kind() == ErrorKind::InvalidState => {}
                Some(Err(error)) => report.faults.push(format!("{what} cannot be used: {error}")),
                None => {}
            }
        }
        usable
    }
}
