//! The Thrift `BloomFilterHeader` that stands before a bitset.

use super::BLOCK_BYTES;
use crate::error::{ensure, error};
use crate::thrift::{self, Malformed, Reader};
use crate::{Result, limits};

/// The algorithm, hash and compression as this format has them: three unions, each set to its first member.
const KNOWN_TAGS: [u8; 13] = [0x1c, 0x1c, 0, 0, 0x1c, 0x1c, 0, 0, 0x1c, 0x1c, 0, 0, 0];

/// The length of the header of a one-block filter. A larger size takes up to four more bytes.
pub(crate) const SHORTEST: u64 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    /// The header's own length.
    pub(crate) length: u64,
    /// The bitset's length. parquet-java does not always make it a multiple of the block size.
    pub(crate) bitset_bytes: u64,
}

impl Header {
    /// Reads the header at the start of `bytes`. Gives `None` if they end before it does.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Option<Self>> {
        let bounded = &bytes[..bytes.len().min(limits::MAX_FILTER_HEADER_BYTES as usize)];
        let mut reader = Reader::new(bounded);
        let (mut size, mut tags) = (None, [None; 3]);
        let read = reader.fields(|reader, id, kind| match (id, kind) {
            (1, thrift::I32) => reader.i32().map(|value| size = Some(value)),
            (2..=4, thrift::STRUCT) => reader.union_tag().map(|tag| tags[id as usize - 2] = tag),
            _ => reader.skip(kind),
        });
        match read {
            Ok(()) => {}
            Err(Malformed::Truncated | Malformed::LongList) => {
                limits::check("a filter header's size", bounded.len() as u64 + 1, limits::MAX_FILTER_HEADER_BYTES)?;
                return Ok(None);
            }
            Err(malformed) => return Err(crate::Error::from(malformed).context("not a bloom filter header")),
        }

        let size = size.ok_or_else(|| {
            error!(Corrupt, "not a bloom filter header: it has no size (the early Murmur3 layout is not supported)")
        })?;
        for (tag, what) in tags.into_iter().zip(["algorithm", "hash", "compression"]) {
            let tag = tag.ok_or_else(|| error!(Corrupt, "the filter header names no {what}"))?;
            ensure!(tag == 1, Unsupported, "the filter header names an unknown {what}, number {tag}");
        }
        ensure!(size >= BLOCK_BYTES as i32, Corrupt, "the filter header gives a size of {size}, less than one block");
        limits::check("a filter's size", size as u64, limits::MAX_FILTER_BYTES)?;
        Ok(Some(Self { length: (bounded.len() - reader.rest().len()) as u64, bitset_bytes: size as u64 }))
    }

    /// The header for a bitset of `bitset_bytes`.
    pub(crate) fn encode(bitset_bytes: usize) -> Vec<u8> {
        let mut bytes = vec![0x10 | thrift::I32];
        let mut zigzag = bitset_bytes << 1;
        while zigzag >= 0x80 {
            bytes.push(zigzag as u8 | 0x80);
            zigzag >>= 7;
        }
        bytes.push(zigzag as u8);
        bytes.extend_from_slice(&KNOWN_TAGS);
        bytes
    }

    pub(crate) fn block_count(self) -> u64 {
        self.bitset_bytes / BLOCK_BYTES as u64
    }
}
