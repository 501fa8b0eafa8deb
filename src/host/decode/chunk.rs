//! Goes through a chunk's pages, for their values or only for their places.

use super::codec::Codec;
use super::header::{Header, Kind, Walk};
use super::page::{Sections, Shape};
use super::runs::Runs;
use super::values::{self, Dictionary};
use super::window::{File, Turn, Window};
use crate::error::ensure;
use crate::footer::{Chunk, Leaf};
use crate::index::DataPage;
use crate::values::BinaryView;
use crate::{Bytes, Result, memory};

/// A page of up to this many rows is one batch. A longer one is cut into batches of the second size.
const WHOLE_PAGE_ROWS: usize = 25_000;
const BATCH_ROWS: usize = 20_000;
/// Enough for a run's length and its first level.
const FIRST_LEVEL_BYTES: u64 = 16;

/// Some whole rows of a chunk, whose values have been shown.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::host) struct Batch {
    pub(in crate::host) rows: u64,
    /// Nulls and, for a leaf in a list, empty lists.
    pub(in crate::host) nulls: u64,
    pub(in crate::host) ends_page: bool,
}

/// Is shown a chunk's rows in order.
pub(in crate::host) trait Visitor {
    /// Some values of the current batch, as PLAIN bytes. None is null.
    fn values(&mut self, values: &BinaryView<'_>) -> Result<()>;

    fn end_batch(&mut self, batch: Batch) -> Result<()>;

    /// The most rows that the next batch may have.
    fn batch_limit(&self) -> u64 {
        u64::MAX
    }

    /// The next bytes of the chunk, as the file stores them.
    fn stored_bytes(&mut self, _bytes: &[u8]) {}
}

pub(super) struct ChunkPages<'a> {
    window: Window<'a>,
    walk: Walk,
    shape: Shape,
    rows_left: u64,
    /// `None` once a page has started within a row, since rows then have no page of their own.
    places: Option<Vec<DataPage>>,
}

impl<'a> ChunkPages<'a> {
    pub(super) fn new(file: &'a File, file_size: u64, leaf: Leaf<'_>, chunk: &Chunk<'_>, rows: u64) -> Result<Self> {
        let walk = Walk::new(chunk, file_size)?;
        let window = Window::new(file, walk.rest());
        Ok(Self { window, walk, shape: Shape::of(leaf), rows_left: rows, places: Some(Vec::new()) })
    }

    pub(super) fn decode(mut self, mut codec: Codec, visitor: &mut dyn Visitor) -> Result<Option<Vec<DataPage>>> {
        let (mut dictionary, mut open) = (None, Batch::default());
        while let Some(header) =
            self.walk.next(&mut |range| self.window.read(range, &mut |b| visitor.stored_bytes(b)))?
        {
            let _turn = wait_for_room(&header);
            let body = self.window.read(header.body.clone(), &mut |bytes| visitor.stored_bytes(bytes))?;
            let page = codec.decompress(&header, body)?;
            if header.is_dictionary() {
                let is_first = dictionary.is_none() && self.places.as_ref().is_some_and(Vec::is_empty);
                ensure!(is_first, Corrupt, "a dictionary is not its chunk's first page");
                dictionary = Some(Dictionary::new(&header, page, self.shape)?);
            } else {
                self.decode_page(&header, &page, dictionary.as_ref(), &mut open, visitor)?;
            }
        }
        self.window.finish(&mut |bytes| visitor.stored_bytes(bytes))?;
        let places = self.finish()?;
        visitor.end_batch(Batch { ends_page: true, ..open }).map(|()| places)
    }

