//! The batch loops, one set for each kind of CPU.

mod choice;

pub(crate) use choice::Isa;
pub use choice::Kernel;

use super::block::hash;

/// Hashes INT32 values. The two slices have one length.
pub(crate) fn hash_i32s(values: &[i32], hashes: &mut [u64]) {
    assert_eq!(values.len(), hashes.len());
    hashes.iter_mut().zip(values).for_each(|(out, value)| *out = hash(&value.to_le_bytes()));
}

/// Hashes INT64 values. The two slices have one length.
pub(crate) fn hash_i64s(values: &[i64], hashes: &mut [u64]) {
    assert_eq!(values.len(), hashes.len());
    hashes.iter_mut().zip(values).for_each(|(out, value)| *out = hash(&value.to_le_bytes()));
}
