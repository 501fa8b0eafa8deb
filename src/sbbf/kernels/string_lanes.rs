//! Hashing a run of strings in lanes, for a CPU whose vectors have 64-bit products and masks.
//!
//! XXH64 takes in stripes of 32 bytes, and then words, half a word, and bytes. Stripes are taken of just the values
//! that have one. Each later step runs if some value needs it, and the other lanes drop its result.

use std::hint::black_box;

use super::backend::{Backend, GROUP, Group, RUN, ReadAhead};
use super::lanes::{Lanes, Pair, finish};
use super::string_steps;
use super::xxh64::{self, *};

const STRIPE: u64 = xxh64::STRIPE as u64;

/// Lanes run for as long as the longest value does. Past this length, that can waste more than they gain.
const LONGEST: u64 = 32 * STRIPE - 1;

/// Lanes that can differ in what they do.
pub(super) trait MaskedLanes: Lanes {
    /// Vector `i` holds word `i` of the stripe at each of the first `COUNT` addresses.
    ///
    /// # Safety
    /// The stripes can be read, and their provenance is exposed.
    unsafe fn load_stripes(addresses: &[u64]) -> [Self; 4];

    /// [`Self::load_stripes`] of fewer bytes than a stripe has, with zeros after them.
    ///
    /// # Safety
    /// As there, for just these bytes.
    unsafe fn load_tails(addresses: &[u64], lengths: Self) -> [Self; 4];

    /// A bit for each lane that is above `bound`.
    fn above(self, bound: u64) -> u64;

    /// `then` in the lanes that are above `bound`, and `otherwise` in the rest.
    fn where_above(self, bound: u64, then: Self, otherwise: Self) -> Self;
}

impl<V: MaskedLanes> MaskedLanes for Pair<V> {
    #[inline(always)]
    unsafe fn load_stripes(addresses: &[u64]) -> [Self; 4] {
        // SAFETY: the caller's promise.
        unsafe { pairs(V::load_stripes(addresses), V::load_stripes(&addresses[V::COUNT..])) }
    }

    #[inline(always)]
    unsafe fn load_tails(addresses: &[u64], lengths: Self) -> [Self; 4] {
        // SAFETY: the caller's promise.
        unsafe { pairs(V::load_tails(addresses, lengths.0), V::load_tails(&addresses[V::COUNT..], lengths.1)) }
    }

    #[inline(always)]
    fn above(self, bound: u64) -> u64 {
        self.0.above(bound) | self.1.above(bound) << V::COUNT
    }

    #[inline(always)]
    fn where_above(self, bound: u64, then: Self, otherwise: Self) -> Self {
        Self(self.0.where_above(bound, then.0, otherwise.0), self.1.where_above(bound, then.1, otherwise.1))
    }
}

#[inline(always)]
fn pairs<V: Copy>(a: [V; 4], b: [V; 4]) -> [Pair<V>; 4] {
    [Pair(a[0], b[0]), Pair(a[1], b[1]), Pair(a[2], b[2]), Pair(a[3], b[3])]
}

/// A word for each value of a run.
#[derive(Default)]
#[repr(align(64))]
struct Column([Group<u64>; RUN / GROUP]);

#[inline(always)]
pub(super) fn hash_strings<V: MaskedLanes>(backend: impl Backend, values: &[&[u8]], hashes: &mut [u64]) {
    const { assert!(V::COUNT == GROUP) };
    assert!(values.len() <= RUN && values.len() == hashes.len());
    // A bit of a length stands for a step, so their OR says which steps any value may need.
    let (mut starts, mut lengths, mut steps) = (Column::default(), Column::default(), 0);
    for ((start, length), value) in starts.0.as_flattened_mut().iter_mut().zip(lengths.0.as_flattened_mut()).zip(values)
    {
        (*start, *length) = (value.as_ptr().expose_provenance() as u64, value.len() as u64);
        steps |= *length;
    }
    if steps > LONGEST {
        return string_steps::hash_strings(values, hashes);
    }

    let hashes = hashes.as_chunks_mut().0;
    let run = Run { starts: &starts.0[..hashes.len()], lengths: &lengths.0[..hashes.len()], steps };
    for (lengths, hashes) in run.lengths.iter().zip(&mut *hashes) {
        V::load(lengths).add(V::splat(PRIME_5)).store(hashes);
    }
    if steps >= STRIPE {
        run.take_stripes::<V>(&mut ReadAhead::after(backend, values), hashes);
    }
    if !steps.is_multiple_of(STRIPE) {
        run.take_tails::<V>(hashes);
    }
    finish::<V>(hashes.as_flattened_mut());
}

/// Where a run's values lie. They are borrowed for longer than this lives, and their provenance is exposed.
struct Run<'a> {
    starts: &'a [Group<u64>],
    lengths: &'a [Group<u64>],
    steps: u64,
}

