//! Classifies and folds text, once for each kind of CPU.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use crate::sbbf::{Isa, Kernel};

/// Bytes that one mask describes.
pub(super) const BLOCK: usize = 64;

/// Lower-cases letters, keeps digits, and clears every other byte. Sets bit `i` of each block's mask if its byte
/// `i` is a letter or a digit. Says whether the text was all ASCII.
pub(super) fn fold(kernel: Kernel, blocks: &mut [[u8; BLOCK]], masks: &mut [u64]) -> bool {
    assert_eq!(blocks.len(), masks.len());
    match kernel.isa() {
        // SAFETY: holding either kernel proves that the CPU has AVX2.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 | Isa::Avx512 => unsafe { avx2::fold(blocks, masks) },
        // SAFETY: holding the kernel proves that the CPU has NEON.
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        Isa::Neon => unsafe { neon::fold(blocks, masks) },
        _ => portable::fold(blocks, masks),
    }
}

/// Runs plain code that the compiler vectorizes, with the kernel's instructions. Only what is inlined gets them.
#[inline(always)]
pub(super) fn vectorized<T>(kernel: Kernel, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    match kernel.isa() {
        // SAFETY: holding either kernel proves that the CPU has these instructions.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 | Isa::Avx512 => unsafe { with_avx2(work) },
        _ => work(),
    }
}

/// Starts to bring a line into the cache, where the CPU has an instruction for it. Any address will do.
#[inline(always)]
pub(super) fn prefetch(_address: *const u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
