//! The checksummed pieces in which a segment's body is read.

use std::collections::VecDeque;

use bytes::Bytes;

use crate::Result;
use crate::error::ensure;
use crate::push::{Inbox, Range};

/// Where a block lies, and what the head says its checksum is.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockPlace {
    pub(super) range: Range,
    pub(super) checksum: [u8; 4],
}

pub(super) fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32c::crc32c(bytes).to_le_bytes()
}

impl BlockPlace {
    /// The checked bytes, or `None` if they have to be read first.
    pub(super) fn fetch(&self, inbox: &mut Inbox) -> Result<Option<Bytes>> {
        inbox.fetch(self.range)?.map(|bytes| self.check(bytes)).transpose()
    }

    fn check(&self, bytes: Bytes) -> Result<Bytes> {
        let offset = self.range.offset;
        ensure!(checksum(&bytes) == self.checksum, Corrupt, "the index is damaged in the block at offset {offset}");
        Ok(bytes)
    }
}

/// Reads blocks in order, a window at a time.
pub(super) struct BlockReader {
    unread: VecDeque<BlockPlace>,
    read: VecDeque<Bytes>,
    window_bytes: u64,
}

impl BlockReader {
    /// The window of a reader that has the decoder to itself.
    pub(super) const WINDOW_BYTES: u64 = 8 << 20;

    pub(super) fn new(blocks: impl IntoIterator<Item = BlockPlace>, window_bytes: u64) -> Self {
        Self { unread: blocks.into_iter().collect(), read: VecDeque::new(), window_bytes }
    }

    /// Keeps what the host has pushed, which would be gone after this step.
    pub(super) fn receive(&mut self, inbox: &Inbox) -> Result<()> {
        while let Some(block) = self.unread.front()
            && let Some(bytes) = inbox.peek(block.range)?
        {
            self.read.push_back(block.check(bytes)?);
            self.unread.pop_front();
        }
        Ok(())
    }

    /// Asks for the next window, unless half of one is still in hand.
    pub(super) fn ask(&self, inbox: &mut Inbox) -> Result<()> {
        if self.read.iter().map(|bytes| bytes.len() as u64).sum::<u64>() > self.window_bytes / 2 {
            return Ok(());
        }
        let mut asked = 0;
        for block in &self.unread {
            inbox.fetch(block.range)?;
            asked += block.range.length;
            if asked >= self.window_bytes {
                break;
            }
        }
        Ok(())
    }

    /// The next block, if it has been received.
    pub(super) fn pop(&mut self) -> Option<Bytes> {
        self.read.pop_front()
    }

    /// Gives `visit` each block that has come, and asks for more. Says whether there are no more.
    pub(super) fn drain(&mut self, inbox: &mut Inbox, mut visit: impl FnMut(Bytes) -> Result<()>) -> Result<bool> {
        self.receive(inbox)?;
        self.read.drain(..).try_for_each(&mut visit)?;
        self.ask(inbox)?;
        Ok(self.unread.is_empty())
    }
}
