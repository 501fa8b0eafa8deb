//! Reads the sidecars of format version 1, which hold a bloom filter for each row group.

mod blocks;
mod directory;
mod lookup;
mod stripes;

pub(super) use blocks::Blocks;
pub(super) use directory::Directory;
