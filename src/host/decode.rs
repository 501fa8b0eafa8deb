//! Decodes a chunk's values with the parquet crate's column readers.
//!
//! The crate never sees a footer: it is told where the pages are from ours. So a schema cannot overflow its stack,
//! and a footer that it would refuse does not keep a file from being read.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use crate::footer::{Chunk, Footer, Leaf};
use crate::values::BinaryView;
use crate::{Bytes, Error, ErrorKind, Result};
use parquet::basic::{CompressionCodec, Type as ParquetType};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{AsBytes, DataType, SliceAsBytes};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::{ColumnDescriptor, Type};

use crate::host::listing::Source;

/// A batch holds on to its pages, so wide rows come a few at a time.
const BATCH_BYTES: u64 = 256 << 10;
const MAX_BATCH_ROWS: u64 = 4096;
const PAGE_HEADER_GUESS: usize = 512;

/// An open file, whose chunks threads may decode side by side.
pub struct ColumnData<'a> {
    footer: &'a Footer,
    file: SharedFile,
}

/// Some rows of a chunk.
pub struct Batch<'a> {
    /// Those that are not null, as PLAIN bytes.
    pub values: BinaryView<'a>,
    pub rows: u64,
    /// Nulls and, for a leaf in a list, empty lists.
    pub nulls: u64,
}

impl<'a> ColumnData<'a> {
    pub fn open(source: &Source, footer: &'a Footer) -> io::Result<Self> {
        Ok(Self { footer, file: SharedFile { file: Arc::new(source.open()?), size: source.size, offset: 0 } })
    }

    /// Gives `sink` every row of a chunk. It is an error if they are not as many as the footer says.
    pub fn read(&self, row_group: usize, leaf: usize, sink: &mut dyn FnMut(&Batch<'_>) -> Result<()>) -> Result<()> {
        let (group, leaf) = (self.footer.row_group(row_group)?, self.footer.schema().leaf(leaf)?);
        let (chunk, rows) = (group.chunk(leaf.index())?, group.row_count());
        if rows == 0 {
            return Ok(());
        } else if chunk.is_encrypted {
            return Err(Error::new(ErrorKind::Encrypted, "the chunk is encrypted"));
        } else if chunk.is_external {
            return Err(Error::new(ErrorKind::Unsupported, "the chunk lies in another file"));
        }
        let batch_rows = (BATCH_BYTES / (chunk.uncompressed_bytes / rows).max(1)).clamp(1, MAX_BATCH_ROWS) as usize;
        let mut drain = Drain { batch_rows, rows_left: rows, sink };
        catching_panics(|| match self.reader(leaf, &chunk).map_err(undecodable)? {
            ColumnReader::Int32ColumnReader(reader) => drain.all(reader, numbers),
            ColumnReader::Int64ColumnReader(reader) => drain.all(reader, numbers),
            ColumnReader::FloatColumnReader(reader) => drain.all(reader, numbers),
            ColumnReader::DoubleColumnReader(reader) => drain.all(reader, numbers),
            ColumnReader::BoolColumnReader(reader) => drain.all(reader, slices),
            ColumnReader::Int96ColumnReader(reader) => drain.all(reader, slices),
            ColumnReader::ByteArrayColumnReader(reader) => drain.all(reader, slices),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => drain.all(reader, slices),
        })
    }

    fn reader(&self, leaf: Leaf<'_>, chunk: &Chunk<'_>) -> ParquetResult<ColumnReader> {
        let column = leaf.column_type();
        let physical = ParquetType::VARIANTS.iter().find(|&&known| known as i32 == column.physical as i32);
        let codec = CompressionCodec::VARIANTS.iter().find(|&&known| Some(known as i32) == chunk.codec);
        let (Some(&physical), Some(&codec)) = (physical, codec) else {
            return Err(ParquetError::General("its type or its compression is unknown".into()));
        };
        let primitive = Type::primitive_type_builder("", physical).with_length(column.length.try_into()?).build()?;
        let (definitions, repetitions) = (leaf.max_definition_level() as i16, leaf.max_repetition_level() as i16);
        let descriptor = Arc::new(ColumnDescriptor::new(primitive.into(), definitions, repetitions, "".into()));
        let place = ColumnChunkMetaData::builder(descriptor.clone())
            .set_compression_codec(codec)
            .set_data_page_offset(chunk.offset().try_into()?)
            .set_total_compressed_size(chunk.compressed_bytes.try_into()?)
            .build()?;
        let pages = SerializedPageReader::new(Arc::new(self.file.clone()), &place, 0, None)?;
        Ok(get_column_reader(descriptor, Box::new(CheckedPages(pages))))
    }
}

/// Passes a reader's values on in batches.
struct Drain<'a> {
    batch_rows: usize,
    rows_left: u64,
    sink: &'a mut dyn FnMut(&Batch<'_>) -> Result<()>,
}

