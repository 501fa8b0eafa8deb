//! The Rust peers. Their code is inlined into these loops, which have no branch on an answer.

use std::array;

use pqskip::sbbf::Sbbf;
use xxhash_rust::xxh64::xxh64;

use crate::Filter;
use crate::workload::{BATCH, Batch};

/// Fills `bitmap`, a byte for each group of eight values.
#[inline(always)]
fn pack<T>(groups: impl IntoIterator<Item = T>, bitmap: &mut [u8], check: impl Fn(&T, usize) -> bool) {
    for (group, bits) in groups.into_iter().zip(bitmap) {
        *bits = (0..8).fold(0, |bits, i| bits | u8::from(check(&group, i)) << i);
    }
}

/// Fills `bitmap` with `check` of each of `values`.
#[inline(always)]
pub(crate) fn check_each<T>(values: &[T], bitmap: &mut [u8], check: impl Fn(&T) -> bool) {
    pack(values.as_chunks::<8>().0, bitmap, |group, i| check(&group[i]));
}

#[inline(always)]
fn check_strings(data: &[u8], offsets: &[i32], bitmap: &mut [u8], check: impl Fn(&[u8]) -> bool) {
    pack(offsets.windows(9).step_by(8), bitmap, |ends, i| check(&data[ends[i] as usize..ends[i + 1] as usize]));
}

fn strings<'a>(data: &'a [u8], offsets: &[i32]) -> impl Iterator<Item = &'a [u8]> {
    offsets.windows(2).map(|ends| &data[ends[0] as usize..ends[1] as usize])
}

/// sbbf-rs, with xxhash-rust for the hash. That is a call, which link-time optimization could inline and cut down to
/// the steps for an integer. `INLINED` gives it those steps.
pub(crate) struct SbbfRs<const INLINED: bool>(sbbf_rs_safe::Filter);

#[allow(dead_code)]
#[path = "../../src/sbbf/kernels/xxh64.rs"]
mod steps;

impl<const INLINED: bool> SbbfRs<INLINED> {
    pub(crate) fn new(bitset: &[u8]) -> Self {
        Self(sbbf_rs_safe::Filter::from_bytes(bitset).unwrap())
    }

    #[inline(always)]
    fn hash_i32(value: i32) -> u64 {
        if INLINED {
            steps::avalanche(steps::take_number::<i32, _>(value as u64))
        } else {
            xxh64(&value.to_le_bytes(), 0)
        }
    }

    #[inline(always)]
    fn hash_i64(value: i64) -> u64 {
        if INLINED {
            steps::avalanche(steps::take_number::<i64, _>(value as u64))
        } else {
            xxh64(&value.to_le_bytes(), 0)
        }
    }
}

impl<const INLINED: bool> Filter for SbbfRs<INLINED> {
    fn check(&self, batch: Batch<'_>, bitmap: &mut [u8; BATCH / 8]) {
        let check = |hash| self.0.contains_hash(hash);
        match batch {
            Batch::Hashes(hashes) => check_each(hashes, bitmap, |&hash| check(hash)),
            Batch::I32(values) => check_each(values, bitmap, |&value| check(Self::hash_i32(value))),
            Batch::I64(values) => check_each(values, bitmap, |&value| check(Self::hash_i64(value))),
            Batch::Strings { data, offsets } => check_strings(data, offsets, bitmap, |value| check(xxh64(value, 0))),
        }
    }

    fn insert(&mut self, batch: Batch<'_>) {
        let mut insert = |hash| _ = self.0.insert_hash(hash);
        match batch {
            Batch::Hashes(hashes) => hashes.iter().copied().for_each(insert),
            Batch::I32(values) => values.iter().for_each(|&value| insert(Self::hash_i32(value))),
            Batch::I64(values) => values.iter().for_each(|&value| insert(Self::hash_i64(value))),
            Batch::Strings { data, offsets } => strings(data, offsets).for_each(|value| insert(xxh64(value, 0))),
        }
    }
}

/// The parquet crate.
pub(crate) struct Parquet(parquet::bloom_filter::Sbbf);

impl Parquet {
    pub(crate) fn new(bitset: &[u8]) -> Self {
        Self(parquet::bloom_filter::Sbbf::new(bitset))
    }
}

impl Filter for Parquet {
    fn check(&self, batch: Batch<'_>, bitmap: &mut [u8; BATCH / 8]) {
        match batch {
            Batch::Hashes(hashes) => bitmap.copy_from_slice(self.0.check_hashes(hashes).values()),
            Batch::I32(values) => check_each(values, bitmap, |value| self.0.check(value)),
            Batch::I64(values) => check_each(values, bitmap, |value| self.0.check(value)),
            Batch::Strings { data, offsets } => check_strings(data, offsets, bitmap, |value| self.0.check(value)),
        }
    }

    fn insert(&mut self, batch: Batch<'_>) {
        match batch {
            Batch::Hashes(hashes) => hashes.iter().for_each(|&hash| self.0.insert_hash(hash)),
            Batch::I32(values) => values.iter().for_each(|value| self.0.insert(value)),
            Batch::I64(values) => values.iter().for_each(|value| self.0.insert(value)),
            Batch::Strings { data, offsets } => strings(data, offsets).for_each(|value| self.0.insert(value)),
        }
    }
}

/// The limit that memory sets: a loop that only loads a word of each hash's block, from memory that pqskip allocated.
pub(crate) struct LoadsAlone(Sbbf);

impl LoadsAlone {
    pub(crate) fn new(bitset: &[u8]) -> Self {
        Self(Sbbf::from_bitset(bitset.to_vec().into()).unwrap().copy().unwrap())
    }
}

impl Filter for LoadsAlone {
    fn check(&self, batch: Batch<'_>, bitmap: &mut [u8; BATCH / 8]) {
        let Batch::Hashes(hashes) = batch else { unimplemented!("this has no hash function") };
        let blocks = self.0.bitset().as_chunks::<32>().0;
        let word = |hash: u64| {
            // SAFETY: the index is a fraction of the length.
            let block = unsafe { blocks.get_unchecked((((hash >> 32) * blocks.len() as u64) >> 32) as usize) };
            u64::from_ne_bytes(array::from_fn(|i| block[i]))
        };
        bitmap[..8].copy_from_slice(&hashes.iter().fold(0, |all, &hash| all ^ word(hash)).to_ne_bytes());
    }

    fn is_real(&self) -> bool {
        false
    }
}
