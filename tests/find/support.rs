//! Files to search, and searches of them.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::{Int64Builder, ListBuilder};
use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use pqskip::host::find::{Options, Search};
use pqskip::host::sql::Clause;
use pqskip::host::{Failure, Quiet, Settings, Table};
use serde_json::Value;

use crate::run::{Folder, Run};

pub(crate) fn file_of(batch: &RecordBatch, properties: WriterPropertiesBuilder) -> Vec<u8> {
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

pub(crate) fn file<const N: usize>(columns: [(&str, ArrayRef); N]) -> Vec<u8> {
    file_of(
        &RecordBatch::try_from_iter_with_nullable(columns.map(|(name, values)| (name, values, true))).unwrap(),
        WriterProperties::builder(),
    )
}

pub(crate) fn texts(values: &[&str]) -> ArrayRef {
    Arc::new(StringArray::from(values.to_vec()))
}

/// The `key` of a row of [`logs`]. Keys are in no order, so statistics say nothing of them.
pub(crate) fn key(id: i64) -> String {
    format!("{:016x}", (id as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// `id`, `key`, `level` (the id modulo 7), and `parts`, a list of `id % 4` copies of the id.
pub(crate) fn logs(ids: Range<i64>) -> RecordBatch {
    let mut parts = ListBuilder::new(Int64Builder::new());
    ids.clone().for_each(|id| parts.append_value((0..id % 4).map(|_| Some(id))));
    RecordBatch::try_from_iter([
        ("id", Arc::new(Int64Array::from_iter_values(ids.clone())) as ArrayRef),
        ("key", Arc::new(StringArray::from_iter_values(ids.clone().map(key)))),
        ("level", Arc::new(Int64Array::from_iter_values(ids.map(|id| id % 7)))),
        ("parts", Arc::new(parts.finish())),
    ])
    .unwrap()
}

pub(crate) fn in_pages_of(rows: usize) -> WriterPropertiesBuilder {
    WriterProperties::builder().set_data_page_row_count_limit(rows).set_write_batch_size(rows)
}

impl Folder {
    /// Searches the folder `t`.
    pub(crate) fn find(&self, sql: &str, more: &[&str]) -> Run {
        self.run(&[&["find", "t", "--where", sql], more].concat())
    }

    /// The rows of `t` that match, as an array of objects.
    #[track_caller]
    pub(crate) fn rows(&self, sql: &str, more: &[&str]) -> Value {
        let run = self.find(sql, &[&["--format", "jsonl"], more].concat()).expect(0, "Found");
        run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
    }

    pub(crate) fn search(&self, sql: &str, options: &Options) -> Search {
        self.try_search("t", sql, options).unwrap()
    }

    pub(crate) fn try_search(&self, path: &str, sql: &str, options: &Options) -> Result<Search, Failure> {
        let table = Table::open(&[self.path(path)], &Settings::default(), Arc::new(Quiet))?;
        Search::new(Arc::new(table), &Clause::parse(sql)?, options)
    }
}
