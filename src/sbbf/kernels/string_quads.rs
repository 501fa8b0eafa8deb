//! Hashing a run of strings with vectors of four lanes, for a CPU that has no masks.
//!
//! XXH64 takes in a stripe with four accumulators, which make one vector. So each pass takes one stripe of every value
//! that has another. What follows the stripes differs too much from value to value for lanes to pay, and is left to
//! [`string_steps`].

use std::mem::MaybeUninit;

use super::backend::{Backend, RUN, ReadAhead};
use super::lanes::{Lanes, Pair, finish};
use super::string_steps::{self, ones, take_tails};
use super::xxh64::*;

/// Past this length, too many passes may each be for one value.
const LONGEST: usize = 32 * STRIPE - 1;

/// Four lanes.
pub(super) trait Quad: Lanes {
    fn from_bytes(bytes: &[u8; STRIPE]) -> Self;

    /// The top bit of each byte.
    fn top_bits(self) -> u32;

    /// Vector `i` holds lane `i` of each row.
    fn transpose(rows: [Self; 4]) -> [Self; 4];
}

/// A byte for each value of a run, and zeros after the last.
#[derive(Clone, Copy)]
struct Bytes<V>([V; 2]);

impl<V: Quad> Bytes<V> {
    #[inline(always)]
    fn new(bytes: &[u8; RUN]) -> Self {
        let halves = bytes.as_chunks().0;
        Self([V::from_bytes(&halves[0]), V::from_bytes(&halves[1])])
    }

    /// Marks the bytes that have `bit`.
    #[inline(always)]
    fn having(self, bit: u64) -> u64 {
        let by = u64::from(7 - bit.ilog2());
        Self::top_bits(self.0[0].rotate_left(by), self.0[1].rotate_left(by))
    }

    /// Marks the bytes that are above `bound`. They and it are below 128.
    #[inline(always)]
    fn above(self, bound: usize) -> u64 {
        let carry = V::splat((127 - bound as u64) * 0x0101_0101_0101_0101);
        Self::top_bits(self.0[0].add(carry), self.0[1].add(carry))
    }

    #[inline(always)]
    fn top_bits(low: V, high: V) -> u64 {
        u64::from(low.top_bits()) | u64::from(high.top_bits()) << 32
    }
}

#[inline(always)]
pub(super) fn hash_strings<V: Quad>(backend: impl Backend, values: &[&[u8]], hashes: &mut [u64]) {
    assert!(values.len() <= RUN && values.len() == hashes.len());
    let (mut lengths, mut stripes, mut steps) = ([0; RUN], [0; RUN], 0);
    for (((value, hash), length), stripes) in values.iter().zip(&mut *hashes).zip(&mut lengths).zip(&mut stripes) {
        *hash = PRIME_5.wrapping_add(value.len() as u64);
        (*length, *stripes) = (value.len() as u8, (value.len() / STRIPE) as u8);
        steps |= value.len();
    }
    if steps > LONGEST {
        return string_steps::hash_strings(values, hashes);
    }
    if steps >= STRIPE {
        // SAFETY: these are the counts, none is above 31, and one is not 0.
        unsafe { take_stripes(ReadAhead::after(backend, values), values, Bytes::<V>::new(&stripes), hashes) };
    }
    let lengths = Bytes::<V>::new(&lengths);
    let having = [lengths.having(16), lengths.having(8), lengths.having(4), lengths.having(2), lengths.having(1)];
    // SAFETY: those are bits of the values' lengths.
    unsafe { take_tails(values, having, hashes) };
    finish::<Pair<Pair<V>>>(hashes);
}

/// Replaces the hash of each value that has a stripe.
///
/// # Safety
/// The two slices have one length, and `stripes` counts each value's. They are below 128, and not all 0.
#[inline(always)]
unsafe fn take_stripes<V: Quad>(
    mut ahead: ReadAhead<impl Backend>,
    values: &[&[u8]],
    stripes: Bytes<V>,
    hashes: &mut [u64],
) {
    let first = V::load(&first_accumulators());
    let (mut accumulators, has_stripe) = ([MaybeUninit::<V>::uninit(); RUN], stripes.above(0));
    for i in ones(has_stripe) {
        ahead.by_stripes(1);
        // SAFETY: value `i` has a stripe.
        accumulators[i].write(round(first, unsafe { stripe(values, i, 0) }));
    }
    for taken in 1.. {
        let has_another = stripes.above(taken);
        if has_another == 0 {
            break;
        }
        for i in ones(has_another) {
            ahead.by_stripes(1);
            // SAFETY: value `i` has this stripe, and so it had a first.
            accumulators[i].write(unsafe { round(accumulators[i].assume_init(), stripe(values, i, taken)) });
        }
    }

    // Eight at a time, one to a lane. Spare lanes repeat the last value.
    let (mut left, last, mut converged) = (has_stripe, 1 << has_stripe.ilog2(), [0; RUN]);
    for eight in converged.as_chunks_mut::<8>().0.iter_mut().take(has_stripe.count_ones().div_ceil(8) as usize) {
        let mut rows = [[first; 4]; 2];
        for row in rows.as_flattened_mut() {
            // SAFETY: that value has a stripe.
            *row = unsafe { accumulators[(left | last).trailing_zeros() as usize].assume_init() };
            left &= left.wrapping_sub(1);
        }
        let ([a, b, c, d], [e, f, g, h]) = (V::transpose(rows[0]), V::transpose(rows[1]));
        converge([Pair(a, e), Pair(b, f), Pair(c, g), Pair(d, h)]).store(eight);
    }
    for (i, converged) in ones(has_stripe).zip(&converged) {
        // SAFETY: value `i` exists.
        unsafe { *hashes.get_unchecked_mut(i) = converged.wrapping_add(values.get_unchecked(i).len() as u64) };
    }
}

/// # Safety
/// The value exists, and has this stripe.
#[inline(always)]
unsafe fn stripe<V: Quad>(values: &[&[u8]], value: usize, index: usize) -> V {
    // SAFETY: the caller's promise.
    V::from_bytes(unsafe { values.get_unchecked(value).as_chunks().0.get_unchecked(index) })
}
