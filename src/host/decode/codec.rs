//! Decompresses a page into no more than the size that it declares, and allocates only what it can hold.
//!
//! The parquet crate's own codecs abort where memory runs out, and let a stream inflate past that size.

use std::io::{self, Read};

use parquet::basic::CompressionCodec;

use super::header::{Header, Kind};
use crate::error::{ensure, error};
use crate::footer::Chunk;
use crate::{Bytes, Result, memory};

/// The most that a byte can stand for: 3 bytes of Snappy copy 64, and each of LZ4 adds 255 to a length.
const SNAPPY_EXPANSION: usize = 22;
const LZ4_EXPANSION: usize = 255;
const BROTLI_BUFFER_BYTES: usize = 32 << 10;
const LZ4_FRAME_MAGIC: [u8; 4] = 0x184D_2204_u32.to_le_bytes();

pub(super) struct Codec {
    kind: CompressionCodec,
    zstd: Option<zstd::bulk::Decompressor<'static>>,
}

impl Codec {
    pub(super) fn of(chunk: &Chunk<'_>) -> Result<Self> {
        let kind = CompressionCodec::VARIANTS.iter().find(|&&known| Some(known as i32) == chunk.codec);
        let kind = kind.filter(|&&kind| kind != CompressionCodec::LZO);
        let &kind = kind.ok_or_else(|| error!(Unsupported, "the chunk's compression is LZO, or unknown"))?;
        Ok(Self { kind, zstd: None })
    }

    /// A page's levels and values, from the body that the file stores.
    pub(super) fn decompress(&mut self, header: &Header, body: Bytes) -> Result<Bytes> {
        ensure!(header.crc.is_none_or(|crc| crc == crc32fast::hash(&body)), Corrupt, "a page fails its checksum");
        let (levels, is_compressed) = match header.kind {
            Kind::DataV2 { repetition_bytes, definition_bytes, is_compressed, .. } => {
                (repetition_bytes as usize + definition_bytes as usize, is_compressed)
            }
            _ => (0, true),
        };
        let size = header.uncompressed_bytes as usize;
        ensure!(levels <= body.len().min(size), Corrupt, "a page's levels are longer than the page");
        if !is_compressed || self.kind == CompressionCodec::UNCOMPRESSED {
            return Ok(body);
        }
        let (levels, compressed) = body.split_at(levels);
        let expansion = match self.kind {
            CompressionCodec::SNAPPY => SNAPPY_EXPANSION,
            CompressionCodec::LZ4 | CompressionCodec::LZ4_RAW => LZ4_EXPANSION,
            _ => usize::MAX,
        };
        let can_be_true = size - levels.len() <= compressed.len().saturating_mul(expansion);
        ensure!(can_be_true, Corrupt, "a page of {} bytes claims to decompress to {size}", body.len());

        let mut page = memory::with_capacity(size)?;
        page.extend_from_slice(levels);
        if page.len() < size {
            let appended = self.append(compressed, &mut page, size);
            appended.map_err(|cause| error!(Corrupt, "a page does not decompress: {cause}"))?;
        }
        ensure!(page.len() == size, Corrupt, "a page decompresses to {} bytes, and claims {size}", page.len());
        Ok(page.into())
    }

    /// Fills `page` up to `size`, for which it has room.
    fn append(&mut self, compressed: &[u8], page: &mut Vec<u8>, size: usize) -> io::Result<()> {
        match self.kind {
            CompressionCodec::SNAPPY => {
                append_block(page, size, |room| Ok(snap::raw::Decoder::new().decompress(compressed, room)?))
            }
            CompressionCodec::GZIP => append_stream(page, size, flate2::bufread::MultiGzDecoder::new(compressed)),
            CompressionCodec::BROTLI => {
                append_stream(page, size, brotli::Decompressor::new(compressed, BROTLI_BUFFER_BYTES))
            }
            CompressionCodec::ZSTD => {
                let zstd = match &mut self.zstd {
                    Some(zstd) => zstd,
                    none => none.insert(zstd::bulk::Decompressor::new()?),
                };
                let mut room = io::Cursor::new(page);
                room.set_position(room.get_ref().len() as u64);
                zstd.decompress_to_buffer(compressed, &mut room).map(drop)
            }
            // Writers have meant three things by LZ4: a frame, Hadoop's blocks, and a bare block.
            CompressionCodec::LZ4 if compressed.starts_with(&LZ4_FRAME_MAGIC) => {
                append_stream(page, size, lz4_flex::frame::FrameDecoder::new(compressed))
            }
            CompressionCodec::LZ4 => append_block(page, size, |room| {
                hadoop_lz4_blocks(compressed, room).map_or_else(|| lz4_block(compressed, room), Ok)
            }),
            _ => append_block(page, size, |room| lz4_block(compressed, room)),
        }
    }
}

fn append_block(page: &mut Vec<u8>, size: usize, fill: impl FnOnce(&mut [u8]) -> io::Result<usize>) -> io::Result<()> {
    let start = page.len();
    page.resize(size, 0);
    fill(&mut page[start..]).map(|filled| page.truncate(start + filled))
}

fn append_stream(page: &mut Vec<u8>, size: usize, mut stream: impl Read) -> io::Result<()> {
    stream.by_ref().take((size - page.len()) as u64).read_to_end(page)?;
    if stream.read(&mut [0])? == 0 { Ok(()) } else { Err(io::Error::other("it is longer than it claims")) }
}

fn lz4_block(compressed: &[u8], room: &mut [u8]) -> io::Result<usize> {
    lz4_flex::block::decompress_into(compressed, room).map_err(io::Error::other)
}

/// Each run is its size and then blocks, each after its stored size. The sizes are big-endian.
fn hadoop_lz4_blocks(mut compressed: &[u8], room: &mut [u8]) -> Option<usize> {
    fn take_size(bytes: &mut &[u8]) -> Option<usize> {
        Some(u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize)
    }
    let mut filled = 0;
    while !compressed.is_empty() {
        let end = filled + take_size(&mut compressed)?;
        while filled < end {
            let stored = take_size(&mut compressed)?;
            filled += lz4_block(compressed.split_off(..stored)?, room.get_mut(filled..end)?).ok()?;
        }
    }
    Some(filled)
}