    /// The last batch is left `open`, since the next page may go on with its last row.
    fn decode_page(
        &mut self,
        header: &Header,
        page: &Bytes,
        dictionary: Option<&Dictionary>,
        open: &mut Batch,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let mut sections = Sections::of(header, page, self.shape)?;
        let (mut levels_left, defined) = (header.value_count as usize, self.shape.max_definition.into());
        let rows = self.count_rows(header, &sections)?;
        let count = sections.definitions.clone().count(levels_left, defined)?;
        let has_nulls = count < levels_left;
        let mut values = values::of_page(header, page, sections.values, count, self.shape, dictionary)?;

        // The first step takes no row: only what is left of the last page's.
        let (mut rows_left, mut batch_rows) = (rows, 0);
        loop {
            let levels = sections.repetitions.take_past_zeros(batch_rows, levels_left)?;
            let count = if has_nulls { sections.definitions.count(levels, defined)? } else { levels };
            ensure!(open.rows > 0 || batch_rows > 0 || levels == 0, Corrupt, "the chunk starts within a row");
            values(count, &mut |view| visitor.values(view))?;
            open.rows += batch_rows as u64;
            open.nulls += (levels - count) as u64;
            let ends_page = batch_rows == 0;
            (rows_left, levels_left) = (rows_left - batch_rows, levels_left - levels);
            if rows_left == 0 {
                return Ok(());
            } else if open.rows > 0 {
                visitor.end_batch(Batch { ends_page, ..std::mem::take(open) })?;
            }
            let most = if rows <= WHOLE_PAGE_ROWS { rows_left } else { rows_left.min(BATCH_ROWS) };
            batch_rows = visitor.batch_limit().clamp(1, most as u64) as usize;
        }
    }

    /// Reads only headers, unless a page of the first version holds a part of a repeated leaf: its levels are all
    /// that says how many rows it has.
    pub(super) fn locate(mut self, mut codec: Codec) -> Result<Option<Vec<DataPage>>> {
        while let Some(header) = self.walk.next(&mut |range| self.window.read_skipping(range))? {
            let is_only_page = self.walk.rest().is_empty() && self.places.as_ref().is_some_and(Vec::is_empty);
            match header.kind {
                Kind::Dictionary => {}
                _ if self.shape.max_repetition == 0 => self.add_place(&header, header.value_count.into())?,
                _ if is_only_page => self.add_place(&header, self.rows_left)?,
                Kind::DataV2 { rows, repetition_bytes, .. } => {
                    // Some writers split rows across these pages too. The first level tells.
                    let end =
                        header.body.end.min(header.body.start + u64::from(repetition_bytes).min(FIRST_LEVEL_BYTES));
                    let levels = self.window.read_skipping(header.body.start..end)?;
                    if Runs::of_levels(&levels, self.shape.max_repetition).count(1, 0)? == 0 {
                        return Ok(None);
                    }
                    self.add_place(&header, rows.into())?;
                }
                _ => {
                    let _turn = wait_for_room(&header);
                    let page = codec.decompress(&header, self.window.read_skipping(header.body.clone())?)?;
                    self.count_rows(&header, &Sections::of(&header, &page, self.shape)?)?;
                }
            }
        }
        self.finish()
    }

    fn count_rows(&mut self, header: &Header, sections: &Sections<'_>) -> Result<usize> {
        let rows = sections.repetitions.clone().count(header.value_count as usize, 0)?;
        if sections.repetitions.clone().count(1, 0)? == 0 {
            self.places = None;
        }
        self.add_place(header, rows as u64).map(|()| rows)
    }

    fn add_place(&mut self, header: &Header, rows: u64) -> Result<()> {
        ensure!(rows <= self.rows_left, Corrupt, "its pages hold more rows than the footer says");
        self.rows_left -= rows;
        let place =
            DataPage { bytes: header.offset..header.body.end, rows, needs_dictionary: header.needs_dictionary() };
        self.places.as_mut().map_or(Ok(()), |places| memory::push(places, place))
    }

    fn finish(self) -> Result<Option<Vec<DataPage>>> {
        ensure!(self.rows_left == 0, Corrupt, "its pages hold fewer rows than the footer says");
        Ok(self.places)
    }
}

fn wait_for_room(header: &Header) -> Option<Turn> {
    Turn::wait_for(header.body.end - header.body.start + u64::from(header.uncompressed_bytes))
}
