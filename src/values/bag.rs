//! Gathers hashes for a filter whose size is not known until the last has come.

use hashbrown::HashSet;

use super::insert_distinct;
use crate::{Result, memory};

const RECENT_SLOTS: usize = 2048;
/// Fewer hashes than this take too little memory to be worth tidying.
const UNTIDY: usize = 1 << 17;
/// Words in the smallest bitmap that counts hashes. Counts of a few dozen are nearly exact in it.
const MIN_COUNTING_WORDS: usize = 64;

/// Holds every hash that was inserted, some more than once.
///
/// A filter needs only an estimate of the distinct count, so this spares the hash table that an exact one takes.
/// It still holds at most about four hashes for each distinct one.
#[derive(Debug)]
pub(crate) struct HashBag {
    hashes: Vec<u64>,
    /// A direct-mapped cache of whole hashes, so that a hit is never wrong.
    recent: Vec<u64>,
    tidy_at: usize,
}

impl HashBag {
    pub(crate) fn new() -> Self {
        Self { hashes: Vec::new(), recent: Vec::new(), tidy_at: UNTIDY }
    }

    pub(crate) fn as_slice(&self) -> &[u64] {
        &self.hashes
    }

    pub(crate) fn clear(&mut self) {
        self.hashes.clear();
        self.recent.clear();
        self.tidy_at = UNTIDY;
    }

    pub(crate) fn insert_all(&mut self, hashes: &[u64]) -> Result<()> {
        self.extend(hashes.iter().copied())
    }

    /// As [`Self::insert_all`], of hashes that are computed on the way.
    #[inline]
    pub(crate) fn extend(&mut self, mut hashes: impl Iterator<Item = u64>) -> Result<()> {
        const BATCH: usize = 256;
        if self.recent.is_empty() {
            // An unused slot holds a hash that belongs in another.
            self.recent = (1..=RECENT_SLOTS as u64).collect();
        }
        let mut batch = [0; BATCH];
        loop {
            let (recent, mut count) = (&mut self.recent[..RECENT_SLOTS], 0);
            let ran_out = hashes.all(|hash| {
                batch[count % BATCH] = hash;
                count += usize::from(std::mem::replace(&mut recent[hash as usize % RECENT_SLOTS], hash) != hash);
                count < BATCH
            });
            memory::extend(&mut self.hashes, &batch[..count])?;
            if self.hashes.len() >= self.tidy_at {
                self.tidy()?;
            }
            if ran_out {
                return Ok(());
            }
        }
    }

    /// How many hashes are distinct, to about 1%, by linear counting. Neither their order nor repeats change it.
    pub(crate) fn estimate_distinct(&self) -> Result<f64> {
        let words = self.hashes.len().div_ceil(32).next_power_of_two().max(MIN_COUNTING_WORDS);
        let mut bitmap = memory::filled(0_u64, words)?;
        for &hash in &self.hashes {
            bitmap[(hash / 64) as usize & (words - 1)] |= 1 << (hash % 64);
        }
        // Repeats made the bitmap larger than it need be. Use the smallest that is at most half full.
        let mut estimate = 0.0;
        loop {
            let bits = (bitmap.len() * 64) as f64;
            let share = bitmap.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as f64 / bits;
            if share > 0.5 {
                return Ok(estimate);
            }
            estimate = -bits * (-share).ln_1p();
            if bitmap.len() == MIN_COUNTING_WORDS {
                return Ok(estimate);
            }
            let half = bitmap.len() / 2;
            let (low, high) = bitmap.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(low, high)| *low |= *high);
            bitmap.truncate(half);
        }
    }

    /// Drops the repeats, if they are the greater part.
    #[cold]
    fn tidy(&mut self) -> Result<()> {
        if self.estimate_distinct()? * 2.0 < self.hashes.len() as f64 {
            let mut distinct = HashSet::new();
            insert_distinct(&mut distinct, self.hashes.drain(..))?;
            self.hashes.extend(distinct);
        }
        self.tidy_at = UNTIDY.max(2 * self.hashes.len());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::prelude::*;

    use super::*;

    fn bag_of(hashes: &[u64]) -> HashBag {
        let mut bag = HashBag::new();
        hashes.chunks(1000).for_each(|batch| bag.insert_all(batch).unwrap());
        bag
    }

    #[test]
    fn holds_every_hash_in_memory_that_follows_the_distinct_count() {
        let mut rng = StdRng::seed_from_u64(1);
        let pool: Vec<u64> = (0..40_000).map(|_| rng.random()).chain(0..3000).chain([u64::MAX]).collect();
        let hashes: Vec<u64> = (0..600_000).map(|_| *pool.choose(&mut rng).unwrap()).collect();
        let bag = bag_of(&hashes);
        assert_eq!(HashSet::<&u64>::from_iter(bag.as_slice()), HashSet::from_iter(&hashes));
        assert!(bag.as_slice().len() <= 4 * pool.len());
    }

    #[test]
    fn the_estimate_is_close_and_ignores_repeats() {
        let mut rng = StdRng::seed_from_u64(2);
        for count in [0, 1, 10, 1_000, 2_048, 3_000, 50_000] {
            let hashes: Vec<u64> = (0..count).map(|_| rng.random()).collect();
            let estimate = bag_of(&hashes).estimate_distinct().unwrap();
            assert!((estimate - f64::from(count)).abs() <= 0.03 * f64::from(count), "{estimate} for {count}");
            assert_eq!(bag_of(&hashes.repeat(5)).estimate_distinct().unwrap(), estimate);
        }
    }
}
