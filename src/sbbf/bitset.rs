//! A filter's blocks: read where the host put them, and copied on the first write.

use bytes::{Buf, Bytes, BytesMut};
use memmap2::MmapMut;

use super::block::{BLOCK_BYTES, Block};
use crate::error::ensure;
use crate::{Result, limits, memory};

/// Random probes of a filter of this size miss the cache of page addresses, unless its pages are huge.
const MAPPED_BYTES: usize = 4 << 20;

/// At least one block, and at most [`limits::MAX_FILTER_BYTES`] of them.
pub(super) enum Bitset {
    /// Never written, and at any alignment.
    Shared(Bytes),
    /// Aligned, so that no block straddles two cache lines.
    Owned(BytesMut),
    /// Owned, and large. It has pages of its own, so that asking for huge ones changes nothing in the host's heap.
    Mapped(MmapMut),
}

fn check_size(bytes: usize) -> Result<()> {
    limits::check("a filter's size", bytes as u64, limits::MAX_FILTER_BYTES)
}

impl Bitset {
    /// Empty blocks, enough to cover `bytes`.
    pub(super) fn zeroed(bytes: usize) -> Result<Self> {
        ensure!(bytes > 0, InvalidArgument, "a filter cannot have a size of 0");
        check_size(bytes)?;
        let length = bytes.next_multiple_of(BLOCK_BYTES);
        if length >= MAPPED_BYTES {
            let pages = MmapMut::map_anon(length).map_err(|_| memory::out_of_memory(length))?;
            // Only a hint, which a system without huge pages refuses.
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            return Ok(Self::Mapped(pages));
        }
        // Neither conversion copies, since nothing else holds the vector.
        let mut owned = BytesMut::from(Bytes::from(memory::filled(0, length + BLOCK_BYTES - 1)?));
        owned.advance(owned.as_ptr().addr().wrapping_neg() % BLOCK_BYTES);
        owned.truncate(length);
        Ok(Self::Owned(owned))
    }

    /// The whole blocks of `bytes`, in place.
    pub(super) fn shared(mut bytes: Bytes) -> Result<Self> {
        let length = bytes.len();
        ensure!(length >= BLOCK_BYTES, InvalidArgument, "a bitset of {length} bytes is less than one block");
        check_size(length)?;
        bytes.truncate(length - length % BLOCK_BYTES);
        Ok(Self::Shared(bytes))
    }

    /// A copy that owns its blocks.
    #[cold]
    pub(super) fn to_owned(&self) -> Result<Self> {
        let mut copy = Self::zeroed(self.bytes().len())?;
        copy.blocks_mut()?.copy_from_slice(self.blocks());
        Ok(copy)
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Shared(bytes) => bytes,
            Self::Owned(bytes) => bytes,
            Self::Mapped(bytes) => bytes,
        }
    }

    #[inline]
    pub(super) fn blocks(&self) -> &[Block] {
        self.bytes().as_chunks().0
    }

    #[inline]
    pub(super) fn blocks_mut(&mut self) -> Result<&mut [Block]> {
        if let Self::Shared(_) = self {
            *self = self.to_owned()?;
        }
        match self {
            Self::Shared(_) => unreachable!("the blocks were just copied"),
            Self::Owned(bytes) => Ok(bytes.as_chunks_mut().0),
            Self::Mapped(bytes) => Ok(bytes.as_chunks_mut().0),
        }
    }
}

impl Clone for Bitset {
    fn clone(&self) -> Self {
        match self {
            Self::Shared(bytes) => Self::Shared(bytes.clone()),
            Self::Owned(_) | Self::Mapped(_) => self.to_owned().expect("memory for a copy of the filter"),
        }
    }
}
