//! Making, storing and reshaping a filter.

use std::fmt;

use bytes::Bytes;

use super::bitset::Bitset;
use super::block::{BLOCK_BYTES, block_contains, block_index, block_insert};
use super::header::Header;
use super::sizing::bits_per_value;
use crate::error::{ensure, error};
use crate::{Result, limits, memory};

/// A split-block bloom filter, bit for bit as the Parquet format defines it.
#[derive(Clone)]
pub struct Sbbf {
    bitset: Bitset,
}

impl Sbbf {
    /// An empty filter of `num_bytes`, rounded up to a multiple of 32.
    pub fn new(num_bytes: usize) -> Result<Self> {
        Ok(Self { bitset: Bitset::zeroed(num_bytes)? })
    }

    /// An empty filter that holds `distinct` values at a false-positive rate of `fpp` or better.
    pub fn with_capacity(distinct: u64, fpp: f64) -> Result<Self> {
        let bytes = (distinct as f64 * bits_per_value(fpp)? / 8.0).ceil() as u64;
        limits::check("a filter's size", bytes, limits::MAX_FILTER_BYTES)?;
        Self::new((bytes as usize).next_power_of_two())
    }

    /// The filter with this bitset, which is read in place and copied on the first write.
    pub fn from_bitset(bitset: Bytes) -> Result<Self> {
        Ok(Self { bitset: Bitset::shared(bitset)? })
    }

    /// The filter whose header and bitset stand at the start of `bytes`.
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

    /// The bare bitset.
    pub fn bitset(&self) -> &[u8] {
        self.bitset.bytes()
    }

    /// The number of 32-byte blocks.
    pub fn block_count(&self) -> usize {
        self.bitset().len() / BLOCK_BYTES
    }

    /// Inserts a hash.
    pub fn insert_hash(&mut self, hash: u64) -> Result<()> {
        let blocks = self.bitset.blocks_mut()?;
        block_insert(&mut blocks[block_index(hash, blocks.len() as u64) as usize], hash);
        Ok(())
    }

    /// Inserts hashes.
    pub fn insert_hashes(&mut self, hashes: &[u64]) -> Result<()> {
        hashes.iter().try_for_each(|&hash| self.insert_hash(hash))
    }

    /// Whether a hash may be present.
    pub fn check_hash(&self, hash: u64) -> bool {
        let blocks = self.bitset.blocks();
        block_contains(&blocks[block_index(hash, blocks.len() as u64) as usize], hash)
    }
}

impl fmt::Debug for Sbbf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sbbf").field("block_count", &self.block_count()).finish_non_exhaustive()
    }
}
