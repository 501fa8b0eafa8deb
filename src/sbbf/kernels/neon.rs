//! The NEON back end. A block is two vectors. NEON has no 64-bit product, so values are hashed by the scalar units,
//! which work while the vector units probe.

use std::arch::aarch64::*;
use std::arch::asm;

use super::backend::{Backend, Group};
use crate::sbbf::block::{Block, SALT};

#[derive(Clone, Copy)]
pub(super) struct Neon(());

impl Neon {
    #[inline]
    #[target_feature(enable = "neon")]
    pub(super) fn new() -> Self {
        Self(())
    }

    /// The eight bits of `hash`, as the bytes of a block.
    #[inline(always)]
    fn mask(self, hash: u64) -> [uint8x16_t; 2] {
        [0, 4].map(|first| {
            // SAFETY: `self` proves NEON, and four words of salt follow `first`.
            unsafe {
                let bits = vshrq_n_u32::<27>(vmulq_n_u32(vld1q_u32(SALT[first..].as_ptr()), hash as u32));
                vreinterpretq_u8_u32(vshlq_u32(vdupq_n_u32(1), vreinterpretq_s32_u32(bits)))
            }
        })
    }

    /// Zero if the block has the bits of `hash`.
    #[inline(always)]
    fn missing(self, block: &Block, hash: u64) -> uint8x16_t {
        let [low, high] = self.mask(hash);
        // SAFETY: `self` proves NEON, and a block is 32 bytes.
        unsafe {
            let block = vld1q_u8_x2(block.as_ptr());
            vorrq_u8(vbicq_u8(low, block.0), vbicq_u8(high, block.1))
        }
    }

    /// For each of four hashes, four bytes that are zero if its block has its bits.
    #[inline(always)]
    fn missing_of_four(self, blocks: &[&Block], hashes: &[u64]) -> uint8x16_t {
        let [a, b, c, d] = [0, 1, 2, 3].map(|i| self.missing(blocks[i], hashes[i]));
        // SAFETY: `self` proves NEON.
        unsafe { vpmaxq_u8(vpmaxq_u8(a, b), vpmaxq_u8(c, d)) }
    }
}

impl Backend for Neon {
    #[inline(always)]
    fn contains(self, block: &Block, hash: u64) -> bool {
        // SAFETY: `self` proves NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(self.missing(block, hash))) == 0 }
    }

    #[inline(always)]
    fn insert(self, block: &mut Block, hash: u64) {
        let [low, high] = self.mask(hash);
        // SAFETY: `self` proves NEON, and a block is 32 bytes.
        unsafe {
            let old = vld1q_u8_x2(block.as_ptr());
            vst1q_u8_x2(block.as_mut_ptr(), uint8x16x2_t(vorrq_u8(old.0, low), vorrq_u8(old.1, high)));
        }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch changes nothing and cannot fault. Its intrinsic is not stable.
        unsafe { asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags)) }
    }

    #[inline(always)]
    fn contains_group(self, blocks: &Group<&Block>, hashes: &Group<u64>) -> u16 {
        let a = self.missing_of_four(blocks, hashes);
        let b = self.missing_of_four(&blocks[4..], &hashes[4..]);
        let c = self.missing_of_four(&blocks[8..], &hashes[8..]);
        let d = self.missing_of_four(&blocks[12..], &hashes[12..]);
        // SAFETY: `self` proves NEON.
        unsafe {
            // A byte for each hash. Those that are zero give their bit of the answer.
            let missing = vpmaxq_u8(vpmaxq_u8(a, b), vpmaxq_u8(c, d));
            let bits = vandq_u8(vceqzq_u8(missing), vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201)));
            u16::from_le_bytes([vaddv_u8(vget_low_u8(bits)), vaddv_u8(vget_high_u8(bits))])
        }
    }
}
