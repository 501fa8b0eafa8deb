//! Reads all that an index holds of some files, and sorts it by granule again.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use bytes::Bytes;

use super::file::IndexedFile;
use super::opened::{Opened, SectionId};
use crate::index::block::BlockReader;
use crate::index::coding::{Class, Interest, SlotList, positions_of, read_bucket};
use crate::index::kind::Content;
use crate::push::Inbox;
use crate::{Result, memory};

/// A granule's slots are packed when it has this many more.
const RUN_SLOTS: usize = 512;

/// What a section holds of one granule.
#[derive(Clone, Debug)]
pub(crate) enum Loaded {
    Keys(SlotList),
    Record(Bytes),
}

/// For each of a file's parts, and each granule of that.
pub(super) type Contents = Vec<Vec<Loaded>>;

/// An open index, by its address, and one of its sections.
type SectionKey = (usize, SectionId);

pub(super) struct ContentsRead {
    files: Vec<IndexedFile>,
    /// With the granules that are wanted of each, sorted.
    unread: VecDeque<(SectionKey, Arc<Opened>, Vec<usize>)>,
    current: Option<(SectionKey, SectionRead)>,
    read: BTreeMap<SectionKey, BTreeMap<usize, Loaded>>,
}

impl ContentsRead {
    pub(super) fn new(files: Vec<IndexedFile>) -> Self {
        let mut sections = BTreeMap::new();
        for (file, part) in files.iter().flat_map(|file| file.parts().iter().map(move |part| (file, part))) {
            let (_, granules) = sections.entry(key_of(file, part.section)).or_insert((file.opened.clone(), Vec::new()));
            granules.extend(part.granules.clone());
        }
        let unread = sections.into_iter().map(|(key, (opened, mut granules))| {
            granules.sort_unstable();
            granules.dedup();
            (key, opened, granules)
        });
        Self { unread: unread.collect(), files, current: None, read: BTreeMap::new() }
    }

    pub(super) fn source_size(&self, source: u64) -> Option<u64> {
        self.files.iter().find_map(|file| file.source_size(source))
    }

    /// Each file with its contents, or `None` if it has asked `inbox`.
    pub(super) fn advance(&mut self, inbox: &mut Inbox) -> Result<Option<Vec<(IndexedFile, Contents)>>> {
        loop {
            if let Some((key, section)) = &mut self.current {
                let Some(granules) = section.advance(inbox)? else { return Ok(None) };
                self.read.insert(*key, granules);
            }
            let Some((key, opened, granules)) = self.unread.pop_front() else { break };
            self.current = Some((key, SectionRead::new(&opened, key.1, granules)?));
        }
        let contents = |file: &IndexedFile| {
            let granules =
                |id, numbers| self.read[&key_of(file, id)].range(numbers).map(|(_, loaded)| loaded.clone()).collect();
            (file.clone(), file.parts().iter().map(|part| granules(part.section, part.granules.clone())).collect())
        };
        Ok(Some(self.files.iter().map(contents).collect()))
    }
}

fn key_of(file: &IndexedFile, section: SectionId) -> SectionKey {
    (Arc::as_ptr(&file.opened).addr(), section)
}

struct SectionRead {
    wanted: Vec<usize>,
    blocks: BlockReader,
    /// `None` for a section of records.
    keys: Option<KeysRead>,
    records: Vec<Loaded>,
}

struct KeysRead {
    classes: Vec<Class>,
    bucket_bits: u32,
    next_bucket: usize,
    /// By granule, for those that are wanted: the slots that are packed, and the latest.
    lists: Vec<Option<(SlotList, Vec<u64>)>>,
}

impl SectionRead {
    fn new(opened: &Opened, id: SectionId, wanted: Vec<usize>) -> Result<Self> {
        let (section, source) = (opened.section(id), opened.source_of(id));
        if !section.content().is_some_and(Content::has_keys) {
            let blocks = wanted.iter().map(|&granule| section.block(source, granule));
            let blocks = BlockReader::new(blocks, BlockReader::WINDOW_BYTES);
            return Ok(Self { wanted, blocks, keys: None, records: Vec::new() });
        }
        let mut lists = memory::filled(None, section.granules.len())?;
        wanted.iter().for_each(|&granule| lists[granule] = Some(Default::default()));
        let keys = KeysRead { classes: section.classes(), bucket_bits: section.bucket_bits(), next_bucket: 0, lists };
        let blocks = BlockReader::new(section.block_places(source), BlockReader::WINDOW_BYTES);
        Ok(Self { wanted, blocks, keys: Some(keys), records: Vec::new() })
    }

    fn advance(&mut self, inbox: &mut Inbox) -> Result<Option<BTreeMap<usize, Loaded>>> {
        let is_done = self.blocks.drain(inbox, |block| match &mut self.keys {
            Some(keys) => keys.add(&block),
            // A copy, so that it does not keep alive all that was read with it.
            None => memory::push(&mut self.records, Loaded::Record(memory::copy(&block)?.into())),
        })?;
        if !is_done {
            return Ok(None);
        }
        for (mut list, latest) in self.keys.take().into_iter().flat_map(|keys| keys.lists).flatten() {
            list.append(&latest)?;
            memory::push(&mut self.records, Loaded::Keys(list))?;
        }
        Ok(Some(self.wanted.iter().copied().zip(self.records.drain(..)).collect()))
    }
}

impl KeysRead {
    fn add(&mut self, bucket: &[u8]) -> Result<()> {
        let positions = positions_of(self.next_bucket, self.bucket_bits);
        self.next_bucket += 1;
        read_bucket(bucket, &self.classes, &positions, |class, bits| {
            let granules = &self.classes[class].granules;
            bits.read(
                |_| Interest::Members,
                |slot, member| match &mut self.lists[granules[member] as usize] {
                    Some((list, latest)) if latest.last() != Some(&slot) => {
                        if latest.len() == RUN_SLOTS {
                            list.append(latest)?;
                            latest.clear();
                        }
                        memory::push(latest, slot)
                    }
                    _ => Ok(()),
                },
            )
        })
    }
}
