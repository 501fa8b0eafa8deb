//! The AVX-512 back end: native 64-bit products for the hash, and two blocks to a vector for the probe.
//!
//! The tests compile this file a second time, over a model of its intrinsics, so that it runs on CPUs without them.

use super::avx2::{self, Avx2};
use super::backend::{Backend, Group};
use super::intrinsics::*;
use super::lanes::{self, Lanes, Pair};
use super::xxh64::Word;
use crate::sbbf::block::{Block, SALT};

/// What works on a single block is AVX2's.
#[derive(Clone, Copy)]
pub(super) struct Avx512(Avx2);

impl Avx512 {
    /// # Safety
    /// The CPU has AVX-512 F and DQ.
    #[inline(always)]
    pub(super) unsafe fn new(avx2: Avx2) -> Self {
        Self(avx2)
    }

    #[inline(always)]
    fn contains_eight(self, blocks: &[&Block], hashes: &[u64]) -> u16 {
        let hashes = Vector::load(hashes).0;
        // A byte for each hash, with a bit for each word of its block.
        let mut found = 0;
        for i in [0, 2, 4, 6] {
            // SAFETY: `self` proves AVX-512. The salt and each block are 32 bytes.
            let words = unsafe {
                let salt = _mm512_broadcast_i64x4(_mm256_loadu_si256(SALT.as_ptr().cast()));
                let first = _mm512_castsi256_si512(_mm256_loadu_si256(blocks[i].as_ptr().cast()));
                let both = _mm512_inserti64x4::<1>(first, _mm256_loadu_si256(blocks[i + 1].as_ptr().cast()));
                // The low half of each of the two hashes, eight times.
                let (a, b) = (2 * i as i32, 2 * i as i32 + 2);
                let keys =
                    _mm512_permutexvar_epi32(_mm512_setr_epi32(a, a, a, a, a, a, a, a, b, b, b, b, b, b, b, b), hashes);
                let bits = _mm512_srli_epi32::<27>(_mm512_mullo_epi32(keys, salt));
                _mm512_test_epi32_mask(both, _mm512_sllv_epi32(_mm512_set1_epi32(1), bits))
            };
            found |= u64::from(words) << (8 * i);
        }
        // ANDs each byte's bits into its lowest, and gathers those in the top byte.
        for shift in [4, 2, 1] {
            found &= found >> shift;
        }
        ((found & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16
    }
}

impl Backend for Avx512 {
    #[inline(always)]
    fn contains(self, block: &Block, hash: u64) -> bool {
        self.0.contains(block, hash)
    }

    #[inline(always)]
    fn insert(self, block: &mut Block, hash: u64) {
        self.0.insert(block, hash);
    }

    #[inline(always)]
    fn prefetch(self, bytes: &[u8]) {
        self.0.prefetch(bytes);
    }

    #[inline(always)]
    fn contains_group(self, blocks: Group<&Block>, hashes: &Group<u64>) -> u16 {
        self.contains_eight(&blocks, hashes) | self.contains_eight(&blocks[8..], &hashes[8..]) << 8
    }

    #[inline(always)]
    fn hash_i32s(self, values: &Group<i32>) -> Group<u64> {
        lanes::hash_i32s::<Pair<Vector>>(values)
    }

    #[inline(always)]
    fn hash_i64s(self, values: &Group<i64>) -> Group<u64> {
        lanes::hash_i64s::<Pair<Vector>>(values)
    }

    #[inline(always)]
    fn hash_slices(self, values: &Group<&[u8]>) -> Group<u64> {
        lanes::hash_slices::<Pair<Vector>>(values)
    }
}

/// Eight lanes. The type is private, and only the methods of [`Avx512`] name it, so its code runs only with AVX-512.
#[derive(Clone, Copy)]
struct Vector(__m512i);

impl Word for Vector {
    #[inline(always)]
    fn splat(value: u64) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm512_set1_epi64(value as i64) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm512_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm512_mullo_epi64(self.0, Self::splat(factor).0) })
    }

    #[inline(always)]
    fn low_times(self, factor: u64) -> Self {
        self.and(Self::splat(u32::MAX.into())).times(factor)
    }

    #[inline(always)]
    fn rotate_left(self, bits: u64) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm512_rolv_epi64(self.0, Self::splat(bits).0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u64) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm512_srlv_epi64(self.0, Self::splat(bits).0) })
    }
}

impl Lanes for Vector {
    const COUNT: usize = 8;

    #[inline(always)]
    fn load(values: &[u64]) -> Self {
        // SAFETY: see `Vector`. The slice is 64 bytes.
        Self(unsafe { _mm512_loadu_si512(values[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_words(values: &[&[u8]], part: impl Fn(&[u8]) -> &[u8] + Copy) -> [Self; 4] {
        let mut words = [Self::splat(0); 4];
        // SAFETY: see `Vector`. `Avx512` holds an `Avx2`.
        unsafe {
            let (low, high) = (avx2::load_words(values, part), avx2::load_words(&values[4..], part));
            for i in 0..4 {
                words[i] = Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low[i]), high[i]));
            }
        }
        words
    }

    #[inline(always)]
    fn store(self, values: &mut [u64]) {
        // SAFETY: see `Vector`. The slice is 64 bytes.
        unsafe { _mm512_storeu_si512(values[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn where_above(self, bound: u64, then: Self, otherwise: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe {
            _mm512_mask_blend_epi64(_mm512_cmpgt_epu64_mask(self.0, Self::splat(bound).0), otherwise.0, then.0)
        })
    }
}
