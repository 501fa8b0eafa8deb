//! A set of hashes, for counting distinct values before a filter is sized.

use std::hash::{BuildHasher, RandomState};

use crate::{Result, limits, memory};

/// Slots in a bucket: one for each byte of its word of tags.
const SLOTS: usize = 8;
/// The most members that a bucket holds on average. Few buckets are then full, so branches are predictable.
const LOAD: usize = 5;
/// With fewer buckets, a table grows fourfold to rehash less often.
const LARGE_TABLE: usize = 1 << 14;
/// Hashes for which room is made at a time, so that many repeats reserve little.
const PIECE: usize = 256;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// A hash of 64 or 128 bits.
pub(crate) trait Hash: Copy + Eq {
    fn low_bits(self) -> u64;
}

impl Hash for u64 {
    fn low_bits(self) -> u64 {
        self
    }
}

impl Hash for u128 {
    fn low_bits(self) -> u64 {
        self as u64
    }
}

/// Distinct hashes, in the order in which they were first inserted.
#[derive(Clone, Debug)]
pub(crate) struct DistinctHashes<H = u64> {
    members: Vec<H>,
    table: Table,
}

/// Finds members by open addressing over buckets. A new hash is mostly settled by one word of `tags`, which is
/// small enough to stay in the cache.
#[derive(Clone, Debug)]
struct Table {
    /// A byte for each slot: 0 if it is free, or else the high bit and 7 bits of its member's hash. A bucket fills
    /// from its low byte up.
    tags: Vec<u64>,
    /// For each slot, where its member is.
    positions: Vec<[u32; SLOTS]>,
    /// Random and odd, so that crafted values cannot pile up in one run of buckets.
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
        Self { members: Vec::new(), table: Table { tags: Vec::new(), positions: Vec::new(), multiplier } }
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn as_slice(&self) -> &[H] {
        &self.members
    }

    /// Makes room for `additional` new hashes.
    #[inline]
    fn reserve(&mut self, additional: usize) -> Result<()> {
        let count = self.members.len().saturating_add(additional);
        if count > self.table.tags.len() * LOAD { self.grow(count) } else { Ok(()) }
    }

    /// Inserts hashes. The new ones are appended to [`Self::as_slice`] in order.
    pub(crate) fn insert_all(&mut self, hashes: &[H]) -> Result<()> {
        for piece in hashes.chunks(PIECE) {
            self.reserve(piece.len())?;
            let (members, mut table) = (&mut self.members, self.table.borrow());
            for &hash in piece {
                if table.claim(hash.low_bits(), members.len(), |position| members[position] == hash) {
                    members.push(hash);
                }
            }
        }
        Ok(())
    }

    /// As [`Self::insert_all`], of hashes that are computed on the way.
    #[inline]
    pub(crate) fn extend(&mut self, mut hashes: impl Iterator<Item = H>) -> Result<()> {
        let Some(first) = hashes.next() else { return Ok(()) };
        let (mut batch, mut count) = ([first; 64], 1);
        hashes.try_for_each(|hash| -> Result<()> {
            if count == batch.len() {
                self.insert_all(&batch)?;
                count = 0;
            }
            batch[count] = hash;
            count += 1;
            Ok(())
        })?;
        self.insert_all(&batch[..count])
    }

    #[cold]
    fn grow(&mut self, count: usize) -> Result<()> {
        limits::check("the number of distinct values", count as u64, 1 << 31)?;
        let buckets = self.table.tags.len();
        let buckets = count.div_ceil(LOAD).max(buckets * if buckets < LARGE_TABLE { 4 } else { 2 });
        let additional = buckets * LOAD - self.members.len();
        memory::reserve(&mut self.members, additional)?;
        let (tags, positions) = (memory::filled(0, buckets)?, memory::filled([0; SLOTS], buckets)?);
        self.table = Table { tags, positions, multiplier: self.table.multiplier };
        let mut table = self.table.borrow();
        for (position, hash) in self.members.iter().enumerate() {
            table.claim(hash.low_bits(), position, |_| false);
        }
        Ok(())
    }
}

impl Table {
    #[inline(always)]
    fn borrow(&mut self) -> Buckets<'_> {
        Buckets { positions: &mut self.positions[..self.tags.len()], tags: &mut self.tags, multiplier: self.multiplier }
    }
}

/// A table's fields, apart from it so that a loop keeps them in registers.
struct Buckets<'a> {
    tags: &'a mut [u64],
    positions: &'a mut [[u32; SLOTS]],
    multiplier: u64,
}

impl Buckets<'_> {
    /// Gives a slot to the member at `position`, unless one has a member that `is_same`. Some slot must be free.
    #[inline(always)]
    fn claim(&mut self, hash: u64, position: usize, is_same: impl Fn(usize) -> bool) -> bool {
        let mixed = hash.wrapping_mul(self.multiplier);
        let tag = mixed >> 25 & 0x7f | 0x80;
        let mut bucket = (((mixed >> 32) * self.tags.len() as u64) >> 32) as usize;
        loop {
            let (tags, positions) = (&mut self.tags[bucket], &mut self.positions[bucket]);
            // Marks each byte that equals the tag, and rarely a taken one above it.
            let differences = *tags ^ (tag * LOW_BITS);
            let mut candidates = differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS;
            while candidates != 0 {
                if is_same(positions[candidates.trailing_zeros() as usize / 8] as usize) {
                    return false;
                }
                candidates &= candidates - 1;
            }
            let free = !*tags & HIGH_BITS;
            if free != 0 {
                let slot = free.trailing_zeros() as usize / 8;
                *tags |= tag << (8 * slot);
                positions[slot] = position as u32;
                return true;
            }
            bucket = if bucket + 1 == self.tags.len() { 0 } else { bucket + 1 };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::prelude::*;

    use super::*;

    #[test]
    fn keeps_each_hash_once_in_order() {
        let mut rng = StdRng::seed_from_u64(1);
        let pool: Vec<u64> = (0..100_000).map(|_| rng.random()).chain(0..1000).chain([u64::MAX]).collect();
        let hashes: Vec<u64> = (0..250_000).map(|_| *pool.choose(&mut rng).unwrap()).collect();
        let mut seen = HashSet::new();
        let expected: Vec<_> = hashes.iter().copied().filter(|&hash| seen.insert(hash)).collect();

        let mut set = DistinctHashes::new();
        set.extend(hashes[..1000].iter().copied()).unwrap();
        set.insert_all(&hashes[1000..]).unwrap();
        assert_eq!(set.as_slice(), expected);
    }

    #[test]
    fn wide_hashes_differ_in_either_half() {
        let mut set = DistinctHashes::<u128>::new();
        set.extend((0..200).map(|n| (n % 50) << 64)).unwrap();
        assert_eq!(set.len(), 50);
    }
}
