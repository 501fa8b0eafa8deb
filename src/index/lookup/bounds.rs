//! Reads the records of a bounds section that some files have.

use std::ops::Range;

use hashbrown::HashMap;

use crate::Result;
use crate::index::extent::read_summaries;
use crate::index::read::{Opened, PartPlace, SectionId};
use crate::push::Inbox;
use crate::statistics::Summary;

#[derive(Default)]
pub(super) struct BoundsProbe {
    /// Each record's number, file and leaf.
    unread: Vec<(usize, usize, usize)>,
    /// By record.
    summaries: HashMap<usize, Vec<(Range<u64>, Summary)>>,
}

impl BoundsProbe {
    pub(super) fn want(&mut self, file: usize, part: &PartPlace) {
        self.unread.extend(part.granules.clone().map(|record| (record, file, part.leaf)));
    }

    /// Reads what it can, and says whether that was all.
    pub(super) fn advance(&mut self, inbox: &mut Inbox, opened: &Opened, id: SectionId) -> Result<bool> {
        let (section, source) = (opened.section(id), opened.source_of(id));
        for (record, file, leaf) in std::mem::take(&mut self.unread) {
            match section.block(source, record).fetch(inbox)? {
                None => self.unread.push((record, file, leaf)),
                Some(bytes) => {
                    let leaf = opened.catalog.schema_of(file).leaf(leaf)?;
                    self.summaries.insert(record, read_summaries(&bytes, section.granules[record].rows(), leaf)?);
                }
            }
        }
        Ok(self.unread.is_empty())
    }

    /// The granules of a record. None if it was not wanted.
    pub(super) fn summaries(&self, record: usize) -> &[(Range<u64>, Summary)] {
        self.summaries.get(&record).map_or(&[], Vec::as_slice)
    }
}
