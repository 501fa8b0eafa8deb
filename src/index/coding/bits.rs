//! Streams of bits, least significant first, and the three codes that are written to them.

use crate::{Result, memory};

/// The most bits that one step writes or reads. With up to 7 before them, they fit a word.
const STEP: u32 = 56;

fn low_bits(value: u64, count: u32) -> u64 {
    value & ((1 << count) - 1)
}

/// The Rice parameter for `count` gaps that add up to `sum`.
pub(super) fn rice_parameter(sum: u64, count: u64) -> u32 {
    ((sum + count / 2) / count).max(1).ilog2().min(STEP - 1)
}

/// The truncated binary code for the numbers below a limit.
#[derive(Clone, Copy)]
pub(super) struct Below {
    bits: u32,
    /// The numbers below this take `bits` bits, and the others one more.
    short: u64,
}

impl Below {
    pub(super) fn new(limit: u64) -> Self {
        Self { bits: limit.ilog2(), short: (2 << limit.ilog2()) - limit }
    }
}

pub(super) struct BitWriter<'a> {
    bytes: &'a mut [u8],
    whole_bytes: usize,
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitWriter<'a> {
    /// Writes at most `most_bits` over what `buffer` holds.
    pub(super) fn new(buffer: &'a mut Vec<u8>, most_bits: u64) -> Result<Self> {
        let room = usize::try_from(most_bits / 8 + 16).unwrap_or(usize::MAX);
        if let Some(more) = room.checked_sub(buffer.len()) {
            memory::reserve(buffer, more)?;
            buffer.resize(room, 0);
        }
        Ok(Self { bytes: buffer, whole_bytes: 0, pending: 0, pending_bits: 0 })
    }

    /// `value` fits in `count` bits, which are at most [`STEP`].
    #[inline(always)]
    pub(super) fn put(&mut self, value: u64, count: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += count;
        self.bytes[self.whole_bytes..self.whole_bytes + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.whole_bytes += self.pending_bits as usize / 8;
        self.pending >>= self.pending_bits & !7;
        self.pending_bits &= 7;
    }

    #[inline(always)]
    pub(super) fn rice(&mut self, value: u64, parameter: u32) {
        let mut zeros = value >> parameter;
        while zeros + u64::from(parameter) >= u64::from(STEP) {
            let some = zeros.min(STEP.into());
            self.put(0, some as u32);
            zeros -= some;
        }
        self.put((low_bits(value, parameter) << 1 | 1) << zeros, zeros as u32 + 1 + parameter);
    }

    /// `value` is below 2⁴⁸.
    #[inline(always)]
    pub(super) fn exp_golomb(&mut self, value: u64, order: u32) {
        let shifted = value + (1 << order);
        let bits = shifted.ilog2();
        self.rice((bits - order).into(), 0);
        self.put(low_bits(shifted, bits), bits);
    }

    #[inline(always)]
    pub(super) fn below(&mut self, value: u64, code: Below) {
        let is_long = value >= code.short;
        let sum = value + code.short;
        let long = sum >> 1 | (sum & 1) << code.bits;
        self.put(std::hint::select_unpredictable(is_long, long, value), code.bits + u32::from(is_long));
    }

    #[inline(always)]
    pub(super) fn finish(self) -> &'a [u8] {
        &self.bytes[..self.whole_bytes + usize::from(self.pending_bits > 0)]
    }
}

/// Past the end it reads zeros, so a code that needs a 1 fails there.
#[derive(Clone, Copy)]
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    pub(super) position: usize,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    /// At least the next [`STEP`] bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let at = self.position / 8;
        let word = match self.bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word),
            None => last_word(self.bytes, at),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    pub(super) fn take(&mut self, count: u32) -> u64 {
        let value = low_bits(self.peek(), count);
        self.position += count as usize;
        value
    }

    /// `parameter` is below 64. The result is below 2⁶².
    #[inline(always)]
    pub(super) fn rice(&mut self, parameter: u32) -> Option<u64> {
        let word = self.peek();
        let zeros = word.trailing_zeros();
        if zeros + parameter >= STEP {
            let value;
            (value, self.position) = self.long_rice(parameter)?;
            return Some(value);
        }
        self.position += (zeros + 1 + parameter) as usize;
        Some(u64::from(zeros) << parameter | low_bits(word >> (zeros + 1), parameter))
    }

    /// Takes a copy, so that the caller's reader can stay in registers.
    #[cold]
    fn long_rice(mut self, parameter: u32) -> Option<(u64, usize)> {
        let start = self.position;
        while low_bits(self.peek(), STEP) == 0 {
            self.position = Some(self.position + STEP as usize).filter(|position| position / 8 < self.bytes.len())?;
        }
        self.position += self.peek().trailing_zeros() as usize + 1;
        let zeros = (self.position - 1 - start) as u64;
        (parameter < STEP && zeros < 1 << (62 - parameter))
            .then(|| (zeros << parameter | self.take(parameter), self.position))
    }

    #[inline(always)]
    pub(super) fn exp_golomb(&mut self, order: u32) -> Option<u64> {
        let bits = Some(self.rice(0)? + u64::from(order)).filter(|&bits| bits <= STEP.into())? as u32;
        Some((1 << bits | self.take(bits)) - (1 << order))
    }

    #[inline(always)]
    pub(super) fn below(&mut self, code: Below) -> u64 {
        let word = self.peek();
        let first = low_bits(word, code.bits);
        let is_long = first >= code.short;
        self.position += (code.bits + u32::from(is_long)) as usize;
        let long = (first << 1 | word >> code.bits & 1).wrapping_sub(code.short);
        std::hint::select_unpredictable(is_long, long, first)
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_reads_back_at_every_alignment() {
        let rice = [(0, 0), (55, 0), (56, 0), (500, 1), (1 << 40, 34), ((1 << 56) - 1, 55), (7, 55)];
        for padding in 0..8 {
            let mut buffer = vec![0xff; 9];
            let mut writer = BitWriter::new(&mut buffer, 10_000).unwrap();
            writer.put(0, padding);
            rice.iter().for_each(|&(value, parameter)| writer.rice(value, parameter));
            (0..40).for_each(|bits| writer.exp_golomb((1 << bits) - 1, bits % 7));
            (1..12).for_each(|limit| (0..limit).for_each(|value| writer.below(value, Below::new(limit))));

            let mut reader = BitReader::new(writer.finish(), padding as usize);
            rice.iter().for_each(|&(value, parameter)| assert_eq!(reader.rice(parameter), Some(value)));
            (0..40).for_each(|bits| assert_eq!(reader.exp_golomb(bits % 7), Some((1 << bits) - 1)));
            (1..12).for_each(|limit| (0..limit).for_each(|value| assert_eq!(reader.below(Below::new(limit)), value)));
            assert_eq!(reader.rice(0), None);
        }
    }
}
