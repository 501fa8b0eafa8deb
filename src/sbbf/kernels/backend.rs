//! What the loops need of a CPU, and of a value.

use std::array;

use half::f16;

use super::xxh64;
use crate::sbbf::block::{Block, hash};

/// The values that go through a back end side by side.
pub(super) const GROUP: usize = 16;

const CACHE_LINE: usize = 64;

pub(super) type Group<T> = [T; GROUP];

/// One CPU's instructions. Holding a value proves that the CPU has them.
pub(in crate::sbbf) trait Backend: Copy {
    /// Whether all eight bits of `hash` are set.
    fn contains(self, block: &Block, hash: u64) -> bool;

    /// Sets the eight bits of `hash`.
    fn insert(self, block: &mut Block, hash: u64);

    /// Starts to bring the first of `bytes` into the cache.
    fn prefetch(self, bytes: &[u8]);

    /// Bit `i` says whether block `i` contains hash `i`.
    #[inline(always)]
    fn contains_group(self, blocks: Group<&Block>, hashes: &Group<u64>) -> u16 {
        let mut bits = 0;
        for i in 0..GROUP {
            bits |= u16::from(self.contains(blocks[i], hashes[i])) << i;
        }
        bits
    }

    #[inline(always)]
    fn hash_i32s(self, values: &Group<i32>) -> Group<u64> {
        hash_each(values)
    }

    #[inline(always)]
    fn hash_i64s(self, values: &Group<i64>) -> Group<u64> {
        hash_each(values)
    }

    #[inline(always)]
    fn hash_slices(self, values: &Group<&[u8]>) -> Group<u64> {
        hash_each(values)
    }
}

#[inline(always)]
pub(super) fn hash_each(keys: &Group<impl Key>) -> Group<u64> {
    array::from_fn(|i| keys[i].hash())
}

/// What a filter holds: a value, hashed as its PLAIN bytes, or a `u64`, which is a hash already.
pub(in crate::sbbf) trait Key: Copy {
    fn hash(self) -> u64;

    #[inline(always)]
    fn hash_group(_: impl Backend, keys: &Group<Self>) -> Group<u64> {
        hash_each(keys)
    }

    /// Starts to bring what the keys point to into the cache.
    #[inline(always)]
    fn prefetch(_: impl Backend, _: &Group<Self>) {}
}

impl Key for u64 {
    #[inline(always)]
    fn hash(self) -> u64 {
        self
    }
}

impl Key for f16 {
    #[inline(always)]
    fn hash(self) -> u64 {
        hash(&self.to_le_bytes())
    }
}

macro_rules! numbers {
    ($($type:ty: $bits:ty, $one:ident, $group:ident;)*) => {$(
        impl Key for $type {
            #[inline(always)]
            fn hash(self) -> u64 {
                xxh64::$one(<$bits>::from_ne_bytes(self.to_ne_bytes()) as u64)
            }

            #[inline(always)]
            fn hash_group(backend: impl Backend, keys: &Group<Self>) -> Group<u64> {
                backend.$group(&array::from_fn(|i| <$bits>::from_ne_bytes(keys[i].to_ne_bytes())))
            }
        }
    )*};
}

numbers! {
    i32: i32, of_four_bytes, hash_i32s;
    f32: i32, of_four_bytes, hash_i32s;
    i64: i64, of_eight_bytes, hash_i64s;
    f64: i64, of_eight_bytes, hash_i64s;
}

impl Key for &[u8] {
    #[inline(always)]
    fn hash(self) -> u64 {
        hash(self)
    }

    #[inline(always)]
    fn hash_group(backend: impl Backend, keys: &Group<Self>) -> Group<u64> {
        backend.hash_slices(keys)
    }

    #[inline(always)]
    fn prefetch(backend: impl Backend, keys: &Group<Self>) {
        // The CPU's own prefetcher follows long values well, and this would upset it. The first stands for the group.
        if keys[0].len() < 2 * CACHE_LINE {
            for key in keys {
                backend.prefetch(key);
                backend.prefetch(&key[key.len().min(CACHE_LINE)..]);
            }
        }
    }
}
