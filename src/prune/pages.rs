//! From rows to bytes: the pages that a host has to read for some rows of some columns.

use std::ops::Range;

use crate::footer::{Footer, Leaf, PageLocation, RowGroup};
use crate::index::{DataPage, IndexedFile, RowGroupPages};
use crate::push::{self, Decoder, Inbox, Job, ReadOptions};
use crate::rows::RowSet;
use crate::{Result, memory};

/// One data page or, where a chunk's pages are not known, all of the chunk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// Where it lies in the file, with its header.
    pub bytes: Range<u64>,
    /// Its rows, counted from the file's first row.
    pub rows: Range<u64>,
    /// False only if it is known to decode without its chunk's dictionary.
    pub needs_dictionary: bool,
    /// Whether it holds one of the rows that were asked for.
    pub is_wanted: bool,
}

/// Where the rows of one column chunk lie.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChunkPages {
    /// The row group's place in the file.
    pub row_group: usize,
    /// The leaf's place in the schema.
    pub leaf: usize,
    /// Whether its pages are known. If not, it has one [`Page`] that is the whole chunk, dictionary and all.
    pub is_located: bool,
    /// Where its dictionary page lies, if it has one.
    pub dictionary: Option<Range<u64>>,
    /// All its data pages, in order.
    pub pages: Vec<Page>,
}

impl ChunkPages {
    /// The pages that hold the rows that were asked for.
    pub fn wanted_pages(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter().filter(|page| page.is_wanted)
    }

    /// The dictionary, if one of those pages needs it.
    pub fn wanted_dictionary(&self) -> Option<Range<u64>> {
        self.dictionary.clone().filter(|_| self.wanted_pages().any(|page| page.needs_dictionary))
    }

    /// The bytes to read for those rows, in order: the dictionary if it is needed, and then each page.
    pub fn wanted_bytes(&self) -> impl Iterator<Item = Range<u64>> {
        self.wanted_dictionary().into_iter().chain(self.wanted_pages().map(|page| page.bytes.clone()))
    }
}

/// A decoder that finds the pages of `leaves` that hold `rows`. The file is source 0.
///
/// It gives a chunk for each row group that has any of the rows, and for each leaf, in that order. It reads only the
/// OffsetIndex of those chunks or, where the file has none, what `index` has recorded in its place. A chunk that has
/// neither, or whose read fails, is given whole.
pub fn page_decoder(
    footer: &Footer,
    rows: &RowSet,
    leaves: &[usize],
    index: Option<&IndexedFile>,
    options: &ReadOptions,
) -> Result<Decoder<Vec<ChunkPages>>> {
    let leaves = leaves.iter().map(|&leaf| footer.schema().leaf(leaf)).collect::<Result<Vec<_>>>()?;
    let mut chunks = Vec::new();
    for group in footer.row_groups().filter(|&group| rows.overlaps(rows_of(group))) {
        leaves.iter().try_for_each(|&leaf| memory::push(&mut chunks, whole_chunk(group, leaf, footer.file_size())))?;
    }
    let index = index.filter(|index| index.check_footer(footer).is_ok()).cloned();
    let unread = (0..chunks.len()).collect();
    Ok(Decoder::new(PageSearch { footer: footer.clone(), index, rows: rows.clone(), chunks, unread }, *options))
}

fn rows_of(group: RowGroup<'_>) -> Range<u64> {
    group.first_row()..group.first_row() + group.row_count()
}

fn whole_chunk(group: RowGroup<'_>, leaf: Leaf<'_>, file_size: u64) -> ChunkPages {
    let chunk = group.chunk_of(leaf);
    let bytes = chunk.offset().min(file_size)..chunk.offset().saturating_add(chunk.compressed_bytes).min(file_size);
    let pages = vec![Page { bytes, rows: rows_of(group), needs_dictionary: false, is_wanted: true }];
    ChunkPages { row_group: group.index(), leaf: leaf.index(), is_located: false, dictionary: None, pages }
}

struct PageSearch {
    footer: Footer,
    index: Option<IndexedFile>,
    rows: RowSet,
    chunks: Vec<ChunkPages>,
    /// The places in `chunks` of those whose pages may yet be found.
    unread: Vec<usize>,
}

/// What the index has recorded of the latest row group, with its number. `None` inside while that is being read.
type Recorded = Option<(usize, Option<Result<RowGroupPages>>)>;

impl PageSearch {
    /// Looks for the pages of one chunk, and says whether that is over.
    fn locate(&mut self, place: usize, recorded: &mut Recorded, inbox: &mut Inbox) -> Result<bool> {
        let chunk = &mut self.chunks[place];
        let (group, leaf) = (self.footer.row_group(chunk.row_group)?, self.footer.schema().leaf(chunk.leaf)?);
        let pages = match (group.offset_index_range(leaf), &self.index) {
            (Ok(range), _) => {
                let read = inbox.fetch(push::Range::between(0, range.start, range.end)).transpose();
                let Some(read) = read else { return Ok(false) };
                read.ok()
                    .and_then(|bytes| group.page_locations(leaf, &bytes).ok())
                    .map(|them| listed_pages(them.pages(), them.dictionary().is_some()))
            }
            (Err(_), Some(index)) => {
                recorded.take_if(|(row_group, _)| *row_group != chunk.row_group);
                let read = || (chunk.row_group, index.read_pages(inbox, chunk.row_group).transpose());
                let Some(read) = &recorded.get_or_insert_with(read).1 else { return Ok(false) };
                let pages = read.as_ref().ok().and_then(|pages| pages.of_leaf(chunk.leaf));
                pages.map(|pages| recorded_pages(pages, group.first_row()))
            }
            (Err(_), None) => None,
        };
        if let Some(mut pages) = pages.filter(|pages| !pages.is_empty()) {
            pages.iter_mut().for_each(|page| page.is_wanted = self.rows.overlaps(page.rows.clone()));
            let dictionary = Some(chunk.pages[0].bytes.start..pages[0].bytes.start).filter(|bytes| !bytes.is_empty());
            *chunk = ChunkPages { is_located: true, pages, dictionary, ..*chunk };
        }
        Ok(true)
    }
}

fn listed_pages(pages: &[PageLocation], needs_dictionary: bool) -> Vec<Page> {
    let page = |PageLocation { bytes, rows, .. }| Page { bytes, rows, needs_dictionary, is_wanted: true };
    pages.iter().cloned().map(page).collect()
}

fn recorded_pages(pages: &[DataPage], mut next_row: u64) -> Vec<Page> {
    let page = |page: &DataPage| {
        let rows = next_row..next_row.saturating_add(page.rows);
        next_row = rows.end;
        Page { bytes: page.bytes.clone(), rows, needs_dictionary: page.needs_dictionary, is_wanted: true }
    };
    pages.iter().map(page).collect()
}

impl Job for PageSearch {
    type Output = Vec<ChunkPages>;

    fn source_size(&self, source: u64) -> Option<u64> {
        if source == 0 { Some(self.footer.file_size()) } else { self.index.as_ref()?.source_size(source) }
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Self::Output>> {
        let mut recorded = None;
        for place in std::mem::take(&mut self.unread) {
            if !self.locate(place, &mut recorded, inbox)? {
                self.unread.push(place);
            }
        }
        Ok(self.unread.is_empty().then(|| std::mem::take(&mut self.chunks)))
    }
}
