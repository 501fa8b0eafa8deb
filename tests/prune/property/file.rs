//! A random file with every column, written by the parquet crate with random options.

use std::sync::Arc;

use half::f16;
use num_bigint::BigInt;
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, DataType, Int96};
use parquet::file::properties::{
    BloomFilterPosition, EnabledStatistics, WriterProperties, WriterPropertiesBuilder, WriterVersion,
};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::ColumnDescriptor;
use pqskip::Bytes;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::columns::{COLUMNS, Cell, Column, NANOS_PER_DAY, Value};

const ROW_GROUPS: usize = 5;
const MAX_ROWS: usize = 8;

/// A cell for each column.
pub(super) type Row = Vec<Cell>;

pub(crate) struct RandomFile {
    pub(crate) bytes: Bytes,
    pub(super) row_groups: Vec<Vec<Row>>,
}

impl RandomFile {
    pub(crate) fn new(rng: &mut StdRng) -> Self {
        let properties = properties(rng);
        Self::written(properties, 1, rng)
    }

    /// Each chunk is several runs of like values, and has a page index. Pages end at random rows.
    pub(super) fn with_pages(rng: &mut StdRng) -> Self {
        let truncation = *[None, Some(1), Some(64)].choose(rng).unwrap();
        let properties = properties(rng).set_statistics_enabled(EnabledStatistics::Page);
        Self::written(properties.set_data_page_row_count_limit(2).set_column_index_truncate_length(truncation), 3, rng)
    }

    fn written(properties: WriterPropertiesBuilder, runs: usize, rng: &mut StdRng) -> Self {
        let fields: String = COLUMNS.iter().map(|column| column.schema).collect();
        let schema = Arc::new(parse_message_type(&format!("message random {{ {fields} }}")).unwrap());
        let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build())).unwrap();
        let leaves = writer.schema_descr().columns().to_vec();
        let row_groups = (0..ROW_GROUPS).map(|_| {
            let mut rows = vec![Row::new(); rng.random_range(0..=runs * MAX_ROWS)];
            let mut group = writer.next_row_group().unwrap();
            for (column, leaf) in COLUMNS.iter().zip(&leaves) {
                let mut ends: Vec<_> =
                    (1..runs).map(|_| rng.random_range(0..=rows.len())).chain([rows.len()]).collect();
                ends.sort_unstable();
                let (mut chunk, mut cells) = (group.next_column().unwrap().unwrap(), Vec::new());
                for end in ends {
                    let run = run_of_cells(column, end - cells.len(), rng);
                    write(chunk.untyped(), leaf, &run, rng);
                    cells.extend(run);
                }
                chunk.close().unwrap();
                rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
            }
            group.close().unwrap();
            rows
        });
        Self { row_groups: row_groups.collect(), bytes: writer.into_inner().unwrap().into() }
    }
}

fn properties(rng: &mut StdRng) -> WriterPropertiesBuilder {
    let mut properties = WriterProperties::builder()
        .set_writer_version(if rng.random() { WriterVersion::PARQUET_1_0 } else { WriterVersion::PARQUET_2_0 })
        .set_dictionary_enabled(rng.random())
        .set_statistics_enabled(if rng.random_bool(0.85) { EnabledStatistics::Chunk } else { EnabledStatistics::None })
        .set_statistics_truncate_length(*[None, Some(1), Some(2), Some(64)].choose(rng).unwrap())
        .set_write_path_in_schema(rng.random_bool(0.8))
        .set_bloom_filter_position(if rng.random() {
            BloomFilterPosition::End
        } else {
            BloomFilterPosition::AfterRowGroup
        });
    if rng.random_bool(0.85) {
        // At the lower rate the filters are large enough to be read block by block.
        let rate = if rng.random() { 0.01 } else { 1e-26 };
        properties = properties.set_bloom_filter_max_ndv(MAX_ROWS as u64).set_bloom_filter_fpp(rate);
    }
    properties
}

