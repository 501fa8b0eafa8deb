//! Reads a sidecar's head, and the whole of a sidecar for those who maintain it.

use std::sync::Arc;

use super::contents::{Contents, ContentsRead, Loaded};
use super::file::{CHANGED, IndexedFile};
use super::opened::Opened;
use crate::error::{ensure, error};
use crate::footer::{FileTags, Footer};
use crate::index::catalog::{Catalog, FileRecord, Granule, ReadLeaf};
use crate::index::frame::{self, SEGMENT};
use crate::index::kind::{Content, IndexedColumn};
use crate::index::legacy::{Blocks, Directory};
use crate::index::wanted::WantedColumn;
use crate::push::{Decoder, Inbox, Job, Range, ReadOptions};
use crate::{Result, stored};

/// Enough for the head of a few columns of an ordinary file. A larger sidecar has more granules and buckets to list.
const HEAD_GUESS: u64 = 12 << 10;
const BYTES_PER_HEAD_BYTE: u64 = 256;

/// Tells a prune that a file has a sidecar.
#[derive(Clone, Debug)]
pub struct Sidecar {
    /// The sidecar's size.
    pub size: u64,
    /// The tags that the Parquet file has now. `None` ignores tags, for data that was copied along with its
    /// index: then only the file's size and footer bind the two.
    pub file_tags: Option<FileTags>,
}

/// The reading of a sidecar's head: a guess at its tail, and a second range if that fell short.
///
/// A sidecar that does not end as this format does is told by its front.
pub(crate) struct SidecarRead {
    source: u64,
    size: u64,
    guess: u64,
    is_at_front: bool,
}

impl SidecarRead {
    pub(crate) fn new(source: u64, size: u64) -> Self {
        Self { source, size, guess: size.min(HEAD_GUESS + size / BYTES_PER_HEAD_BYTE), is_at_front: false }
    }

    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> Result<Option<Index>> {
        let Self { source, size, .. } = *self;
        ensure!(size >= stored::HEAD_BYTES as u64, Corrupt, "it is not a pqskip index: it has only {size} bytes");
        while !self.is_at_front {
            let Some(end) = inbox.fetch(Range::between(source, size - self.guess, size))? else { return Ok(None) };
            if self.guess == size {
                check_front(&end)?;
            }
            match frame::tail_length(&end).filter(|&length| length <= size - stored::HEAD_BYTES as u64) {
                None => self.is_at_front = true,
                Some(length) if length > self.guess => self.guess = length,
                Some(length) => {
                    let head = frame::read_tail(&end[end.len() - length as usize..], source, size)?;
                    ensure!(head.files.len() == 1, Corrupt, "it is a segment of a table's index, and no sidecar");
                    let file = IndexedFile::new(Arc::new(Opened::new(head, None)?), 0);
                    return Ok(Some(Index(Format::Current { file, contents: None })));
                }
            }
        }
        while let Some(front) = inbox.fetch(Range::between(source, 0, self.guess))? {
            ensure!(SEGMENT.version_of(&front)? == 1, Corrupt, "the index is cut short, or its end is damaged");
            let length = SEGMENT.frame_length(&front)?.min(size);
            if length <= self.guess {
                let directory = Arc::new(Directory::decode(&front, source, size)?);
                return Ok(Some(Index(Format::First { directory, blocks: None })));
            }
            self.guess = length;
        }
        Ok(None)
    }
}

fn check_front(front: &[u8]) -> Result<()> {
    let is_sound = SEGMENT.version_of(front)? == 1 || front.starts_with(&frame::preamble()?);
    ensure!(is_sound, Corrupt, "the index is damaged at its start");
    Ok(())
}

/// The index of one file, opened to learn what it holds and whether it is current. A prune does not need one.
#[derive(Debug)]
pub struct Index(pub(in crate::index) Format);

/// Each has its body if that has been read.
#[derive(Debug)]
pub(in crate::index) enum Format {
    First { directory: Arc<Directory>, blocks: Option<Blocks> },
    Current { file: IndexedFile, contents: Option<Contents> },
}

impl Index {
    /// A decoder that reads all of a sidecar of `size` bytes, which is source 0, and checks every block.
    pub fn decoder(size: u64, options: &ReadOptions) -> Decoder<Self> {
        Decoder::new(IndexJob::new(size, true), *options)
    }

    /// A decoder that reads only the head, usually in one round of small ranges. It misses damage in the body.
    pub fn directory_decoder(size: u64, options: &ReadOptions) -> Decoder<Self> {
        Decoder::new(IndexJob::new(size, false), *options)
    }

    /// What is indexed, by leaf and then by kind.
    pub fn columns(&self) -> Vec<IndexedColumn> {
        match &self.0 {
            Format::First { directory, .. } => directory.columns(),
            Format::Current { file, .. } => file.columns(),
        }
    }

