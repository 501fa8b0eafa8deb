//! The hybrid of run lengths and bit-packing that levels and dictionary indices are stored in.
//!
//! The parquet crate expands a whole row's levels, of which a few bytes can claim billions. Here they are only counted.

use crate::Result;
use crate::error::{ensure, error};

#[derive(Clone)]
pub(super) struct Runs<'a> {
    rest: &'a [u8],
    width: u32,
    run: Run<'a>,
    /// How many numbers of `run` have not been taken.
    left: usize,
}

#[derive(Clone, Copy)]
enum Run<'a> {
    Repeated(u32),
    Packed {
        bytes: &'a [u8],
        next_bit: usize,
    },
    /// The deprecated BIT_PACKED, which starts from each byte's top bit.
    Legacy {
        bytes: &'a [u8],
        next_bit: usize,
    },
}

impl<'a> Runs<'a> {
    pub(super) fn of_levels(bytes: &'a [u8], max_level: u16) -> Self {
        // Levels that can only be 0 are not stored.
        let left = if max_level == 0 { usize::MAX } else { 0 };
        Self { rest: bytes, width: u16::BITS - max_level.leading_zeros(), run: Run::Repeated(0), left }
    }

    pub(super) fn of_legacy_levels(bytes: &'a [u8], width: u32) -> Self {
        Self { rest: &[], width, run: Run::Legacy { bytes, next_bit: 0 }, left: bytes.len() * 8 / width as usize }
    }

    /// Indices come after a byte that gives their width. A page of nulls may lack it.
    pub(super) fn of_indices(bytes: &'a [u8]) -> Result<Self> {
        let (&width, rest) = bytes.split_first().unwrap_or((&0, &[]));
        ensure!(width <= 32, Corrupt, "a page's dictionary indices are {width} bits wide");
        Ok(Self { rest, width: width.into(), run: Run::Repeated(0), left: 0 })
    }

    /// Takes `count` numbers, and counts those that are `wanted`.
    pub(super) fn count(&mut self, mut count: usize, wanted: u32) -> Result<usize> {
        let mut found = 0;
        while count > 0 {
            let taken = self.available()?.min(count);
            found += match self.run {
                Run::Repeated(number) => taken * usize::from(number == wanted),
                _ => (0..taken).filter(|&index| self.peek(index) == wanted).count(),
            };
            self.advance(taken);
            count -= taken;
        }
        Ok(found)
    }

    /// Takes numbers up to the zero that follows the next `zeros` zeros, but no more than `most`. Says how many.
    pub(super) fn take_past_zeros(&mut self, mut zeros: usize, most: usize) -> Result<usize> {
        let mut total = 0;
        while total < most {
            let available = self.available()?.min(most - total);
            let taken = match self.run {
                Run::Repeated(0) => {
                    let taken = available.min(zeros);
                    zeros -= taken;
                    taken
                }
                Run::Repeated(_) => available,
                _ => (0..available)
                    .position(|index| self.peek(index) == 0 && zeros.checked_sub(1).map(|left| zeros = left).is_none())
                    .unwrap_or(available),
            };
            self.advance(taken);
            total += taken;
            if taken < available {
                break;
            }
        }
        Ok(total)
    }

    /// Takes `count` numbers, and appends them.
    pub(super) fn read(&mut self, mut count: usize, numbers: &mut Vec<u32>) -> Result<()> {
        while count > 0 {
            let taken = self.available()?.min(count);
            numbers.extend((0..taken).map(|index| self.peek(index)));
            self.advance(taken);
            count -= taken;
        }
        Ok(())
    }

    #[inline(always)]
    fn peek(&self, index: usize) -> u32 {
        let place = |next_bit: usize| next_bit + index * self.width as usize;
        let mask = (1u64 << self.width) - 1;
        match self.run {
            Run::Repeated(number) => number,
            Run::Packed { bytes, next_bit } => {
                let bit = place(next_bit);
                (u64::from_le_bytes(word_at(bytes, bit / 8)) >> (bit % 8) & mask) as u32
            }
            Run::Legacy { bytes, next_bit } => {
                let bit = place(next_bit);
                (u64::from_be_bytes(word_at(bytes, bit / 8)).rotate_left(bit as u32 % 8 + self.width) & mask) as u32
            }
        }
    }

    fn advance(&mut self, count: usize) {
        self.left -= count;
        if let Run::Packed { next_bit, .. } | Run::Legacy { next_bit, .. } = &mut self.run {
            *next_bit += count * self.width as usize;
        }
    }

    /// How many numbers the current run has left, once it is one that has some.
    fn available(&mut self) -> Result<usize> {
        let width = self.width as usize;
        while self.left == 0 {
            let header = take_varint(&mut self.rest)?;
            let length = (header >> 1).min(u32::MAX.into()) as usize;
            if header & 1 == 0 {
                let bytes = self.rest.split_off(..width.div_ceil(8)).ok_or_else(ends_early)?;
                (self.run, self.left) = (Run::Repeated(u64::from_le_bytes(word_at(bytes, 0)) as u32), length);
            } else {
                // Some writers leave out the padding of the last run.
                let stored = self.rest.len().min(length * width);
                self.run = Run::Packed { bytes: self.rest, next_bit: 0 };
                self.left = (stored * 8).checked_div(width).unwrap_or(length * 8);
                self.rest = &self.rest[stored..];
            }
        }
        Ok(self.left)
    }
}

/// The 8 bytes from `start` on, with zeros for those past the end.
#[inline(always)]
fn word_at(bytes: &[u8], start: usize) -> [u8; 8] {
    let rest = bytes.get(start..).unwrap_or_default();
    rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)))
}

pub(super) fn take_varint(bytes: &mut &[u8]) -> Result<u64> {
    let (number, rest) = postcard::take_from_bytes(bytes).map_err(|_| ends_early())?;
    *bytes = rest;
    Ok(number)
}

pub(super) fn ends_early() -> crate::Error {
    error!(Corrupt, "a page ends before its values do")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(mut runs: Runs<'_>, count: usize) -> Result<Vec<u32>> {
        let mut numbers = Vec::new();
        runs.read(count, &mut numbers).map(|()| numbers)
    }

    /// The bytes are the examples of the format's Encodings.md.
    #[test]
    fn reads_both_orders_of_bits() {
        let counting: Vec<_> = (0..8).collect();
        assert_eq!(all(Runs::of_levels(&[3, 0b1000_1000, 0b1100_0110, 0b1111_1010], 7), 8), Ok(counting.clone()));
        assert_eq!(all(Runs::of_legacy_levels(&[0b0000_0101, 0b0011_1001, 0b0111_0111], 3), 8), Ok(counting));
        assert!(all(Runs::of_levels(&[3, 0b1000_1000], 7), 3).is_err());
    }

    #[test]
    fn finds_rows_across_runs() {
        // 1 1 | 0 0 0 | 1 0 1 1 0 1 1 1
        let mut levels = Runs::of_levels(&[4, 1, 6, 0, 3, 0b1110_1101], 1);
        assert_eq!(levels.clone().count(13, 0), Ok(5));
        let taken = [0, 2, 1, 1, 1].map(|rows| levels.take_past_zeros(rows, 4).unwrap());
        assert_eq!(taken, [2, 2, 2, 3, 4]);
    }
}
