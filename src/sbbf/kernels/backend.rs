//! What the loops need of a CPU, and of a value.

use half::f16;

use super::{string_steps, xxh64};
use crate::sbbf::block::{Block, hash};

/// The values that are probed side by side.
pub(super) const GROUP: usize = 16;

/// The most values that are hashed at a time. A run is a whole number of groups.
pub(super) const RUN: usize = 4 * GROUP;

const CACHE_LINE: usize = 64;

pub(super) type Group<T> = [T; GROUP];

/// One CPU's instructions. Holding a value proves that the CPU has them.
pub(in crate::sbbf) trait Backend: Copy {
    /// Whether all eight bits of `hash` are set.
    fn contains(self, block: &Block, hash: u64) -> bool;

    /// Sets the eight bits of `hash`.
    fn insert(self, block: &mut Block, hash: u64);

    /// Starts to bring a line into the cache. Any address will do.
    fn prefetch(self, address: *const u8);

    /// Bit `i` says whether block `i` contains hash `i`.
    #[inline(always)]
    fn contains_group(self, blocks: &Group<&Block>, hashes: &Group<u64>) -> u16 {
        let mut bits = 0;
        for i in 0..GROUP {
            bits |= u16::from(self.contains(blocks[i], hashes[i])) << i;
        }
        bits
    }

    /// Hashes a run of numbers of four or eight bytes.
    #[inline(always)]
    fn hash_numbers(self, numbers: &[impl Number], hashes: &mut [u64]) {
        hash_each(numbers, hashes);
    }

    /// Hashes a run of strings.
    #[inline(always)]
    fn hash_slices(self, values: &[&[u8]], hashes: &mut [u64]) {
        string_steps::hash_strings(values, hashes);
    }
}

#[inline(always)]
pub(super) fn hash_each(keys: &[impl Key], hashes: &mut [u64]) {
    for (key, hash) in keys.iter().zip(hashes) {
        *hash = key.hash();
    }
}

/// What a filter holds: a value, hashed as its PLAIN bytes, or a `u64`, which is a hash already.
pub(in crate::sbbf) trait Key: Copy {
    fn hash(self) -> u64;

    /// Hashes a run. The two slices have one length.
    #[inline(always)]
    fn hash_run(_: impl Backend, keys: &[Self], hashes: &mut [u64]) {
        hash_each(keys, hashes);
    }

    /// Starts to bring what will be hashed into the cache. It is read in bursts, which the CPU foresees badly.
    #[inline(always)]
    fn prefetch(backend: impl Backend, keys: &Group<Self>) {
        for line in keys.chunks(CACHE_LINE / size_of::<Self>()) {
            backend.prefetch(line.as_ptr().cast());
        }
    }
}

/// A key of four or eight bytes.
pub(in crate::sbbf) trait Number: Key {
    fn bits(self) -> u64;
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
    ($($type:ty: $bits:ty),*) => {$(
        impl Number for $type {
            #[inline(always)]
            fn bits(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }
        }

        impl Key for $type {
            #[inline(always)]
            fn hash(self) -> u64 {
                xxh64::avalanche(xxh64::take_number::<Self, _>(self.bits()))
            }

            #[inline(always)]
            fn hash_run(backend: impl Backend, keys: &[Self], hashes: &mut [u64]) {
                backend.hash_numbers(keys, hashes);
            }
        }
    )*};
}

numbers!(i32: u32, i64: u64);

impl Key for f32 {
    #[inline(always)]
    fn hash(self) -> u64 {
        self.to_bits().cast_signed().hash()
    }
}

impl Key for f64 {
    #[inline(always)]
    fn hash(self) -> u64 {
        self.to_bits().cast_signed().hash()
    }
}

impl Key for &[u8] {
    #[inline(always)]
    fn hash(self) -> u64 {
        hash(self)
    }

    #[inline(always)]
    fn hash_run(backend: impl Backend, keys: &[Self], hashes: &mut [u64]) {
        backend.hash_slices(keys, hashes);
    }

    #[inline(always)]
    fn prefetch(backend: impl Backend, keys: &Group<Self>) {
        match span(keys) {
            // The CPU foresees these, and a burst of requests for them would stall it.
            Some(bytes) if bytes > GROUP * CACHE_LINE => {}
            Some(_) => keys.iter().step_by(2).for_each(|key| backend.prefetch(key.as_ptr())),
            None => keys.iter().for_each(|key| backend.prefetch(key.as_ptr())),
        }
    }
}

/// The bytes from the first value's start to the last one's end, if the values seem to lie in a row, as in Arrow.
#[inline(always)]
fn span(values: &[&[u8]]) -> Option<usize> {
    let [first, second, .., last] = values else { return None };
    let bytes = last.as_ptr_range().end.addr().wrapping_sub(first.as_ptr().addr());
    let gap = second.as_ptr().addr().wrapping_sub(first.as_ptr_range().end.addr());
    (gap < CACHE_LINE && bytes < values.len() * 32 * CACHE_LINE).then_some(bytes)
}

/// Brings the bytes that follow a run into the cache, at the pace at which the run is hashed. A kernel that takes a
/// stripe of each value in turn reads in an order that the CPU cannot foresee.
#[cfg(target_arch = "x86_64")]
pub(super) struct ReadAhead<B> {
    backend: B,
    next: *const u8,
    /// 0 where the next run may lie anywhere.
    step: usize,
}

#[cfg(target_arch = "x86_64")]
impl<B: Backend> ReadAhead<B> {
    #[inline(always)]
    pub(super) fn after(backend: B, values: &[&[u8]]) -> Self {
        let next = values.last().map_or(std::ptr::null(), |last| last.as_ptr_range().end);
        // A little more than a stripe, to cover the tails too.
        Self { backend, next, step: if span(values).is_some() { xxh64::STRIPE + 4 } else { 0 } }
    }

    #[inline(always)]
    pub(super) fn by_stripes(&mut self, count: usize) {
        for _ in 0..count.div_ceil(2) {
            self.backend.prefetch(self.next);
            self.next = self.next.wrapping_add(count.min(2) * self.step);
        }
    }
}
