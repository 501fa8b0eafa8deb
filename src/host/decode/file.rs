//! A file that is open to have its chunks decoded.

use std::ops::Range;

use super::chunk::{ChunkPages, Visitor};
use super::codec::Codec;
use super::window::File;
use crate::error::error;
use crate::footer::Footer;
use crate::host::store::{Object, Store};
use crate::index::DataPage;
use crate::push::Decoder;
use crate::{Bytes, Result};

/// Threads may decode its chunks side by side.
pub(in crate::host) struct OpenFile {
    footer: Footer,
    file: File,
}

impl OpenFile {
    /// Reads the footer.
    pub(in crate::host) fn open(store: &Store, object: &Object) -> Result<Self> {
        let file = store.open(object).and_then(File::new).map_err(|cause| error!(ReadFailed, "{cause}"))?;
        let decoder = Footer::decoder(object.size, &object.location.read_options());
        Ok(Self { footer: decoder.run(|range| file.read(range.offset..range.offset + range.length))?, file })
    }

    pub(in crate::host) fn footer(&self) -> &Footer {
        &self.footer
    }

    pub(in crate::host) fn read(&self, range: Range<u64>) -> Result<Bytes> {
        self.file.read(range)
    }

    /// Drives a decoder whose only source is this file.
    pub(in crate::host) fn run<T>(&self, decoder: Decoder<T>) -> Result<T> {
        decoder.run(|range| self.read(range.offset..range.offset + range.length))
    }

    /// Shows `visitor` every row of a chunk, and gives its pages as [`locate`](Self::locate) does.
    ///
    /// It is an error if the rows are not as many as the footer says.
    pub(in crate::host) fn decode(
        &self,
        row_group: usize,
        leaf: usize,
        visitor: &mut dyn Visitor,
    ) -> Result<Option<Vec<DataPage>>> {
        self.pages(row_group, leaf)?.map_or(Ok(None), |(pages, codec)| pages.decode(codec, visitor))
    }

    /// A chunk's data pages, if it has rows and each page starts at one.
    pub(in crate::host) fn locate(&self, row_group: usize, leaf: usize) -> Result<Option<Vec<DataPage>>> {
        self.pages(row_group, leaf)?.map_or(Ok(None), |(pages, codec)| pages.locate(codec))
    }

    fn pages(&self, row_group: usize, leaf: usize) -> Result<Option<(ChunkPages<'_>, Codec)>> {
        let (group, leaf) = (self.footer.row_group(row_group)?, self.footer.schema().leaf(leaf)?);
        let (chunk, rows) = (group.chunk_of(leaf), group.row_count());
        if rows == 0 {
            return Ok(None);
        }
        Ok(Some((ChunkPages::new(&self.file, self.footer.file_size(), leaf, &chunk, rows)?, Codec::of(&chunk)?)))
    }
}
