//! A table with a row group for each row, so that what is kept is what matches, or may.

use std::sync::{Arc, Mutex};

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use pqskip::Bytes;
use pqskip::footer::Footer;
use pqskip::host::filter::Filter;
use pqskip::host::sql::{Clause, Context, Names};
use pqskip::host::{Failure, Observer};
use pqskip::prune;
use pqskip::push::{ReadOptions, Step};

pub(crate) type Cases<'a> = &'a [(&'a str, &'a [usize])];

pub(crate) struct Table {
    pub(crate) batch: RecordBatch,
    pub(crate) context: Context,
    pub(crate) file: Bytes,
}

#[derive(Default)]
pub(crate) struct Warnings(pub(crate) Mutex<Vec<String>>);

impl Observer for Warnings {
    fn warning(&self, message: &str) {
        self.0.lock().unwrap().push(message.into());
    }
}

impl Table {
    /// Its time zone is UTC, whatever the machine's.
    pub(crate) fn new<const N: usize>(columns: [(&str, ArrayRef); N]) -> Self {
        Self::in_groups_of(1, RecordBatch::try_from_iter(columns).unwrap())
    }

    pub(crate) fn in_groups_of(rows: usize, batch: RecordBatch) -> Self {
        let properties =
            WriterProperties::builder().set_max_row_group_row_count(Some(rows)).set_bloom_filter_max_ndv(1);
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
        writer.write(&batch).unwrap();
        Self { batch, context: Context::default(), file: writer.into_inner().unwrap().into() }.in_zone("UTC")
    }

    pub(crate) fn in_zone(mut self, zone: &str) -> Self {
        self.context.time_zone = Some(zone.parse().unwrap());
        self
    }

    pub(crate) fn footer(&self) -> Footer {
        Footer::from_file(self.file.clone()).unwrap()
    }

    /// The row groups that are kept, and the warnings.
    pub(crate) fn prune(&self, sql: &str) -> Result<(Vec<usize>, Vec<String>), Failure> {
        let (footer, warnings) = (self.footer(), Warnings::default());
        let predicate = Clause::parse_with(sql, &self.context)?.predicate(&Names::of([footer.schema()]), &warnings)?;
        let mut decoder = prune::decoder(&footer, &predicate, None, &ReadOptions::default());
        loop {
            match decoder.decode().unwrap() {
                Step::Need(ranges) => ranges.into_iter().for_each(|range| {
                    let bytes = self.file.slice(range.offset as usize..(range.offset + range.length) as usize);
                    decoder.push(range, bytes).unwrap();
                }),
                Step::Ready(verdicts) => return Ok((verdicts.kept().collect(), warnings.0.into_inner().unwrap())),
                Step::Finished => panic!("finished without a result"),
            }
        }
    }

    pub(crate) fn filter(&self, sql: &str) -> Result<Filter, Failure> {
        Filter::new(&Clause::parse_with(sql, &self.context)?, &self.batch.schema())
    }

    #[track_caller]
    pub(crate) fn matches(&self, sql: &str) -> Vec<usize> {
        let filter = self.filter(sql).unwrap_or_else(|failure| panic!("{sql:.200}: {failure}"));
        filter.evaluate(&self.batch).unwrap().values().set_indices().collect()
    }

    /// Asserts that just these row groups are kept, with no warning.
    #[track_caller]
    pub(crate) fn assert_keeps(&self, cases: Cases<'_>) {
        for (sql, expected) in cases {
            assert_eq!(self.prune(sql), Ok((expected.to_vec(), Vec::new())), "{sql:.200}");
        }
    }

    /// Asserts that just these rows pass the filter, and that none of them is pruned.
    #[track_caller]
    pub(crate) fn assert_matches(&self, cases: Cases<'_>) {
        for (sql, expected) in cases {
            assert_eq!(self.matches(sql), *expected, "{sql:.200}");
            let (kept, _) = self.prune(sql).unwrap();
            assert!(expected.iter().all(|row| kept.contains(row)), "{sql:.200} keeps only {kept:?}");
        }
    }

    /// Asserts that pruning and the filter both leave just these rows.
    #[track_caller]
    pub(crate) fn assert_exact(&self, cases: Cases<'_>) {
        self.assert_keeps(cases);
        self.assert_matches(cases);
    }
}

#[track_caller]
pub(crate) fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Failure>, message: &str) {
    assert!(matches!(&outcome, Err(Failure::Usage(said)) if said.contains(message)), "not {message:?}: {outcome:?}");
}

pub(crate) fn longs<T: Into<Option<i64>>>(values: impl IntoIterator<Item = T>) -> ArrayRef {
    Arc::new(values.into_iter().map(Into::into).collect::<Int64Array>())
}

pub(crate) fn texts<'a, T: Into<Option<&'a str>>>(values: impl IntoIterator<Item = T>) -> ArrayRef {
    Arc::new(values.into_iter().map(Into::into).collect::<StringArray>())
}
