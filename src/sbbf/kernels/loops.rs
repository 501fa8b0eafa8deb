//! Hashing, inserting and checking, for any back end.
//!
//! A batch is a pipeline of runs. A run is hashed, and its blocks are prefetched while the run before it is probed, so
//! the arithmetic of one hides the cache misses of the other.

use std::hint::black_box;
use std::{mem, ptr};

use super::backend::{Backend, GROUP, Group, Key, RUN, hash_each};
use crate::sbbf::block::{BLOCK_BYTES, Block, block_index};

/// The groups in a run. Their blocks are more than a core can have on the way from memory.
const DEPTH: usize = RUN / GROUP;

/// A filter of up to this many blocks stays in the nearest caches, where prefetching only costs.
const CACHED_BLOCKS: usize = (128 << 10) / BLOCK_BYTES;

/// A run whose blocks are known.
#[repr(align(64))]
struct Located {
    hashes: [Group<u64>; DEPTH],
    blocks: [Group<*mut Block>; DEPTH],
}

impl Located {
    #[inline(always)]
    fn new() -> Self {
        Self { hashes: [[0; GROUP]; DEPTH], blocks: [[ptr::null_mut(); GROUP]; DEPTH] }
    }

    #[inline(always)]
    fn locate<K: Key>(&mut self, backend: impl Backend, filter: *mut [Block], run: &[Group<K>]) {
        K::hash_run(backend, run.as_flattened(), self.hashes[..run.len()].as_flattened_mut());
        // As 32 bits, the count lets the compiler use the vector multiplication that every CPU has.
        let count = u64::from(filter.len() as u32);
        // Through memory, since the compiler would otherwise pick the hashes out of their vectors one by one.
        for (block, &hash) in self.blocks.as_flattened_mut().iter_mut().zip(black_box(&self.hashes).as_flattened()) {
            *block = filter.cast::<Block>().wrapping_add(block_index(hash, count) as usize);
        }
    }
}

#[inline(always)]
fn prefetch(backend: impl Backend, filter: *mut [Block], blocks: &Group<*mut Block>) {
    if filter.len() <= CACHED_BLOCKS {
        return;
    }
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

/// Evaluates `$probe` for each of `$groups` in turn, with its index, its hashes, and pointers to its blocks, which are
/// blocks of `$filter`. A closure in its place would be compiled without the entry point's instructions.
macro_rules! pipeline {
    ($backend:ident, $filter:expr, $groups:ident, |$index:pat_param, $hashes:ident, $blocks:ident| $probe:block) => {
        let filter: *mut [Block] = $filter;
        assert!(!filter.is_empty());
        if !$groups.is_empty() {
            let (mut current, mut next, mut waiting) = (&mut Located::new(), &mut Located::new(), 0);
            for first in (0..$groups.len() + DEPTH).step_by(DEPTH) {
                let ahead = $groups.get(first..).unwrap_or_default();
                let (run, later) = ahead.split_at(ahead.len().min(DEPTH));
                next.locate($backend, filter, run);
                for slot in 0..DEPTH {
                    if let Some(later) = later.get(slot) {
                        Key::prefetch($backend, later);
                    }
                    if slot < run.len() {
                        prefetch($backend, filter, &next.blocks[slot]);
                    }
                    if slot < waiting {
                        let $index = first - DEPTH + slot;
                        let ($hashes, $blocks) = (&current.hashes[slot], &current.blocks[slot]);
                        $probe
                    }
                }
                mem::swap(&mut current, &mut next);
                waiting = run.len();
            }
        }
    };
}

#[inline(always)]
pub(super) fn hash<K: Key>(backend: impl Backend, keys: &[K], hashes: &mut [u64]) {
    assert_eq!(keys.len(), hashes.len());
    let grouped = keys.len() / GROUP * GROUP;
    let mut later = keys.as_chunks().0.iter().skip(DEPTH);
    for (run, hashes) in keys[..grouped].chunks(RUN).zip(hashes[..grouped].chunks_mut(RUN)) {
        for group in later.by_ref().take(DEPTH) {
            Key::prefetch(backend, group);
        }
        K::hash_run(backend, run, hashes);
    }
    hash_each(&keys[grouped..], &mut hashes[grouped..]);
}

#[inline(always)]
pub(super) fn insert<K: Key>(backend: impl Backend, blocks: &mut [Block], keys: &[K]) {
    let (groups, rest) = keys.as_chunks();
    pipeline!(backend, ptr::from_mut(blocks), groups, |_, hashes, group| {
        for (&block, &hash) in group.iter().zip(hashes) {
            // SAFETY: it is one of `blocks`, which nothing else uses meanwhile.
            backend.insert(unsafe { &mut *block }, hash);
        }
    });
    for &key in rest {
        insert_one(backend, blocks, key);
    }
}

/// Writes all of `bitmap`, which has just the bytes for a bit a key. The bits after the last key are clear.
#[inline(always)]
pub(super) fn check<K: Key>(backend: impl Backend, blocks: &[Block], keys: &[K], bitmap: &mut [u8]) {
    assert_eq!(bitmap.len(), keys.len().div_ceil(8));
    let (groups, rest) = keys.as_chunks();
    let (group_bits, rest_bits) = bitmap.split_at_mut(groups.len() * GROUP / 8);
    let group_bits = group_bits.as_chunks_mut().0;
    pipeline!(backend, ptr::from_ref(blocks).cast_mut(), groups, |index, hashes, group| {
        // SAFETY: each points to one of `blocks`, and a reference has the layout of a pointer.
        let group = unsafe { &*ptr::from_ref(group).cast::<Group<&Block>>() };
        group_bits[index] = backend.contains_group(group, hashes).to_le_bytes();
    });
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
