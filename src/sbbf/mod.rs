//! The split-block bloom filter of the Parquet format.

pub(crate) mod header;

/// Bytes in a block: eight 32-bit words.
pub(crate) const BLOCK_BYTES: usize = 32;
