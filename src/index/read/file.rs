//! What an index knows of one file.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::opened::{Opened, PartPlace};
use crate::Result;
use crate::error::{ensure, error};
use crate::footer::{FileTags, Footer, Schema};
use crate::index::catalog::FileRecord;
use crate::index::data_pages::RowGroupPages;
use crate::index::kind::{Content, IndexedColumn};
use crate::push::Inbox;

/// A file that an open index covers, in the version that it has now. It is cheap to clone, and threads may share it.
#[derive(Clone)]
pub struct IndexedFile {
    pub(in crate::index) opened: Arc<Opened>,
    pub(in crate::index) number: usize,
    needs_footer_check: bool,
}

impl IndexedFile {
    /// A file of a catalog, whatever has become of it.
    pub(in crate::index) fn new(opened: Arc<Opened>, number: usize) -> Self {
        Self { opened, number, needs_footer_check: true }
    }

    /// This, if the file still has the size and the tags that it was indexed with. `None` ignores tags.
    pub(super) fn if_current(self, size: u64, tags: Option<&FileTags>) -> Result<Self> {
        ensure!(size == self.size(), InvalidState, "{CHANGED}");
        check_tags(&self.record().tags, tags)?;
        Ok(Self { needs_footer_check: tags.is_none(), ..self })
    }

    /// The file's columns.
    pub fn schema(&self) -> &Arc<Schema> {
        self.opened.catalog.schema_of(self.number)
    }

    /// The rows in each of its row groups.
    pub fn row_counts(&self) -> &[u64] {
        &self.record().row_counts
    }

    /// The file's size.
    pub fn size(&self) -> u64 {
        self.record().size
    }

    /// The [hash](Footer::hash) of its footer.
    pub fn footer_hash(&self) -> u64 {
        u64::from_le_bytes(self.record().footer_hash)
    }

    /// What is indexed, by leaf and then by kind.
    pub fn columns(&self) -> Vec<IndexedColumn> {
        if let Some(directory) = &self.opened.legacy {
            return directory.columns();
        }
        let mut parts: Vec<_> =
            self.parts().iter().filter_map(|part| Some((part.leaf, part.content.kind()?, part))).collect();
        parts.sort_by_key(|&(leaf, kind, _)| (leaf, kind));
        let column = |parts: &[(usize, _, &PartPlace)]| {
            let (leaf, kind, first) = parts[0];
            let (section, parts) = (self.opened.section(first.section), parts.iter().map(|&(_, _, part)| part));
            let bytes_of = |part: &PartPlace| self.opened.section(part.section).bytes_of(part.granules.len());
            let unindexed_chunks = parts.clone().map(|part| self.opened.unindexed_chunks(self.number, part)).max();
            IndexedColumn {
                leaf,
                path: section.path.clone(),
                kind,
                rate: section.rate,
                bytes: parts.map(bytes_of).fold(0, u64::saturating_add),
                unindexed_chunks: unindexed_chunks.unwrap_or(0),
            }
        };
        parts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(column).collect()
    }

    /// Checks that this is the footer that the file was indexed with. If not, the index says nothing of the file.
    pub fn check_footer(&self, footer: &Footer) -> Result<()> {
        let is_same = (self.size(), self.footer_hash()) == (footer.file_size(), footer.hash())
            && self.schema().leaf_count() == footer.schema().leaf_count()
            && footer.row_groups().map(|group| group.row_count()).eq(self.row_counts().iter().copied());
        ensure!(is_same, InvalidState, "{CHANGED}");
        Ok(())
    }

    /// Whether the file's tags were ignored, so that only [`check_footer`](Self::check_footer) binds the index to it.
    pub fn needs_footer_check(&self) -> bool {
        self.needs_footer_check
    }

    /// Whether a chunk's values were found to contradict its statistics.
    pub fn has_wrong_statistics(&self, row_group: usize, leaf: usize) -> bool {
        self.record().leaf(leaf).is_some_and(|read| read.wrong_statistics.binary_search(&(row_group as u32)).is_ok())
    }

    /// The size of a source that a lookup of this file may read.
    pub fn source_size(&self, source: u64) -> Option<u64> {
        self.opened.source_size(source)
    }

    /// Where the pages of a row group's chunks lie, as far as that is recorded. `None` if it has asked `inbox`.
    pub(crate) fn read_pages(&self, inbox: &mut Inbox, row_group: usize) -> Result<Option<RowGroupPages>> {
        let rows = self.rows_of(row_group);
        let found = self.part(0, Content::Pages).and_then(|part| {
            let (block, _) = self.opened.granules_in(part, &rows).find(|(_, granule)| granule.rows() == rows)?;
            Some(self.opened.section(part.section).block(self.opened.source_of(part.section), block))
        });
        let Some(block) = found else { return Ok(Some(RowGroupPages::default())) };
        block.fetch(inbox)?.map(|record| RowGroupPages::decode(&record, self.size(), rows.end - rows.start)).transpose()
    }

    /// None if there is no such row group.
    pub(in crate::index) fn rows_of(&self, row_group: usize) -> Range<u64> {
        let start = self.row_counts().iter().take(row_group).sum();
        start..start + self.row_counts().get(row_group).unwrap_or(&0)
    }

    pub(in crate::index) fn record(&self) -> &FileRecord {
        &self.opened.catalog.files[self.number]
    }

    pub(in crate::index) fn parts(&self) -> &[PartPlace] {
        self.opened.parts_of(self.number)
    }

    pub(in crate::index) fn part(&self, leaf: usize, content: Content) -> Option<&PartPlace> {
        self.opened.part(self.number, leaf, content)
    }
}

pub(super) const CHANGED: &str = "the index is stale: the file's size or footer has changed";

fn check_tags(indexed: &FileTags, now: Option<&FileTags>) -> Result<()> {
    let why = match now.map(|now| now.same_version(indexed)) {
        None | Some(Some(true)) => return Ok(()),
        Some(Some(false)) => "the file's modification time or ETag has changed",
        Some(None) => "it has neither a modification time nor an ETag in common with the file",
    };
    Err(error!(InvalidState, "the index is stale: {why}"))
}

/// Two are equal if they are the same file of the same open index.
impl PartialEq for IndexedFile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.opened, &other.opened) && self.number == other.number
    }
}

impl Eq for IndexedFile {}

impl fmt::Debug for IndexedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("IndexedFile").field(&String::from_utf8_lossy(&self.record().name)).finish()
    }
}
