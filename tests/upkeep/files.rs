//! The Parquet files that the tests index.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};

const GROUP_ROWS: usize = 100;
/// Shorter pages would share a granule.
const PAGE_ROWS: usize = 500;

/// With no statistics and no page index, whatever is skipped is skipped by our index. A row group is one page.
pub(crate) fn bare() -> WriterPropertiesBuilder {
    WriterProperties::builder()
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true)
        .set_dictionary_enabled(false)
        .set_max_row_group_row_count(Some(GROUP_ROWS))
}

/// The same, with one row group of many pages.
pub(crate) fn paged() -> WriterPropertiesBuilder {
    bare().set_max_row_group_row_count(None).set_data_page_row_count_limit(PAGE_ROWS).set_write_batch_size(100)
}

pub(crate) fn write<'a>(
    properties: WriterPropertiesBuilder,
    columns: impl IntoIterator<Item = (&'a str, ArrayRef)>,
) -> Vec<u8> {
    let columns = columns.into_iter().map(|(name, array)| (name, array, true));
    let batch = RecordBatch::try_from_iter_with_nullable(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// Each row has an id, and a message that names it.
pub(crate) fn log_columns(ids: impl IntoIterator<Item = Option<i64>>) -> [(&'static str, ArrayRef); 2] {
    let ids: Int64Array = ids.into_iter().collect();
    let messages: StringArray = ids.iter().map(|id| id.map(|id| format!("order ord{id:07} shipped"))).collect();
    [("id", Arc::new(ids)), ("message", Arc::new(messages))]
}

/// Files of as many ids have the same size and the same footer.
pub(crate) fn logs(ids: Range<i64>) -> Vec<u8> {
    write(bare(), log_columns(ids.map(Some)))
}

/// The row group that holds a row of a [`bare`] file.
pub(crate) fn group_of(row: u64) -> Range<u64> {
    run_of(row, GROUP_ROWS as u64)
}

/// The page that holds a row of a [`paged`] file.
pub(crate) fn page_of(row: u64) -> Range<u64> {
    run_of(row, PAGE_ROWS as u64)
}

fn run_of(row: u64, rows: u64) -> Range<u64> {
    row / rows * rows..(row / rows + 1) * rows
}

/// `bytes` with the first `old` in them replaced.
pub(crate) fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).expect("the bytes to replace");
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}
