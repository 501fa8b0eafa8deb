//! Writes a segment's sections one after another, and then its head.

use std::collections::VecDeque;
use std::mem;

use bytes::Bytes;

use super::keys::{KeyMerge, Progress};
use super::layout::{Layout, NewSection, Record};
use crate::index::block::{BlockReader, checksum};
use crate::index::catalog::{Catalog, Section, Segment};
use crate::index::frame;
use crate::index::kind::Content;
use crate::push::Inbox;
use crate::{Result, memory};

/// The host is given about this much at a time.
const OUTPUT_BYTES: usize = 1 << 20;

pub(crate) struct SegmentWriter {
    /// The files that the parts name, in any order.
    head: Catalog,
    unwritten: VecDeque<NewSection>,
    current: Option<(Section, Work)>,
    written: Vec<Section>,
    /// Where the next section starts.
    offset: u64,
    out: Vec<u8>,
    is_done: bool,
}

enum Work {
    Keys(Box<KeyMerge>),
    Records(VecDeque<Record>, BlockReader),
}

impl SegmentWriter {
    /// `head` has the columns and the files.
    pub(crate) fn new(head: Catalog, layout: Layout) -> Result<Self> {
        let (out, unwritten) = (frame::preamble()?, layout.sections.into());
        Ok(Self { head, unwritten, current: None, written: Vec::new(), offset: out.len() as u64, out, is_done: false })
    }

    /// The next bytes of the segment, or `None` if it has asked `inbox`.
    pub(crate) fn advance(&mut self, inbox: &mut Inbox) -> Result<Option<Bytes>> {
        if let Some((_, work)) = &mut self.current {
            work.receive(inbox)?;
        }
        while self.out.len() < OUTPUT_BYTES && !self.is_done {
            let Some((section, work)) = &mut self.current else {
                self.start_next(inbox)?;
                continue;
            };
            match work.advance(inbox, section, &mut self.out)? {
                Progress::Waiting => return Ok(None),
                Progress::Going => {}
                Progress::Done => {
                    self.offset += section.bytes();
                    self.written.extend(self.current.take().map(|(section, _)| section));
                }
            }
        }
        Ok(Some(mem::take(&mut self.out).into()))
    }

    /// What was written, once all of it has been given.
    pub(crate) fn take_head(&mut self) -> Option<Catalog> {
        self.is_done.then(|| mem::take(&mut self.head))
    }

    fn start_next(&mut self, inbox: &Inbox) -> Result<()> {
        let Some(NewSection { section, keys, records }) = self.unwritten.pop_front() else { return self.write_tail() };
        let mut work = if section.content().is_some_and(Content::has_keys) {
            Work::Keys(Box::new(KeyMerge::new(&section, keys)?))
        } else {
            let stored = records.iter().filter_map(|record| match record {
                Record::Stored(place) => Some(*place),
                Record::Held(_) => None,
            });
            let reader = BlockReader::new(stored, BlockReader::WINDOW_BYTES);
            Work::Records(records.into(), reader)
        };
        work.receive(inbox)?;
        self.current = Some((Section { offset: self.offset, ..section }, work));
        Ok(())
    }

    fn write_tail(&mut self) -> Result<()> {
        let sections = mem::take(&mut self.written);
        let segment = Segment { source: 0, size: 0, tail_checksum: [0; 4], body_end: self.offset, sections };
        self.head = self.head.select((0..self.head.files.len() as u32).collect(), vec![segment]);
        let (tail, segment) = (frame::tail(&self.head)?, &mut self.head.segments[0]);
        (segment.size, segment.tail_checksum) = (self.offset + tail.len() as u64, checksum(&tail));
        self.is_done = true;
        memory::extend(&mut self.out, &tail)
    }
}

impl Work {
    fn receive(&mut self, inbox: &Inbox) -> Result<()> {
        match self {
            Self::Keys(merge) => merge.receive(inbox),
            Self::Records(_, reader) => reader.receive(inbox),
        }
    }

    fn advance(&mut self, inbox: &mut Inbox, section: &mut Section, out: &mut Vec<u8>) -> Result<Progress> {
        let (records, reader) = match self {
            Self::Keys(merge) => return merge.advance(Some(inbox), section, out),
            Self::Records(records, reader) => (records, reader),
        };
        let record = match records.front() {
            None => return Ok(Progress::Done),
            Some(Record::Held(record)) => Some(record.clone()),
            Some(Record::Stored(_)) => reader.pop(),
        };
        let Some(record) = record else { return reader.ask(inbox).map(|()| Progress::Waiting) };
        records.pop_front();
        memory::extend(out, &record)?;
        section.add_block(&record).map(|()| Progress::Going)
    }
}
