//! The kernel for AArch64.

use std::arch::aarch64::*;

use super::BLOCK;

#[target_feature(enable = "neon")]
pub(super) fn fold(blocks: &mut [[u8; BLOCK]], masks: &mut [u64]) -> bool {
    // NEON cannot move a bit of each lane to a register. So lane i keeps bit i % 8, and sums join eight lanes.
    let lane_bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
    let mut all = vdupq_n_u8(0);
    for (block, mask) in blocks.iter_mut().zip(masks) {
        let mut bits = [vdupq_n_u8(0); 4];
        for (quarter, bits) in block.as_chunks_mut::<16>().0.iter_mut().zip(&mut bits) {
            // SAFETY: `quarter` has 16 bytes, and the load needs no alignment.
            let bytes = unsafe { vld1q_u8(quarter.as_ptr()) };
            let lower = vorrq_u8(bytes, vdupq_n_u8(0x20));
            let in_token = vorrq_u8(within(lower, b'a', 26), within(bytes, b'0', 10));
            // SAFETY: as for the load.
            unsafe { vst1q_u8(quarter.as_mut_ptr(), vandq_u8(lower, in_token)) };
            *bits = vandq_u8(in_token, lane_bits);
            all = vorrq_u8(all, bytes);
        }
        let fours = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
        *mask = vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)));
    }
    vmaxvq_u8(all).is_ascii()
}

/// Marks the bytes in `first..first + count`.
#[inline]
#[target_feature(enable = "neon")]
fn within(bytes: uint8x16_t, first: u8, count: u8) -> uint8x16_t {
    vcltq_u8(vsubq_u8(bytes, vdupq_n_u8(first)), vdupq_n_u8(count))
}
