//! The keys of values.

use crate::Result;
use crate::predicate::Domain;
use crate::sbbf;
use crate::values::BinaryView;

const BATCH: usize = 512;

/// Gives `sink` the key of each value that is not null, a batch at a time.
pub(super) fn hash_values(
    plain: &BinaryView<'_>,
    domain: Domain,
    mut sink: impl FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    match plain.as_fixed() {
        _ if !domain.index_hashes_plain_bytes() => plain.try_for_each_value(|value| sink(&[domain.index_hash(value)])),
        Some((data, 4)) => hash_integers(data.as_chunks().0, i32::from_le_bytes, sbbf::hash_i32s, sink),
        Some((data, 8)) => hash_integers(data.as_chunks().0, i64::from_le_bytes, sbbf::hash_i64s, sink),
        _ => sbbf::hash_view(plain, sink),
    }
}

/// Hashes values of 4 or 8 bytes as the integers with the same bits, which have the fastest kernels.
fn hash_integers<T: Copy, I: Copy + Default>(
    values: &[T],
    bits: impl Fn(T) -> I,
    hash: fn(&[I], &mut [u64]),
    mut sink: impl FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    let (mut integers, mut hashes) = ([I::default(); BATCH], [0; BATCH]);
    values.chunks(BATCH).try_for_each(|batch| {
        integers.iter_mut().zip(batch).for_each(|(integer, &value)| *integer = bits(value));
        hash(&integers[..batch.len()], &mut hashes[..batch.len()]);
        sink(&hashes[..batch.len()])
    })
}
