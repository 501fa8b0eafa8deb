//! A catalog, with a way from each file to its parts.

use std::ops::Range;
use std::sync::Arc;

use crate::index::catalog::{Catalog, Granule, Section};
use crate::index::kind::Content;
use crate::index::legacy::Directory;
use crate::{Result, memory};

#[derive(Debug)]
pub(crate) struct Opened {
    pub(in crate::index) catalog: Catalog,
    /// For a sidecar of format 1. The catalog then has its file, and no segment.
    pub(in crate::index) legacy: Option<Arc<Directory>>,
    /// By file, and where each file's end.
    parts: Vec<PartPlace>,
    part_ends: Vec<usize>,
}

/// A section of a catalog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SectionId {
    segment: u32,
    section: u32,
}

/// A live part that this release can read.
#[derive(Clone, Debug)]
pub(crate) struct PartPlace {
    pub(in crate::index) content: Content,
    pub(in crate::index) leaf: usize,
    pub(in crate::index) section: SectionId,
    pub(in crate::index) granules: Range<usize>,
}

impl Opened {
    pub(in crate::index) fn new(catalog: Catalog, legacy: Option<Arc<Directory>>) -> Result<Self> {
        let mut part_ends = memory::filled(0, catalog.files.len())?;
        for_each_part(&catalog, |file, _| part_ends[file] += 1);
        let mut count = 0;
        part_ends.iter_mut().for_each(|end| count += std::mem::replace(end, count));
        let blank = PartPlace { content: Content::Values, leaf: 0, section: SectionId::default(), granules: 0..0 };
        let mut parts = memory::filled(blank, count)?;
        for_each_part(&catalog, |file, part| {
            parts[part_ends[file]] = part;
            part_ends[file] += 1;
        });
        Ok(Self { catalog, legacy, parts, part_ends })
    }

    pub(in crate::index) fn parts_of(&self, file: usize) -> &[PartPlace] {
        &self.parts[file.checked_sub(1).map_or(0, |before| self.part_ends[before])..self.part_ends[file]]
    }

    pub(in crate::index) fn part(&self, file: usize, leaf: usize, content: Content) -> Option<&PartPlace> {
        self.parts_of(file).iter().find(|part| (part.leaf, part.content) == (leaf, content))
    }

    pub(in crate::index) fn section(&self, id: SectionId) -> &Section {
        &self.catalog.segments[id.segment as usize].sections[id.section as usize]
    }

    pub(in crate::index) fn source_of(&self, id: SectionId) -> u64 {
        self.catalog.segments[id.segment as usize].source
    }

    pub(in crate::index) fn granules(&self, part: &PartPlace) -> &[Granule] {
        &self.section(part.section).granules[part.granules.clone()]
    }

    /// A part's granules that have some of these rows, with their numbers in their section.
    pub(in crate::index) fn granules_in(
        &self,
        part: &PartPlace,
        rows: &Range<u64>,
    ) -> impl Iterator<Item = (usize, &Granule)> {
        let granules = self.granules(part);
        let (first, end) = (granules.partition_point(|granule| granule.rows().end <= rows.start), rows.end);
        (part.granules.start + first..).zip(&granules[first..]).take_while(move |(_, granule)| granule.first_row < end)
    }

    /// How many of a file's row groups have rows that a part does not cover.
    pub(in crate::index) fn unindexed_chunks(&self, file: usize, part: &PartPlace) -> usize {
        let mut end = 0;
        let is_unindexed = |&&rows: &&u64| {
            end += rows;
            self.granules_in(part, &(end - rows..end)).map(|(_, granule)| granule.row_count).sum::<u64>() < rows
        };
        self.catalog.files[file].row_counts.iter().filter(is_unindexed).count()
    }

    pub(in crate::index) fn source_size(&self, source: u64) -> Option<u64> {
        let segments = self.catalog.segments.iter().map(|segment| (segment.source, segment.size));
        let mut sizes = segments.chain(self.legacy.iter().map(|directory| (directory.source, directory.size)));
        sizes.find_map(|(ours, size)| (ours == source).then_some(size))
    }
}

fn for_each_part(catalog: &Catalog, mut visit: impl FnMut(usize, PartPlace)) {
    for (sections, segment) in catalog.segments.iter().map(|segment| &segment.sections).zip(0..) {
        for (stored, section) in sections.iter().zip(0..) {
            let Some(content) = stored.content() else { continue };
            for (part, granules) in stored.parts() {
                let place =
                    PartPlace { content, leaf: part.leaf as usize, section: SectionId { segment, section }, granules };
                part.file.into_iter().for_each(|file| visit(file as usize, place.clone()));
            }
        }
    }
}
