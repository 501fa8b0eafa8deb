//! Page headers, and the walk from one to the next.

use std::ops::Range;

use parquet::basic::Encoding;

use crate::error::{ensure, error};
use crate::footer::Chunk;
use crate::thrift::{self, Malformed, Reader};
use crate::{Bytes, Result};

/// Most headers fit in this. One with long statistics is read again, with more.
const HEADER_GUESS: u64 = 256;
const MAX_HEADER_BYTES: u64 = 256 << 20;

/// Reads exactly a range of the file.
pub(super) type ReadRange<'a> = &'a mut dyn FnMut(Range<u64>) -> Result<Bytes>;

/// What a page says of itself. No size in it has been checked against its body.
#[derive(Clone, Debug)]
pub(super) struct Header {
    pub(super) kind: Kind,
    /// Where the header starts in the file.
    pub(super) offset: u64,
    pub(super) body: Range<u64>,
    pub(super) uncompressed_bytes: u32,
    pub(super) crc: Option<u32>,
    /// Nulls included.
    pub(super) value_count: u32,
    encoding: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Dictionary,
    /// With the encodings of its levels.
    Data {
        repetitions: i32,
        definitions: i32,
    },
    DataV2 {
        nulls: u32,
        rows: u32,
        repetition_bytes: u32,
        definition_bytes: u32,
        is_compressed: bool,
    },
    /// An index page, or one that a later format defines.
    Other,
}

/// The numbers of a Thrift struct, by field id. A boolean is 0 or 1.
#[derive(Default)]
struct Numbers([Option<i32>; 9]);

impl Numbers {
    fn read_field(&mut self, reader: &mut Reader<'_>, id: i32, kind: thrift::Type) -> Result<(), Malformed> {
        match (self.0.get_mut(id as usize), kind) {
            (Some(number), thrift::I32) => *number = Some(reader.i32()?),
            (Some(number), thrift::TRUE | thrift::FALSE) => *number = Some(i32::from(kind == thrift::TRUE)),
            _ => reader.skip(kind)?,
        }
        Ok(())
    }

    fn code(&self, id: usize) -> Result<i32> {
        self.0[id].ok_or_else(|| error!(Corrupt, "a page header lacks a field that it must have"))
    }

    fn count(&self, id: usize) -> Result<u32> {
        u32::try_from(self.code(id)?).map_err(|_| error!(Corrupt, "a page header has a negative size or count"))
    }
}

impl Header {
    /// The header that `bytes` start with, which lie at `offset`. `None` if they end within it.
    pub(super) fn parse(bytes: &[u8], offset: u64) -> Result<Option<Self>> {
        let mut reader = Reader::new(bytes);
        let [mut page, mut data, mut dictionary, mut v2]: [Numbers; 4] = Default::default();
        let read = reader.fields(|reader, id, kind| {
            let inner = match (id, kind) {
                (5, thrift::STRUCT) => &mut data,
                (7, thrift::STRUCT) => &mut dictionary,
                (8, thrift::STRUCT) => &mut v2,
                _ => return page.read_field(reader, id, kind),
            };
            reader.fields(|reader, id, kind| inner.read_field(reader, id, kind))
        });
        match read {
            Err(Malformed::Truncated) => return Ok(None),
            read => read.map_err(|malformed| error!(Corrupt, "in a page header, {}", crate::Error::from(malformed)))?,
        }
        let (kind, value_count, encoding) = match page.code(1)? {
            0 => (Kind::Data { definitions: data.code(3)?, repetitions: data.code(4)? }, data.count(1)?, data.code(2)?),
            2 => (Kind::Dictionary, dictionary.count(1)?, dictionary.code(2)?),
            3 => {
                let kind = Kind::DataV2 {
                    nulls: v2.count(2)?,
                    rows: v2.count(3)?,
                    definition_bytes: v2.count(5)?,
                    repetition_bytes: v2.count(6)?,
                    is_compressed: v2.0[7] != Some(0),
                };
                (kind, v2.count(1)?, v2.code(4)?)
            }
            _ => (Kind::Other, 0, 0),
        };
        let start = offset + (bytes.len() - reader.rest().len()) as u64;
        let (body, uncompressed_bytes) = (start..start + u64::from(page.count(3)?), page.count(2)?);
        let crc = page.0[4].map(i32::cast_unsigned);
        Ok(Some(Self { kind, offset, body, uncompressed_bytes, crc, value_count, encoding }))
    }

    pub(super) fn is_dictionary(&self) -> bool {
        matches!(self.kind, Kind::Dictionary)
    }

    /// Whether its values are numbers of the dictionary's entries.
    pub(super) fn needs_dictionary(&self) -> bool {
        !self.is_dictionary() && matches!(self.encoding(), Ok(Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY))
    }

    pub(super) fn encoding(&self) -> Result<Encoding> {
        encoding_of(self.encoding)
    }
}

pub(super) fn encoding_of(code: i32) -> Result<Encoding> {
    let known = Encoding::VARIANTS.iter().find(|&&known| known as i32 == code);
    known.copied().ok_or_else(|| error!(Unsupported, "a page has the unknown encoding {code}"))
}

/// Goes through a chunk's headers.
pub(super) struct Walk {
    rest: Range<u64>,
    file_size: u64,
}

impl Walk {
    pub(super) fn new(chunk: &Chunk<'_>, file_size: u64) -> Result<Self> {
        ensure!(!chunk.is_encrypted, Encrypted, "the chunk is encrypted");
        ensure!(!chunk.is_external, Unsupported, "the chunk lies in another file");
        let rest = chunk.offset()..chunk.offset().saturating_add(chunk.compressed_bytes);
        ensure!(rest.end <= file_size, Corrupt, "the chunk runs past the end of the file");
        Ok(Self { rest, file_size })
    }

    /// The chunk's bytes that have not been passed.
    pub(super) fn rest(&self) -> Range<u64> {
        self.rest.clone()
    }

    /// The next dictionary page, or the next data page that is not empty.
    pub(super) fn next(&mut self, read: ReadRange<'_>) -> Result<Option<Header>> {
        while !self.rest.is_empty() {
            let header = self.read_header(read)?;
            // Early parquet-mr left the dictionary's header out of a chunk's size, so the last page may stick out.
            ensure!(header.body.end <= self.file_size, Corrupt, "a page runs past the end of the file");
            self.rest.start = header.body.end;
            if header.is_dictionary() || header.value_count > 0 {
                return Ok(Some(header));
            }
        }
        Ok(None)
    }

    fn read_header(&self, read: ReadRange<'_>) -> Result<Header> {
        let (Range { start, end }, mut length) = (self.rest(), HEADER_GUESS);
        loop {
            if let Some(header) = Header::parse(&read(start..end.min(start + length))?, start)? {
                return Ok(header);
            }
            ensure!(start + length < end, Corrupt, "a page header runs past the end of its chunk");
            ensure!(length < MAX_HEADER_BYTES, LimitExceeded, "a page header is over {MAX_HEADER_BYTES} bytes");
            length *= 16;
        }
    }
}
