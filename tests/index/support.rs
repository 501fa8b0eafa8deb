//! Writes small Parquet files, indexes them and prunes them, all in memory.

use std::ptr;
use std::sync::Arc;

use arrow_array::Array;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::{ByteArray, Int96};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use pqskip::footer::{FileTags, Footer};
use pqskip::index::{ChunkBuilder, Index, IndexBuilder, IndexKind, Sidecar};
use pqskip::predicate::{Comparison, Predicate, Scalar, ScalarList};
use pqskip::prune::{self, Verdicts};
use pqskip::push::{Range, ReadOptions};
use pqskip::values::{ArrowColumn, BinaryView};
use pqskip::{Bytes, Result};

pub(crate) const TAGS: FileTags = FileTags { mtime_ms: Some(1_700_000_000_000), etag: None };
/// So low that a test may expect no false positive.
pub(crate) const EXACT: f64 = 1e-7;
pub(crate) const ALL_KINDS: [IndexKind; 3] = [IndexKind::Bloom, IndexKind::Tokens, IndexKind::Substrings];

/// The rows of one chunk, as PLAIN bytes.
pub(crate) type Rows = Vec<Option<Vec<u8>>>;

pub(crate) fn texts(values: impl IntoIterator<Item = impl AsRef<str>>) -> Rows {
    values.into_iter().map(|value| Some(value.as_ref().into())).collect()
}

pub(crate) fn i64s(values: impl IntoIterator<Item = i64>) -> Rows {
    values.into_iter().map(|value| Some(value.to_le_bytes().into())).collect()
}

pub(crate) fn equal(column: &str, value: impl Into<Scalar>) -> Predicate {
    Predicate::compare(column, Comparison::Equal, value)
}

pub(crate) fn one_of(column: &str, values: impl IntoIterator<Item = impl Into<Scalar>>) -> Predicate {
    Predicate::is_in(column, ScalarList::new(values).unwrap())
}

/// With no statistics, whatever is skipped is skipped by the index.
pub(crate) fn bare() -> WriterPropertiesBuilder {
    WriterProperties::builder().set_statistics_enabled(EnabledStatistics::None).set_dictionary_enabled(false)
}

/// A file of optional top-level columns, with the rows that it was written from.
pub(crate) struct Table {
    pub(crate) bytes: Bytes,
    pub(crate) footer: Footer,
    /// By row group, then by leaf.
    pub(crate) groups: Vec<Vec<Rows>>,
}

impl Table {
    /// `fields` is the inside of a schema, such as `optional int64 id;`.
    pub(crate) fn new(fields: &str, groups: Vec<Vec<Rows>>) -> Self {
        Self::with(bare(), fields, groups)
    }

    /// One column, `x`, of text.
    pub(crate) fn of_text(chunks: impl IntoIterator<Item = Rows>) -> Self {
        Self::new("optional binary x (STRING);", chunks.into_iter().map(|rows| vec![rows]).collect())
    }

    pub(crate) fn with(properties: WriterPropertiesBuilder, fields: &str, groups: Vec<Vec<Rows>>) -> Self {
        let schema = Arc::new(parse_message_type(&format!("message m {{ {fields} }}")).unwrap());
        let mut writer = SerializedFileWriter::new(Vec::new(), schema, properties.build().into()).unwrap();
        for chunks in &groups {
            let mut group = writer.next_row_group().unwrap();
            for rows in chunks {
                let mut column = group.next_column().unwrap().unwrap();
                write_rows(column.untyped(), rows);
                column.close().unwrap();
            }
            group.close().unwrap();
        }
        let bytes = Bytes::from(writer.into_inner().unwrap());
        Self { footer: Footer::from_file(bytes.clone()).unwrap(), bytes, groups }
    }

    /// A sidecar of these leaves and kinds, fed through views.
    pub(crate) fn index(&self, columns: &[(usize, IndexKind)], rate: f64) -> Vec<u8> {
        self.index_as(&self.footer, TAGS, columns, rate)
    }

    /// A sidecar of these rows that claims to be of the file with `footer` and `tags`.
    pub(crate) fn index_as(
        &self,
        footer: &Footer,
        tags: FileTags,
        columns: &[(usize, IndexKind)],
        rate: f64,
    ) -> Vec<u8> {
        let builder = IndexBuilder::new(footer, tags);
        columns.iter().for_each(|&(leaf, kind)| builder.add_column(leaf, kind, rate).unwrap());
        for (row_group, chunks) in self.groups.iter().enumerate() {
            for (leaf, rows) in chunks.iter().enumerate().filter(|(leaf, _)| columns.iter().any(|c| c.0 == *leaf)) {
                let mut chunk = builder.chunk(row_group, leaf).unwrap();
                add_rows(&mut chunk, rows).unwrap();
                chunk.close().unwrap();
            }
        }
        builder.finish().unwrap()
    }

