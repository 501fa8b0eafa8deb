//! The kernel for any CPU. Compilers vectorise its first loop where they can.

use super::BLOCK;

pub(super) fn fold(blocks: &mut [[u8; BLOCK]], masks: &mut [u64]) -> bool {
    let mut all = 0;
    for (block, mask) in blocks.iter_mut().zip(masks) {
        for byte in &mut *block {
            all |= *byte;
            *byte = if byte.is_ascii_alphanumeric() { *byte | 0x20 } else { 0 };
        }
        let words: &[[u8; 8]] = block.as_chunks().0;
        *mask = words.iter().rfold(0, |mask, &word| mask << 8 | gather_bit_5(u64::from_le_bytes(word)));
    }
    all.is_ascii()
}

/// Bit 5 of each byte, side by side. The product has them in its top byte.
fn gather_bit_5(word: u64) -> u64 {
    (word >> 5 & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
