//! The steps of XXH64 with seed 0, on one value or on a vector of them.
//!
//! Single strings are left to xxhash-rust. For a number, its call and its cases would take as long as the hash.

pub(super) const PRIME_1: u64 = 0x9e37_79b1_85eb_ca87;
pub(super) const PRIME_2: u64 = 0xc2b2_ae3d_27d4_eb4f;
const PRIME_3: u64 = 0x1656_67b1_9e37_79f9;
const PRIME_4: u64 = 0x85eb_ca77_c2b2_ae63;
pub(super) const PRIME_5: u64 = 0x27d4_eb2f_1656_67c5;

/// The bytes that are taken in at a time, as four words, until fewer are left.
pub(super) const STRIPE: usize = 32;

/// A `u64`, or a vector of them. Arithmetic wraps.
pub(super) trait Word: Copy {
    fn splat(value: u64) -> Self;
    fn add(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn times(self, factor: u64) -> Self;
    /// Each lane's low 32 bits, times `factor`.
    fn low_times(self, factor: u64) -> Self;
    fn rotate_left(self, bits: u64) -> Self;
    fn shift_right(self, bits: u64) -> Self;
}

impl Word for u64 {
    #[inline(always)]
    fn splat(value: u64) -> Self {
        value
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        self.wrapping_mul(factor)
    }

    #[inline(always)]
    fn low_times(self, factor: u64) -> Self {
        u64::from(self as u32).wrapping_mul(factor)
    }

    #[inline(always)]
    fn rotate_left(self, bits: u64) -> Self {
        self.rotate_left(bits as u32)
    }

    #[inline(always)]
    fn shift_right(self, bits: u64) -> Self {
        self >> bits
    }
}

#[inline(always)]
pub(super) fn round<V: Word>(accumulator: V, word: V) -> V {
    accumulator.add(word.times(PRIME_2)).rotate_left(31).times(PRIME_1)
}

/// The accumulators before the first stripe.
#[inline(always)]
pub(super) fn first_accumulators<V: Word>() -> [V; 4] {
    [V::splat(PRIME_1.wrapping_add(PRIME_2)), V::splat(PRIME_2), V::splat(0), V::splat(PRIME_1.wrapping_neg())]
}

#[inline(always)]
pub(super) fn take_stripe<V: Word>([a, b, c, d]: [V; 4], words: [V; 4]) -> [V; 4] {
    [round(a, words[0]), round(b, words[1]), round(c, words[2]), round(d, words[3])]
}

/// The hash after the last stripe, before the length is added.
#[inline(always)]
pub(super) fn converge<V: Word>(accumulators: [V; 4]) -> V {
    let [a, b, c, d] = accumulators;
    let mut hash = a.rotate_left(1).add(b.rotate_left(7)).add(c.rotate_left(12)).add(d.rotate_left(18));
    for accumulator in accumulators {
        hash = hash.xor(round(V::splat(0), accumulator)).times(PRIME_1).add(V::splat(PRIME_4));
    }
    hash
}

#[inline(always)]
pub(super) fn take_word<V: Word>(hash: V, word: V) -> V {
    hash.xor(round(V::splat(0), word)).rotate_left(27).times(PRIME_1).add(V::splat(PRIME_4))
}

/// Takes in the low four bytes of `bytes`.
#[inline(always)]
pub(super) fn take_half_word<V: Word>(hash: V, bytes: V) -> V {
    hash.xor(bytes.low_times(PRIME_1)).rotate_left(23).times(PRIME_2).add(V::splat(PRIME_3))
}

/// Takes in the low byte of `bytes`.
#[inline(always)]
pub(super) fn take_byte<V: Word>(hash: V, bytes: V) -> V {
    hash.xor(bytes.and(V::splat(0xff)).low_times(PRIME_5)).rotate_left(11).times(PRIME_1)
}

#[inline(always)]
pub(super) fn avalanche<V: Word>(hash: V) -> V {
    let hash = hash.xor(hash.shift_right(33)).times(PRIME_2);
    let hash = hash.xor(hash.shift_right(29)).times(PRIME_3);
    hash.xor(hash.shift_right(32))
}

/// Takes in the whole of a `T`, which is a number of four or eight bytes. [`avalanche`] makes that its hash.
#[inline(always)]
pub(super) fn take_number<T, V: Word>(bits: V) -> V {
    let start = V::splat(PRIME_5 + size_of::<T>() as u64);
    if size_of::<T>() == 4 { take_half_word(start, bits) } else { take_word(start, bits) }
}
