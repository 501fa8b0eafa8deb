//! Hashing values side by side, one to each 64-bit lane of a vector.
//!
//! A hash is a long chain of slow multiplications, and a CPU looks only a few dozen instructions ahead. So a run is
//! hashed in passes, each a short loop over all of its values, whose turns the CPU overlaps.

use super::backend::{GROUP, Number};
use super::xxh64::{Word, avalanche, take_number};

/// A vector of `u64`.
pub(super) trait Lanes: Word {
    /// It divides [`GROUP`].
    const COUNT: usize;

    /// The first `COUNT` of `values`.
    fn load(values: &[u64]) -> Self;
    /// Writes the first `COUNT` of `values`.
    fn store(self, values: &mut [u64]);
}

/// Two vectors as one, so that the CPU works on one while the other waits.
#[derive(Clone, Copy)]
pub(super) struct Pair<V>(pub(super) V, pub(super) V);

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
    fn store(self, values: &mut [u64]) {
        self.0.store(values);
        self.1.store(&mut values[V::COUNT..]);
    }
}

/// Hashes a run of numbers.
#[inline(always)]
pub(super) fn hash_numbers<V: Lanes, N: Number>(numbers: &[N], hashes: &mut [u64]) {
    for (numbers, hashes) in numbers.chunks_exact(V::COUNT).zip(hashes.chunks_exact_mut(V::COUNT)) {
        let mut bits = [0; GROUP];
        for i in 0..V::COUNT {
            bits[i] = numbers[i].bits();
        }
        take_number::<N, _>(V::load(&bits)).store(hashes);
    }
    finish::<V>(hashes);
}

/// The last pass of every hash.
#[inline(always)]
pub(super) fn finish<V: Lanes>(hashes: &mut [u64]) {
    for hashes in hashes.chunks_exact_mut(V::COUNT) {
        avalanche(V::load(hashes)).store(hashes);
    }
}
