//! Hashing, inserting and checking, for any back end.
//!
//! A batch is a pipeline. Each group of values is hashed, and its blocks are prefetched, a few groups before it is
//! probed, so the arithmetic of one group hides the cache misses of another.

use super::backend::{Backend, GROUP, Group, Key};
use crate::sbbf::block::{BLOCK_BYTES, Block, block_index};

/// The groups in flight. Their blocks are more than a core can have on the way from memory.
const DEPTH: usize = 4;

/// A filter of up to this many blocks stays in the nearest caches, where prefetching only costs.
const CACHED_BLOCKS: usize = (128 << 10) / BLOCK_BYTES;

/// A group whose blocks are known.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Located {
    hashes: Group<u64>,
    /// Where each block starts in the bitset.
    offsets: Group<usize>,
}

impl Located {
    #[inline(always)]
    fn locate(&mut self, backend: impl Backend, blocks: &[Block], hashes: Group<u64>) {
        self.hashes = hashes;
        // As 32 bits, the count lets the compiler use the vector multiplication that every CPU has.
        let count = u64::from(blocks.len() as u32);
        for (offset, &hash) in self.offsets.iter_mut().zip(&self.hashes) {
            *offset = block_index(hash, count) as usize * BLOCK_BYTES;
        }
        if blocks.len() > CACHED_BLOCKS {
            for block in self.blocks(blocks) {
                backend.prefetch(block);
            }
            // Half of the blocks of an unaligned bitset end in the next cache line.
            if !blocks.as_ptr().addr().is_multiple_of(BLOCK_BYTES) {
                for block in self.blocks(blocks) {
                    backend.prefetch(&block[BLOCK_BYTES - 1..]);
                }
            }
        }
    }

    /// The group's blocks. `blocks` is what it was located in, and is not empty.
    #[inline(always)]
    fn blocks<'a>(&self, blocks: &'a [Block]) -> Group<&'a Block> {
        // SAFETY: `block_index` is below the count, so each offset is the start of a block.
        std::array::from_fn(|i| unsafe { &*blocks.as_ptr().byte_add(self.offsets[i]) })
    }
}

/// Hashes a group, and asks for a later one. Strings are read in bursts, which the CPU's prefetcher follows badly.
#[inline(always)]
fn hash_group<K: Key>(backend: impl Backend, groups: &[Group<K>], index: usize) -> Group<u64> {
    if let Some(later) = groups.get(index + 2) {
        K::prefetch(backend, later);
    }
    K::hash_group(backend, &groups[index])
}

#[inline(always)]
pub(super) fn hash<K: Key>(backend: impl Backend, keys: &[K], hashes: &mut [u64]) {
    assert_eq!(keys.len(), hashes.len());
    let ((groups, rest), (hash_groups, rest_hashes)) = (keys.as_chunks(), hashes.as_chunks_mut());
    for (index, hashes) in hash_groups.iter_mut().enumerate() {
        *hashes = hash_group(backend, groups, index);
    }
    for (key, hash) in rest.iter().zip(rest_hashes) {
        *hash = key.hash();
    }
}

#[inline(always)]
pub(super) fn insert<K: Key>(backend: impl Backend, blocks: &mut [Block], keys: &[K]) {
    assert!(!blocks.is_empty());
    let (groups, rest) = keys.as_chunks();
    if !groups.is_empty() {
        let mut ring = [Located::default(); DEPTH];
        for step in 0..groups.len() + DEPTH {
            let slot = &mut ring[step % DEPTH];
            if step >= DEPTH {
                for (&offset, &hash) in slot.offsets.iter().zip(&slot.hashes) {
                    // SAFETY: as in `Located::blocks`.
                    backend.insert(unsafe { &mut *blocks.as_mut_ptr().byte_add(offset) }, hash);
                }
            }
            if step < groups.len() {
                slot.locate(backend, blocks, hash_group(backend, groups, step));
            }
        }
    }
    for &key in rest {
        insert_one(backend, blocks, key);
    }
}

/// Writes all of `bitmap`, which has just the bytes for a bit a key. The bits after the last key are clear.
#[inline(always)]
pub(super) fn check<K: Key>(backend: impl Backend, blocks: &[Block], keys: &[K], bitmap: &mut [u8]) {
    assert!(!blocks.is_empty() && bitmap.len() == keys.len().div_ceil(8));
    let (groups, rest) = keys.as_chunks();
    let (group_bits, rest_bits) = bitmap.split_at_mut(groups.len() * GROUP / 8);
    let group_bits = group_bits.as_chunks_mut().0;
    if !groups.is_empty() {
        let mut ring = [Located::default(); DEPTH];
        for step in 0..groups.len() + DEPTH {
            let slot = &mut ring[step % DEPTH];
            if let Some(bits) = group_bits.get_mut(step.wrapping_sub(DEPTH)) {
                *bits = backend.contains_group(slot.blocks(blocks), &slot.hashes).to_le_bytes();
            }
            if step < groups.len() {
                slot.locate(backend, blocks, hash_group(backend, groups, step));
            }
        }
    }
    rest_bits.fill(0);
    for (i, &key) in rest.iter().enumerate() {
        rest_bits[i / 8] |= u8::from(check_one(backend, blocks, key)) << (i % 8);
    }
}

#[inline(always)]
pub(super) fn insert_one(backend: impl Backend, blocks: &mut [Block], key: impl Key) {
    let hash = key.hash();
    backend.insert(&mut blocks[block_index(hash, blocks.len() as u64) as usize], hash);
}

#[inline(always)]
pub(super) fn check_one(backend: impl Backend, blocks: &[Block], key: impl Key) -> bool {
    let hash = key.hash();
    // With no way to panic, a C export needs no frame to catch one in.
    match blocks.get(block_index(hash, blocks.len() as u64) as usize) {
        Some(block) => backend.contains(block, hash),
        None => true,
    }
}
