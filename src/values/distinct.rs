//! A set of hashes, for counting distinct values before a filter is sized.

use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;

use crate::{Result, memory};

const MIN_SLOTS: usize = 256;
/// Hashes whose slots are loaded side by side before any of them is probed.
const BATCH: usize = 64;

/// A hash of 64 or 128 bits.
pub(crate) trait Hash: Copy + Eq {
    /// Marks a free slot. The hash with this value is kept outside the table.
    const FREE: Self;

    fn low_bits(self) -> u64;
}

impl Hash for u64 {
    const FREE: Self = 0;

    fn low_bits(self) -> u64 {
        self
    }
}

impl Hash for u128 {
    const FREE: Self = 0;

    fn low_bits(self) -> u64 {
        self as u64
    }
}

/// Distinct hashes, in the order in which they were first inserted.
#[derive(Clone, Debug)]
pub(crate) struct DistinctHashes<H = u64> {
    /// Open addressing with linear probes. Empty or a power of two long, and at most half full.
    slots: Vec<H>,
    members: Vec<H>,
    has_free_marker: bool,
    /// Random and odd, so that crafted values cannot pile up in one run of slots.
    multiplier: u64,
}

impl<H: Hash> Default for DistinctHashes<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Hash> DistinctHashes<H> {
    pub(crate) fn new() -> Self {
        let multiplier = RandomState::new().hash_one(0) | 1;
        Self { slots: Vec::new(), members: Vec::new(), has_free_marker: false, multiplier }
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn as_slice(&self) -> &[H] {
        &self.members
    }

    pub(crate) fn into_vec(self) -> Vec<H> {
        self.members
    }

    /// Makes room for `additional` new hashes.
    #[inline]
    pub(crate) fn reserve(&mut self, additional: usize) -> Result<()> {
        let count = self.members.len().saturating_add(additional);
        if count > self.slots.len() / 2 {
            self.grow(count)?;
        }
        memory::reserve(&mut self.members, additional)
    }

    /// Inserts a hash, and says whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, hash: H) -> Result<bool> {
        self.reserve(1)?;
        Ok(self.insert_reserved(hash))
    }

    /// Inserts hashes, faster than one at a time. The new ones are appended to [`Self::as_slice`] in order.
    pub(crate) fn insert_all(&mut self, hashes: &[H]) -> Result<()> {
        for batch in hashes.chunks(BATCH) {
            self.reserve(batch.len())?;
            black_box(batch.iter().fold(0, |all, &hash| all ^ self.slots[self.home(hash)].low_bits()));
            for &hash in batch {
                self.insert_reserved(hash);
            }
        }
        Ok(())
    }

    /// As [`Self::insert_all`], of hashes that are computed on the way.
    #[inline]
    pub(crate) fn extend(&mut self, hashes: impl Iterator<Item = H>) -> Result<()> {
        let (mut batch, mut count) = ([H::FREE; BATCH], 0);
        for hash in hashes {
            batch[count] = hash;
            count += 1;
            if count == BATCH {
                self.insert_all(&batch)?;
                count = 0;
            }
        }
        self.insert_all(&batch[..count])
    }

    #[inline]
    fn insert_reserved(&mut self, hash: H) -> bool {
        let is_new = if hash == H::FREE {
            !std::mem::replace(&mut self.has_free_marker, true)
        } else {
            let slot = self.find(hash);
            std::mem::replace(&mut self.slots[slot], hash) == H::FREE
        };
        if is_new {
            self.members.push(hash);
        }
        is_new
    }

    #[inline]
    fn home(&self, hash: H) -> usize {
        (hash.low_bits().wrapping_mul(self.multiplier) >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot that holds `hash`, or the free one where it belongs.
    #[inline]
    fn find(&self, hash: H) -> usize {
        let mut slot = self.home(hash);
        while self.slots[slot] != H::FREE && self.slots[slot] != hash {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[cold]
    fn grow(&mut self, count: usize) -> Result<()> {
        let slots = count.saturating_mul(2).checked_next_power_of_two().unwrap_or(usize::MAX).max(MIN_SLOTS);
        let old = std::mem::replace(&mut self.slots, memory::filled(H::FREE, slots)?);
        for hash in old.into_iter().filter(|&hash| hash != H::FREE) {
            let slot = self.find(hash);
            self.slots[slot] = hash;
        }
        Ok(())
    }
}
