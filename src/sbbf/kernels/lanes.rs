//! XXH64 with seed 0, a value to each 64-bit lane of a vector.

use super::backend::{GROUP, Group, hash_each};

const PRIME_1: u64 = 0x9e37_79b1_85eb_ca87;
const PRIME_2: u64 = 0xc2b2_ae3d_27d4_eb4f;
const PRIME_3: u64 = 0x1656_67b1_9e37_79f9;
const PRIME_4: u64 = 0x85eb_ca77_c2b2_ae63;
const PRIME_5: u64 = 0x27d4_eb2f_1656_67c5;

/// The bytes that XXH64 takes in at a time, as four words, until fewer are left.
const STRIPE: usize = 32;

/// Every lane runs for as long as the longest value does, so a group with a longer value is hashed one by one.
const LONGEST: usize = 4 * STRIPE - 1;

/// A vector of `u64`. Arithmetic wraps.
pub(super) trait Lanes: Copy {
    const COUNT: usize;

    fn splat(value: u64) -> Self;
    /// The first `COUNT` of `values`.
    fn load(values: &[u64]) -> Self;
    /// Writes the first `COUNT` of `values`.
    fn store(self, values: &mut [u64]);
    fn add(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn times(self, factor: u64) -> Self;
    /// Each lane's low 32 bits, times `factor`.
    fn low_times(self, factor: u64) -> Self;
    fn rotate_left(self, bits: u64) -> Self;
    fn shift_right(self, bits: u64) -> Self;
    /// Whether any lane is above `bound`. Lanes and bound are below 2^63.
    fn any_above(self, bound: u64) -> bool;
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

impl<V: Lanes> Lanes for Pair<V> {
    const COUNT: usize = 2 * V::COUNT;

    on_both!(add(other), and(other), xor(other));
    on_both!(times(; factor), low_times(; factor), rotate_left(; bits), shift_right(; bits));

    #[inline(always)]
    fn splat(value: u64) -> Self {
        Self(V::splat(value), V::splat(value))
    }

    #[inline(always)]
    fn load(values: &[u64]) -> Self {
        Self(V::load(values), V::load(&values[V::COUNT..]))
    }

    #[inline(always)]
    fn store(self, values: &mut [u64]) {
        self.0.store(values);
        self.1.store(&mut values[V::COUNT..]);
    }

    #[inline(always)]
    fn any_above(self, bound: u64) -> bool {
        self.0.any_above(bound) | self.1.any_above(bound)
    }

    #[inline(always)]
    fn where_above(self, bound: u64, then: Self, otherwise: Self) -> Self {
        Self(self.0.where_above(bound, then.0, otherwise.0), self.1.where_above(bound, then.1, otherwise.1))
    }
}

#[inline(always)]
fn round<V: Lanes>(accumulator: V, word: V) -> V {
    accumulator.add(word.times(PRIME_2)).rotate_left(31).times(PRIME_1)
}

#[inline(always)]
fn take_word<V: Lanes>(hash: V, word: V) -> V {
    hash.xor(round(V::splat(0), word)).rotate_left(27).times(PRIME_1).add(V::splat(PRIME_4))
}

/// Takes in the low four bytes of `bytes`.
#[inline(always)]
fn take_half_word<V: Lanes>(hash: V, bytes: V) -> V {
    hash.xor(bytes.low_times(PRIME_1)).rotate_left(23).times(PRIME_2).add(V::splat(PRIME_3))
}

/// Takes in the low byte of `bytes`.
#[inline(always)]
fn take_byte<V: Lanes>(hash: V, bytes: V) -> V {
    hash.xor(bytes.and(V::splat(0xff)).low_times(PRIME_5)).rotate_left(11).times(PRIME_1)
}

#[inline(always)]
fn finish<V: Lanes>(hash: V) -> Group<u64> {
    const { assert!(V::COUNT == GROUP) };
    let hash = hash.xor(hash.shift_right(33)).times(PRIME_2);
    let hash = hash.xor(hash.shift_right(29)).times(PRIME_3);
    let mut hashes = [0; GROUP];
    hash.xor(hash.shift_right(32)).store(&mut hashes);
    hashes
}

#[inline(always)]
fn gather<V: Lanes, T: Copy>(values: &Group<T>, word: impl Fn(T) -> u64) -> V {
    let mut words = [0; GROUP];
    for i in 0..GROUP {
        words[i] = word(values[i]);
    }
    V::load(&words)
}

#[inline(always)]
pub(super) fn hash_i32s<V: Lanes>(values: &Group<i32>) -> Group<u64> {
    finish(take_half_word(V::splat(PRIME_5 + 4), gather(values, |value| u64::from(value as u32))))
}

#[inline(always)]
pub(super) fn hash_i64s<V: Lanes>(values: &Group<i64>) -> Group<u64> {
    finish(take_word(V::splat(PRIME_5 + 8), gather(values, |value| value as u64)))
}

/// Hashes values of any lengths without a branch on any one of them, which a CPU could not predict. Each step of the
/// hash runs if some lane needs it, and the other lanes drop its result.
#[inline(always)]
pub(super) fn hash_slices<V: Lanes>(values: &Group<&[u8]>) -> Group<u64> {
    let lengths: V = gather(values, |value| value.len() as u64);
    if lengths.any_above(LONGEST as u64) {
        return hash_each(values);
    }

    let mut hash = V::splat(PRIME_5);
    if lengths.any_above(STRIPE as u64 - 1) {
        hash = lengths.where_above(STRIPE as u64 - 1, take_stripes(values, lengths), hash);
    }
    hash = hash.add(lengths);

    let left = lengths.and(V::splat(STRIPE as u64 - 1));
    let mut start = 0;
    while left.any_above(start + 7) {
        let words = gather(values, |value| word_at(value, value.len() / STRIPE * STRIPE + start as usize));
        hash = left.where_above(start + 7, take_word(hash, words), hash);
        start += 8;
    }

    let left = lengths.and(V::splat(7));
    if left.any_above(0) {
        let mut bytes = gather(values, after_last_word);
        if left.any_above(3) {
            hash = left.where_above(3, take_half_word(hash, bytes), hash);
            bytes = left.where_above(3, bytes.shift_right(32), bytes);
        }
        let left = lengths.and(V::splat(3));
        let mut taken = 0;
        while left.any_above(taken) {
            hash = left.where_above(taken, take_byte(hash, bytes), hash);
            bytes = bytes.shift_right(8);
            taken += 1;
        }
    }
    finish(hash)
}

/// The hash after all whole stripes, in the lanes that have one.
#[inline(always)]
fn take_stripes<V: Lanes>(values: &Group<&[u8]>, lengths: V) -> V {
    let seeds = [PRIME_1.wrapping_add(PRIME_2), PRIME_2, 0, PRIME_1.wrapping_neg()];
    let mut accumulators = [V::splat(0); 4];
    let stripes = stripes_at(values, 0);
    for (i, accumulator) in accumulators.iter_mut().enumerate() {
        *accumulator = round(V::splat(seeds[i]), gather(&stripes, |stripe| word_at(stripe, 8 * i)));
    }
    let mut start = STRIPE;
    while lengths.any_above((start + STRIPE - 1) as u64) {
        let stripes = stripes_at(values, start);
        for (i, accumulator) in accumulators.iter_mut().enumerate() {
            let next = round(*accumulator, gather(&stripes, |stripe| word_at(stripe, 8 * i)));
            *accumulator = lengths.where_above((start + STRIPE - 1) as u64, next, *accumulator);
        }
        start += STRIPE;
    }

    let [a, b, c, d] = accumulators;
    let mut hash = a.rotate_left(1).add(b.rotate_left(7)).add(c.rotate_left(12)).add(d.rotate_left(18));
    for accumulator in accumulators {
        hash = hash.xor(round(V::splat(0), accumulator)).times(PRIME_1).add(V::splat(PRIME_4));
    }
    hash
}

/// The `N` bytes at `start`, or zeros if the value ends before they do. It chooses an address, so it has no branch.
#[inline(always)]
fn bytes_at<const N: usize>(value: &[u8], start: usize) -> &[u8; N] {
    let (inside, zeros): (_, &[u8; N]) = (value.as_ptr().wrapping_add(start).cast(), &[0; N]);
    // SAFETY: `inside` is chosen only if its bytes are in `value`. `start` is small, so the sum does not wrap.
    unsafe { &*std::hint::select_unpredictable(start + N <= value.len(), inside, zeros) }
}

#[inline(always)]
fn stripes_at<'a>(values: &Group<&'a [u8]>, start: usize) -> Group<&'a [u8; STRIPE]> {
    std::array::from_fn(|i| bytes_at(values[i], start))
}

#[inline(always)]
fn word_at(value: &[u8], start: usize) -> u64 {
    u64::from_le_bytes(*bytes_at(value, start))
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
