//! What an index holds and where: a segment's head describes that segment, and a manifest all of a table's.
//!
//! The structs here are a stored format, described in `docs/index-format.md`. Do not reorder or retype a field.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::block::BlockPlace;
use super::coding::{Class, MAX_BUCKET_BITS, Universe, classes_of};
use super::kind::{Content, IndexKind};
use super::lists::{bytes, list};
use super::wanted::WantedColumn;
use crate::error::{ensure, error};
use crate::footer::{FileTags, Schema, SchemaPool};
use crate::{Result, limits, memory, push, stored};

pub(super) const MAX_BLOCK_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Catalog {
    /// These are stored ahead of the rest.
    #[serde(skip)]
    pub(super) schemas: Vec<Arc<Schema>>,
    #[serde(deserialize_with = "list")]
    pub(super) columns: Vec<StoredColumn>,
    /// Sorted by name.
    #[serde(deserialize_with = "list")]
    pub(super) files: Vec<FileRecord>,
    #[serde(deserialize_with = "list")]
    pub(super) segments: Vec<Segment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredColumn {
    #[serde(deserialize_with = "list")]
    path: Vec<String>,
    kind: String,
    rate: f64,
}

/// One version of one Parquet file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct FileRecord {
    #[serde(with = "bytes")]
    pub(super) name: Vec<u8>,
    pub(super) size: u64,
    #[serde(with = "StoredTags")]
    pub(super) tags: FileTags,
    pub(super) footer_hash: [u8; 8],
    pub(super) schema: u32,
    #[serde(deserialize_with = "list")]
    pub(super) row_counts: Vec<u64>,
    #[serde(deserialize_with = "list")]
    pub(super) leaves: Vec<ReadLeaf>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FileTags")]
pub(super) struct StoredTags {
    mtime_ms: Option<i64>,
    etag: Option<String>,
}

/// What reading a leaf's values showed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ReadLeaf {
    pub(super) leaf: u32,
    /// Of its chunks' stored bytes, if the host showed them all.
    pub(super) data_hash: Option<[u8; 8]>,
    /// The row groups whose statistics the values contradict, sorted.
    #[serde(deserialize_with = "list")]
    pub(super) wrong_statistics: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Segment {
    /// A segment's own head has zeros for these first three.
    pub(super) source: u64,
    pub(super) size: u64,
    /// Of all that follows the body.
    pub(super) tail_checksum: [u8; 4],
    pub(super) body_end: u64,
    #[serde(deserialize_with = "list")]
    pub(super) sections: Vec<Section>,
}

/// What one analyzer made of one column, in any number of files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Section {
    pub(super) analyzer: String,
    pub(super) version: u32,
    #[serde(deserialize_with = "list")]
    pub(super) path: Vec<String>,
    pub(super) rate: f64,
    #[serde(deserialize_with = "list")]
    pub(super) parts: Vec<Part>,
    #[serde(deserialize_with = "list")]
    pub(super) granules: Vec<Granule>,
    /// How many pairs of a slot and a granule it holds.
    pub(super) cells: u64,
    /// Where its first block starts.
    pub(super) offset: u64,
    #[serde(deserialize_with = "list")]
    pub(super) blocks: Vec<Block>,
}

/// A section's granules of one leaf of one file. Rows that none of them covers are not indexed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Part {
    /// `None` once the file has changed or gone.
    pub(super) file: Option<u32>,
    pub(super) leaf: u32,
    /// Its granules start where the previous part's end.
    pub(super) granules_end: u32,
}

/// A run of rows in one row group.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Granule {
    pub(super) first_row: u64,
    pub(super) row_count: u64,
    pub(super) universe: Universe,
    /// Whether its text has a character whose other cases the analyzer did not know.
    pub(super) has_unknown_case: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Block {
    pub(super) end: u64,
    pub(super) checksum: [u8; 4],
}

impl Granule {
    pub(super) fn of_rows(first_row: u64, row_count: u64) -> Self {
        Self { first_row, row_count, ..Self::default() }
    }

    pub(super) fn rows(&self) -> Range<u64> {
        self.first_row..self.first_row + self.row_count
    }
}

impl FileRecord {
    pub(super) fn leaf(&self, leaf: usize) -> Option<&ReadLeaf> {
        self.leaves.iter().find(|read| read.leaf as usize == leaf)
    }
}

