//! The kernel for x86-64 with AVX2.

use std::arch::x86_64::*;

use super::BLOCK;

#[target_feature(enable = "avx2")]
pub(super) fn fold(blocks: &mut [[u8; BLOCK]], masks: &mut [u64]) -> bool {
    let mut all = _mm256_setzero_si256();
    for (block, mask) in blocks.iter_mut().zip(masks) {
        *mask = 0;
        for (index, half) in block.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            // SAFETY: `half` has 32 bytes, and the load needs no alignment.
            let bytes = unsafe { _mm256_loadu_si256(half.as_ptr().cast()) };
            let lower = _mm256_or_si256(bytes, _mm256_set1_epi8(0x20));
            let in_token = _mm256_or_si256(within(lower, b'a', 26), within(bytes, b'0', 10));
            // SAFETY: as for the load.
            unsafe { _mm256_storeu_si256(half.as_mut_ptr().cast(), _mm256_and_si256(lower, in_token)) };
            *mask |= u64::from(_mm256_movemask_epi8(in_token).cast_unsigned()) << (32 * index);
            all = _mm256_or_si256(all, bytes);
        }
    }
    _mm256_movemask_epi8(all) == 0
}

/// Marks the bytes in `first..first + count`. AVX2 compares only signed bytes, so `first` is moved to -128.
#[inline]
#[target_feature(enable = "avx2")]
fn within(bytes: __m256i, first: u8, count: i8) -> __m256i {
    let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8((0x80 - first).cast_signed()));
    _mm256_cmpgt_epi8(_mm256_set1_epi8(i8::MIN + count), moved)
}
