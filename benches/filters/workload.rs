//! A full filter, and values of which one in ten is in it.

use pqskip::sbbf::Sbbf;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// The values in a call, as in an engine's record batch.
pub(crate) const BATCH: usize = 8192;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Hashes,
    I32,
    I64,
    /// With lengths drawn evenly from the first to the second.
    Strings(usize, usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Batch<'a> {
    Hashes(&'a [u64]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    /// As Arrow lays them out.
    Strings {
        data: &'a [u8],
        offsets: &'a [i32],
    },
}

enum Pool {
    Hashes(Vec<u64>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    Strings { data: Vec<u8>, offsets: Vec<i32> },
}

pub(crate) struct Workload {
    filter: Sbbf,
    pool: Pool,
    batches: usize,
    first_answers: [u8; BATCH / 8],
}

/// The values in the filter that a workload draws its hits from.
fn member_count(size: usize) -> usize {
    (capacity(size) / 2).min(pool_count(size))
}

/// The values that bring a filter of `size` bytes to a false-positive rate of 1%.
fn capacity(size: usize) -> usize {
    (size as f64 * 8.0 / 10.5) as usize
}

fn pool_count(size: usize) -> usize {
    (size / 32).max(1 << 18)
}

/// A filter of `size` bytes that has room left for just the members of a workload.
pub(crate) fn nearly_full(size: usize) -> Sbbf {
    let (mut filter, mut rng) = (Sbbf::new(size).unwrap(), SmallRng::seed_from_u64(2));
    for _ in 0..(capacity(size) - member_count(size)) / 1024 {
        filter.insert_hashes(&rng.random::<[u64; 1024]>()).unwrap();
    }
    filter
}

impl Workload {
    pub(crate) fn new(kind: Kind, nearly_full: &Sbbf) -> Self {
        let (rng, mut filter) = (&mut SmallRng::seed_from_u64(1), nearly_full.copy().unwrap());
        let (size, count) = (filter.bitset().len(), pool_count(filter.bitset().len()));
        let members: Vec<u64> = rng.random_iter().take(member_count(size)).collect();
        filter.insert_hashes(&members.iter().map(|&seed| hash(kind, seed)).collect::<Vec<_>>()).unwrap();
        let mut seed = || if rng.random_bool(0.1) { *members.choose(rng).unwrap() } else { rng.random() };
        let seeds: Vec<u64> = (0..count).map(|_| seed()).collect();

        let mut first_answers = [0; BATCH / 8];
        crate::peers::check_each(&seeds[..BATCH], &mut first_answers, |&seed| filter.check_hash(hash(kind, seed)));
        Self { filter, pool: pool(kind, seeds), batches: count / BATCH, first_answers }
    }

    pub(crate) fn bitset(&self) -> &[u8] {
        self.filter.bitset()
    }

    pub(crate) fn first_answers(&self) -> [u8; BATCH / 8] {
        self.first_answers
    }

    pub(crate) fn batch(&self, turn: usize) -> Batch<'_> {
        let start = turn % self.batches * BATCH;
        match &self.pool {
            Pool::Hashes(values) => Batch::Hashes(&values[start..][..BATCH]),
            Pool::I32(values) => Batch::I32(&values[start..][..BATCH]),
            Pool::I64(values) => Batch::I64(&values[start..][..BATCH]),
            Pool::Strings { data, offsets } => Batch::Strings { data, offsets: &offsets[start..][..=BATCH] },
        }
    }
}

/// The hash of the value that `seed` stands for.
fn hash(kind: Kind, seed: u64) -> u64 {
    match kind {
        Kind::Hashes => seed,
        Kind::I32 => Sbbf::hash(&(seed as i32).to_le_bytes()),
        Kind::I64 => Sbbf::hash(&seed.to_le_bytes()),
        Kind::Strings(shortest, longest) => Sbbf::hash(&string(seed, shortest, longest)),
    }
}

fn string(seed: u64, shortest: usize, longest: usize) -> Vec<u8> {
    let mut bytes = seed.to_le_bytes().repeat(longest.div_ceil(8));
    bytes.truncate(shortest + seed as usize % (longest - shortest + 1));
    bytes
}

fn pool(kind: Kind, seeds: Vec<u64>) -> Pool {
    match kind {
        Kind::Hashes => Pool::Hashes(seeds),
        Kind::I32 => Pool::I32(seeds.into_iter().map(|seed| seed as i32).collect()),
        Kind::I64 => Pool::I64(seeds.into_iter().map(|seed| seed as i64).collect()),
        Kind::Strings(shortest, longest) => {
            let (mut data, mut offsets) = (Vec::new(), vec![0]);
            for seed in seeds {
                data.extend(string(seed, shortest, longest));
                offsets.push(data.len() as i32);
            }
            Pool::Strings { data, offsets }
        }
    }
}