impl Section {
    /// What it holds, if this release reads that.
    pub(super) fn content(&self) -> Option<Content> {
        Content::named(&self.analyzer).filter(|content| content.version() == self.version)
    }

    /// Each part, with the numbers of its granules.
    pub(super) fn parts(&self) -> impl Iterator<Item = (Part, Range<usize>)> {
        let mut start = 0;
        self.parts.iter().map(move |&part| {
            let end = part.granules_end as usize;
            (part, std::mem::replace(&mut start, end)..end)
        })
    }

    pub(super) fn block(&self, source: u64, block: usize) -> BlockPlace {
        let offset = block.checked_sub(1).map_or(self.offset, |before| self.blocks[before].end);
        let Block { end, checksum } = self.blocks[block];
        BlockPlace { range: push::Range::between(source, offset, end), checksum }
    }

    pub(super) fn block_places(&self, source: u64) -> impl Iterator<Item = BlockPlace> {
        (0..self.blocks.len()).map(move |block| self.block(source, block))
    }

    pub(super) fn bucket_bits(&self) -> u32 {
        self.blocks.len().ilog2()
    }

    pub(super) fn classes(&self) -> Vec<Class> {
        classes_of(self.granules.iter().map(|granule| granule.universe))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.blocks.last().map_or(0, |last| last.end - self.offset)
    }

    /// About how many of its bytes are those of `granules`, which are some of its own.
    pub(super) fn bytes_of(&self, granules: usize) -> u64 {
        (u128::from(self.bytes()) * granules as u128 / self.granules.len().max(1) as u128) as u64
    }

    pub(super) fn live_bytes(&self) -> u64 {
        self.bytes_of(self.parts().filter(|(part, _)| part.file.is_some()).map(|(_, granules)| granules.len()).sum())
    }
}

impl Catalog {
    pub(super) fn append_to(&self, out: &mut Vec<u8>) -> Result<()> {
        stored::append(out, &self.schemas.len())?;
        self.schemas.iter().try_for_each(|schema| stored::append(out, &schema.source()))?;
        stored::append(out, self)
    }

    /// Reads and checks a catalog, and gives the bytes that follow it.
    pub(super) fn take(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let (count, mut rest): (usize, _) = stored::take(bytes)?;
        let (mut schemas, mut pool) = (Vec::new(), SchemaPool::default());
        for _ in 0..count {
            let source;
            (source, rest) = stored::take(rest)?;
            memory::push(&mut schemas, pool.share(source)?)?;
        }
        let (catalog, rest): (Self, _) = stored::take(rest)?;
        let catalog = Self { schemas, ..catalog };
        catalog.check()?;
        Ok((catalog, rest))
    }

    /// Checks all that the rest of this module takes for granted.
    fn check(&self) -> Result<()> {
        ensure!(self.files.is_sorted_by(|a, b| a.name < b.name), Corrupt, "the index's files are out of order");
        let mut row_counts = memory::with_capacity(self.files.len())?;
        for file in &self.files {
            ensure!((file.schema as usize) < self.schemas.len(), Corrupt, "a file of the index has no schema");
            limits::check("the number of row groups", file.row_counts.len() as u64, limits::MAX_ROW_GROUPS)?;
            let rows = file.row_counts.iter().fold(0u64, |sum, &rows| sum.saturating_add(rows));
            ensure!(i64::try_from(rows).is_ok(), Corrupt, "the index's row counts overflow");
            row_counts.push(rows);
        }
        for segment in &self.segments {
            for section in &segment.sections {
                let is_sound = has_sound_blocks(section, segment) && self.has_sound_parts(section, &row_counts);
                ensure!(is_sound, Corrupt, "the index's description of a section is not valid");
            }
        }
        Ok(())
    }

    fn has_sound_parts(&self, section: &Section, row_counts: &[u64]) -> bool {
        let is_pages = section.analyzer == Content::Pages.name();
        let is_sound = |(part, granules): (Part, Range<usize>)| {
            let granules = section.granules.get(granules)?;
            let end = granules.iter().try_fold(0, |end, granule| {
                granule.first_row.checked_add(granule.row_count).filter(|_| granule.first_row >= end)
            })?;
            let Some(file) = part.file.map(|file| file as usize) else { return Some(true) };
            Some(
                end <= *row_counts.get(file)? && (is_pages || (part.leaf as usize) < self.schema_of(file).leaf_count()),
            )
        };
        section.parts().all(|part| is_sound(part) == Some(true))
            && section.parts.last().map_or(0, |last| last.granules_end as usize) == section.granules.len()
    }

