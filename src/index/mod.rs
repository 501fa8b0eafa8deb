//! The sidecar index: filters for files that were written without them, and for text.
//!
//! An [`IndexBuilder`] makes one from the values that a host decodes. A prune reads it when given a [`Sidecar`].

mod arrow;
mod builder;
mod chunk;
mod directory;
mod lookup;
mod name;
mod pages;
mod reader;
mod stripes;

use std::fmt;

pub use builder::{DEFAULT_RATE, IndexBuilder};
pub use chunk::ChunkBuilder;
pub(crate) use directory::{Content, Directory};
pub(crate) use lookup::{Lookup, Query};
pub use name::sidecar_path;
pub(crate) use reader::DirectoryRead;
pub use reader::{Index, IndexedColumn};

use crate::footer::FileTags;

/// What a column's index serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum IndexKind {
    /// Equality, IN and list containment, for any type.
    Bloom,
    /// Whole words of text, and the patterns that bound a word on both sides.
    Tokens,
    /// Runs of three or more ASCII letters and digits anywhere in text, as in `LIKE '%needle%'`.
    Substrings,
}

impl fmt::Display for IndexKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bloom => "bloom",
            Self::Tokens => "tokens",
            Self::Substrings => "substrings",
        })
    }
}

/// Tells a prune that a file has a sidecar.
#[derive(Clone, Debug)]
pub struct Sidecar {
    /// The sidecar's size.
    pub size: u64,
    /// The tags that the Parquet file has now. `None` ignores tags, for data that was copied along with its
    /// index: then only the file's size and footer bind the two.
    pub file_tags: Option<FileTags>,
}