    /// The columns that a refresh builds again. Those of release 1.0 get today's default rate, unless theirs is lower.
    pub fn wanted_columns(&self) -> Vec<WantedColumn> {
        let upgraded = |IndexedColumn { path, kind, rate, .. }| {
            WantedColumn::new(path, kind, Some(rate.min(kind.default_rate()))).ok()
        };
        match &self.0 {
            Format::First { directory, .. } => directory.columns().into_iter().filter_map(upgraded).collect(),
            Format::Current { file, .. } => file.opened.catalog.wanted_columns(),
        }
    }

    /// Checks that this is the index of the file with this footer and these tags. `None` ignores tags.
    ///
    /// For a stale index the error is [`InvalidState`](crate::ErrorKind::InvalidState), and says what differs.
    pub fn check_current(&self, footer: &Footer, tags: Option<&FileTags>) -> Result<()> {
        self.file(footer.file_size(), Some(footer), tags).map(|_| ())
    }

    /// Its file, if that still has this size, footer and tags.
    pub(crate) fn file(&self, size: u64, footer: Option<&Footer>, tags: Option<&FileTags>) -> Result<IndexedFile> {
        let file = match &self.0 {
            Format::Current { file, .. } => file.clone(),
            Format::First { directory, .. } => {
                let footer = footer.ok_or_else(|| error!(InvalidState, "a sidecar of format 1 needs the footer"))?;
                ensure!(directory.has_row_groups(footer.row_group_count()), InvalidState, "{CHANGED}");
                first_format_file(directory, footer)?
            }
        };
        footer.map_or(Ok(()), |footer| file.check_footer(footer))?;
        file.if_current(size, tags)
    }

    /// The granules of a part, each with what it holds. `None` if there is no such part.
    pub(in crate::index) fn loaded(&self, leaf: usize, content: Content) -> Result<Option<Vec<(&Granule, &Loaded)>>> {
        let Format::Current { file, contents } = &self.0 else { return Ok(None) };
        let contents =
            contents.as_ref().ok_or_else(|| error!(InvalidState, "only the sidecar's directory has been read"))?;
        let part = file.parts().iter().zip(contents).find(|(part, _)| (part.leaf, part.content) == (leaf, content));
        Ok(part.map(|(part, loaded)| file.opened.granules(part).iter().zip(loaded).collect()))
    }

    pub(in crate::index) fn read_leaf(&self, leaf: usize) -> Option<&ReadLeaf> {
        self.current_file()?.record().leaf(leaf)
    }

    /// Its file, unless it is of format 1.
    pub(in crate::index) fn current_file(&self) -> Option<&IndexedFile> {
        match &self.0 {
            Format::First { .. } => None,
            Format::Current { file, .. } => Some(file),
        }
    }
}

/// Such a sidecar leaves the schema and the row groups to the footer.
fn first_format_file(directory: &Arc<Directory>, footer: &Footer) -> Result<IndexedFile> {
    let record = FileRecord {
        name: Vec::new(),
        size: directory.stored.file_size,
        tags: directory.stored.tags.clone(),
        footer_hash: directory.stored.footer_hash,
        schema: 0,
        row_counts: footer.row_groups().map(|group| group.row_count()).collect(),
        leaves: Vec::new(),
    };
    let catalog = Catalog { schemas: vec![footer.shared_schema().clone()], files: vec![record], ..Catalog::default() };
    Ok(IndexedFile::new(Arc::new(Opened::new(catalog, Some(directory.clone()))?), 0))
}

struct IndexJob {
    head: SidecarRead,
    has_checked_front: bool,
    whole: bool,
    /// The index so far, and the reading of a current one's body.
    body: Option<(Index, Option<ContentsRead>)>,
}

impl IndexJob {
    fn new(size: u64, whole: bool) -> Self {
        Self { head: SidecarRead::new(0, size), has_checked_front: false, whole, body: None }
    }

    /// Whoever opens a sidecar may go on to replace it, so its front has to show that it is ours.
    fn read_head(&mut self, inbox: &mut Inbox) -> Result<Option<Index>> {
        let front = Range::between(0, 0, self.head.size.min(stored::HEAD_BYTES as u64));
        if !self.has_checked_front
            && let Some(front) = inbox.fetch(front)?
        {
            check_front(&front)?;
            self.has_checked_front = true;
        }
        Ok(self.head.advance(inbox)?.filter(|_| self.has_checked_front))
    }
}

impl Job for IndexJob {
    type Output = Index;

    fn source_size(&self, source: u64) -> Option<u64> {
        (source == 0).then_some(self.head.size)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Index>> {
        let (index, read) = match &mut self.body {
            Some(body) => body,
            None => match self.read_head(inbox)? {
                Some(index) if self.whole => self.body.insert((index, None)),
                index => return Ok(index),
            },
        };
        let is_done = match &mut index.0 {
            Format::First { directory, blocks } => {
                blocks.get_or_insert_with(|| directory.all_blocks()).advance(inbox)?
            }
            Format::Current { file, contents } => {
                let read = read.get_or_insert_with(|| ContentsRead::new(vec![file.clone()])).advance(inbox)?;
                *contents = read.and_then(|mut files| files.pop()).map(|(_, contents)| contents);
                contents.is_some()
            }
        };
        Ok(self.body.take_if(|_| is_done).map(|(index, _)| index))
    }
}
