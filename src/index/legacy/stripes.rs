//! The filters of all row groups are laid out so that the blocks that one key selects lie side by side.
//!
//! A hash's top bits choose its stripe. A filter's blocks are in the order of those same bits, so a stripe needs
//! one run of blocks from each filter: its slot, which is as wide as that filter's size calls for.

use std::ops::Range;

use crate::sbbf::block_index;
use crate::{Result, memory};

pub(super) const MAX_STRIPE_BITS: u8 = 24;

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

    pub(super) fn stripe(&self, stripe: u64) -> Range<u64> {
        self.start + stripe * self.width()..self.start + (stripe + 1) * self.width()
    }

    fn slot(&self, stripe: u64, row_group: usize) -> Range<u64> {
        let stripe_start = self.stripe(stripe).start;
        stripe_start + self.slot_starts[row_group]..stripe_start + self.slot_starts[row_group + 1]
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
}
