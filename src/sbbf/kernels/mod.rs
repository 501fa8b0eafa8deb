//! The hot loops, compiled once for each kind of CPU.
//!
//! [`loops`] holds the algorithms, over a [`Backend`](backend::Backend). A back end is a thin module of instructions. The x86 ones
//! hash numbers through `lanes`. AVX-512 hashes strings through `string_lanes`, AVX2 through `string_quads`, and the
//! rest through [`string_steps`].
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
#[cfg(target_arch = "x86_64")]
mod string_quads;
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

/// Makes a method of [`Kernel`] for each function of [`loops`], which runs it on the kernel's back end.
macro_rules! entry_points {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {$(
        #[inline]
        pub(super) fn $name<K: Key>(self, $($argument: $type),*) $(-> $output)? {
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn avx2<K: Key>($($argument: $type),*) $(-> $output)? {
                loops::$name(avx2::Avx2::new(), $($argument),*)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512dq,avx512bw,avx512vl")]
            fn avx512<K: Key>($($argument: $type),*) $(-> $output)? {
                // SAFETY: this function runs only where the CPU has what it enables.
                loops::$name(unsafe { avx512::Avx512::new(avx2::Avx2::new()) }, $($argument),*)
            }
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            #[target_feature(enable = "neon")]
            fn neon<K: Key>($($argument: $type),*) $(-> $output)? {
                loops::$name(neon::Neon::new(), $($argument),*)
            }
            // Out of line like the others, so that the caller of a single probe saves no registers for it.
            #[inline(never)]
            fn portable<K: Key>($($argument: $type),*) $(-> $output)? {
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
        fn hash(keys: &[K], hashes: &mut [u64]);
        fn insert(blocks: &mut [Block], keys: &[K]);
        fn check(blocks: &[Block], keys: &[K], bitmap: &mut [u8]);
        fn insert_one(blocks: &mut [Block], key: K);
        fn check_one(blocks: &[Block], key: K) -> bool;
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
