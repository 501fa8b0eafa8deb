//! Each page's bounds and counts, from the file's ColumnIndex and OffsetIndex.

use bytes::Bytes;

use super::small_map::SmallMap;
use super::{Answer, Evidence, Group, Reason, Rows, Why};
use crate::Result;
use crate::footer::Footer;
use crate::predicate::{Condition, LeafTest};
use crate::push::{Inbox, Range};
use crate::rows::RowSet;
use crate::statistics::{PageIndexRanges, PageSummary, page_summaries};

/// No shorter OffsetIndex lists two pages, and one page says no more than its chunk does.
const BYTES_OF_TWO_LOCATIONS: u64 = 17;

pub(crate) struct PageIndex {
    footer: Footer,
    source: u64,
    chunks: SmallMap<usize, Chunk>,
}

enum Chunk {
    /// It has none, or one that breaks a rule. Ordinary writers make such, so it is worth no warning.
    Unusable,
    Failed(Why),
    Unread {
        is_wanted: bool,
        parts: [(Range, Option<Bytes>); 2],
    },
    Read(Vec<PageSummary>),
}

impl PageIndex {
    pub(crate) fn new(footer: Footer, source: u64) -> Self {
        Self { footer, source, chunks: SmallMap::new() }
    }

    fn chunk(&mut self, leaf: usize, group: &mut Group) -> &mut Chunk {
        self.chunks.get_or_insert_with(leaf, || {
            let (row_group, column) = group.locate(&self.footer, leaf);
            let unread = |bytes: std::ops::Range<u64>| (Range::between(self.source, bytes.start, bytes.end), None);
            match PageIndexRanges::of(row_group, column) {
                // Pages and chunks get their statistics from the same code.
                _ if group.has_wrong_statistics(leaf) => Chunk::Unusable,
                Ok(ranges) if ranges.offset_index.end - ranges.offset_index.start < BYTES_OF_TWO_LOCATIONS => {
                    Chunk::Unusable
                }
                Ok(ranges) => {
                    Chunk::Unread { is_wanted: false, parts: [ranges.column_index, ranges.offset_index].map(unread) }
                }
                Err(_) => Chunk::Unusable,
            }
        })
    }
}

impl Evidence for PageIndex {
    fn answer(&mut self, test: &LeafTest, group: &mut Group) -> Answer {
        if test.bound().is_some_and(|bound| matches!(bound.condition, Condition::Always)) {
            return Answer::Nothing;
        }
        match self.chunk(test.leaf, group) {
            Chunk::Unusable => Answer::Nothing,
            Chunk::Failed(why) => Answer::Failed(why.clone()),
            Chunk::Unread { .. } => Answer::Unread,
            Chunk::Read(pages) => {
                let may: Vec<_> = pages.iter().filter(|page| page.summary.may_pass(test)).collect();
                let must = may.iter().filter(|page| page.summary.must_pass(test)).map(|page| page.rows.clone());
                let (must, may): (RowSet, RowSet) =
                    (must.collect(), may.iter().map(|page| page.rows.clone()).collect());
                Answer::Bounded { may: Rows::among(&may, &group.rows), must: Rows::among(&must, &group.rows) }
            }
        }
    }

    fn want(&mut self, test: &LeafTest, group: &mut Group) {
        if let Chunk::Unread { is_wanted, .. } = self.chunk(test.leaf, group) {
            *is_wanted = true;
        }
    }

    fn read(&mut self, group: &mut Group, inbox: &mut Inbox) -> bool {
        let mut has_all = true;
        for (leaf, chunk) in self.chunks.entries_mut() {
            let Chunk::Unread { is_wanted: true, parts } = chunk else { continue };
            let (row_group, column) = group.locate(&self.footer, leaf);
            *chunk = match fetch(parts, inbox) {
                Ok(None) => {
                    has_all = false;
                    continue;
                }
                Ok(Some([column_index, offset_index])) => {
                    page_summaries(row_group, column, column_index, offset_index).map_or(Chunk::Unusable, Chunk::Read)
                }
                Err(error) => {
                    let index = group.index;
                    group.warn(format!("the page index of {column} in row group {index} is ignored: {error}"));
                    Chunk::Failed(Why::explained(Reason::ReadFailed, error))
                }
            };
        }
        has_all
    }
}

fn fetch<'a>(parts: &'a mut [(Range, Option<Bytes>); 2], inbox: &mut Inbox) -> Result<Option<[&'a [u8]; 2]>> {
    for (range, bytes) in parts.iter_mut().filter(|(_, bytes)| bytes.is_none()) {
        *bytes = inbox.fetch(*range)?;
    }
    Ok(parts[0].1.as_deref().zip(parts[1].1.as_deref()).map(Into::into))
}