    pub(super) fn schema_of(&self, file: usize) -> &Arc<Schema> {
        &self.schemas[self.files[file].schema as usize]
    }

    pub(super) fn find(&self, name: &[u8]) -> Option<usize> {
        self.files.binary_search_by(|file| file.name[..].cmp(name)).ok()
    }

    pub(super) fn sections(&self) -> impl Iterator<Item = &Section> {
        self.segments.iter().flat_map(|segment| &segment.sections)
    }

    /// The columns that it remembers, but for those of a kind that this release does not know.
    pub(super) fn wanted_columns(&self) -> Vec<WantedColumn> {
        let wanted = |column: &StoredColumn| {
            let kind = IndexKind::ALL.into_iter().find(|kind| kind.name() == column.kind)?;
            WantedColumn::new(&column.path, kind, Some(column.rate)).ok()
        };
        self.columns.iter().filter_map(wanted).collect()
    }

    /// Refuses a catalog that holds what a later release added, which a refresh would lose.
    pub(super) fn check_is_ours(&self) -> Result<()> {
        let is_newer =
            |section: &&Section| Content::named(&section.analyzer).is_none_or(|ours| ours.version() < section.version);
        let is_unknown = |column: &&StoredColumn| IndexKind::ALL.iter().all(|kind| kind.name() != column.kind);
        let newer = self.sections().find(is_newer).map(|section| &section.analyzer);
        match newer.or(self.columns.iter().find(is_unknown).map(|column| &column.kind)) {
            Some(name) => Err(error!(Unsupported, "a later release wrote the index's {name}, so it is not replaced")),
            None => Ok(()),
        }
    }

    /// Adds another catalog's files after its own, and gives the number of the first. [`Self::select`] sorts them in.
    pub(super) fn append_files(&mut self, schemas: &[Arc<Schema>], files: &[FileRecord]) -> u32 {
        let (first_file, first_schema) = (self.files.len() as u32, self.schemas.len() as u32);
        self.schemas.extend_from_slice(schemas);
        self.files.extend(files.iter().map(|file| FileRecord { schema: first_schema + file.schema, ..file.clone() }));
        first_file
    }

    /// A catalog of some of these files, and of segments whose parts have this one's numbers. The parts of other
    /// files die.
    pub(super) fn select(&self, mut files: Vec<u32>, mut segments: Vec<Segment>) -> Self {
        files.sort_by_key(|&file| &self.files[file as usize].name);
        files.dedup();
        let numbers: HashMap<_, _> = files.iter().copied().zip(0..).collect();
        for part in segments.iter_mut().flat_map(|segment| &mut segment.sections).flat_map(|section| &mut section.parts)
        {
            part.file = part.file.and_then(|file| numbers.get(&file).copied());
        }
        let (mut schemas, mut by_number, mut by_source) = (Vec::new(), HashMap::new(), HashMap::new());
        let renumber = |file: u32| {
            let (record, schema) = (&self.files[file as usize], self.schema_of(file as usize));
            let schema = *by_number.entry(record.schema).or_insert_with(|| {
                *by_source.entry(schema.source()).or_insert_with(|| {
                    schemas.push(schema.clone());
                    schemas.len() as u32 - 1
                })
            });
            FileRecord { schema, ..record.clone() }
        };
        let files = files.into_iter().map(renumber).collect();
        Self { schemas, columns: self.columns.clone(), files, segments }
    }
}

fn has_sound_blocks(section: &Section, segment: &Segment) -> bool {
    let end = section.blocks.iter().try_fold(section.offset, |start, block| {
        block.end.checked_sub(start).filter(|&size| size <= MAX_BLOCK_BYTES).map(|_| block.end)
    });
    let count = section.blocks.len();
    end.is_some_and(|end| end <= segment.body_end)
        && match section.content() {
            Some(content) if content.has_keys() => {
                count.is_power_of_two()
                    && count <= 1 << MAX_BUCKET_BITS
                    && section.granules.iter().all(|granule| granule.universe.is_valid())
            }
            Some(_) => count == section.granules.len(),
            None => true,
        }
}

impl From<&WantedColumn> for StoredColumn {
    fn from(column: &WantedColumn) -> Self {
        Self { path: column.path.clone(), kind: column.kind.name().into(), rate: column.rate }
    }
}
