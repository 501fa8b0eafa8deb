//! Building an index of values: beside the parquet crate decoding that column alone, and as a row group grows.

use std::fs::File;
use std::hint::black_box;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::Duration;

use arrow_array::{ArrayRef, Int64Array, StringArray};
use parquet::basic::Compression;
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{AsBytes, ByteArray, ByteArrayType, DataType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use pqskip::Bytes;
use pqskip::footer::Footer;
use pqskip::index::{ChunkBuilder, SPILL_BYTES, SegmentBuilder, Task};
use pqskip::push::{Range, ReadOptions};
use pqskip::values::BinaryView;
use rand::prelude::*;

use crate::allocator::peak_bytes;
use crate::host::{file_of, listed, timed, values_of_id, write_segment};

const BATCH_ROWS: usize = 4_000;
const ROWS: usize = 1_000_000;

/// Builds a sidecar from what `feed` adds, and gives its size. `feed` is to call its second argument between batches.
fn build(footer: &Footer, feed: impl FnOnce(&mut ChunkBuilder, &dyn Fn())) -> u64 {
    let scratch: File = tempfile::tempfile().unwrap();
    let read = |range: Range| {
        let mut bytes = vec![0; range.length as usize];
        scratch.read_exact_at(&mut bytes, range.offset).unwrap();
        Ok(Bytes::from(bytes))
    };
    let task = Task::for_sidecar(listed(0, footer), None, &values_of_id()).unwrap().unwrap();
    let segment = SegmentBuilder::new(&task).unwrap();
    let builder = segment.file_decoder(0, footer, &ReadOptions::default()).unwrap().run(read).unwrap();
    let mut chunk = builder.chunk(0, 0).unwrap();
    feed(&mut chunk, &|| {
        segment.spill(SPILL_BYTES).unwrap().inspect(|spill| scratch.write_all_at(&spill.bytes, spill.offset).unwrap());
    });
    chunk.close().unwrap();
    segment.close_file(0).unwrap();
    write_segment(&segment, read, |piece| _ = black_box(piece)).segment().size
}

fn decode<T: DataType>(file: &Bytes, mut sink: impl FnMut(&[T::T])) {
    let column =
        SerializedFileReader::new(file.clone()).unwrap().get_row_group(0).unwrap().get_column_reader(0).unwrap();
    let (mut reader, mut levels, mut values) = (get_typed_column_reader::<T>(column), Vec::new(), Vec::new());
    while reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut values).unwrap().0 > 0 {
        sink(black_box(&values));
        values.clear();
        levels.clear();
    }
}

fn compare<T: DataType>(name: &str, ids: ArrayRef, add: impl Fn(&mut ChunkBuilder, &[T::T])) {
    let file = file_of([ids], WriterProperties::builder().set_compression(Compression::SNAPPY));
    let footer = Footer::from_file(file.clone()).unwrap();
    let (mut decoding, mut building, mut size) = (Duration::MAX, Duration::MAX, 0);
    for _ in 0..9 {
        decoding = decoding.min(timed(|| decode::<T>(&file, |_| {})).1);
        let feed = |chunk: &mut ChunkBuilder, _: &dyn Fn()| {
            decode::<T>(&file, |values| {
                add(chunk, values);
                chunk.end_batch().unwrap();
            });
        };
        building = building.min(timed(|| size = build(&footer, feed)).1);
    }
    let (ratio, each) = (building.div_duration_f64(decoding), size as f64 / ROWS as f64);
    println!("| {name} | {decoding:.2?} | {building:.2?} | {ratio:.2} | {each:.2} |");
}

pub(crate) fn beside_decoding() {
    let mut random = StdRng::seed_from_u64(1);
    println!("| {ROWS} rows | Decoding | Decoding and building | Ratio | Bytes a row |");
    let trace_ids = StringArray::from_iter_values((0..ROWS).map(|_| format!("{:032x}", random.random::<u128>())));
    compare::<ByteArrayType>("trace ids", Arc::new(trace_ids), |chunk, values| {
        let slices: Vec<_> = values.iter().map(ByteArray::as_bytes).collect();
        chunk.add_view(&BinaryView::from_slices(&slices, None).unwrap()).unwrap();
    });
    let user_ids = Int64Array::from_iter_values((0..ROWS).map(|_| random.random_range(0..1_000_000_000)));
    compare::<Int64Type>("user ids", Arc::new(user_ids), |chunk, values| chunk.add_i64s(values).unwrap());
}

pub(crate) fn one_row_group() {
    println!("| Row group of distinct int64 | Granules | Time | Each row | Most memory | Bytes a row |");
    for rows in [12_500_000, 125_000_000] {
        // Only the footer's counts matter, so the file itself holds zeros.
        let zeros: ArrayRef = Arc::new(Int64Array::from(vec![0; 100_000]));
        let footer = Footer::from_file(file_of(vec![zeros; rows / 100_000], WriterProperties::builder())).unwrap();
        for (granules, is_in_order) in [("20,000 rows", true), ("the row group", false)] {
            let feed = |chunk: &mut ChunkBuilder, between_batches: &dyn Fn()| {
                for first in (0..rows as i64).step_by(BATCH_ROWS) {
                    chunk.add_i64s(&Vec::from_iter(first..first + BATCH_ROWS as i64)).unwrap();
                    if is_in_order {
                        chunk.end_batch().unwrap();
                    }
                    between_batches();
                }
            };
            let mut size = 0;
            let (memory, time) = timed(|| peak_bytes(|| size = build(&footer, feed)));
            let (megabytes, each) = (rows * 8 / 1_000_000, size as f64 / rows as f64);
            println!(
                "| {megabytes} MB | {granules} | {time:.2?} | {:.0?} | {memory} | {each:.2} |",
                time / rows as u32
            );
        }
    }
}
