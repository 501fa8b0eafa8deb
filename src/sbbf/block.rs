//! The format's definition of a filter: which block a value belongs to, and which bits of it the value sets.

use xxhash_rust::xxh64::xxh64;

/// Bytes in a block: eight 32-bit words.
pub(crate) const BLOCK_BYTES: usize = 32;

/// Eight little-endian words, at any alignment.
pub(crate) type Block = [u8; BLOCK_BYTES];

/// The multiplier for each word of a block.
pub(super) const SALT: [u32; 8] =
    [0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31];

/// The hash of a value's PLAIN bytes.
#[inline]
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    xxh64(bytes, 0)
}

/// The block that `hash` belongs to. It is below `block_count`, which is from 1 to 2^32.
#[inline]
pub(crate) fn block_index(hash: u64, block_count: u64) -> u64 {
    ((hash >> 32) * block_count) >> 32
}

/// The number of the bit that `hash` sets in the word with this `salt`.
#[inline]
fn bit(hash: u64, salt: u32) -> u32 {
    (hash as u32).wrapping_mul(salt) >> 27
}

/// Whether all eight bits of `hash` are set.
#[inline]
pub(crate) fn block_contains(block: &Block, hash: u64) -> bool {
    let words = block.as_chunks().0.iter().zip(SALT);
    words.fold(1, |all, (&word, salt)| all & (u32::from_le_bytes(word) >> bit(hash, salt))) != 0
}

/// Sets the eight bits of `hash`.
#[inline]
pub(super) fn block_insert(block: &mut Block, hash: u64) {
    for (word, salt) in block.as_chunks_mut().0.iter_mut().zip(SALT) {
        *word = (u32::from_le_bytes(*word) | 1 << bit(hash, salt)).to_le_bytes();
    }
}