impl Run<'_> {
    /// Replaces the hash of each value that has a stripe.
    #[inline(always)]
    fn take_stripes<V: MaskedLanes>(&self, ahead: &mut ReadAhead<impl Backend>, hashes: &mut [Group<u64>]) {
        let mut has_stripe = 0;
        for (index, lengths) in self.lengths.iter().enumerate() {
            has_stripe |= V::load(lengths).above(STRIPE - 1) << (index * GROUP);
        }
        let groups = (has_stripe.count_ones() as usize).div_ceil(GROUP);
        if has_stripe.count_ones() as usize == self.lengths.len() * GROUP {
            for ((starts, lengths), hashes) in self.starts.iter().zip(self.lengths).zip(hashes) {
                // SAFETY: every value has a stripe.
                unsafe { after_stripes::<V>(ahead, starts, lengths) }.store(hashes);
            }
            return;
        }

        // Spare lanes repeat the last value.
        let last = 1 << has_stripe.ilog2();
        let (mut rows, mut starts, mut lengths) = ([[0; GROUP]; RUN / GROUP], Column::default(), Column::default());
        for (group, rows) in rows[..groups].iter_mut().enumerate() {
            for (lane, picked) in rows.iter_mut().enumerate() {
                let row = (has_stripe | last).trailing_zeros() as usize;
                has_stripe &= has_stripe.wrapping_sub(1);
                *picked = row as u8;
                starts.0[group][lane] = self.starts.as_flattened()[row];
                lengths.0[group][lane] = self.lengths.as_flattened()[row];
            }
        }
        let mut results = Column::default();
        for group in 0..groups {
            // SAFETY: only values that have a stripe were picked.
            unsafe { after_stripes::<V>(ahead, &starts.0[group], &lengths.0[group]) }.store(&mut results.0[group]);
        }
        for (rows, results) in rows[..groups].iter().zip(black_box(&results.0)) {
            for lane in 0..GROUP {
                hashes.as_flattened_mut()[usize::from(rows[lane])] = results[lane];
            }
        }
    }

    /// Takes in what follows the last stripe.
    #[inline(always)]
    fn take_tails<V: MaskedLanes>(&self, hashes: &mut [Group<u64>]) {
        let (mut words, mut last_bytes) = (<[Column; 3]>::default(), Column::default());
        for (group, (starts, lengths)) in self.starts.iter().zip(self.lengths).enumerate() {
            let (mut tails, lengths) = ([0; GROUP], V::load(lengths));
            V::load(starts).add(lengths.and(V::splat(!(STRIPE - 1)))).store(&mut tails);
            let left = lengths.and(V::splat(STRIPE - 1));
            // SAFETY: a tail is the end of a value.
            let loaded @ [a, b, c, d] = unsafe { V::load_tails(black_box(&tails), left) };
            for i in 0..3 {
                loaded[i].store(&mut words[i].0[group]);
            }
            left.where_above(15, left.where_above(23, d, c), left.where_above(7, b, a)).store(&mut last_bytes.0[group]);
        }

        for (taken, Column(words)) in words[..self.steps as usize / 8 % 4].iter().enumerate() {
            for ((lengths, hashes), words) in self.lengths.iter().zip(&mut *hashes).zip(words) {
                let (hash, left) = (V::load(hashes), V::load(lengths).and(V::splat(24)));
                left.where_above(8 * taken as u64, take_word(hash, V::load(words)), hash).store(hashes);
            }
        }
        if self.steps & 4 != 0 {
            for ((lengths, hashes), last) in self.lengths.iter().zip(&mut *hashes).zip(&mut last_bytes.0) {
                let (hash, bytes, left) = (V::load(hashes), V::load(last), V::load(lengths).and(V::splat(4)));
                left.where_above(0, take_half_word(hash, bytes), hash).store(hashes);
                left.where_above(0, bytes.shift_right(32), bytes).store(last);
            }
        }
        for taken in 0..self.steps & 3 {
            for ((lengths, hashes), last) in self.lengths.iter().zip(&mut *hashes).zip(&last_bytes.0) {
                let (hash, left) = (V::load(hashes), V::load(lengths).and(V::splat(3)));
                left.where_above(taken, take_byte(hash, V::load(last).shift_right(8 * taken)), hash).store(hashes);
            }
        }
    }
}

/// The hashes of a group of values, after all of their stripes.
///
/// # Safety
/// These are the exposed addresses and the lengths of values that each have a stripe.
#[inline(always)]
unsafe fn after_stripes<V: MaskedLanes>(
    ahead: &mut ReadAhead<impl Backend>,
    starts: &Group<u64>,
    lengths: &Group<u64>,
) -> V {
    // SAFETY: the caller's promise.
    let mut accumulators = take_stripe(first_accumulators(), unsafe { V::load_stripes(starts) });
    let (mut stripes, lengths, mut last_byte) = (V::load(starts), V::load(lengths), 2 * STRIPE - 1);
    while lengths.above(last_byte) != 0 {
        ahead.by_stripes(GROUP);
        stripes = lengths.where_above(last_byte, stripes.add(V::splat(STRIPE)), stripes);
        // Here and for tails, addresses leave their vectors through memory, which is cheaper than one by one.
        let mut addresses = [0; GROUP];
        stripes.store(&mut addresses);
        // SAFETY: a value that has no further stripe stays at its last.
        let taken = take_stripe(accumulators, unsafe { V::load_stripes(black_box(&addresses)) });
        for i in 0..4 {
            accumulators[i] = lengths.where_above(last_byte, taken[i], accumulators[i]);
        }
        last_byte += STRIPE;
    }
    converge(accumulators).add(lengths)
}
