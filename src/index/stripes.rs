//! Lays the filters of all row groups out so that the blocks that one key selects lie side by side.
//!
//! A hash's top bits choose its stripe. A filter's blocks are in the order of those same bits, so a stripe needs
//! one run of blocks from each filter: its slot, which is as wide as that filter's size calls for.

use std::ops::Range;

use crate::sbbf::{BLOCK_BYTES, block_index};
use crate::{Result, memory};

pub(super) const MAX_STRIPE_BITS: u8 = 24;
/// A read of this many blocks, 4 KiB, is as cheap as any smaller one.
const NARROW_ENOUGH: u64 = 4096 / BLOCK_BYTES as u64;

/// Rounds up to four significant bits. That costs at most an eighth, and lets stripes divide a filter evenly.
pub(super) fn round_block_count(blocks: u64) -> u64 {
    let step = 1 << (u64::BITS - blocks.leading_zeros()).saturating_sub(4);
    blocks.next_multiple_of(step)
}

/// The most stripes that are of use and that add at most an eighth to filters of these sizes.
pub(super) fn choose_stripe_bits(block_counts: &[u64]) -> u8 {
    let width = |bits| block_counts.iter().map(|&blocks| slot_width(blocks, bits)).sum::<u64>();
    let budget = width(0) + width(0) / 8;
    (0..MAX_STRIPE_BITS)
        .find(|&bits| width(bits) <= NARROW_ENOUGH || width(bits + 1) << (bits + 1) > budget)
        .unwrap_or(MAX_STRIPE_BITS)
}

/// The most blocks of a filter that one stripe's hashes select. A block on a boundary is in both stripes.
fn slot_width(blocks: u64, stripe_bits: u8) -> u64 {
    if blocks == 0 {
        return 0;
    }
    let stripes = 1 << stripe_bits;
    let common_divisor = 1 << blocks.trailing_zeros().min(stripe_bits.into());
    (blocks + stripes - common_divisor).div_ceil(stripes)
}

/// Where one section's blocks lie, counted in blocks from the start of the first section.
#[derive(Debug)]
pub(super) struct Stripes {
    start: u64,
    bits: u8,
    block_counts: Vec<u64>,
    /// Where each row group's slot starts within a stripe, and then the stripe's width.
    slot_starts: Vec<u64>,
}

impl Stripes {
    /// `bits` and each count are within their limits, so nothing here overflows.
    pub(super) fn new(start: u64, bits: u8, block_counts: Vec<u64>) -> Result<Self> {
        let mut slot_starts = memory::with_capacity(block_counts.len() + 1)?;
        slot_starts.push(0);
        for &blocks in &block_counts {
            slot_starts.push(slot_starts[slot_starts.len() - 1] + slot_width(blocks, bits));
        }
        Ok(Self { start, bits, block_counts, slot_starts })
    }

    pub(super) fn count(&self) -> u64 {
        1 << self.bits
    }

    pub(super) fn blocks(&self) -> Range<u64> {
        self.start..self.start + (self.width() << self.bits)
    }

    pub(super) fn stripe_of(&self, hash: u64) -> u64 {
        hash >> 32 >> (32 - self.bits)
    }

    pub(super) fn slot(&self, stripe: u64, row_group: usize) -> Range<u64> {
        let stripe_start = self.start + stripe * self.width();
        stripe_start + self.slot_starts[row_group]..stripe_start + self.slot_starts[row_group + 1]
    }

    /// The blocks of a row group's filter that its slot in `stripe` holds, each with its place. The last slots may
    /// reach past the filter's end.
    pub(super) fn places(&self, stripe: u64, row_group: usize) -> impl Iterator<Item = (usize, u64)> + use<> {
        (self.first_in_slot(stripe, row_group) as usize..).zip(self.slot(stripe, row_group))
    }

    /// Which block of a row group's filter its slot in `stripe` starts with.
    fn first_in_slot(&self, stripe: u64, row_group: usize) -> u64 {
        (stripe * self.block_counts[row_group]) >> self.bits
    }

    /// The block that `hash` selects for a row group, unless its filter is empty.
    pub(super) fn block_of(&self, hash: u64, row_group: usize) -> Option<u64> {
        let (stripe, blocks) = (self.stripe_of(hash), self.block_counts[row_group]);
        (blocks > 0).then(|| {
            self.slot(stripe, row_group).start + block_index(hash, blocks) - self.first_in_slot(stripe, row_group)
        })
    }

    fn width(&self) -> u64 {
        self.slot_starts[self.block_counts.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_and_last_hash_of_every_stripe_stay_in_their_slot() {
        for bits in 0..7 {
            let stripes = Stripes::new(5, bits, (1..200).collect()).unwrap();
            for stripe in 0..stripes.count() {
                let edge = |stripe: u64| (u128::from(stripe) << (64 - bits)) as u64;
                for (hash, group) in [edge(stripe), edge(stripe + 1).wrapping_sub(1)]
                    .into_iter()
                    .flat_map(|hash| (0..199).map(move |group| (hash, group)))
                {
                    assert_eq!(stripes.stripe_of(hash), stripe);
                    assert!(stripes.slot(stripe, group).contains(&stripes.block_of(hash, group).unwrap()));
                }
            }
        }
    }

    #[test]
    fn no_mix_of_sizes_takes_more_than_1_3_times_its_separate_filters() {
        for large in [1, 17, 1_000, 4_097, 33_000, 1_000_001] {
            for (large_groups, small_groups) in [(1, 0), (40, 0), (20, 20), (1, 39), (1, 5_000)] {
                let ideal = [vec![large; large_groups], vec![u64::div_ceil(large, 1000); small_groups]].concat();
                let rounded: Vec<_> = ideal.iter().map(|&blocks| round_block_count(blocks)).collect();
                let stored = Stripes::new(0, choose_stripe_bits(&rounded), rounded).unwrap().blocks().end;
                assert!(stored * 100 <= ideal.iter().sum::<u64>() * 127, "{large} x {large_groups}, {small_groups}");
            }
        }
    }
}
