//! Hashing a run of strings a step at a time, with no branch on any one length, which a CPU could not predict.
//!
//! XXH64 takes in stripes of 32 bytes, and then a piece for each bit of what is left of the length. So each step is a
//! loop over just the values whose length has its bit.

use std::hint::black_box;
use std::{array, iter};

use super::backend::RUN;
use super::xxh64::*;

#[inline(always)]
pub(super) fn hash_strings(values: &[&[u8]], hashes: &mut [u64]) {
    assert!(values.len() <= RUN && values.len() == hashes.len());
    let mut steps = [0; RUN];
    for ((value, hash), steps) in values.iter().zip(&mut *hashes).zip(&mut steps) {
        *hash = PRIME_5.wrapping_add(value.len() as u64);
        *steps = (value.len() % STRIPE) as u8 | (u8::from(value.len() >= STRIPE) * STRIPE as u8);
    }

    for i in having(&steps, STRIPE) {
        hashes[i] = after_stripes(values[i]);
    }
    for i in having(&steps, 16) {
        let words = u128::from_le_bytes(piece(values[i]));
        hashes[i] = take_word(take_word(hashes[i], words as u64), (words >> 64) as u64);
    }
    for i in having(&steps, 8) {
        hashes[i] = take_word(hashes[i], u64::from_le_bytes(piece(values[i])));
    }
    for i in having(&steps, 4) {
        hashes[i] = take_half_word(hashes[i], u32::from_le_bytes(piece(values[i])).into());
    }
    for i in having(&steps, 2) {
        let [first, second] = piece(values[i]);
        hashes[i] = take_byte(take_byte(hashes[i], first.into()), second.into());
    }
    for i in having(&steps, 1) {
        hashes[i] = take_byte(hashes[i], u8::from_le_bytes(piece(values[i])).into());
    }
    for hash in hashes {
        // Kept scalar. Vector products would lower the clock of some CPUs, for all the steps above too.
        *hash = black_box(avalanche(*hash));
    }
}

/// The positions of the bytes that have `bit`.
#[inline(always)]
fn having(bytes: &[u8; RUN], bit: usize) -> impl Iterator<Item = usize> {
    let mut positions = 0;
    for (index, &eight) in bytes.as_chunks().0.iter().enumerate() {
        // The product gathers the low bit of each byte in the top one.
        let bits = u64::from_le_bytes(eight) >> bit.ilog2() & 0x0101_0101_0101_0101;
        positions |= bits.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    iter::from_fn(move || {
        let lowest = (positions != 0).then(|| positions.trailing_zeros() as usize);
        positions &= positions.wrapping_sub(1);
        lowest
    })
}

/// The bytes that bit `N` of the length stands for.
#[inline(always)]
fn piece<const N: usize>(value: &[u8]) -> [u8; N] {
    *value[value.len() & !(2 * N - 1)..].first_chunk().expect("the length has this bit")
}

#[inline(always)]
fn after_stripes(value: &[u8]) -> u64 {
    let (first, later) = value.as_chunks::<STRIPE>().0.split_first().expect("the value has a stripe");
    let words = |stripe: &[u8; STRIPE]| array::from_fn(|i| u64::from_le_bytes(stripe.as_chunks().0[i]));
    let mut accumulators = take_stripe(first_accumulators(), words(first));
    for stripe in later {
        accumulators = take_stripe(accumulators, words(stripe));
    }
    converge(accumulators).wrapping_add(value.len() as u64)
}
