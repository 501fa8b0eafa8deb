//! How each type of value reaches the batch kernels. Those are large, so they are compiled only for the integers and for
//! hashes.

use half::f16;

use super::kernels::{Kernel, Key};

/// The values that are gathered on the stack for one call of a kernel. A multiple of 8, so that each batch has its
/// own bytes of a bitmap.
pub(super) const BATCH: usize = 512;

pub(super) trait Value: Key {
    /// A key that has the same hash.
    type Batched: Key;

    /// Gives `sink` all of `values`, in batches, each with the place of its first.
    fn for_each_batch(kernel: Kernel, values: &[Self], sink: impl FnMut(usize, &[Self::Batched]));
}

macro_rules! as_they_are {
    ($($type:ty),*) => {$(
        impl Value for $type {
            type Batched = Self;

            fn for_each_batch(_: Kernel, values: &[Self], mut sink: impl FnMut(usize, &[Self])) {
                sink(0, values);
            }
        }
    )*};
}

macro_rules! converted {
    ($($type:ty as $batched:ty: $convert:expr;)*) => {$(
        impl Value for $type {
            type Batched = $batched;

            fn for_each_batch(_: Kernel, values: &[Self], mut sink: impl FnMut(usize, &[$batched])) {
                let mut batch = [0; BATCH];
                for (index, values) in values.chunks(BATCH).enumerate() {
                    sink(index * BATCH, gather(&mut batch, values, $convert));
                }
            }
        }
    )*};
}

as_they_are!(i32, i64, u64);

converted! {
    f16 as u64: |&value| Key::hash(value);
    f32 as i32: |value| value.to_bits().cast_signed();
    f64 as i64: |value| value.to_bits().cast_signed();
}

impl Value for &[u8] {
    type Batched = u64;

    fn for_each_batch(kernel: Kernel, values: &[Self], mut sink: impl FnMut(usize, &[u64])) {
        let mut hashes = [0; BATCH];
        for (index, values) in values.chunks(BATCH).enumerate() {
            kernel.hash(values, &mut hashes[..values.len()]);
            sink(index * BATCH, &hashes[..values.len()]);
        }
    }
}

/// Writers hash a float's bits, but engines compare its value. So either zero matches the other, and a NaN, which has
/// many bit patterns, always may be present.
pub(super) trait Float: Value + Default + Into<f64> + std::ops::Neg<Output = Self> {}

impl Float for f16 {}
impl Float for f32 {}
impl Float for f64 {}

/// Converts `values` into the start of `batch`.
#[inline]
pub(super) fn gather<'a, 'b, T, K>(batch: &'b mut [K; BATCH], values: &'a [T], key: impl Fn(&'a T) -> K) -> &'b [K] {
    let keys = &mut batch[..values.len()];
    keys.iter_mut().zip(values).for_each(|(slot, value)| *slot = key(value));
    keys
}
