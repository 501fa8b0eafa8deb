//! A table's index, opened from its manifest.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;

use super::contents::ContentsRead;
use super::file::IndexedFile;
use super::opened::Opened;
use super::sidecar::{Format, Index};
use crate::error::error;
use crate::footer::FileTags;
use crate::index::block::BlockReader;
use crate::index::catalog::Section;
use crate::index::frame::{self, SegmentFile};
use crate::index::kind::Content;
use crate::index::wanted::WantedColumn;
use crate::push::{Decoder, Inbox, Job, ReadOptions};
use crate::{Error, Result};

/// The index of a table, as one manifest describes it. It is cheap to clone, and threads and queries may share it.
///
/// A refresh deletes the segments that it has merged. A prune that misses one keeps its files, so open the index again
/// when the manifest changes.
#[derive(Clone)]
pub struct TableIndex(pub(in crate::index) Arc<Opened>);

/// One column of a table's index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TableColumn {
    /// Its path, kind and rate.
    pub column: WantedColumn,
    /// Its size in the segments.
    pub bytes: u64,
    /// The files in which every chunk of it is indexed.
    pub files: usize,
}

impl TableIndex {
    /// Opens the whole of a manifest. The error is [`Unsupported`](crate::ErrorKind::Unsupported) if a later release
    /// wrote it, and then it must not be replaced.
    pub fn open(manifest: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(Opened::new(frame::read_manifest(manifest)?, None)?)))
    }

    /// The file of this `name` within the table, which has this size and these tags now. `None` ignores tags.
    ///
    /// The error is [`OutOfRange`](crate::ErrorKind::OutOfRange) if the index does not cover it, and
    /// [`InvalidState`](crate::ErrorKind::InvalidState) if it has changed.
    pub fn file(&self, name: &[u8], size: u64, tags: Option<&FileTags>) -> Result<IndexedFile> {
        let number =
            self.0.catalog.find(name).ok_or_else(|| error!(OutOfRange, "the index does not cover the file"))?;
        let file = IndexedFile::new(self.0.clone(), number).if_current(size, tags);
        file.map_err(|stale| error!(InvalidState, "{stale}; `pqskip index` brings it up to date"))
    }

    /// How many files it covers.
    pub fn file_count(&self) -> usize {
        self.0.catalog.files.len()
    }

    /// Their names within the table, sorted.
    pub fn file_names(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.catalog.files.iter().map(|file| &file.name[..])
    }

    /// Its segments.
    pub fn segments(&self) -> Vec<SegmentFile> {
        self.0.catalog.segments.iter().map(|segment| segment.file()).collect()
    }

    /// The size of the segment that is this source.
    pub fn source_size(&self, source: u64) -> Option<u64> {
        self.0.source_size(source)
    }

    /// The columns that it remembers.
    pub fn columns(&self) -> Vec<TableColumn> {
        self.0.catalog.wanted_columns().into_iter().map(|column| self.measure(column)).collect()
    }

    /// The size of its page locations.
    pub fn page_bytes(&self) -> u64 {
        let pages = self.0.catalog.sections().filter(|section| section.content() == Some(Content::Pages));
        pages.map(Section::bytes).fold(0, u64::saturating_add)
    }

    /// A decoder that reads every segment, and gives those that are damaged or cannot be read.
    pub fn damage_decoder(&self, options: &ReadOptions) -> Decoder<Vec<(SegmentFile, Error)>> {
        Decoder::new(DamageJob { index: self.clone(), segment: 0, blocks: None, damaged: Vec::new() }, *options)
    }

    /// A decoder that reads all that is held of `files`, to be checked against their data. It holds about as many bytes
    /// as their [columns](IndexedFile::columns) have, and reads the whole of each section that they are in.
    pub fn contents_decoder(files: &[IndexedFile], options: &ReadOptions) -> Decoder<Vec<Index>> {
        Decoder::new(ContentsJob(ContentsRead::new(files.to_vec())), *options)
    }

    fn measure(&self, column: WantedColumn) -> TableColumn {
        let (opened, contents) = (&self.0, column.kind.contents());
        let (mut leaves_by_schema, mut sections, mut files) = (HashMap::new(), HashMap::new(), 0);
        for (file, record) in opened.catalog.files.iter().enumerate() {
            let leaves = leaves_by_schema.entry(record.schema);
            let leaves = leaves.or_insert_with(|| column.leaves(opened.catalog.schema_of(file)).unwrap_or_default());
            let mut complete = 0;
            for part in opened
                .parts_of(file)
                .iter()
                .filter(|part| contents.contains(&part.content) && leaves.contains(&part.leaf))
            {
                sections.insert(part.section, opened.section(part.section).bytes());
                complete += usize::from(opened.unindexed_chunks(file, part) == 0);
            }
            files += usize::from(complete > 0 && complete == leaves.len() * contents.len());
        }
        TableColumn { column, bytes: sections.into_values().fold(0, u64::saturating_add), files }
    }
}

impl fmt::Debug for TableIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableIndex").field("files", &self.file_count()).field("segments", &self.segments()).finish()
    }
}

struct DamageJob {
    index: TableIndex,
    segment: usize,
    blocks: Option<BlockReader>,
    damaged: Vec<(SegmentFile, Error)>,
}

impl Job for DamageJob {
    type Output = Vec<(SegmentFile, Error)>;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.index.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Self::Output>> {
        while let Some(segment) = self.index.0.catalog.segments.get(self.segment) {
            let blocks = match &mut self.blocks {
                Some(blocks) => blocks,
                None => self.blocks.insert(BlockReader::new(segment.block_places()?, BlockReader::WINDOW_BYTES)),
            };
            match blocks.drain(inbox, |_| Ok(())) {
                Ok(false) => return Ok(None),
                Ok(true) => {}
                Err(error) => self.damaged.push((segment.file(), error)),
            }
            (self.segment, self.blocks) = (self.segment + 1, None);
        }
        Ok(Some(std::mem::take(&mut self.damaged)))
    }
}

struct ContentsJob(ContentsRead);

impl Job for ContentsJob {
    type Output = Vec<Index>;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.0.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Vec<Index>>> {
        let index = |(file, contents)| Index(Format::Current { file, contents: Some(contents) });
        Ok(self.0.advance(inbox)?.map(|files| files.into_iter().map(index).collect()))
    }
}
