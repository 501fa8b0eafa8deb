//! A granule stores a key as a slot in a universe that is large enough for its rate.
//!
//! Slots keep the order of keys, and every universe divides evenly among the same 2¹⁵ positions. So a run of positions,
//! a bucket, holds a key's slot in every universe, and segments merge without the data.

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub(crate) const MAX_BUCKET_BITS: u32 = 15;

/// A number of slots with three significant bits, so that few differ and none is more than a quarter too large.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Universe(u8);

impl Universe {
    /// 2⁵⁶ slots.
    const LARGEST: Self = Self(160);

    /// The smallest in which an absent key meets one of `keys` with at most the chance `rate`. Keys that have only
    /// `key_bits` gain nothing from more slots than that.
    pub(crate) fn holding(keys: f64, rate: f64, key_bits: u32) -> Self {
        let slots = (keys / -(-rate).ln_1p()).min(2f64.powi(key_bits as i32));
        (1..Self::LARGEST.0).map(Self).find(|universe| universe.size() as f64 >= slots).unwrap_or(Self::LARGEST)
    }

    pub(crate) fn is_valid(self) -> bool {
        (1..=Self::LARGEST.0).contains(&self.0)
    }

    #[inline]
    pub(crate) fn size(self) -> u64 {
        let code = u64::from(self.0);
        (if code < 4 { code } else { (4 + code % 4) << (code / 4 - 1) }) << MAX_BUCKET_BITS
    }

    #[inline]
    pub(crate) fn slot_of(self, key: u64) -> u64 {
        ((u128::from(key) * u128::from(self.size())) >> u64::BITS) as u64
    }

    pub(crate) fn slots_at(self, positions: &Range<u64>) -> Range<u64> {
        let each = self.size() >> MAX_BUCKET_BITS;
        positions.start * each..positions.end * each
    }
}

/// Which of `2^bits` buckets holds a key.
pub(crate) fn bucket_of(key: u64, bits: u32) -> usize {
    (key >> 32 >> (32 - bits)) as usize
}

/// The positions in one of `2^bits` buckets.
pub(crate) fn positions_of(bucket: usize, bits: u32) -> Range<u64> {
    let at = |bucket: usize| (bucket as u64) << (MAX_BUCKET_BITS - bits);
    at(bucket)..at(bucket + 1)
}

/// Granules of a section that have one universe. A slot lists the members that hold it.
#[derive(Debug)]
pub(crate) struct Class {
    pub(crate) universe: Universe,
    /// The granule that each member is.
    pub(crate) granules: Vec<u32>,
}

impl Class {
    /// A cell is a slot, shifted by this many bits, and a member.
    pub(crate) fn member_bits(&self) -> u32 {
        usize::BITS - (self.granules.len() - 1).leading_zeros()
    }
}

/// The classes of granules that have these universes, by rising universe.
pub(crate) fn classes_of(universes: impl Iterator<Item = Universe>) -> Vec<Class> {
    let mut granules: Vec<_> = universes.zip(0u32..).collect();
    granules.sort_by_key(|&(universe, _)| universe);
    // The limit keeps a cell within 63 bits.
    let most_members = |universe: Universe| 1 << ((universe.size() - 1).leading_zeros() - 1).min(31);
    let classes = granules.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.chunks(most_members(same[0].0)));
    classes.map(|class| Class { universe: class[0].0, granules: class.iter().map(|pair| pair.1).collect() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_at_a_buckets_edges_have_their_slots_in_it() {
        assert_eq!(Universe::LARGEST.size(), 1 << 56);
        for universe in (1..=Universe::LARGEST.0).map(Universe) {
            assert!(universe.size() > Universe(universe.0 - 1).size());
            for (bucket, bits) in [(0, 0), (1, 1), (5, 3), (12_345, 15), (32_767, 15)] {
                let edge = |bucket: usize| ((bucket as u128) << (64 - bits)) as u64;
                for key in [edge(bucket), edge(bucket + 1).wrapping_sub(1)] {
                    assert_eq!(bucket_of(key, bits), bucket);
                    assert!(universe.slots_at(&positions_of(bucket, bits)).contains(&universe.slot_of(key)));
                }
            }
        }
    }
}
