//! The head of a sidecar: which file it belongs to, and what its sections hold.
//!
//! The `Stored` structs are a stored format, described in `docs/formats.md`. Do not reorder or retype a field.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::IndexKind;
use super::pages::{self, Pages};
use super::stripes::{MAX_STRIPE_BITS, Stripes};
use crate::error::{ensure, error};
use crate::footer::{FileTags, Footer};
use crate::sbbf::BLOCK_BYTES;
use crate::stored::{self, Format};
use crate::{Result, limits, memory};

pub(super) const FORMAT: Format =
    Format { name: "index", magic: *b"PQSKIPIX", version: 1, max_body_bytes: limits::MAX_INDEX_DIRECTORY_BYTES };

/// What the hashes in a section are of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Content {
    Values,
    Tokens,
    Trigrams,
    Octagrams,
}

impl IndexKind {
    pub(super) fn contents(self) -> &'static [Content] {
        match self {
            Self::Bloom => &[Content::Values],
            Self::Tokens => &[Content::Tokens],
            Self::Substrings => &[Content::Trigrams, Content::Octagrams],
        }
    }
}

impl Content {
    pub(crate) fn kind(self) -> IndexKind {
        match self {
            Self::Values => IndexKind::Bloom,
            Self::Tokens => IndexKind::Tokens,
            Self::Trigrams | Self::Octagrams => IndexKind::Substrings,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredDirectory {
    pub(super) file_size: u64,
    pub(super) footer_hash: [u8; 8],
    pub(super) mtime_ms: Option<i64>,
    pub(super) etag: Option<String>,
    pub(super) salt: [u8; 4],
    /// Sorted by leaf and content.
    #[serde(deserialize_with = "list")]
    pub(super) sections: Vec<StoredSection>,
}

/// The filters of one leaf in all row groups.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredSection {
    pub(super) leaf: u32,
    pub(super) content: Content,
    /// The column's name, so that it can be indexed again after the file has changed.
    #[serde(deserialize_with = "list")]
    pub(super) path: Vec<String>,
    pub(super) rate: f64,
    pub(super) stripe_bits: u8,
    /// `None` for a chunk that is not indexed.
    #[serde(deserialize_with = "list")]
    pub(super) chunks: Vec<Option<StoredChunk>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct StoredChunk {
    /// The size of its filter, which is 0 if it has nothing to hold.
    pub(super) blocks: u32,
    /// Whether its text holds a letter that is not ASCII but folds to ASCII.
    pub(super) folds_to_ascii: bool,
}

/// Reads a list. Its items are larger in memory than stored, and serde's own `Vec` aborts if memory runs out.
fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut stored: A) -> Result<Vec<T>, A::Error> {
            let mut items = Vec::new();
            while let Some(item) = stored.next_element()? {
                memory::push(&mut items, item).map_err(de::Error::custom)?;
            }
            Ok(items)
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}

/// A directory whose sizes have been checked, with the layout that follows from them.
#[derive(Debug)]
pub(crate) struct Directory {
    pub(super) stored: StoredDirectory,
    /// For each section.
    pub(super) stripes: Vec<Stripes>,
    /// Where the first page starts.
    pages_start: u64,
}

impl Directory {
    pub(super) fn new(stored: StoredDirectory, pages_start: u64) -> Result<Self> {
        let is_sorted = stored.sections.is_sorted_by(|a, b| (a.leaf, a.content) < (b.leaf, b.content));
        ensure!(is_sorted, Corrupt, "the index's sections are out of order");
        let mut directory = Self { stripes: memory::with_capacity(stored.sections.len())?, stored, pages_start };
        for section in &directory.stored.sections {
            ensure!(section.stripe_bits <= MAX_STRIPE_BITS, Corrupt, "the index has too many stripes");
            ensure!(section.rate > 0.0 && section.rate < 1.0, Corrupt, "the index has a rate of {}", section.rate);
            limits::check("the number of row groups", section.chunks.len() as u64, limits::MAX_ROW_GROUPS)?;
            let mut counts = memory::with_capacity(section.chunks.len())?;
            counts.extend(section.chunks.iter().map(|chunk| chunk.map_or(0, |chunk| u64::from(chunk.blocks))));
            let stripes = Stripes::new(directory.block_count(), section.stripe_bits, counts)?;
            limits::check("the index's size", stripes.blocks().end * BLOCK_BYTES as u64, limits::MAX_INDEX_BYTES)?;
            directory.stripes.push(stripes);
        }
        Ok(directory)
    }

    /// Reads the frame that `bytes` start with, from a sidecar of `size` bytes.
    pub(super) fn decode(bytes: &[u8], size: u64) -> Result<Self> {
        let body = FORMAT.body(bytes)?;
        let directory = Self::new(stored::take(body)?.0, (stored::HEAD_BYTES + body.len()) as u64)?;
        let expected = directory.sidecar_bytes();
        ensure!(size == expected, Corrupt, "the index has {size} bytes, where its directory describes {expected}");
        Ok(directory)
    }

    pub(super) fn block_count(&self) -> u64 {
        self.stripes.last().map_or(0, |stripes| stripes.blocks().end)
    }

    pub(super) fn sidecar_bytes(&self) -> u64 {
        self.pages_start + pages::stored_bytes(self.block_count())
    }

    pub(super) fn salt(&self) -> u32 {
        u32::from_le_bytes(self.stored.salt)
    }

    pub(super) fn pages_holding(&self, source: u64, blocks: impl IntoIterator<Item = Range<u64>>) -> Pages {
        Pages::holding(blocks, source, self.pages_start, self.salt())
    }

    /// The section that holds this for a leaf.
    pub(super) fn find(&self, leaf: usize, content: Content) -> Option<usize> {
        self.stored
            .sections
            .binary_search_by_key(&(leaf, content), |section| (section.leaf as usize, section.content))
            .ok()
    }

    /// Checks that the index was built from this very file.
    pub(crate) fn check_current(&self, footer: &Footer, tags: Option<&FileTags>) -> Result<()> {
        let stale = |why: &str| Err(error!(InvalidState, "the index is stale: {why}"));
        let stored = &self.stored;
        if stored.file_size != footer.file_size()
            || stored.footer_hash != footer.hash().to_le_bytes()
            || stored.sections.iter().any(|section| section.chunks.len() != footer.row_group_count())
        {
            return stale("the file's size or footer has changed");
        }
        let Some(tags) = tags else { return Ok(()) };
        match tags.same_version(&FileTags { mtime_ms: stored.mtime_ms, etag: stored.etag.clone() }) {
            Some(true) => Ok(()),
            Some(false) => stale("the file's modification time or ETag has changed"),
            None => stale("it has neither a modification time nor an ETag in common with the file"),
        }
    }
}
