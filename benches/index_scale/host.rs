//! Writes files and segments in memory.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arrow_array::{ArrayRef, RecordBatch};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterPropertiesBuilder;
use pqskip::Bytes;
use pqskip::footer::{FileTags, Footer};
use pqskip::index::{Changes, IndexKind, ListedFile, Report, SegmentBuilder, WantedColumn, Written};
use pqskip::push::{Range, ReadOptions};

pub(crate) const TAGS: FileTags = FileTags { mtime_ms: Some(1_767_225_600_000), etag: None };

/// A file of one column, `id`, in one row group.
pub(crate) fn file_of(batches: impl IntoIterator<Item = ArrayRef>, properties: WriterPropertiesBuilder) -> Bytes {
    let mut batches = batches.into_iter().map(|ids| RecordBatch::try_from_iter([("id", ids)]).unwrap()).peekable();
    let (schema, properties) = (batches.peek().unwrap().schema(), properties.set_max_row_group_row_count(None).build());
    let mut writer = ArrowWriter::try_new(Vec::new(), Arc::clone(&schema), Some(properties)).unwrap();
    batches.for_each(|batch| writer.write(&batch).unwrap());
    writer.into_inner().unwrap().into()
}

pub(crate) fn listed(number: usize, footer: &Footer) -> ListedFile {
    ListedFile {
        name: format!("day={}/part-{number:06}.parquet", number / 250).into(),
        size: footer.file_size(),
        tags: TAGS,
    }
}

pub(crate) fn values_of_id() -> Changes {
    Changes { add: vec![WantedColumn::new(["id"], IndexKind::Bloom, None).unwrap()], ..Changes::default() }
}

pub(crate) fn slice(source: &Bytes, range: Range) -> pqskip::Result<Bytes> {
    Ok(source.slice(range.offset as usize..(range.offset + range.length) as usize))
}

/// Gives `store` each piece of a segment.
pub(crate) fn write_segment(
    segment: &SegmentBuilder,
    read: impl FnMut(Range) -> pqskip::Result<Bytes>,
    mut store: impl FnMut(&[u8]),
) -> Report {
    let mut written = segment.writer(&ReadOptions::default()).unwrap().run_each(read);
    loop {
        match written.next().unwrap().unwrap() {
            Written::Bytes(bytes) => store(&bytes),
            Written::Done(report) => return report,
        }
    }
}

pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
