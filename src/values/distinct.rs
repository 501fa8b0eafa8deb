//! A set of hashes, for counting distinct values before a filter is sized.

use std::hash::Hash;

use hashbrown::HashSet;

use crate::{Result, memory};

/// Inserts hashes, and fails where a set would abort the host for want of memory.
#[inline]
pub(crate) fn insert_distinct<H: Hash + Eq>(set: &mut HashSet<H>, hashes: impl IntoIterator<Item = H>) -> Result<()> {
    for hash in hashes {
        set.try_reserve(1).map_err(|_| memory::out_of_memory(2 * set.allocation_size()))?;
        set.insert(hash);
    }
    Ok(())
}
