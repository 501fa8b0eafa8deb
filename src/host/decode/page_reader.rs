//! Gives a chunk's pages to the parquet crate's Arrow readers, once it is safe to allocate by what they claim.

use std::collections::VecDeque;
use std::hint::black_box;
use std::ops::Range;
use std::sync::Arc;

use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::data_type::Int32Type;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::page_index::offset_index::PageLocation;
use parquet::file::reader::ChunkReader;
use parquet::schema::types::ColumnDescPtr;

use super::codec::Codec;
use super::foreign::Decoder;
use super::header::{Header, Kind, Walk};
use super::page::{self, Sections, Shape};
use crate::error::{ensure, error};
use crate::footer::{Chunk, ColumnType, LogicalType};
use crate::values::PhysicalType;
use crate::{Bytes, Error, Result, memory};

/// What the Arrow readers hold for a value, besides its bytes: two levels, and a view or an offset.
const BYTES_PER_VALUE: u64 = 24;
/// No batch of the Arrow readers has more rows.
const MAX_BATCH_ROWS: u64 = 1 << 16;
/// What a page may grow to in a batch. Past the first size, the memory is tried for before the crate asks for it.
const UNTRIED_BYTES: u64 = 16 << 20;
const MAX_EXPANDED_BYTES: u64 = 2 << 30;

/// Reads the pages of a chunk of `rows` rows, by their `locations` or else by their headers.
///
/// It reads only the pages that are decoded, and a dictionary only once a page needs it.
pub(crate) fn page_reader<R: ChunkReader + 'static>(
    bytes: Arc<R>,
    descriptor: ColumnDescPtr,
    chunk: &Chunk<'_>,
    rows: u64,
    locations: Option<Vec<PageLocation>>,
) -> Result<Box<dyn PageReader>> {
    let walk = Walk::new(chunk, bytes.len())?;
    let physical = PhysicalType::from_code(descriptor.physical_type() as i32);
    let physical = physical.ok_or_else(|| error!(Unsupported, "the chunk's type is unknown"))?;
    let length = descriptor.type_length().max(0) as u32;
    let shape = Shape {
        physical,
        width: ColumnType { physical, length, logical: LogicalType::None }.width(),
        max_repetition: descriptor.max_rep_level() as u16,
        max_definition: descriptor.max_def_level() as u16,
    };
    let (walk, ahead) = match locations {
        Some(locations) => (None, located(chunk.offset(), &locations, rows)),
        None => (Some(walk), VecDeque::new()),
    };
    Ok(Box::new(Pages { bytes, shape, rows, codec: Codec::of(chunk)?, walk, ahead, skipped_dictionary: None }))
}

fn located(chunk_offset: u64, locations: &[PageLocation], rows: u64) -> VecDeque<Place> {
    let dictionary = locations.first().map(|first| chunk_offset..first.offset as u64);
    let dictionary = dictionary.filter(|bytes| !bytes.is_empty()).map(|bytes| Place::Located { bytes, rows: None });
    let ends = locations.iter().skip(1).map(|next| next.first_row_index as u64).chain([rows]);
    let data = locations.iter().zip(ends).map(|(page, end)| Place::Located {
        bytes: page.offset as u64..page.offset.saturating_add(page.compressed_page_size.into()) as u64,
        rows: Some(end.saturating_sub(page.first_row_index as u64)),
    });
    dictionary.into_iter().chain(data).collect()
}

/// A page whose body has not been read.
enum Place {
    /// A dictionary has no rows.
    Located {
        bytes: Range<u64>,
        rows: Option<u64>,
    },
    Walked(Header),
}

impl Place {
    fn metadata(&self) -> PageMetadata {
        let (rows, levels) = match self {
            Self::Located { rows, .. } => (*rows, None),
            Self::Walked(header) => match header.kind {
                Kind::Dictionary => (None, None),
                Kind::DataV2 { rows, .. } => (Some(rows.into()), Some(header.value_count as usize)),
                _ => (None, Some(header.value_count as usize)),
            },
        };
        let is_dict = rows.is_none() && levels.is_none();
        PageMetadata { num_rows: rows.map(|rows| rows as usize), num_levels: levels, is_dict }
    }
}

struct Pages<R> {
    bytes: Arc<R>,
    shape: Shape,
    rows: u64,
    codec: Codec,
    walk: Option<Walk>,
    ahead: VecDeque<Place>,
    skipped_dictionary: Option<Place>,
}

impl<R: ChunkReader> Pages<R> {
    fn peek(&mut self) -> Result<Option<&Place>> {
        if let Some(walk) = self.walk.as_mut().filter(|_| self.ahead.is_empty()) {
            self.ahead.extend(walk.next(&mut |range| read(&*self.bytes, range))?.map(Place::Walked));
        }
        Ok(self.ahead.front())
    }

