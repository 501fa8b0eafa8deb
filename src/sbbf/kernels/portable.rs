//! The back end for any CPU: the format's own definition.

use super::backend::Backend;
use crate::sbbf::block::{Block, block_contains, block_insert};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Backend for Portable {
    #[inline(always)]
    fn contains(self, block: &Block, hash: u64) -> bool {
        block_contains(block, hash)
    }

    #[inline(always)]
    fn insert(self, block: &mut Block, hash: u64) {
        block_insert(block, hash);
    }

    /// The language has no portable prefetch.
    #[inline(always)]
    fn prefetch(self, _: *const u8) {}
}
