//! Decodes a chunk's pages, in bounded memory and whatever they claim.
//!
//! The parquet crate decodes most encodings, but it sees no footer, no page header and no compressed byte. So a schema
//! cannot overflow its stack, and nothing is allocated by a number that has not been checked.

#[allow(dead_code)]
mod chunk;
mod codec;
mod foreign;
mod header;
mod page;
#[allow(dead_code)]
mod page_reader;
mod runs;
mod values;
mod window;

pub(super) use chunk::{DataPage, Visitor};
#[allow(unused_imports)]
pub(crate) use {
    foreign::{catching_panics, from_parquet},
    page_reader::page_reader,
};

use self::chunk::ChunkPages;
use self::codec::Codec;
use self::window::File;
use super::store::Reader;
use crate::Result;
use crate::footer::Footer;
use crate::values::BinaryView;

/// An open file, whose chunks threads may decode side by side.
pub struct ColumnData<'a> {
    footer: &'a Footer,
    file: File,
}

/// Some rows of a chunk.
pub struct Batch<'a> {
    /// Those that are not null, as PLAIN bytes.
    pub values: BinaryView<'a>,
    /// How many rows end here.
    pub rows: u64,
    /// Nulls and, for a leaf in a list, empty lists.
    pub nulls: u64,
}

impl<'a> ColumnData<'a> {
    /// For the file that `footer` came from.
    pub fn new(file: Reader, footer: &'a Footer) -> Self {
        Self { footer, file: File { read: Box::new(move |range| file.read(range)), read_ahead: 512 } }
    }

    /// Gives `sink` every row of a chunk.
    pub fn read(&self, row_group: usize, leaf: usize, sink: &mut dyn FnMut(&Batch<'_>) -> Result<()>) -> Result<()> {
        struct Batches<'a>(&'a mut dyn FnMut(&Batch<'_>) -> Result<()>);
        impl Visitor for Batches<'_> {
            fn values(&mut self, values: &BinaryView<'_>) -> Result<()> {
                self.0(&Batch { values: values.clone(), rows: 0, nulls: 0 })
            }
            fn end_batch(&mut self, batch: chunk::Batch) -> Result<()> {
                self.0(&Batch { values: BinaryView::from_slices(&[], None)?, rows: batch.rows, nulls: batch.nulls })
            }
        }
        self.decode(row_group, leaf, &mut Batches(sink)).map(drop)
    }

    /// Shows `visitor` every row of a chunk, and gives its pages as [`locate`](Self::locate) does.
    ///
    /// It is an error if the rows are not as many as the footer says.
    pub(super) fn decode(
        &self,
        row_group: usize,
        leaf: usize,
        visitor: &mut dyn Visitor,
    ) -> Result<Option<Vec<DataPage>>> {
        self.pages(row_group, leaf)?.map_or(Ok(None), |(pages, codec)| pages.decode(codec, visitor))
    }

    /// A chunk's data pages, if it has rows and each page starts at one.
    #[allow(dead_code)]
    pub(super) fn locate(&self, row_group: usize, leaf: usize) -> Result<Option<Vec<DataPage>>> {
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
