//! The push decoder for a filter that lies in a file.

use bytes::Bytes;

use super::Sbbf;
use super::header::{self, Header};
use crate::error::{ensure, error};
use crate::push::{Decoder, Inbox, Job, Range, ReadOptions};
use crate::{Result, limits};

/// Longer than any header that has no unknown fields.
const HEADER_GUESS: u64 = 20;

impl Sbbf {
    /// A decoder for the filter at `offset` in a file of `file_size` bytes, which is source 0. It is for engines
    /// that parse footers themselves: pass the chunk's `bloom_filter_offset` and `bloom_filter_length`.
    ///
    /// It gives `None` where there is no offset, or 0. It checks the header and the sizes, but cannot know what
    /// [`RowGroup::filter_decoder`](crate::footer::RowGroup::filter_decoder) does. So do not use it for a chunk that is
    /// encrypted or in another file, a BOOLEAN or BYTE_ARRAY decimal column, a leaf that shares its dotted path, or a
    /// distrusted writer, and do not believe a filter with no bit set.
    pub fn decoder(file_size: u64, offset: Option<i64>, length: Option<i32>) -> Result<Decoder<Option<Self>>> {
        Ok(FilterRead::decoder(FilterRead::locate(0, file_size, offset, length)?, file_size, true))
    }
}

/// The reading of one filter.
#[derive(Clone)]
pub(crate) struct FilterRead {
    /// From the header to the advertised end or, without one, the end of the file.
    extent: Range,
    length_is_known: bool,
    header_guess: u64,
    header: Option<Header>,
}

impl FilterRead {
    /// Checks a filter's place in its file. `None` means that there is no filter.
    pub(crate) fn locate(
        source: u64,
        file_size: u64,
        offset: Option<i64>,
        length: Option<i32>,
    ) -> Result<Option<Self>> {
        let Some(offset) = offset.filter(|&offset| offset != 0) else { return Ok(None) };
        let offset =
            u64::try_from(offset).map_err(|_| error!(Corrupt, "the filter's offset, {offset}, is negative"))?;
        ensure!(offset < file_size, Corrupt, "the filter's offset, {offset}, lies past the file's {file_size} bytes");
        let mut extent = Range::between(source, offset, file_size);
        if let Some(length) = length {
            ensure!(length > 0, Corrupt, "the filter's length is {length}");
            ensure!(
                length as u64 <= extent.length,
                Corrupt,
                "the filter's length, {length}, runs past the end of the file"
            );
            extent.length = length as u64;
            limits::check(
                "a filter's length",
                extent.length,
                limits::MAX_FILTER_BYTES + limits::MAX_FILTER_HEADER_BYTES,
            )?;
        }
        let mut read = Self { extent, length_is_known: length.is_some(), header_guess: HEADER_GUESS, header: None };
        read.header_guess = read.expected_header().map_or(HEADER_GUESS, |header| header.length);
        Ok(Some(read))
    }

    /// A decoder for the whole filter. One with no bit set is given only if it `may_be_empty`.
    pub(crate) fn decoder(read: Option<Self>, file_size: u64, may_be_empty: bool) -> Decoder<Option<Sbbf>> {
        Decoder::new(FilterJob { read, file_size, may_be_empty }, ReadOptions::default())
    }

    /// The header if it has been read, and else what the advertised length suggests of it.
    pub(crate) fn expected_header(&self) -> Option<Header> {
        self.header.or_else(|| {
            let spare = self.extent.length.checked_sub(header::SHORTEST).filter(|_| self.length_is_known)?;
            let bitset_bytes = spare - spare % super::BLOCK_BYTES as u64;
            Some(Header { length: self.extent.length - bitset_bytes, bitset_bytes })
        })
    }

    /// Reads the header, asking for more until it is complete.
    pub(crate) fn header(&mut self, inbox: &mut Inbox) -> Result<Option<Header>> {
        while self.header.is_none() {
            let guess = Range { length: self.header_guess.min(self.extent.length), ..self.extent };
            let Some(bytes) = inbox.fetch(guess)? else { break };
            self.take_header(&bytes)?;
            self.header_guess *= 16;
        }
        Ok(self.header)
    }

    /// Reads the whole bitset: in one range with the header if the length is known, and else after it.
    pub(crate) fn bitset(&mut self, inbox: &mut Inbox) -> Result<Option<Bytes>> {
        if self.length_is_known && self.header.is_none() {
            let Some(bytes) = inbox.fetch(self.extent)? else { return Ok(None) };
            self.take_header(&bytes)?;
            return Ok(self.header.map(|header| bytes.slice(header.length as usize..)));
        }
        let Some(header) = self.header(inbox)? else { return Ok(None) };
        inbox.fetch(self.bitset_range(header))
    }

    pub(crate) fn bitset_range(&self, header: Header) -> Range {
        Range { offset: self.extent.offset + header.length, length: header.bitset_bytes, ..self.extent }
    }

    /// Takes the header from the start of the filter's bytes, if they hold all of it.
    fn take_header(&mut self, bytes: &[u8]) -> Result<()> {
        let room = self.extent.length;
        let Some(header) = Header::decode(bytes)? else {
            ensure!((bytes.len() as u64) < room, Corrupt, "the filter ends inside its header");
            return Ok(());
        };
        let length = header.length + header.bitset_bytes;
        if self.length_is_known {
            // A size that is too small would send every probe to the wrong block.
            ensure!(length == room, Corrupt, "the filter takes {length} bytes by its header, but {room} by the footer");
        }
        ensure!(
            length <= room,
            Corrupt,
            "the filter takes {length} bytes by its header, which runs past the end of the file"
        );
        self.header = Some(header);
        Ok(())
    }
}

struct FilterJob {
    read: Option<FilterRead>,
    file_size: u64,
    may_be_empty: bool,
}

impl Job for FilterJob {
    type Output = Option<Sbbf>;

    fn source_size(&self, source: u64) -> Option<u64> {
        (source == 0).then_some(self.file_size)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Option<Sbbf>>> {
        let Some(read) = &mut self.read else { return Ok(Some(None)) };
        let Some(bitset) = read.bitset(inbox)? else { return Ok(None) };
        let is_believable = self.may_be_empty || bitset.iter().any(|&byte| byte != 0);
        is_believable.then(|| Sbbf::from_bitset(bitset)).transpose().map(Some)
    }
}