    pub(crate) fn prune(&self, sidecar: &[u8], predicate: &Predicate) -> Verdicts {
        prune(&self.bytes, sidecar, Some(TAGS), predicate).0
    }

    pub(crate) fn kept(&self, sidecar: &[u8], predicate: &Predicate) -> Vec<usize> {
        self.prune(sidecar, predicate).kept().collect()
    }
}

/// The verdicts, and the ranges that were read for them once the footer was open.
pub(crate) fn prune(file: &Bytes, sidecar: &[u8], tags: Option<FileTags>, test: &Predicate) -> (Verdicts, Vec<Range>) {
    let (footer, mut reads) = (Footer::from_file(file.clone()).unwrap(), Vec::new());
    let known = Sidecar { size: sidecar.len() as u64, file_tags: tags };
    let verdicts = prune::decoder(&footer, test, Some(known), &ReadOptions::default()).run(|range| {
        reads.push(range);
        read(if range.source == 0 { file } else { sidecar }, range)
    });
    (verdicts.unwrap(), reads)
}

pub(crate) fn read(source: &[u8], range: Range) -> Result<Vec<u8>> {
    Ok(source[range.offset as usize..][..range.length as usize].into())
}

pub(crate) fn open(sidecar: &[u8]) -> Result<Index> {
    Index::decoder(sidecar.len() as u64, &ReadOptions::default()).run(|range| read(sidecar, range))
}

pub(crate) fn add_rows(chunk: &mut ChunkBuilder, rows: &[Option<Vec<u8>>]) -> Result<()> {
    let slices: Vec<_> = rows.iter().map(|row| row.as_deref().unwrap_or(b"under a null")).collect();
    let byte = |rows: &[Option<Vec<u8>>]| rows.iter().rfold(0, |bits, row| bits << 1 | u8::from(row.is_some()));
    let validity: Vec<_> = rows.chunks(8).map(byte).collect();
    chunk.add_view(&BinaryView::from_slices(&slices, Some(&validity))?)
}

/// Adds rows `offset..offset + len` of an array, sliced by the C Data Interface's own offset.
#[allow(unsafe_code)]
pub(crate) fn add_arrow(chunk: &mut ChunkBuilder, array: &dyn Array, offset: usize, len: usize) -> Result<()> {
    let data = array.to_data().slice(offset, len);
    let (schema, array) = (FFI_ArrowSchema::try_from(data.data_type()).unwrap(), FFI_ArrowArray::new(&data));
    // SAFETY: both libraries define the interface's structs, and the export outlives the import.
    chunk.add_arrow(&unsafe { ArrowColumn::import(&*ptr::from_ref(&schema).cast(), &*ptr::from_ref(&array).cast()) }?)
}

fn write_rows(writer: &mut ColumnWriter<'_>, rows: &Rows) {
    let levels: Vec<_> = rows.iter().map(|row| i16::from(row.is_some())).collect();
    macro_rules! write_as {
        ($writer:ident, $value:expr) => {
            $writer.write_batch(
                &rows.iter().flatten().map(Vec::as_slice).map($value).collect::<Vec<_>>(),
                Some(&levels),
                None,
            )
        };
    }
    let word = |plain: &[u8], index: usize| u32::from_le_bytes(plain.as_chunks().0[index]);
    let int96 = |plain: &[u8]| Int96::from(vec![word(plain, 0), word(plain, 1), word(plain, 2)]);
    match writer {
        ColumnWriter::BoolColumnWriter(w) => write_as!(w, |plain| plain == [1]),
        ColumnWriter::Int32ColumnWriter(w) => write_as!(w, |plain| i32::from_le_bytes(plain.try_into().unwrap())),
        ColumnWriter::Int64ColumnWriter(w) => write_as!(w, |plain| i64::from_le_bytes(plain.try_into().unwrap())),
        ColumnWriter::Int96ColumnWriter(w) => write_as!(w, int96),
        ColumnWriter::FloatColumnWriter(w) => write_as!(w, |plain| f32::from_le_bytes(plain.try_into().unwrap())),
        ColumnWriter::DoubleColumnWriter(w) => write_as!(w, |plain| f64::from_le_bytes(plain.try_into().unwrap())),
        ColumnWriter::ByteArrayColumnWriter(w) => write_as!(w, ByteArray::from),
        ColumnWriter::FixedLenByteArrayColumnWriter(w) => write_as!(w, |plain| ByteArray::from(plain).into()),
    }
    .unwrap();
}
