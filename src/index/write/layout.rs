//! Sorts the parts of a new segment into sections, and notes where the bytes of each will come from.

use std::collections::BTreeMap;

use bytes::Bytes;
use hashbrown::HashMap;

use super::keys::KeyInputs;
use crate::index::block::BlockPlace;
use crate::index::catalog::{Granule, Part, Section};
use crate::index::coding::SlotList;
use crate::index::kind::Content;
use crate::{Result, limits, memory};

/// What a builder has of one granule.
#[derive(Clone, Debug)]
pub(crate) enum Payload {
    /// The number under which its keys are in the pool.
    Keys(u64),
    Record(Bytes),
}

/// What a builder made of one leaf of one file.
#[derive(Clone, Debug)]
pub(crate) struct NewPart {
    pub(crate) content: Content,
    pub(crate) leaf: usize,
    pub(crate) path: Vec<String>,
    pub(crate) rate: f64,
    pub(crate) granules: Vec<(Granule, Payload)>,
}

pub(super) enum Record {
    Held(Bytes),
    Stored(BlockPlace),
}

/// A section that has no blocks yet.
#[derive(Default)]
pub(super) struct NewSection {
    pub(super) section: Section,
    pub(super) keys: KeyInputs,
    pub(super) records: Vec<Record>,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(super) sections: Vec<NewSection>,
    numbers: BTreeMap<(Content, Vec<String>, u64), usize>,
    /// The section and the granule that each number in the pool has become.
    pooled: HashMap<u64, (usize, u32)>,
}

impl Layout {
    pub(crate) fn add_part(&mut self, file: u32, part: &NewPart) -> Result<()> {
        let number = self.section(part.content, &part.path, part.rate);
        let new = &mut self.sections[number];
        let first = new.add_part(file, part.leaf as u32, part.granules.iter().map(|&(granule, _)| granule))?;
        for ((_, payload), granule) in part.granules.iter().zip(first..) {
            match payload {
                Payload::Keys(pooled) => _ = self.pooled.insert(*pooled, (number, granule)),
                Payload::Record(record) => memory::push(&mut new.records, Record::Held(record.clone()))?,
            }
        }
        Ok(())
    }

    /// Adds keys from the pool, after the parts. Those of a chunk that was not closed belong to none.
    pub(crate) fn add_pooled_list(&mut self, pooled: u64, list: &SlotList) -> Result<()> {
        let Some(&(section, granule)) = self.pooled.get(&pooled) else { return Ok(()) };
        self.sections[section].keys.add_list(granule, list.clone())
    }

    /// The same for keys that were spilled, as a section whose granules have these numbers in the pool.
    pub(crate) fn add_pooled_section(&mut self, source: u64, section: &Section, pooled: &[u64]) {
        let mut by_section: BTreeMap<usize, Vec<Option<u32>>> = BTreeMap::new();
        for (old, &(number, new)) in pooled.iter().enumerate().filter_map(|(old, id)| Some((old, self.pooled.get(id)?)))
        {
            by_section.entry(number).or_insert_with(|| vec![None; pooled.len()])[old] = Some(new);
        }
        for (number, granules) in by_section {
            self.sections[number].keys.add_section(source, section, granules);
        }
    }

    /// Adds those parts of a stored section for which `file_of` gives a file.
    pub(crate) fn add_stored(
        &mut self,
        source: u64,
        stored: &Section,
        file_of: impl Fn(Part, Content) -> Option<u32>,
    ) -> Result<()> {
        let Some(content) = stored.content() else { return Ok(()) };
        let (mut number, mut renumbered) = (None, memory::filled(None, stored.granules.len())?);
        for (part, granules) in stored.parts() {
            let Some(file) = file_of(part, content) else { continue };
            let number = *number.get_or_insert_with(|| self.section(content, &stored.path, stored.rate));
            let new = &mut self.sections[number];
            let first = new.add_part(file, part.leaf, stored.granules[granules.clone()].iter().copied())?;
            for (old, granule) in granules.zip(first..) {
                renumbered[old] = Some(granule);
                if !content.has_keys() {
                    memory::push(&mut new.records, Record::Stored(stored.block(source, old)))?;
                }
            }
        }
        if let Some(number) = number.filter(|_| content.has_keys()) {
            self.sections[number].keys.add_section(source, stored, renumbered);
        }
        Ok(())
    }

    fn section(&mut self, content: Content, path: &[String], rate: f64) -> usize {
        *self.numbers.entry((content, path.to_vec(), rate.to_bits())).or_insert_with(|| {
            let (analyzer, version) = (content.name().into(), content.version());
            let section = Section { analyzer, version, path: path.to_vec(), rate, ..Section::default() };
            self.sections.push(NewSection { section, ..NewSection::default() });
            self.sections.len() - 1
        })
    }
}

impl NewSection {
    /// Gives the number of the part's first granule.
    fn add_part(&mut self, file: u32, leaf: u32, granules: impl ExactSizeIterator<Item = Granule>) -> Result<u32> {
        let Section { parts, granules: all, .. } = &mut self.section;
        let (first, end) = (all.len(), all.len() + granules.len());
        limits::check("the number of granules in a section", end as u64, i32::MAX as u64)?;
        memory::reserve(all, granules.len())?;
        all.extend(granules);
        memory::push(parts, Part { file: Some(file), leaf, granules_end: end as u32 })?;
        Ok(first as u32)
    }
}
