//! Sorts the hashes of grams and drops their repeats, by setting a bit for each.

use super::analyzer::{GRAM_KEY_BITS, gram_key};
use super::kernels::vectorized;
use crate::sbbf::Kernel;
use crate::{Result, memory};

/// How many hashes there can be.
pub(super) const NUMBERS: usize = 1 << GRAM_KEY_BITS;
/// Numbers from [`NUMBERS`] on stand for no hash. There are several, so that one write does not wait for another.
const SPARE_NUMBERS: usize = 4096;
/// Sorting up to this many takes less time than reading the bitmap does.
const MAX_LISTED: usize = 4096;
/// Words that are drained at a time.
const BLOCK: usize = 64;

#[derive(Debug, Default)]
pub(super) struct KeySet {
    /// The first numbers, as they came.
    listed: Vec<u32>,
    /// The later ones, if there were any.
    bitmap: Vec<u64>,
    has_bits: bool,
}

impl KeySet {
    /// What to insert for a hash that may be unwanted, so that no branch depends on it.
    #[inline(always)]
    pub(super) fn only_if(is_wanted: bool, hash: u32) -> u32 {
        if is_wanted { hash } else { NUMBERS as u32 + hash % SPARE_NUMBERS as u32 }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, numbers: &[u32]) {
        if !self.has_bits && self.listed.len() + numbers.len() <= MAX_LISTED {
            return self.listed.extend_from_slice(numbers);
        }
        self.has_bits = true;
        self.bitmap.resize((NUMBERS + SPARE_NUMBERS) / 64, 0);
        set_bits(&mut self.bitmap, numbers);
    }

    /// Appends the keys in order, and leaves the set empty.
    pub(super) fn drain(&mut self, kernel: Kernel, keys: &mut Vec<u64>) -> Result<()> {
        if !std::mem::take(&mut self.has_bits) {
            self.listed.retain(|&number| (number as usize) < NUMBERS);
            self.listed.sort_unstable();
            self.listed.dedup();
            keys.extend(self.listed.drain(..).map(gram_key));
            return Ok(());
        }
        set_bits(&mut self.bitmap, &self.listed);
        self.listed.clear();
        self.listed.resize(64 * BLOCK + 2, 0);
        let drained = vectorized(
            kernel,
            #[inline(always)]
            || {
                for (index, block) in self.bitmap[..NUMBERS / 64].as_chunks_mut().0.iter_mut().enumerate() {
                    let count = take_bits(block, (64 * BLOCK * index) as u32, &mut self.listed);
                    memory::reserve(keys, count)?;
                    keys.extend(self.listed[..count].iter().copied().map(gram_key));
                }
                Ok(())
            },
        );
        self.listed.clear();
        drained
    }
}

#[inline(always)]
fn set_bits(bitmap: &mut [u64], numbers: &[u32]) {
    for &number in numbers {
        bitmap[number as usize / 64] |= 1 << (number % 64);
    }
}

/// Clears the block's bits, lists their numbers, and counts them. It may write two places past them.
#[inline(always)]
fn take_bits(block: &mut [u64; BLOCK], first: u32, numbers: &mut [u32]) -> usize {
    let mut used = 0_u64;
    for (index, &word) in block.iter().enumerate() {
        used |= u64::from(word != 0) << index;
    }
    let mut count = 0;
    while used != 0 {
        let index = used.trailing_zeros();
        used &= used - 1;
        let mut word = std::mem::take(&mut block[index as usize]);
        let mut at = count;
        count += word.count_ones() as usize;
        // Most words have one or two bits, in no pattern, so two are taken without asking.
        while word != 0 {
            for number in &mut numbers[at..at + 2] {
                *number = first + 64 * index + word.trailing_zeros();
                word &= word.wrapping_sub(1);
            }
            at += 2;
        }
    }
    count
}
