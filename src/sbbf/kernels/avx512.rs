//! The AVX-512 back end: native 64-bit products for the hash, and two blocks to a vector for the probe.
//!
//! The tests compile this file a second time, over a model of its intrinsics, so that it runs on CPUs without them.

use std::hint::black_box;
use std::ptr::with_exposed_provenance;

use super::avx2::Avx2;
use super::backend::{Backend, GROUP, Group, Number};
use super::intrinsics::*;
use super::lanes::{self, Lanes, Pair};
use super::string_lanes::{self, MaskedLanes};
use super::xxh64::Word;
use crate::sbbf::block::{Block, SALT};

/// What works on a single block is AVX2's.
#[derive(Clone, Copy)]
pub(super) struct Avx512(Avx2);

impl Avx512 {
    /// # Safety
    /// The CPU has AVX-512 F, DQ, BW and VL.
    #[inline(always)]
    pub(super) unsafe fn new(avx2: Avx2) -> Self {
        Self(avx2)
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
    fn prefetch(self, address: *const u8) {
        self.0.prefetch(address);
    }

    #[inline(always)]
    fn contains_group(self, blocks: &Group<&Block>, hashes: &Group<u64>) -> u16 {
        // A byte for each hash, which marks the words of its block that lack their bit.
        let mut missing = [0; GROUP / 2];
        // SAFETY: `self` proves AVX-512. The salt and each block are 32 bytes, and `missing` is 16.
        unsafe {
            let salt = _mm512_broadcast_i64x4(_mm256_loadu_si256(SALT.as_ptr().cast()));
            for pair in 0..GROUP / 2 {
                let first = _mm256_loadu_si256(blocks[2 * pair].as_ptr().cast());
                let both = join(first, _mm256_loadu_si256(blocks[2 * pair + 1].as_ptr().cast()));
                // The low half of each of the two hashes, eight times.
                let (a, b) = (pair as i32 % 4 * 4, pair as i32 % 4 * 4 + 2);
                let picks = _mm512_setr_epi32(a, a, a, a, a, a, a, a, b, b, b, b, b, b, b, b);
                let keys = _mm512_permutexvar_epi32(picks, Vector::load(&hashes[pair / 4 * 8..]).0);
                let bits = _mm512_srli_epi32::<27>(_mm512_mullo_epi32(keys, salt));
                missing[pair] = _mm512_testn_epi32_mask(both, _mm512_sllv_epi32(_mm512_set1_epi32(1), bits));
            }
            // Joined through memory, which leaves the vector units free.
            let missing = _mm_loadu_si128(black_box(&missing).as_ptr().cast());
            _mm_testn_epi8_mask(missing, missing)
        }
    }

    #[inline(always)]
    fn hash_numbers(self, numbers: &[impl Number], hashes: &mut [u64]) {
        lanes::hash_numbers::<Pair<Vector>, _>(numbers, hashes);
    }

    #[inline(always)]
    fn hash_slices(self, values: &[&[u8]], hashes: &mut [u64]) {
        string_lanes::hash_strings::<Pair<Vector>>(self, values, hashes);
    }
}

/// Eight lanes. The type is private, and only the methods of [`Avx512`] name it, so its code runs only with AVX-512.
#[derive(Clone, Copy)]
struct Vector(__m512i);

/// Vector `i` holds word `i` of each row.
#[inline(always)]
fn transpose(rows: [__m256i; 8]) -> [Vector; 4] {
    let [a, b, c, d, e, f, g, h] = rows;
    // SAFETY: see `Vector`.
    unsafe {
        let (ac, bd, eg, fh) = (join(a, c), join(b, d), join(e, g), join(f, h));
        let even = [_mm512_unpacklo_epi64(ac, bd), _mm512_unpacklo_epi64(eg, fh)];
        let odd = [_mm512_unpackhi_epi64(ac, bd), _mm512_unpackhi_epi64(eg, fh)];
        [
            Vector(_mm512_shuffle_i64x2::<0x88>(even[0], even[1])),
            Vector(_mm512_shuffle_i64x2::<0x88>(odd[0], odd[1])),
            Vector(_mm512_shuffle_i64x2::<0xdd>(even[0], even[1])),
            Vector(_mm512_shuffle_i64x2::<0xdd>(odd[0], odd[1])),
        ]
    }
}

#[inline(always)]
fn join(low: __m256i, high: __m256i) -> __m512i {
    // SAFETY: like `Vector`, it is used only by the methods of `Avx512`.
    unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high) }
}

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
    fn store(self, values: &mut [u64]) {
        // SAFETY: see `Vector`. The slice is 64 bytes.
        unsafe { _mm512_storeu_si512(values[..8].as_mut_ptr().cast(), self.0) }
    }
}

impl MaskedLanes for Vector {
    #[inline(always)]
    unsafe fn load_stripes(addresses: &[u64]) -> [Self; 4] {
        // SAFETY: see `Vector`, and the caller's promise.
        unsafe {
            let mut rows = [_mm256_setzero_si256(); 8];
            for i in 0..8 {
                rows[i] = _mm256_loadu_si256(with_exposed_provenance(addresses[i] as usize));
            }
            transpose(rows)
        }
    }

    #[inline(always)]
    unsafe fn load_tails(addresses: &[u64], lengths: Self) -> [Self; 4] {
        // SAFETY: see `Vector`. The caller vouches for the bytes that a mask picks, and the load touches no others.
        unsafe {
            let mut masks = [0; 8];
            Self(_mm512_sllv_epi64(Self::splat(1).0, lengths.0)).add(Self::splat(!0)).store(&mut masks);
            let (masks, mut rows) = (black_box(&masks), [_mm256_setzero_si256(); 8]);
            for i in 0..8 {
                rows[i] = _mm256_maskz_loadu_epi8(masks[i] as u32, with_exposed_provenance(addresses[i] as usize));
            }
            transpose(rows)
        }
    }

    #[inline(always)]
    fn above(self, bound: u64) -> u64 {
        // SAFETY: see `Vector`.
        unsafe { _mm512_cmpgt_epu64_mask(self.0, Self::splat(bound).0) }.into()
    }

    #[inline(always)]
    fn where_above(self, bound: u64, then: Self, otherwise: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe {
            _mm512_mask_blend_epi64(_mm512_cmpgt_epu64_mask(self.0, Self::splat(bound).0), otherwise.0, then.0)
        })
    }
}
