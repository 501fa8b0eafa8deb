//! Hashing a group of values, one to each 64-bit lane of a vector.

use std::hint::black_box;

use super::backend::{GROUP, Group, hash_each};
use super::xxh64::*;

/// The bytes that XXH64 takes in at a time, as four words, until fewer are left.
const STRIPE: usize = 32;

/// Every lane runs for as long as the longest value does, so a group with a longer value is hashed one by one.
const LONGEST: usize = 4 * STRIPE - 1;

/// A vector of `u64`.
pub(super) trait Lanes: Word {
    const COUNT: usize;

    /// The first `COUNT` of `values`.
    fn load(values: &[u64]) -> Self;
    /// Vector `i` holds word `i` of `part` of each of the first `COUNT` values, or 0 where that has no whole word `i`.
    fn load_words(values: &[&[u8]], part: impl Fn(&[u8]) -> &[u8] + Copy) -> [Self; 4];
    /// Writes the first `COUNT` of `values`.
    fn store(self, values: &mut [u64]);
    /// `then` in the lanes that are above `bound`, and `otherwise` in the rest. Lanes and bound are below 2^63.
    fn where_above(self, bound: u64, then: Self, otherwise: Self) -> Self;
}

/// Two vectors as one. A hash is a long chain of slow steps, and the CPU works on one chain while the other waits.
#[derive(Clone, Copy)]
pub(super) struct Pair<V>(V, V);

macro_rules! on_both {
    ($($name:ident($($vector:ident)? $(; $scalar:ident)?)),*) => {$(
        #[inline(always)]
        fn $name(self $(, $vector: Self)? $(, $scalar: u64)?) -> Self {
            Self(self.0.$name($($vector.0)? $($scalar)?), self.1.$name($($vector.1)? $($scalar)?))
        }
    )*};
}

impl<V: Word> Word for Pair<V> {
    on_both!(add(other), and(other), xor(other));
    on_both!(times(; factor), low_times(; factor), rotate_left(; bits), shift_right(; bits));

    #[inline(always)]
    fn splat(value: u64) -> Self {
        Self(V::splat(value), V::splat(value))
    }
}

impl<V: Lanes> Lanes for Pair<V> {
    const COUNT: usize = 2 * V::COUNT;

    #[inline(always)]
    fn load(values: &[u64]) -> Self {
        Self(V::load(values), V::load(&values[V::COUNT..]))
    }

    #[inline(always)]
    fn load_words(values: &[&[u8]], part: impl Fn(&[u8]) -> &[u8] + Copy) -> [Self; 4] {
        let (a, b) = (V::load_words(values, part), V::load_words(&values[V::COUNT..], part));
        [Self(a[0], b[0]), Self(a[1], b[1]), Self(a[2], b[2]), Self(a[3], b[3])]
    }

    #[inline(always)]
    fn store(self, values: &mut [u64]) {
        self.0.store(values);
        self.1.store(&mut values[V::COUNT..]);
    }

    #[inline(always)]
    fn where_above(self, bound: u64, then: Self, otherwise: Self) -> Self {
        Self(self.0.where_above(bound, then.0, otherwise.0), self.1.where_above(bound, then.1, otherwise.1))
    }
}

#[inline(always)]
fn store<V: Lanes>(hash: V) -> Group<u64> {
    const { assert!(V::COUNT == GROUP) };
    let mut hashes = [0; GROUP];
    hash.store(&mut hashes);
    hashes
}

#[inline(always)]
fn words<T: Copy>(values: &Group<T>, word: impl Fn(T) -> u64) -> Group<u64> {
    let mut words = [0; GROUP];
    for i in 0..GROUP {
        words[i] = word(values[i]);
    }
    words
}

#[inline(always)]
pub(super) fn hash_i32s<V: Lanes>(values: &Group<i32>) -> Group<u64> {
    store(of_four_bytes(V::load(&words(values, |value| u64::from(value as u32)))))
}

#[inline(always)]
pub(super) fn hash_i64s<V: Lanes>(values: &Group<i64>) -> Group<u64> {
    store(of_eight_bytes(V::load(&words(values, |value| value as u64))))
}

