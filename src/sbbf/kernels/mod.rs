//! The hot loops, compiled once for each kind of CPU.
//!
//! [`loops`] holds the algorithms, over a [`Backend`](backend::Backend). A back end is a thin module of instructions. The x86 ones
//! hash numbers through `lanes`. AVX-512 hashes strings through `string_lanes`, and the rest through [`string_steps`].
//!
//! Everything below an entry point is `#[inline(always)]`, and keeps intrinsics out of closures, since only code that
//! is inlined there is compiled with the entry point's instructions.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod choice;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod loops;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod string_lanes;
mod string_steps;
#[cfg(test)]
mod tests;
mod xxh64;

// The tests put a model in its place.
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as intrinsics;

pub(super) use backend::Key;
pub(crate) use choice::Isa;
pub use choice::Kernel;
#[cfg(all(test, unix))]
pub(crate) use tests::guard_pages::Fenced;

use super::block::Block;

const BATCH: usize = 512;

/// Makes a method of [`Kernel`] for each function of [`loops`], which runs it on the kernel's back end.
macro_rules! entry_points {
    ($(fn $name:ident $(<$key:ident>)? ($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {$(
        #[inline]
        pub(super) fn $name $(<$key: Key>)? (self, $($argument: $type),*) $(-> $output)? {
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn avx2 $(<$key: Key>)? ($($argument: $type),*) $(-> $output)? {
                loops::$name(avx2::Avx2::new(), $($argument),*)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512dq,avx512bw,avx512vl")]
            fn avx512 $(<$key: Key>)? ($($argument: $type),*) $(-> $output)? {
                // SAFETY: this function runs only where the CPU has what it enables.
                loops::$name(unsafe { avx512::Avx512::new(avx2::Avx2::new()) }, $($argument),*)
            }
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            #[target_feature(enable = "neon")]
            fn neon $(<$key: Key>)? ($($argument: $type),*) $(-> $output)? {
                loops::$name(neon::Neon::new(), $($argument),*)
            }
            // Out of line like the others, so that the caller of a single probe saves no registers for it.
            #[inline(never)]
            fn portable $(<$key: Key>)? ($($argument: $type),*) $(-> $output)? {
                loops::$name(portable::Portable, $($argument),*)
            }

            match self.isa() {
                // SAFETY: a `Kernel` is made only for an instruction set that the CPU has.
                #[cfg(target_arch = "x86_64")]
                Isa::Avx2 => unsafe { avx2($($argument),*) },
                // SAFETY: as above.
                #[cfg(target_arch = "x86_64")]
                Isa::Avx512 => unsafe { avx512($($argument),*) },
                // SAFETY: as above.
                #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
                Isa::Neon => unsafe { neon($($argument),*) },
                _ => portable($($argument),*),
            }
        }
    )*};
}

impl Kernel {
    entry_points! {
        fn hash<K>(keys: &[K], hashes: &mut [u64]);
        fn insert_hashes(blocks: &mut [Block], hashes: &[u64]);
        fn check_hashes(blocks: &[Block], hashes: &[u64], bitmap: &mut [u8]);
        fn insert_one<K>(blocks: &mut [Block], key: K);
        fn check_one<K>(blocks: &[Block], key: K) -> bool;
    }

    pub(super) fn insert<K: Key>(self, blocks: &mut [Block], keys: &[K]) {
        self.for_each_batch(keys, |_, hashes| self.insert_hashes(blocks, hashes));
    }

    /// As [`loops::check_hashes`].
    pub(super) fn check<K: Key>(self, blocks: &[Block], keys: &[K], bitmap: &mut [u8]) {
        self.for_each_batch(keys, |first, hashes| {
            self.check_hashes(blocks, hashes, &mut bitmap[first / 8..][..hashes.len().div_ceil(8)]);
        });
    }

    /// Gives `sink` the hashes of `keys` a batch at a time, with the index of the first.
    fn for_each_batch<K: Key>(self, keys: &[K], mut sink: impl FnMut(usize, &[u64])) {
        if let Some(hashes) = K::as_hashes(keys) {
            return sink(0, hashes);
        }
        #[repr(align(64))]
        struct Aligned([u64; BATCH]);
        let mut batch = Aligned([0; BATCH]);
        for (index, keys) in keys.chunks(BATCH).enumerate() {
            let hashes = &mut batch.0[..keys.len()];
            self.hash(keys, hashes);
            sink(index * BATCH, hashes);
        }
    }

    /// For hashing alone, which has no error to report a wrong `PQSKIP_KERNEL` with. Making a filter reports it.
    pub(super) fn for_hashing() -> Self {
        Self::active().unwrap_or(Self::PORTABLE)
    }
}

/// Hashes INT32 values. The two slices have one length.
pub(crate) fn hash_i32s(values: &[i32], hashes: &mut [u64]) {
    Kernel::for_hashing().hash(values, hashes);
}

/// Hashes INT64 values. The two slices have one length.
pub(crate) fn hash_i64s(values: &[i64], hashes: &mut [u64]) {
    Kernel::for_hashing().hash(values, hashes);
}
