//! What the loops need of a CPU, and of a value.

use std::array;

use half::f16;

use crate::sbbf::block::{Block, hash};

/// The values that go through a back end side by side.
pub(super) const GROUP: usize = 16;

pub(super) type Group<T> = [T; GROUP];

/// One CPU's instructions. Holding a value proves that the CPU has them.
pub(in crate::sbbf) trait Backend: Copy {
    /// Whether all eight bits of `hash` are set.
    fn contains(self, block: &Block, hash: u64) -> bool;

    /// Sets the eight bits of `hash`.
    fn insert(self, block: &mut Block, hash: u64);

    /// Starts to bring a block into the cache.
    fn prefetch(self, block: &Block);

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

    fn hash_group(backend: impl Backend, keys: &Group<Self>) -> Group<u64>;
}

macro_rules! keys {
    ($($type:ty: |$key:ident| $one:expr, |$backend:pat_param, $keys:ident| $group:expr;)*) => {$(
        impl Key for $type {
            #[inline(always)]
            fn hash(self) -> u64 {
                let $key = self;
                $one
            }

            #[inline(always)]
            fn hash_group($backend: impl Backend, $keys: &Group<Self>) -> Group<u64> {
                $group
            }
        }
    )*};
}

keys! {
    u64: |key| key, |_, keys| *keys;
    i32: |key| hash(&key.to_le_bytes()), |backend, keys| backend.hash_i32s(keys);
    i64: |key| hash(&key.to_le_bytes()), |backend, keys| backend.hash_i64s(keys);
    f16: |key| hash(&key.to_le_bytes()), |_, keys| hash_each(keys);
    f32: |key| hash(&key.to_le_bytes()), |backend, keys| backend.hash_i32s(&keys.map(|key| key.to_bits() as i32));
    f64: |key| hash(&key.to_le_bytes()), |backend, keys| backend.hash_i64s(&keys.map(|key| key.to_bits() as i64));
    &[u8]: |key| hash(key), |backend, keys| backend.hash_slices(keys);
}