/// Hashes values of any lengths without a branch on any one of them, which a CPU could not predict. Each step of the
/// hash runs if some lane needs it, and the other lanes drop its result.
#[inline(always)]
pub(super) fn hash_slices<V: Lanes>(values: &Group<&[u8]>) -> Group<u64> {
    // A bit of a length stands for a step, so this says which steps any lane may need.
    let steps = values.iter().fold(0, |steps, value| steps | value.len());
    if steps > LONGEST {
        return hash_each(afresh(values));
    }
    let lengths = V::load(&words(afresh(values), |value| value.len() as u64));
    // Written early, since a vector load of narrower stores has to wait until they have left the CPU.
    let last_bytes = if steps & 7 != 0 { words(afresh(values), after_last_word) } else { [0; GROUP] };

    let mut hash = V::splat(PRIME_5);
    if steps >= STRIPE {
        hash = lengths.where_above(31, take_stripes(values, lengths, steps), hash);
    }
    hash = hash.add(lengths);

    if steps & 24 != 0 {
        let [first, second, third, _] = V::load_words(afresh(values), |value| value.as_chunks::<STRIPE>().1);
        let left = lengths.and(V::splat(31));
        hash = left.where_above(7, take_word(hash, first), hash);
        if steps & 16 != 0 {
            hash = left.where_above(15, take_word(hash, second), hash);
        }
        if steps & 24 == 24 {
            hash = left.where_above(23, take_word(hash, third), hash);
        }
    }

    if steps & 7 != 0 {
        let mut bytes = V::load(&last_bytes);
        if steps & 4 != 0 {
            let left = lengths.and(V::splat(7));
            hash = left.where_above(3, take_half_word(hash, bytes), hash);
            bytes = left.where_above(3, bytes.shift_right(32), bytes);
        }
        let left = lengths.and(V::splat(3));
        for taken in 0..steps as u64 & 3 {
            hash = left.where_above(taken, take_byte(hash, bytes), hash);
            bytes = bytes.shift_right(8);
        }
    }
    store(avalanche(hash))
}

/// The hash after all whole stripes, in the lanes that have one.
#[inline(always)]
fn take_stripes<V: Lanes>(values: &Group<&[u8]>, lengths: V, steps: usize) -> V {
    let [a, b, c, d] = V::load_words(afresh(values), |value| value);
    let (mut a, mut b) = (round(V::splat(PRIME_1.wrapping_add(PRIME_2)), a), round(V::splat(PRIME_2), b));
    let (mut c, mut d) = (round(V::splat(0), c), round(V::splat(PRIME_1.wrapping_neg()), d));
    let mut end = 2 * STRIPE;
    while end <= steps && afresh(values).iter().fold(false, |any, value| any | (end <= value.len())) {
        let words = V::load_words(afresh(values), |value| &value[value.len().min(end - STRIPE)..]);
        a = lengths.where_above(end as u64 - 1, round(a, words[0]), a);
        b = lengths.where_above(end as u64 - 1, round(b, words[1]), b);
        c = lengths.where_above(end as u64 - 1, round(c, words[2]), c);
        d = lengths.where_above(end as u64 - 1, round(d, words[3]), d);
        end += STRIPE;
    }

    let hash = a.rotate_left(1).add(b.rotate_left(7)).add(c.rotate_left(12)).add(d.rotate_left(18));
    merge(merge(merge(merge(hash, a), b), c), d)
}

/// Makes the compiler read the slices again where they are needed. Otherwise it reads all 32 of their fields at the
/// top, and shuffles them through the stack.
#[inline(always)]
fn afresh<T>(values: &Group<T>) -> &Group<T> {
    black_box(values)
}

/// The bytes after the last whole word, in the low end. If there are none, anything.
#[inline(always)]
fn after_last_word(value: &[u8]) -> u64 {
    let length = value.len() as u32;
    if let Some(&last) = value.last_chunk() {
        u64::from_le_bytes(last).wrapping_shr(length.wrapping_neg().wrapping_mul(8))
    } else if let (Some(&first), Some(&last)) = (value.first_chunk(), value.last_chunk()) {
        u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4))
    } else {
        value.iter().rev().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte))
    }
}
