//! The granules of a section that may pass a test.

use crate::{Result, memory};

/// A list while that is small, and then a bitmap.
#[derive(Clone, Debug)]
pub(super) enum Hits {
    Every,
    /// Sorted, unless granules have been added since it was [settled](Self::settle).
    Few(Vec<u32>),
    Many(Vec<u64>),
}

impl Hits {
    pub(super) const NONE: Self = Self::Few(Vec::new());

    pub(super) fn contains(&self, granule: usize) -> bool {
        match self {
            Self::Every => true,
            Self::Few(granules) => granules.binary_search(&(granule as u32)).is_ok(),
            Self::Many(words) => words[granule / 64] >> (granule % 64) & 1 == 1,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Every => 0,
            Self::Few(granules) => size_of_val(&granules[..]),
            Self::Many(words) => size_of_val(&words[..]),
        }
    }

    /// Adds one of a section's `count` granules.
    pub(super) fn add(&mut self, granule: u32, count: usize) -> Result<()> {
        match self {
            Self::Every => {}
            Self::Many(words) => words[granule as usize / 64] |= 1 << (granule % 64),
            Self::Few(granules) if granules.len() < count / 32 => memory::push(granules, granule)?,
            Self::Few(granules) => {
                let mut many = Self::Many(memory::filled(0, count.div_ceil(64))?);
                granules.iter().chain([&granule]).try_for_each(|&granule| many.add(granule, count))?;
                *self = many;
            }
        }
        Ok(())
    }

    pub(super) fn settle(&mut self) {
        if let Self::Few(granules) = self {
            granules.sort_unstable();
        }
    }
}
