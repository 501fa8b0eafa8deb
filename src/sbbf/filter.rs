//! Making, storing and reshaping a filter.

use std::fmt;

use bytes::Bytes;

use super::bitset::Bitset;
use super::block::{BLOCK_BYTES, Block};
use super::header::Header;
use super::kernels::Kernel;
use super::sizing::{bits_per_value, check_rate};
use crate::error::{ensure, error};
use crate::{Result, limits, memory};

/// A split-block bloom filter, bit for bit as the Parquet format defines it.
///
/// A check that says `false` proves that the value was never inserted. One that says `true` means "may be present".
///
/// Values are hashed as their column stores them, so pick the method by the column's physical type: 8- and 16-bit
/// integers are `i32`, and unsigned ones keep their bits.
///
/// ```
/// use pqskip::sbbf::Sbbf;
///
/// let mut filter = Sbbf::with_capacity(1_000, 0.01)?;
/// filter.insert_i64s(&[2, 3, 5])?;
///
/// let filter = Sbbf::decode(filter.encode()?.into())?;
/// let mut bitmap = [0];
/// filter.check_i64s(&[1, 2, 3, 4, 5], &mut bitmap)?;
/// assert_eq!(bitmap, [0b10110]);
/// # Ok::<(), pqskip::Error>(())
/// ```
#[derive(Clone)]
pub struct Sbbf {
    pub(super) bitset: Bitset,
    pub(super) kernel: Kernel,
}

impl Sbbf {
    /// An empty filter of `num_bytes`, rounded up to a multiple of 32.
    ///
    /// Arrow C++ reads a filter only if its size is a power of two, up to 128 MiB.
    pub fn new(num_bytes: usize) -> Result<Self> {
        Ok(Self { kernel: Kernel::active()?, bitset: Bitset::zeroed(num_bytes)? })
    }

    /// An empty filter that holds `distinct` values at a false-positive rate of `fpp` or better. Its size is
    /// [`Self::bytes_for`], rounded up to the power of two that some readers need.
    pub fn with_capacity(distinct: u64, fpp: f64) -> Result<Self> {
        Self::new(Self::bytes_for(distinct, fpp)?.next_power_of_two())
    }

    /// The smallest size that holds `distinct` values at an expected false-positive rate of `fpp`, which lies
    /// between 0 and 1.
    pub fn bytes_for(distinct: u64, fpp: f64) -> Result<usize> {
        let bytes = (distinct as f64 * bits_per_value(fpp)? / 8.0).ceil() as u64;
        let what = format!("the size for {distinct} values at a rate of {fpp:e}");
        limits::check(&what, bytes, limits::MAX_FILTER_BYTES)?;
        Ok((bytes as usize).max(1).next_multiple_of(BLOCK_BYTES))
    }

    /// The filter with this bitset. It is read in place, at any alignment, and copied on the first write.
    /// Bytes after the last whole block are ignored, as parquet-java ignores those that it writes.
    pub fn from_bitset(bitset: Bytes) -> Result<Self> {
        Ok(Self { kernel: Kernel::active()?, bitset: Bitset::shared(bitset)? })
    }

    /// The filter whose header and bitset stand at the start of `bytes`, read in place as by [`Self::from_bitset`].
    pub fn decode(bytes: Bytes) -> Result<Self> {
        let header = Header::decode(&bytes)?.ok_or_else(|| error!(Corrupt, "the bytes end inside a filter header"))?;
        let (size, rest) = (header.bitset_bytes, bytes.slice(header.length as usize..));
        ensure!(size <= rest.len() as u64, Corrupt, "the filter header gives {size} bytes, but {} follow", rest.len());
        Self::from_bitset(rest.slice(..size as usize))
    }

    /// The header and the bitset, as a Parquet file stores them.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut bytes = Header::encode(self.bitset().len());
        memory::extend(&mut bytes, self.bitset())?;
        Ok(bytes)
    }

    /// A copy that owns its bytes. Unlike `clone`, it lets go of borrowed ones, and reports a lack of memory.
    pub fn copy(&self) -> Result<Self> {
        Ok(Self { bitset: self.bitset.to_owned()?, ..*self })
    }

    /// The bare bitset.
    pub fn bitset(&self) -> &[u8] {
        self.bitset.bytes()
    }

    /// The number of 32-byte blocks.
    pub fn block_count(&self) -> usize {
        self.bitset.blocks().len()
    }

    /// The chance that a value which was not inserted checks as present, worked out from the bits that are set.
    pub fn estimated_fpp(&self) -> f64 {
        self.fpp_if_folded(1)
    }

    /// Adds the values of `other`, whose block count is this filter's or a multiple of it.
    pub fn union(&mut self, other: &Self) -> Result<()> {
        let (ours, theirs) = (self.block_count(), other.block_count());
        ensure!(
            theirs.is_multiple_of(ours),
            InvalidArgument,
            "a filter of {theirs} blocks cannot be merged into one of {ours}, which does not divide {theirs}"
        );
        for (block, run) in self.bitset.blocks_mut()?.iter_mut().zip(other.runs(theirs / ours)) {
            *block = merge(*block, run);
        }
        Ok(())
    }

    /// Shrinks the filter to `num_bytes`, a multiple of 32 that divides its size. The result is the filter that the
    /// same values would have made at that size.
    pub fn fold(&mut self, num_bytes: usize) -> Result<()> {
        let size = self.bitset().len();
        ensure!(
            num_bytes.is_multiple_of(BLOCK_BYTES) && size.is_multiple_of(num_bytes),
            InvalidArgument,
            "a filter of {size} bytes folds only to a multiple of 32 that divides {size}, not to {num_bytes}"
        );
        if num_bytes < size {
            let mut folded = Self::new(num_bytes)?;
            folded.union(self)?;
            *self = folded;
        }
        Ok(())
    }

    /// Folds the filter for as long as [`Self::estimated_fpp`] stays within `fpp`. Each step divides the block count
    /// by its smallest factor, so a power of two stays one.
    pub fn fold_to_fpp(&mut self, fpp: f64) -> Result<()> {
        check_rate(fpp)?;
        let mut count = self.block_count();
        while count > 1 {
            let smaller =
                (2..=count.isqrt()).find(|&factor| count.is_multiple_of(factor)).map_or(1, |factor| count / factor);
            if self.fpp_if_folded(self.block_count() / smaller) > fpp {
                break;
            }
            count = smaller;
        }
        self.fold(count * BLOCK_BYTES)
    }

    /// The blocks that become one when the count is divided by `factor`. A block's index is its hashes' fraction of
    /// the count, so they are neighbours, whether or not the count is a power of two.
    fn runs(&self, factor: usize) -> impl ExactSizeIterator<Item = &[Block]> {
        self.bitset.blocks().chunks_exact(factor)
    }

    fn fpp_if_folded(&self, factor: usize) -> f64 {
        // Of the 32^8 ways to pick a bit in each word, those that pick only set bits.
        let matches = |block: Block| -> u64 {
            block.as_chunks().0.iter().map(|&word| u64::from(u32::from_le_bytes(word).count_ones())).product()
        };
        let runs = self.runs(factor);
        let ways = runs.len() as f64 * 32f64.powi(8);
        runs.map(|run| matches(merge([0; BLOCK_BYTES], run)) as f64).sum::<f64>() / ways
    }
}

fn merge(block: Block, others: &[Block]) -> Block {
    others.iter().fold(block, |merged, other| std::array::from_fn(|i| merged[i] | other[i]))
}

impl fmt::Debug for Sbbf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sbbf").field("block_count", &self.block_count()).finish_non_exhaustive()
    }
}
