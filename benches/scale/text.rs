//! A column chunk of log lines, most of which have an id that no other has.

use std::hint::black_box;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use pqskip::footer::{FileTags, Footer};
use pqskip::index::{IndexBuilder, IndexKind};
use pqskip::values::BinaryView;

use crate::HasSize;
use crate::logs::Column;

const BATCH_ROWS: usize = 4096;

pub(crate) struct Text {
    column: Column,
    /// Of a file with one row group of as many rows. The builder never sees that they are null there.
    footer: Footer,
}

impl Text {
    pub(crate) fn new(megabytes: usize) -> Self {
        let sample = Column::generate(100_000, true);
        let rows = megabytes * 1_000_000 * sample.lines().count() / sample.data.len() + BATCH_ROWS;
        Self::of(Column::generate(rows, true))
    }

    /// The same lines, as one value.
    pub(crate) fn in_one_value(megabytes: usize) -> Self {
        let Column { data, offsets } = Self::new(megabytes).column;
        Self::of(Column { data, offsets: vec![0, offsets[offsets.len() - 1]] })
    }

    fn of(column: Column) -> Self {
        let rows = column.offsets.len() - 1;
        let nulls = RecordBatch::try_from_iter([("message", Arc::new(StringArray::new_null(rows)) as ArrayRef)]);
        let (nulls, properties) = (nulls.unwrap(), WriterProperties::builder().set_max_row_group_row_count(None));
        let mut file = ArrowWriter::try_new(Vec::new(), nulls.schema(), Some(properties.build())).unwrap();
        file.write(&nulls).unwrap();
        let footer = Footer::from_file(file.into_inner().unwrap().into()).unwrap();
        Self { column, footer }
    }

    pub(crate) fn index(&self, kind: IndexKind) {
        let builder = IndexBuilder::new(&self.footer, FileTags::default());
        builder.add_column(0, kind, kind.default_rate()).unwrap();
        let (mut chunk, Column { data, offsets }) = (builder.chunk(0, 0).unwrap(), &self.column);
        for first in (0..offsets.len() - 1).step_by(BATCH_ROWS) {
            let batch = &offsets[first..offsets.len().min(first + BATCH_ROWS + 1)];
            chunk.add_view(&BinaryView::from_offsets32(data, batch, None).unwrap()).unwrap();
        }
        chunk.close().unwrap();
        black_box(builder.finish().unwrap());
    }
}

impl HasSize for Text {
    fn size(&self) -> usize {
        self.column.data.len() / 1_000_000
    }
}
