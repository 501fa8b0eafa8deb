//! Sorts the hashes of grams and drops their repeats, by setting a bit for each.

use super::analyzer::{GRAM_KEY_BITS, gram_key};
use super::kernels::{prefetch, vectorized};
use crate::sbbf::Kernel;
use crate::{Result, memory};

/// How many hashes there can be.
pub(super) const NUMBERS: usize = 1 << GRAM_KEY_BITS;
/// Numbers from [`NUMBERS`] on stand for no hash. There are several, so that one write does not wait for another.
const SPARE_NUMBERS: usize = 4096;
/// Sorting up to this many takes less time than reading the bitmap does.
const MAX_LISTED: usize = 1 << 15;
/// Words that are drained at a time.
const BLOCK: usize = 64;

#[derive(Debug, Default)]
pub(super) struct KeySet {
    /// The first numbers, as they came.
    listed: Vec<u32>,
    /// The later ones, if there were any.
    bitmap: Vec<u64>,
    has_bits: bool,
    /// Room to sort and to drain in.
    spare: Vec<u32>,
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
            radix_sort(&mut self.listed, &mut self.spare);
            self.listed.dedup();
            keys.extend(self.listed.drain(..).map(gram_key));
            return Ok(());
        }
        set_bits(&mut self.bitmap, &self.listed);
        self.listed.clear();
        self.spare.resize(64 * BLOCK + 2, 0);
        vectorized(
            kernel,
            #[inline(always)]
            || {
                for (index, block) in self.bitmap[..NUMBERS / 64].as_chunks_mut().0.iter_mut().enumerate() {
                    let count = take_bits(block, (64 * BLOCK * index) as u32, &mut self.spare);
                    memory::reserve(keys, count)?;
                    keys.extend(self.spare[..count].iter().copied().map(gram_key));
                }
                Ok(())
            },
        )
    }
}

/// Sorts numbers below [`NUMBERS`], a byte at a time.
fn radix_sort(numbers: &mut Vec<u32>, spare: &mut Vec<u32>) {
    spare.resize(numbers.len(), 0);
    for shift in (0..GRAM_KEY_BITS).step_by(8) {
        let (mut places, byte) = ([0_u32; 256], |number: u32| usize::from((number >> shift) as u8));
        numbers.iter().for_each(|&number| places[byte(number)] += 1);
        places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
        for &number in &*numbers {
            spare[places[byte(number)] as usize] = number;
            places[byte(number)] += 1;
        }
        std::mem::swap(numbers, spare);
    }
}

#[inline(always)]
fn set_bits(bitmap: &mut [u64], numbers: &[u32]) {
    // The bitmap is larger than a core's own caches.
    const AHEAD: usize = 48;
    let start = bitmap.as_ptr();
    let fetch = |number: u32| prefetch(start.wrapping_add(number as usize / 64));
    let (first, later) = numbers.split_at(AHEAD.min(numbers.len()));
    first.iter().copied().for_each(fetch);
    let mut set = |number: u32| bitmap[number as usize / 64] |= 1 << (number % 64);
    for (&number, &later) in numbers.iter().zip(later) {
        fetch(later);
        set(number);
    }
    numbers[later.len()..].iter().copied().for_each(set);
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
