//! Files that the parquet crate writes from Arrow arrays.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterPropertiesBuilder;
use pqskip::Bytes;
use pqskip::prune::{Request, Verdicts};
use pqskip::push::Range;

use crate::host::{Arrival, costing, drive, footer};

pub(crate) fn longs(values: impl IntoIterator<Item = i64>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values))
}

pub(crate) fn write<const N: usize>(columns: [(&str, ArrayRef); N], properties: WriterPropertiesBuilder) -> Bytes {
    write_batch(&RecordBatch::try_from_iter(columns).unwrap(), properties)
}

pub(crate) fn write_batch(batch: &RecordBatch, properties: WriterPropertiesBuilder) -> Bytes {
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap().into()
}

/// The verdicts, and every range that was asked for.
pub(crate) fn run(file: &Bytes, request: &Request) -> (Verdicts, Vec<Range>) {
    let (verdicts, rounds) = drive(request.decoder(&footer(file), &costing(0)), file, Arrival::AsAsked);
    (verdicts.unwrap(), rounds.concat())
}

pub(crate) fn bytes_in(ranges: &[Range]) -> u64 {
    ranges.iter().map(|range| range.length).sum()
}