    fn pop(&mut self) -> Result<Option<Place>> {
        self.peek()?;
        Ok(self.ahead.pop_front())
    }

    fn load(&mut self, place: Place) -> Result<Page> {
        let (header, body) = match place {
            Place::Walked(header) => read(&*self.bytes, header.body.clone()).map(|body| (header, body))?,
            Place::Located { bytes, rows } => self.read_located(bytes, rows)?,
        };
        let page = self.codec.decompress(&header, body)?;
        if header.is_dictionary() {
            page::check_dictionary(&header, &page, self.shape)?;
        } else {
            self.check_expansion(&header, &page)?;
        }
        page::for_parquet(&header, page)
    }

    fn read_located(&self, bytes: Range<u64>, rows: Option<u64>) -> Result<(Header, Bytes)> {
        let stored = read(&*self.bytes, bytes)?;
        let header = Header::parse(&stored, 0)?.filter(|header| header.body.end <= stored.len() as u64);
        let header = header.ok_or_else(|| error!(Corrupt, "a page is longer than its location says"))?;
        let stated_rows = match header.kind {
            Kind::Dictionary => None,
            Kind::DataV2 { rows, .. } => Some(rows.into()),
            _ if self.shape.max_repetition == 0 => Some(header.value_count.into()),
            _ => rows.or(Some(0)),
        };
        ensure!(stated_rows == rows, Corrupt, "a page does not hold the rows that its location says");
        let body = stored.slice(header.body.start as usize..header.body.end as usize);
        Ok((header, body))
    }

    /// Runs of levels, nulls of a wide type and shared prefixes all take far more in a batch than in a page.
    fn check_expansion(&self, header: &Header, page: &Bytes) -> Result<()> {
        let (count, is_flat) = (u64::from(header.value_count), self.shape.max_repetition == 0);
        ensure!(!is_flat || count <= self.rows, Corrupt, "a page claims {count} values, in a chunk of {}", self.rows);
        let in_a_batch = if is_flat { count.min(MAX_BATCH_ROWS) } else { count };
        let mut bytes = in_a_batch * (BYTES_PER_VALUE + self.shape.width.unwrap_or(0) as u64);

        let values = Sections::of(header, page, self.shape)?.values;
        let lengths = page::check_delta_lengths(header, values)?;
        bytes += lengths * 2 * size_of::<i32>() as u64;
        if header.encoding()? == Encoding::DELTA_BYTE_ARRAY && lengths * values.len() as u64 > UNTRIED_BYTES {
            let mut prefixes =
                Decoder::<Int32Type>::new(page.slice_ref(values), Encoding::DELTA_BINARY_PACKED, lengths as u32, 0)?;
            let mut most_in_a_batch = 0;
            for first in (0..lengths).step_by(MAX_BATCH_ROWS as usize) {
                let batch = prefixes.take(MAX_BATCH_ROWS.min(lengths - first) as usize)?;
                let shared: u64 = batch.iter().map(|&length| u64::from(length.unsigned_abs())).sum();
                most_in_a_batch = if is_flat { shared.max(most_in_a_batch) } else { shared + most_in_a_batch };
            }
            bytes += most_in_a_batch;
        }
        ensure!(bytes <= MAX_EXPANDED_BYTES, LimitExceeded, "a page's values take over {MAX_EXPANDED_BYTES} bytes");
        if bytes > UNTRIED_BYTES {
            // A vector that grows may need twice its size.
            black_box(memory::with_capacity::<u8>(2 * bytes as usize)?);
        }
        Ok(())
    }
}

fn read(file: &impl ChunkReader, range: Range<u64>) -> Result<Bytes> {
    ensure!(range.start <= range.end && range.end <= file.len(), Corrupt, "a page lies outside the file");
    file.get_bytes(range.start, (range.end - range.start) as usize).map_err(|error| match error {
        ParquetError::External(cause) => error!(ReadFailed, "{cause}"),
        other => error!(ReadFailed, "{other}"),
    })
}

fn external(error: Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}

impl<R: ChunkReader> PageReader for Pages<R> {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        self.pop().and_then(|place| place.map(|place| self.load(place)).transpose()).map_err(external)
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        Ok(self.peek().map_err(external)?.map(Place::metadata))
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        if let Some(place) = self.pop().map_err(external)?.filter(|place| place.metadata().is_dict) {
            self.skipped_dictionary = Some(place);
        }
        Ok(())
    }

    fn supports_deferred_dictionary(&self) -> bool {
        true
    }

    fn take_deferred_dictionary(&mut self) -> ParquetResult<Option<Page>> {
        self.skipped_dictionary.take().map(|place| self.load(place)).transpose().map_err(external)
    }
}

impl<R: ChunkReader> Iterator for Pages<R> {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
