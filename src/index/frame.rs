//! What surrounds a catalog in a segment and in a manifest, and the names of those files.
//!
//! A segment is written as a stream, so its head comes last. It starts with an empty frame, by which any release can
//! tell what it is.

use std::hash::{BuildHasher, RandomState};

use super::block::{BlockPlace, checksum};
use super::catalog::{Catalog, Segment};
use crate::error::ensure;
use crate::push::Range;
use crate::stored::{Format, HEAD_BYTES};
use crate::{Result, limits, memory};

pub(super) const SEGMENT: Format =
    Format { name: "index", magic: *b"PQSKIPIX", version: 2, max_body_bytes: limits::MAX_INDEX_DIRECTORY_BYTES };
const MANIFEST: Format =
    Format { name: "index manifest", magic: *b"PQSKIPMF", version: 1, max_body_bytes: MAX_MANIFEST_BYTES };

/// Bytes in a table's manifest.
pub const MAX_MANIFEST_BYTES: u64 = 4 << 30;
/// The name of the manifest in a table's index folder.
pub const MANIFEST_NAME: &str = "_manifest";
/// The segments of tables are the sources from here on. Each has a random number, so no two tables share one.
pub const FIRST_SEGMENT_SOURCE: u64 = 1 << 62;

/// The length of the head's frame, and the magic.
const TRAILER_BYTES: usize = 16;

/// Checks, by its first 24 bytes, that a file is a sidecar or a manifest that this release may replace.
///
/// The error is [`Unsupported`](crate::ErrorKind::Unsupported) if a later release wrote it, and otherwise
/// [`Corrupt`](crate::ErrorKind::Corrupt).
pub fn recognize(head: &[u8]) -> Result<()> {
    if head.starts_with(&MANIFEST.magic) { MANIFEST } else { SEGMENT }.version_of(head).map(|_| ())
}

/// The name, in its table's index folder, of the segment that is this source.
pub fn segment_name(source: u64) -> Option<String> {
    (source >= FIRST_SEGMENT_SOURCE).then(|| format!("_{source:016x}.segment"))
}

/// The source of the segment with this name.
pub(super) fn segment_source(name: &str) -> Option<u64> {
    let source = u64::from_str_radix(name.strip_prefix('_')?.strip_suffix(".segment")?, 16).ok()?;
    (segment_name(source)? == name).then_some(source)
}

pub(super) fn new_segment_source() -> u64 {
    FIRST_SEGMENT_SOURCE | RandomState::new().hash_one(()) >> 2
}

/// A segment of a table's index, or the sidecar that a task replaces.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SegmentFile {
    /// Its number in the ranges that a decoder asks for.
    pub source: u64,
    /// Its name in the index's folder. A sidecar's is empty.
    pub name: String,
    /// Its size.
    pub size: u64,
}

impl Segment {
    pub(super) fn file(&self) -> SegmentFile {
        SegmentFile { source: self.source, name: segment_name(self.source).unwrap_or_default(), size: self.size }
    }

    /// Every block of the file that is still in use, its two ends included.
    pub(super) fn block_places(&self) -> Result<Vec<BlockPlace>> {
        let place = |start, end, checksum| BlockPlace { range: Range::between(self.source, start, end), checksum };
        let mut places = vec![place(0, HEAD_BYTES as u64, checksum(&preamble()?))];
        places.extend(self.sections.iter().flat_map(|section| section.block_places(self.source)));
        places.push(place(self.body_end, self.size, self.tail_checksum));
        Ok(places)
    }
}

pub(super) fn preamble() -> Result<Vec<u8>> {
    SEGMENT.frame(|_| Ok(()))
}

/// What follows the body of the segment that `head` describes.
pub(super) fn tail(head: &Catalog) -> Result<Vec<u8>> {
    let mut tail = SEGMENT.frame(|body| head.append_to(body))?;
    let trailer = [(tail.len() as u64).to_le_bytes(), SEGMENT.magic];
    memory::extend(&mut tail, trailer.as_flattened())?;
    Ok(tail)
}

/// The length of the tail of a segment that ends with these bytes, if they are a segment's.
pub(super) fn tail_length(end: &[u8]) -> Option<u64> {
    let length = u64::from_le_bytes(*end.strip_suffix(&SEGMENT.magic)?.last_chunk()?);
    length.checked_add(TRAILER_BYTES as u64).filter(|_| length <= SEGMENT.max_body_bytes + HEAD_BYTES as u64)
}

/// The head of the segment of `size` bytes that has this tail.
pub(super) fn read_tail(tail: &[u8], source: u64, size: u64) -> Result<Catalog> {
    let (mut head, _) = Catalog::take(SEGMENT.body(tail)?)?;
    let body_end = size - tail.len() as u64;
    let is_whole = matches!(&head.segments[..], [only] if only.body_end == body_end);
    ensure!(is_whole, Corrupt, "the index has {size} bytes, which is not what its head describes");
    let segment = &mut head.segments[0];
    (segment.source, segment.size, segment.tail_checksum) = (source, size, checksum(tail));
    Ok(head)
}

pub(super) fn manifest(catalog: &Catalog) -> Result<Vec<u8>> {
    MANIFEST.frame(|body| catalog.append_to(body))
}

pub(super) fn read_manifest(manifest: &[u8]) -> Result<Catalog> {
    let (catalog, _) = Catalog::take(MANIFEST.body(manifest)?)?;
    for Segment { source, size, body_end, .. } in &catalog.segments {
        let tail_bytes = size.checked_sub(*body_end).filter(|&bytes| bytes <= 2 * SEGMENT.max_body_bytes);
        let is_valid = *source >= FIRST_SEGMENT_SOURCE && *body_end >= HEAD_BYTES as u64 && tail_bytes.is_some();
        ensure!(is_valid, Corrupt, "the index manifest describes a segment that cannot exist");
    }
    Ok(catalog)
}
