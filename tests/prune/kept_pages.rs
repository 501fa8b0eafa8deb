//! From a predicate to rows, and from rows to the bytes of their pages.

use std::sync::{Arc, LazyLock};

use arrow_array::StringArray;
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use pqskip::Bytes;
use pqskip::predicate::{Comparison, Predicate};
use pqskip::prune::{self, ChunkPages, Reason, Request};
use pqskip::rows::RowSet;

use crate::host::{Arrival, bytes_of, costing, drive, eq, footer};
use crate::written::{longs, run, write};

const ROWS: i64 = 500_000;
const PAGE_ROWS: u64 = 20_000;

/// Two row groups, sorted by `x` and by `name`.
static SORTED: LazyLock<Bytes> = LazyLock::new(|| {
    let names = Arc::new(StringArray::from_iter_values((0..ROWS).map(|row| format!("n{:05}", row / 100))));
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(300_000)).set_write_batch_size(1000);
    let properties = properties.set_column_dictionary_enabled("x".into(), false);
    write([("x", longs(0..ROWS)), ("name", names)], properties.set_data_page_row_count_limit(PAGE_ROWS as usize))
});

fn named(name: &str) -> Predicate {
    Predicate::compare("name", Comparison::Equal, name)
}

fn page_of(row: u64) -> std::ops::Range<u64> {
    row / PAGE_ROWS * PAGE_ROWS..(row / PAGE_ROWS + 1) * PAGE_ROWS
}

fn pages(file: &Bytes, rows: &RowSet, leaves: &[usize]) -> Vec<ChunkPages> {
    drive(prune::page_decoder(&footer(file), rows, leaves, None, &costing(0)).unwrap(), file, Arrival::InPieces)
        .0
        .unwrap()
}

fn metadata(file: &Bytes) -> ParquetMetaData {
    ParquetMetaDataReader::new().with_page_index_policy(PageIndexPolicy::Required).parse_and_finish(file).unwrap()
}

#[test]
fn two_lookups_on_sorted_columns_keep_two_pages() {
    let (verdicts, _) = run(&SORTED, &Request::new(&Predicate::or([eq(123_456), named("n04567")]).unwrap()));
    assert_eq!(verdicts.rows(), RowSet::from_iter([page_of(123_456), page_of(456_700)]));

    let (verdicts, _) = run(&SORTED, &Request::new(&Predicate::and([eq(123_456), named("n00007")]).unwrap()));
    assert_eq!(verdicts.row_groups()[0].reason(), Reason::PageIndex);
}

#[test]
fn only_the_columns_and_row_groups_in_doubt_are_read() {
    let always = Predicate::compare("name", Comparison::Greater, "a");
    let (_, reads) = run(&SORTED, &Request::new(&Predicate::and([eq(400_000), always]).unwrap()));
    let metadata = metadata(&SORTED);
    let chunk = metadata.row_group(1).column(0);
    let expected = [
        (chunk.column_index_offset(), chunk.column_index_length()),
        (chunk.offset_index_offset(), chunk.offset_index_length()),
    ];
    assert!(reads.iter().map(|read| (Some(read.offset as i64), Some(read.length as i32))).eq(expected));
}

#[test]
fn a_failed_read_keeps_the_row_group_whole() {
    let decoder = Request::new(&eq(400_000)).decoder(&footer(&SORTED), &costing(0));
    let verdicts = decoder.run(|_| Err::<Bytes, _>("the disk is gone")).unwrap();
    assert_eq!((verdicts.rows(), verdicts.row_groups()[1].reason()), ((300_000..500_000).into(), Reason::ReadFailed));

    let decoder = prune::page_decoder(&footer(&SORTED), &(5..6).into(), &[0], None, &costing(0)).unwrap();
    assert!(!decoder.run(|_| Err::<Bytes, _>("the disk is gone")).unwrap()[0].is_located);
}

#[test]
fn the_pages_of_some_rows_are_those_that_the_parquet_crate_finds() {
    let (rows, metadata) = (RowSet::from_iter([319_999..320_001, 499_999..600_000]), metadata(&SORTED));
    let chunks = pages(&SORTED, &rows, &[1, 0]);
    assert_eq!(chunks.iter().map(|chunk| (chunk.row_group, chunk.leaf)).collect::<Vec<_>>(), [(1, 1), (1, 0)]);
    for chunk in chunks {
        let column = metadata.row_group(1).column(chunk.leaf);
        let dictionary = column.dictionary_page_offset().map(|start| start as u64..column.data_page_offset() as u64);
        let index = metadata.page_index().unwrap().offset_index(1, chunk.leaf).unwrap();
        let wanted = [0, 1, 9].map(|page| &index.page_locations()[page]);
        let bytes = wanted.map(|page| page.offset as u64..page.offset as u64 + page.compressed_page_size as u64);
        assert_eq!(dictionary.is_some(), chunk.leaf == 1);
        assert!(chunk.wanted_bytes().eq(dictionary.into_iter().chain(bytes)));
        assert!(chunk.wanted_pages().map(|page| page.rows.start).eq([300_000, 320_000, 480_000]));
    }
}

#[test]
fn a_chunk_without_an_offset_index_is_one_page() {
    let properties = WriterProperties::builder().set_statistics_enabled(EnabledStatistics::Chunk);
    let file = write([("x", longs(0..50_000))], properties.set_offset_index_disabled(true));
    let decoder = prune::page_decoder(&footer(&file), &(7..8).into(), &[0], None, &costing(0)).unwrap();
    let chunks = decoder.run(|range| Ok::<_, &str>(bytes_of(&file, range))).unwrap();
    let (start, length) =
        ParquetMetaDataReader::new().parse_and_finish(&file).unwrap().row_group(0).column(0).byte_range();
    assert!(!chunks[0].is_located && chunks[0].wanted_bytes().eq(std::iter::once(start..start + length)));
    assert_eq!(chunks[0].pages[0].rows, 0..50_000);
}
