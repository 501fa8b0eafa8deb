//! Makes the files under `samples`, which the manual and the examples use. `PQSKIP_UPDATE=1` rewrites them.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray};
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use pqskip::Bytes;
use xxhash_rust::xxh64::xxh64;

use crate::written::write_batch;

const ROW_GROUPS: u64 = 8;
const ROWS: u64 = 200;
const TABLE_DAYS: u64 = 2;
const TABLE_ROWS_AN_HOUR: u64 = 500;
/// 2025-01-01 00:00:00 UTC.
const FIRST_SECOND: u64 = 1_735_689_600;

/// Stable across releases of every dependency, as a seeded generator is not.
fn noise(row: u64, purpose: u64) -> u64 {
    xxh64(&row.to_le_bytes(), purpose)
}

/// The row group of a row that holds planted values: the middle one of each.
fn planted_in(row: u64) -> Option<u64> {
    (row % ROWS == ROWS / 2).then_some(row / ROWS)
}

fn trace_id(row: u64) -> String {
    if planted_in(row) == Some(5) { "4bf92f3577b34da6".into() } else { format!("{:016x}", noise(row, 1)) }
}

/// Every stored id is even.
fn user_id(row: u64) -> i64 {
    if matches!(planted_in(row), Some(2 | 6)) { 424_242 } else { (noise(row, 2) % 500_000 * 2) as i64 }
}

fn message(row: u64) -> String {
    let number = noise(row, 3) % 1000;
    match (planted_in(row), noise(row, 4) % 3) {
        (Some(3), _) => "kernel reported segfault in worker-3".into(),
        (_, 0) => format!("GET /api/cart/{number} status=200"),
        (_, 1) => format!("order ORD{number:04} moved to state shipped"),
        _ => format!("connection closed after {number} seconds"),
    }
}

fn batch(rows: Range<u64>, rows_an_hour: u64) -> RecordBatch {
    let rows = || rows.clone();
    let micros = rows().map(|row| (FIRST_SECOND + row * 3600 / rows_an_hour) as i64 * 1_000_000);
    let columns: [(&str, ArrayRef); 4] = [
        ("ts", Arc::new(TimestampMicrosecondArray::from_iter_values(micros).with_timezone("UTC"))),
        ("trace_id", Arc::new(StringArray::from_iter_values(rows().map(trace_id)))),
        ("user_id", Arc::new(Int64Array::from_iter_values(rows().map(user_id)))),
        ("message", Arc::new(StringArray::from_iter_values(rows().map(message)))),
    ];
    RecordBatch::try_from_iter(columns).unwrap()
}

fn one_file() -> Bytes {
    let mut properties = WriterProperties::builder()
        .set_max_row_group_row_count(Some(ROWS as usize))
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false);
    for column in ["trace_id", "user_id"] {
        properties = properties
            .set_column_bloom_filter_max_ndv(column.into(), ROWS)
            .set_column_bloom_filter_fpp(column.into(), 0.001);
    }
    write_batch(&batch(0..ROW_GROUPS * ROWS, ROWS), properties)
}

/// The file of one hour, with no filter, as most writers leave it.
fn hour_of_table(hour: u64) -> (String, Bytes) {
    let rows = batch(hour * TABLE_ROWS_AN_HOUR..(hour + 1) * TABLE_ROWS_AN_HOUR, TABLE_ROWS_AN_HOUR);
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).set_dictionary_enabled(false);
    (format!("table/day=2025-01-{:02}/{:02}.parquet", 1 + hour / 24, hour % 24), write_batch(&rows, properties))
}

#[test]
fn the_samples_are_what_this_code_writes() {
    for (name, bytes) in (0..TABLE_DAYS * 24).map(hour_of_table).chain([("logs.parquet".into(), one_file())]) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name);
        if std::env::var_os("PQSKIP_UPDATE").is_some() {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, &bytes).unwrap();
        }
        assert!(
            std::fs::read(path).unwrap() == bytes,
            "rewrite them with PQSKIP_UPDATE=1 cargo test --test prune sample"
        );
    }
}
