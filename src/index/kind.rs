//! The kinds of index that a user asks for, and the sections that each is stored as.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::Analyzer;

/// The usual false-positive rate of an index of values. A list of 1,000 absent keys keeps one granule in 1,000.
pub const DEFAULT_RATE: f64 = 1e-6;
const DEFAULT_TOKEN_RATE: f64 = 1e-4;

/// What a column's index serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum IndexKind {
    /// Equality, IN and list containment, for any type.
    Bloom,
    /// Whole words of text, and the patterns that bound a word on both sides.
    Tokens,
    /// Any three or more bytes of text in a row, as in `LIKE '%needle%'`.
    Substrings,
    /// Ranges and tests for null, by the true bounds and null count of each granule. It has no use for a rate.
    Bounds,
}

impl IndexKind {
    pub(super) const ALL: [Self; 4] = [Self::Bloom, Self::Tokens, Self::Substrings, Self::Bounds];

    /// The false-positive rate, for one key and one granule, that suits this kind.
    pub fn default_rate(self) -> f64 {
        match self {
            Self::Bloom | Self::Bounds => DEFAULT_RATE,
            Self::Tokens => DEFAULT_TOKEN_RATE,
            Self::Substrings => Analyzer::Trigrams.rate().unwrap_or(DEFAULT_TOKEN_RATE),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Bloom => "bloom",
            Self::Tokens => "tokens",
            Self::Substrings => "substrings",
            Self::Bounds => "bounds",
        }
    }

    pub(super) fn contents(self) -> &'static [Content] {
        match self {
            Self::Bloom => &[Content::Values],
            Self::Tokens => &[Content::Tokens],
            Self::Substrings => &[Content::Trigrams, Content::Hexagrams],
            Self::Bounds => &[Content::Bounds],
        }
    }
}

impl fmt::Display for IndexKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One kind of index of one leaf of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct IndexedColumn {
    /// Its leaf in the file that was indexed.
    pub leaf: usize,
    /// The path by which a predicate names it.
    pub path: Vec<String>,
    /// What it serves.
    pub kind: IndexKind,
    /// The false-positive rate that it was built for.
    pub rate: f64,
    /// Its size. Within a table's index, that is an estimate of the file's share.
    pub bytes: u64,
    /// How many of its chunks are not indexed, and so are always kept.
    pub unindexed_chunks: usize,
}

/// What a section holds. A segment stores its [name](Self::name); only tasks and reports carry its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Content {
    Values,
    Tokens,
    Trigrams,
    Hexagrams,
    Bounds,
    Pages,
}

impl Content {
    pub(super) const TEXT: [Self; 3] = [Self::Tokens, Self::Trigrams, Self::Hexagrams];

    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Values, Self::Bounds, Self::Pages].into_iter().chain(Self::TEXT).find(|content| content.name() == name)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Values => "values",
            Self::Tokens => "tokens",
            Self::Trigrams => "trigrams",
            Self::Hexagrams => "hexagrams",
            Self::Bounds => "bounds",
            Self::Pages => "pages",
        }
    }

    pub(super) fn version(self) -> u32 {
        self.analyzer().map_or(1, Analyzer::version)
    }

    pub(super) fn analyzer(self) -> Option<Analyzer> {
        match self {
            Self::Tokens => Some(Analyzer::Tokens),
            Self::Trigrams => Some(Analyzer::Trigrams),
            Self::Hexagrams => Some(Analyzer::Hexagrams),
            Self::Values | Self::Bounds | Self::Pages => None,
        }
    }

    /// Whether its blocks are buckets of keys. Otherwise each is the record of one row group.
    pub(super) fn has_keys(self) -> bool {
        !matches!(self, Self::Bounds | Self::Pages)
    }

    pub(super) fn kind(self) -> Option<IndexKind> {
        IndexKind::ALL.into_iter().find(|kind| kind.contents().contains(&self))
    }

    /// The rate of its keys in a column of this `rate`. A needle has several hexagrams, so theirs is always poor.
    pub(super) fn key_rate(self, rate: f64) -> f64 {
        Analyzer::Hexagrams.rate().filter(|_| self == Self::Hexagrams).unwrap_or(rate)
    }
}
