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

    for i in ones(having(&steps, STRIPE)) {
        hashes[i] = after_stripes(values[i]);
    }
    // SAFETY: `steps` holds each value's length, modulo a stripe, and zeros after the last.
    unsafe { take_tails(values, [16, 8, 4, 2, 1].map(|bit| having(&steps, bit)), hashes) };
    for hash in hashes {
        // Kept scalar. Vector products would lower the clock of some CPUs, for all the steps above too.
        *hash = black_box(avalanche(*hash));
    }
}

/// Takes in what follows the last stripe.
///
/// # Safety
/// The two slices have one length. `having` marks only values whose length has the bit 16, 8, 4, 2 and 1, in turn.
#[inline(always)]
pub(super) unsafe fn take_tails(values: &[&[u8]], having: [u64; 5], hashes: &mut [u64]) {
    /// A step is a dozen instructions, so its bounds are not checked again.
    #[inline(always)]
    unsafe fn step<const N: usize>(values: &[&[u8]], having: u64, hashes: &mut [u64], take: fn(u64, [u8; N]) -> u64) {
        for i in ones(having) {
            // SAFETY: value `i` exists. Its length has the bit `N`, which stands for the bytes after the higher bits'.
            unsafe {
                let (value, hash) = (values.get_unchecked(i), hashes.get_unchecked_mut(i));
                *hash = take(*hash, value.as_ptr().add(value.len() & !(2 * N - 1)).cast::<[u8; N]>().read());
            }
        }
    }

    // SAFETY: the caller's promise.
    unsafe {
        step(values, having[0], hashes, |hash, bytes| {
            let words = u128::from_le_bytes(bytes);
            take_word(take_word(hash, words as u64), (words >> 64) as u64)
        });
        step(values, having[1], hashes, |hash, bytes| take_word(hash, u64::from_le_bytes(bytes)));
        step(values, having[2], hashes, |hash, bytes| take_half_word(hash, u32::from_le_bytes(bytes).into()));
        step(values, having[3], hashes, |hash, [first, second]| {
            take_byte(take_byte(hash, first.into()), second.into())
        });
        step(values, having[4], hashes, |hash, [byte]| take_byte(hash, byte.into()));
    }
}

/// Marks the bytes that have `bit`.
#[inline(always)]
fn having(bytes: &[u8; RUN], bit: usize) -> u64 {
    let mut positions = 0;
    for (index, &eight) in bytes.as_chunks().0.iter().enumerate() {
        // The product gathers the low bit of each byte in the top one.
        let bits = u64::from_le_bytes(eight) >> bit.ilog2() & 0x0101_0101_0101_0101;
        positions |= bits.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    positions
}

/// The positions of the set bits.
#[inline(always)]
pub(super) fn ones(mut positions: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (positions != 0).then(|| positions.trailing_zeros() as usize);
        positions &= positions.wrapping_sub(1);
        lowest
    })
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
