//! The AVX2 back end. A block is one vector.

use std::arch::x86_64::*;
use std::ptr;

use super::backend::{Backend, Group, Number};
use super::lanes::{self, Lanes, Pair};
use super::string_quads::{self, Quad};
use super::xxh64::Word;
use crate::sbbf::block::{Block, SALT};

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn new() -> Self {
        Self(())
    }

    #[inline(always)]
    fn load(self, block: &Block) -> __m256i {
        // SAFETY: `self` proves AVX2, and a block is 32 bytes.
        unsafe { _mm256_loadu_si256(block.as_ptr().cast()) }
    }

    /// The eight bits of `hash`.
    #[inline(always)]
    fn mask(self, hash: &u64) -> __m256i {
        // SAFETY: `self` proves AVX2, the salt is 32 bytes, and x86 stores the low half of a hash first.
        unsafe {
            // Read as 32 bits, so that the load is also the broadcast.
            let key = _mm256_set1_epi32(*ptr::from_ref(hash).cast());
            let salted = _mm256_mullo_epi32(key, _mm256_loadu_si256(SALT.as_ptr().cast()));
            _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_srli_epi32::<27>(salted))
        }
    }

    /// For each of four hashes, a word in each half of the vector that is zero if that half of its block has its bits.
    #[inline(always)]
    fn missing_of_four(self, blocks: &[&Block], hashes: &[u64]) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut found = [_mm256_setzero_si256(); 4];
            for i in 0..4 {
                found[i] = _mm256_and_si256(self.load(blocks[i]), self.mask(&hashes[i]));
            }
            // A byte for each word. Packing saturates, so what is not zero stays so.
            let [a, b, c, d] = found;
            let found = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
            _mm256_cmpeq_epi8(found, _mm256_setzero_si256())
        }
    }

    #[inline(always)]
    fn contains_eight(self, blocks: &[&Block], hashes: &[u64]) -> u16 {
        let (a, b) = (self.missing_of_four(blocks, hashes), self.missing_of_four(&blocks[4..], &hashes[4..]));
        // SAFETY: `self` proves AVX2.
        unsafe {
            let missing = _mm256_or_si256(_mm256_blend_epi32::<0xf0>(a, b), _mm256_permute2x128_si256::<0x21>(a, b));
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(missing, _mm256_setzero_si256()))) as u16
        }
    }
}

impl Backend for Avx2 {
    #[inline(always)]
    fn contains(self, block: &Block, hash: u64) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_testc_si256(self.load(block), self.mask(&hash)) != 0 }
    }

    #[inline(always)]
    fn insert(self, block: &mut Block, hash: u64) {
        // SAFETY: `self` proves AVX2, and a block is 32 bytes.
        unsafe {
            let bits = _mm256_or_si256(self.load(block), self.mask(&hash));
            _mm256_storeu_si256(block.as_mut_ptr().cast(), bits);
        }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: every x86-64 CPU has this instruction, and it cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[inline(always)]
    fn contains_group(self, blocks: &Group<&Block>, hashes: &Group<u64>) -> u16 {
        self.contains_eight(blocks, hashes) | self.contains_eight(&blocks[8..], &hashes[8..]) << 8
    }

    #[inline(always)]
    fn hash_numbers(self, numbers: &[impl Number], hashes: &mut [u64]) {
        lanes::hash_numbers::<Pair<Pair<Vector>>, _>(numbers, hashes);
    }

    #[inline(always)]
    fn hash_slices(self, values: &[&[u8]], hashes: &mut [u64]) {
        string_quads::hash_strings::<Vector>(self, values, hashes);
    }
}

/// Four lanes. The type is private, and only the methods of [`Avx2`] name it, so its code runs only with AVX2.
#[derive(Clone, Copy)]
struct Vector(__m256i);

impl Word for Vector {
    #[inline(always)]
    fn splat(value: u64) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm256_set1_epi64x(value as i64) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm256_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    /// AVX2 has no 64-bit product. This is the low halves' product, plus both cross products in the high half.
    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        // SAFETY: see `Vector`.
        unsafe {
            let low = Self(_mm256_mul_epu32(self.0, Self::splat(factor).0));
            let cross = Self(_mm256_mullo_epi32(self.0, Self::splat(factor.rotate_left(32)).0));
            low.add(cross.and(Self::splat(!0 << 32))).add(Self(_mm256_slli_epi64::<32>(cross.0)))
        }
    }

    #[inline(always)]
    fn low_times(self, factor: u64) -> Self {
        // SAFETY: see `Vector`.
        unsafe {
            let low = _mm256_mul_epu32(self.0, Self::splat(factor).0);
            let cross = _mm256_mullo_epi32(self.0, Self::splat(factor >> 32).0);
            Self(_mm256_add_epi64(low, _mm256_slli_epi64::<32>(cross)))
        }
    }

    #[inline(always)]
    fn rotate_left(self, bits: u64) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm256_or_si256(_mm256_sllv_epi64(self.0, Self::splat(bits).0), self.shift_right(64 - bits).0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u64) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::splat(bits).0) })
    }
}

impl Lanes for Vector {
    const COUNT: usize = 4;

    #[inline(always)]
    fn load(values: &[u64]) -> Self {
        // SAFETY: see `Vector`. The slice is 32 bytes.
        Self(unsafe { _mm256_loadu_si256(values[..4].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, values: &mut [u64]) {
        // SAFETY: see `Vector`. The slice is 32 bytes.
        unsafe { _mm256_storeu_si256(values[..4].as_mut_ptr().cast(), self.0) }
    }
}

impl Quad for Vector {
    #[inline(always)]
    fn from_bytes(bytes: &[u8; 32]) -> Self {
        // SAFETY: see `Vector`.
        Self(unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        // SAFETY: see `Vector`.
        unsafe { _mm256_movemask_epi8(self.0) }.cast_unsigned()
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: see `Vector`.
        unsafe {
            let even = [_mm256_unpacklo_epi64(a.0, b.0), _mm256_unpacklo_epi64(c.0, d.0)];
            let odd = [_mm256_unpackhi_epi64(a.0, b.0), _mm256_unpackhi_epi64(c.0, d.0)];
            [
                Self(_mm256_permute2x128_si256::<0x20>(even[0], even[1])),
                Self(_mm256_permute2x128_si256::<0x20>(odd[0], odd[1])),
                Self(_mm256_permute2x128_si256::<0x31>(even[0], even[1])),
                Self(_mm256_permute2x128_si256::<0x31>(odd[0], odd[1])),
            ]
        }
    }
}