/// Shows values as PLAIN bytes, perhaps by way of a list of slices.
type AsPlain<T> = for<'a> fn(&'a [T], &'a mut Vec<&'a [u8]>) -> Result<BinaryView<'a>>;

impl Drain<'_> {
    fn all<T: DataType>(&mut self, mut reader: ColumnReaderImpl<T>, as_plain: AsPlain<T::T>) -> Result<()> {
        let miscounted =
            |than| Error::new(ErrorKind::Corrupt, format!("its pages hold {than} rows than the footer says"));
        let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let read =
                reader.read_records(self.batch_rows, Some(&mut definitions), Some(&mut repetitions), &mut values);
            let (rows, _, levels) = read.map_err(undecodable)?;
            if levels == 0 {
                return if self.rows_left == 0 { Ok(()) } else { Err(miscounted("fewer")) };
            }
            // The reader is late to count the last row of a list, but each row starts with a level of 0.
            let starts = || repetitions.iter().filter(|&&level| level == 0).count();
            let rows = if repetitions.is_empty() { rows } else { starts() } as u64;
            self.rows_left = self.rows_left.checked_sub(rows).ok_or_else(|| miscounted("more"))?;
            let nulls = (levels - values.len()) as u64;
            (self.sink)(&Batch { values: as_plain(&values, &mut Vec::new())?, rows, nulls })?;
            definitions.clear();
            repetitions.clear();
            values.clear();
        }
    }
}

fn numbers<'a, T: SliceAsBytes>(values: &'a [T], _: &'a mut Vec<&'a [u8]>) -> Result<BinaryView<'a>> {
    BinaryView::from_fixed(T::slice_as_bytes(values), size_of::<T>(), values.len(), None)
}

fn slices<'a, T: AsBytes>(values: &'a [T], slices: &'a mut Vec<&'a [u8]>) -> Result<BinaryView<'a>> {
    slices.extend(values.iter().map(T::as_bytes));
    BinaryView::from_slices(slices, None)
}

fn undecodable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("its pages do not decode: {cause}"))
}

/// The parquet crate panics on some damaged pages. That is an error of the chunk, and prints no backtrace.
fn catching_panics(decode: impl FnOnce() -> Result<()>) -> Result<()> {
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_DECODING.get() {
                usual(info);
            }
        }));
    });
    IS_DECODING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    outcome.unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(undecodable(message.unwrap_or("the decoder gave up")))
    })
}

/// Refuses a dictionary that claims more entries than it has bits. The parquet crate would allocate them all.
struct CheckedPages(SerializedPageReader<SharedFile>);

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        match self.0.get_next_page()? {
            Some(Page::DictionaryPage { buf, num_values, .. }) if num_values as usize / 8 > buf.len() => {
                Err(ParquetError::General(format!("a dictionary of {} bytes claims {num_values} entries", buf.len())))
            }
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.0.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

/// A file that is read by position. The crate's own reader of a `File` seeks, so threads cannot share it.
#[derive(Clone)]
struct SharedFile {
    file: Arc<File>,
    size: u64,
    offset: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.offset).inspect(|&read| self.offset += read as u64)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, offset: u64) -> ParquetResult<Self::T> {
        Ok(BufReader::with_capacity(PAGE_HEADER_GUESS, Self { offset, ..self.clone() }))
    }

    fn get_bytes(&self, offset: u64, length: usize) -> ParquetResult<Bytes> {
        if offset.saturating_add(length as u64) > self.size {
            return Err(ParquetError::EOF("a page runs past the end of the file".into()));
        }
        let mut bytes = vec![0; length];
        self.file.read_exact_at(&mut bytes, offset)?;
        Ok(bytes.into())
    }
}
