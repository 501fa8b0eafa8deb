//! Hashing, inserting and checking, for any back end.
//!
//! Inserting and checking are a pipeline. The blocks of a run of hashes are found, and prefetched while the run before
//! it is probed, so the arithmetic of one hides the cache misses of the other.

use std::hint::black_box;
use std::{mem, ptr};

use super::backend::{Backend, GROUP, Group, Key, RUN, hash_each};
use crate::sbbf::block::{BLOCK_BYTES, Block, block_index};

/// The groups in a run. Their blocks are more than a core can have on the way from memory.
const DEPTH: usize = RUN / GROUP;

/// A filter of up to this many blocks stays in the nearest caches, where prefetching only costs.
const CACHED_BLOCKS: usize = (128 << 10) / BLOCK_BYTES;

/// The blocks of a run of hashes.
#[repr(align(64))]
struct Located([Group<*mut Block>; DEPTH]);

impl Located {
    const NOWHERE: Self = Self([[ptr::null_mut(); GROUP]; DEPTH]);

    #[inline(always)]
    fn locate(&mut self, filter: *mut [Block], run: &[Group<u64>]) {
        // As 32 bits, the count lets the compiler use the vector multiplication that every CPU has.
        let count = u64::from(filter.len() as u32);
        for (blocks, hashes) in self.0.iter_mut().zip(run) {
            *blocks = hashes.map(|hash| filter.cast::<Block>().wrapping_add(block_index(hash, count) as usize));
        }
    }
}

#[inline(always)]
fn prefetch(backend: impl Backend, filter: *mut [Block], blocks: &Group<*mut Block>) {
    for block in blocks {
        backend.prefetch(block.cast());
    }
    // Half of the blocks of an unaligned bitset end in the next cache line.
    if !filter.addr().is_multiple_of(BLOCK_BYTES) {
        for block in black_box(blocks) {
            backend.prefetch(block.cast::<u8>().wrapping_add(BLOCK_BYTES - 1));
        }
    }
}

/// Evaluates `$probe` for each of `$groups` of hashes in turn, with its index and pointers to its blocks, which are
/// blocks of `$filter`. A closure in its place would be compiled without the entry point's instructions.
macro_rules! pipeline {
    ($backend:ident, $filter:expr, $groups:ident, |$index:ident, $blocks:ident| $probe:block) => {
        let filter: *mut [Block] = $filter;
        assert!(!filter.is_empty());
        let mut runs = [Located::NOWHERE; 2];
        let [mut current, mut next] = runs.each_mut();
        let mut waiting = 0;
        for first in (0..$groups.len() + DEPTH).step_by(DEPTH) {
            let ahead = $groups.get(first..).unwrap_or_default();
            next.locate(filter, ahead);
            for slot in 0..DEPTH {
                if let Some(later) = ahead.get(DEPTH + slot) {
                    u64::prefetch($backend, later);
                }
                if slot < ahead.len() && filter.len() > CACHED_BLOCKS {
                    prefetch($backend, filter, &next.0[slot]);
                }
                if slot < waiting {
                    let ($index, $blocks) = (first - DEPTH + slot, &current.0[slot]);
                    $probe
                }
            }
            mem::swap(&mut current, &mut next);
            waiting = ahead.len();
        }
    };
}

#[inline(always)]
pub(super) fn hash<K: Key>(backend: impl Backend, keys: &[K], hashes: &mut [u64]) {
    assert_eq!(keys.len(), hashes.len());
    let ((groups, rest), (hash_groups, rest_hashes)) = (keys.as_chunks(), hashes.as_chunks_mut::<GROUP>());
    for (index, (run, hashes)) in groups.chunks(DEPTH).zip(hash_groups.chunks_mut(DEPTH)).enumerate() {
        for later in groups.iter().skip((index + 1) * DEPTH).take(DEPTH) {
            K::prefetch(backend, later);
        }
        K::hash_run(backend, run.as_flattened(), hashes.as_flattened_mut());
    }
    hash_each(rest, rest_hashes);
}

#[inline(always)]
pub(super) fn insert_hashes(backend: impl Backend, blocks: &mut [Block], hashes: &[u64]) {
    let (groups, rest) = hashes.as_chunks();
    pipeline!(backend, ptr::from_mut(blocks), groups, |index, group| {
        for (&block, &hash) in group.iter().zip(&groups[index]) {
            // SAFETY: it is one of `blocks`, which nothing else uses meanwhile.
            backend.insert(unsafe { &mut *block }, hash);
        }
    });
    for &hash in rest {
        insert_one(backend, blocks, hash);
    }
}

/// Writes all of `bitmap`, which has just the bytes for a bit a hash. The bits after the last are clear.
#[inline(always)]
pub(super) fn check_hashes(backend: impl Backend, blocks: &[Block], hashes: &[u64], bitmap: &mut [u8]) {
    assert_eq!(bitmap.len(), hashes.len().div_ceil(8));
    let (groups, rest) = hashes.as_chunks();
    let (group_bits, rest_bits) = bitmap.split_at_mut(groups.len() * GROUP / 8);
    let group_bits = group_bits.as_chunks_mut().0;
    pipeline!(backend, ptr::from_ref(blocks).cast_mut(), groups, |index, group| {
        // SAFETY: each points to one of `blocks`, and a reference has the layout of a pointer.
        let group = unsafe { &*ptr::from_ref(group).cast::<Group<&Block>>() };
        group_bits[index] = backend.contains_group(group, &groups[index]).to_le_bytes();
    });
    rest_bits.fill(0);
    for (i, &hash) in rest.iter().enumerate() {
        rest_bits[i / 8] |= u8::from(check_one(backend, blocks, hash)) << (i % 8);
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