/// Its values are one value, lie close together, or are spread out. None, some or all are null.
fn run_of_cells(column: &Column, rows: usize, rng: &mut StdRng) -> Vec<Cell> {
    let (centre, spread) = (column.any_value(rng), rng.random_range(0..4));
    let nulls =
        if column.schema.starts_with("required") { 0.0 } else { *[0.0, 0.0, 0.3, 0.3, 1.0].choose(rng).unwrap() };
    let value = |rng: &mut StdRng| {
        (!rng.random_bool(nulls)).then(|| match spread {
            0 => centre.clone(),
            1 => column.near(&centre, rng),
            _ => column.any_value(rng),
        })
    };
    let cell = |_| match column.is_list() {
        true if rng.random_bool(nulls / 2.0) => Cell::Null,
        true => Cell::List((0..rng.random_range(0..3)).map(|_| value(rng)).collect()),
        false => value(rng).map_or(Cell::Null, Cell::One),
    };
    (0..rows).map(cell).collect()
}

#[derive(Default)]
struct Shredded<'a> {
    values: Vec<&'a Value>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl<'a> Shredded<'a> {
    fn add(&mut self, value: Option<&'a Value>, definition: i16, repetition: i16) {
        self.values.extend(value);
        self.definitions.push(definition);
        self.repetitions.push(repetition);
    }

    fn write<T: DataType>(&self, writer: &mut ColumnWriterImpl<'_, T>, convert: impl FnMut(&Value) -> T::T) {
        let values: Vec<_> = self.values.iter().copied().map(convert).collect();
        writer.write_batch(&values, Some(&self.definitions), Some(&self.repetitions)).unwrap();
    }
}

fn write(writer: &mut ColumnWriter<'_>, leaf: &ColumnDescriptor, cells: &[Cell], rng: &mut StdRng) {
    let (mut shredded, defined) = (Shredded::default(), leaf.max_def_level());
    for cell in cells {
        match cell {
            Cell::Null if leaf.max_rep_level() > 0 => shredded.add(None, 0, 0),
            Cell::Null => shredded.add(None, rng.random_range(0..defined), 0),
            Cell::One(value) => shredded.add(Some(value), defined, 0),
            Cell::List(elements) if elements.is_empty() => shredded.add(None, 1, 0),
            Cell::List(elements) => {
                for (index, element) in elements.iter().enumerate() {
                    shredded.add(element.as_ref(), defined - i16::from(element.is_none()), (index > 0).into());
                }
            }
        }
    }
    let int = |value: &Value| if let Value::Int(value) = value { *value } else { unreachable!() };
    let float = |value: &Value| if let Value::Float(value) = value { *value } else { unreachable!() };
    match writer {
        ColumnWriter::BoolColumnWriter(writer) => shredded.write(writer, |value| int(value) == 1),
        ColumnWriter::Int32ColumnWriter(writer) => shredded.write(writer, |value| int(value) as i32),
        ColumnWriter::Int64ColumnWriter(writer) => shredded.write(writer, |value| int(value) as i64),
        ColumnWriter::Int96ColumnWriter(writer) => shredded.write(writer, |value| int96(int(value))),
        ColumnWriter::FloatColumnWriter(writer) => shredded.write(writer, |value| float(value) as f32),
        ColumnWriter::DoubleColumnWriter(writer) => shredded.write(writer, float),
        ColumnWriter::ByteArrayColumnWriter(writer) => {
            shredded.write(writer, |value| byte_array(value, |least| least + rng.random_range(0..3)))
        }
        ColumnWriter::FixedLenByteArrayColumnWriter(writer) => {
            shredded.write(writer, |value| byte_array(value, |_| leaf.type_length() as usize).into());
        }
    }
}

fn int96(nanos: i128) -> Int96 {
    let (day, nanos) = (nanos.div_euclid(NANOS_PER_DAY) + 2_440_588, nanos.rem_euclid(NANOS_PER_DAY));
    vec![nanos as u32, (nanos >> 32) as u32, day as u32].into()
}

/// `width` gives a decimal's length, from the least that it needs.
fn byte_array(value: &Value, width: impl FnOnce(usize) -> usize) -> ByteArray {
    ByteArray::from(match value {
        Value::Bytes(bytes) => bytes.clone(),
        Value::Float(value) => f16::from_f64(*value).to_le_bytes().to_vec(),
        Value::Int(value) => {
            let digits = BigInt::from(*value).to_signed_bytes_be();
            [vec![if *value < 0 { 0xff } else { 0 }; width(digits.len()) - digits.len()], digits].concat()
        }
    })
}
