//! Writes the Parquet files of the C and C++ tests. `c_tests/paged.h` says what the committed ones hold.

use std::sync::Arc;

use parquet::basic::Encoding;
use parquet::data_type::Int64Type;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::header::assert_committed;

const PAGED_SCHEMA: &str = "message paged {
    required int64 id = 1;
    required int64 key = 2;
    required int64 level = 3;
    required group codes (LIST) = 4 { repeated group list { required int64 element = 5; } }
    required group sizes (MAP) = 6 {
        repeated group key_value { required int64 key = 7; required group value = 8 { required int64 width = 9; } }
    }
}";
const PAGE_ROWS: i64 = 500;

/// A file of INT64 leaves, in which each list and map has one entry.
fn write(
    schema: &str,
    properties: WriterPropertiesBuilder,
    row_groups: i64,
    rows: i64,
    value: impl Fn(usize, i64) -> i64,
) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build())).unwrap();
    let (defined, starts_row) = (vec![1; rows as usize], vec![0; rows as usize]);
    for first_row in (0..row_groups).map(|row_group| row_group * rows) {
        let (mut row_group, mut leaf) = (file.next_row_group().unwrap(), 0);
        while let Some(mut chunk) = row_group.next_column().unwrap() {
            let values: Vec<_> = (first_row..first_row + rows).map(|row| value(leaf, row)).collect();
            let writer = chunk.typed::<Int64Type>();
            let is_repeated = writer.get_descriptor().max_rep_level() > 0;
            writer.write_batch(&values, is_repeated.then_some(&defined), is_repeated.then_some(&starts_row)).unwrap();
            chunk.close().unwrap();
            leaf += 1;
        }
        row_group.close().unwrap();
    }
    file.into_inner().unwrap()
}

fn paged(properties: WriterPropertiesBuilder) -> Vec<u8> {
    let properties = properties
        .set_created_by("pqskip's tests".into())
        .set_write_batch_size(PAGE_ROWS as usize)
        .set_data_page_row_count_limit(PAGE_ROWS as usize)
        .set_dictionary_enabled(false)
        .set_encoding(Encoding::DELTA_BINARY_PACKED)
        .set_column_dictionary_enabled("level".into(), true);
    write(PAGED_SCHEMA, properties, 2, 4 * PAGE_ROWS, |leaf, row| match leaf {
        0 => row,
        1 => row % PAGE_ROWS * 8 + row / PAGE_ROWS,
        _ => row / PAGE_ROWS,
    })
}

/// The file of `c_tests/memory/pairs.c`.
pub(crate) fn pairs() -> Vec<u8> {
    let (row_groups, rows) = (400, 100);
    let properties = WriterProperties::builder().set_bloom_filter_fpp(1e-5).set_bloom_filter_max_ndv(rows as u64);
    let schema = "message pairs { required int64 id; required int64 k; }";
    write(schema, properties, row_groups, rows, |_, row| row % rows * row_groups + row / rows)
}

#[test]
fn the_committed_files_are_what_this_code_writes() {
    assert_committed("c_tests/paged.parquet", &paged(WriterProperties::builder()));
    let no_page_index =
        WriterProperties::builder().set_statistics_enabled(EnabledStatistics::Chunk).set_offset_index_disabled(true);
    assert_committed("c_tests/no_page_index.parquet", &paged(no_page_index));
}
