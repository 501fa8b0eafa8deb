//! Finds the matching rows of one row group: the predicate's columns first, and the others only where a row matched.

use std::convert::identity;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions, UInt32Array};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use arrow_schema::{ArrowError, DataType, SchemaRef};
use arrow_select::concat::{concat, concat_batches};
use arrow_select::filter::filter;
use arrow_select::take::take;

use super::columns::{Columns, Source};
use super::conform::{conform, copied_if_light, weight};
use super::reader::OpenGroup;
use super::stored::StoredColumn;
use crate::host::Failure;
use crate::rows::RowSet;
use crate::{Error, ErrorKind};

/// The matching values of tested columns are kept for the output up to this size. More are decoded again.
const KEPT_BYTES: usize = 4 << 20;
/// Batches of the output are joined until they have this many rows or bytes.
const FULL_BATCH_ROWS: usize = 4096;
const FULL_BATCH_BYTES: usize = 512 << 10;
/// A heavier batch is cut. A dictionary can make a few bytes of a file into any number.
const HEAVIEST_BATCH: usize = 8 << 20;

/// Why a scan stopped short.
pub(super) enum Stop {
    /// The other files can still be searched.
    File(Error),
    Search(Failure),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::File(error)
    }
}

impl From<ArrowError> for Stop {
    fn from(error: ArrowError) -> Self {
        Self::File(Error::new(ErrorKind::Unsupported, error.to_string()))
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Search(failure)
    }
}

/// One search of one file.
pub(super) struct Scan<'a> {
    pub(super) columns: &'a Columns,
    pub(super) sources: Vec<Source<'a>>,
    /// Called between batches.
    pub(super) check: &'a dyn Fn() -> Result<(), Failure>,
}

/// The rows of a row group that match.
pub(super) struct Matches {
    /// A bit for each row, up to the last that was tested.
    pub(super) rows: BooleanBuffer,
    /// For each column of the output, its values in those rows, if they are at hand.
    values: Vec<Option<ArrayRef>>,
}

impl<'a> Scan<'a> {
    /// The columns that `test` reads.
    pub(super) fn tested(&self) -> Vec<&'a StoredColumn> {
        self.stored(self.columns.tested.places.iter())
    }

    /// The columns that `emit` reads: at most, or else for these matches.
    pub(super) fn untested(&self, matches: Option<&Matches>) -> Vec<&'a StoredColumn> {
        let is_missing = |&(column, _): &(usize, _)| matches.is_none_or(|matches| matches.values[column].is_none());
        self.stored(self.columns.output.places.iter().enumerate().filter(is_missing).map(|(_, place)| place))
    }

    fn stored<'p>(&self, places: impl Iterator<Item = &'p usize>) -> Vec<&'a StoredColumn> {
        let stored = |&place: &usize| match self.sources[place] {
            Source::Stored(column) => Some(column),
            Source::Constant(_) => None,
        };
        places.filter_map(stored).collect()
    }

    /// Tests the `candidates` until `most` have matched.
    pub(super) fn test(&self, open: &OpenGroup<'_>, candidates: &RowSet, most: usize) -> Result<Matches, Stop> {
        let Columns { filter: predicate, tested, output, .. } = self.columns;
        let mut batches = open.read(&self.tested(), &spread(candidates, open.group.first_row(), None))?;
        let mut kept = Kept::new(self);
        let (mut results, mut count) = (BooleanBufferBuilder::new(0), 0);
        while count < most {
            (self.check)()?;
            let Some((rows, decoded)) = batches.next(identity)? else { break };
            let mut decoded = decoded.into_iter();
            let columns =
                tested.places.iter().zip(tested.schema.fields()).map(|(&place, field)| match &self.sources[place] {
                    Source::Stored(column) => {
                        convert(column, &decoded.next().expect("one for each"), field.data_type())
                    }
                    Source::Constant(value) => Ok(repeat(value, rows, field.data_type())?),
                });
            let batch = record_batch(&tested.schema, columns.collect::<Result<_, _>>()?, rows)?;
            let mut matched = predicate.evaluate(&batch)?;
            if matched.true_count() > most - count {
                let first_too_many = matched.values().set_indices().nth(most - count);
                matched = matched.slice(0, first_too_many.expect("there are that many"));
            }
            results.append_buffer(matched.values());
            if matched.has_true() {
                count += matched.true_count();
                kept.add(&output.schema, |column| filter(&batch.column(column).slice(0, matched.len()), &matched))?;
            }
        }
        let rows = spread(candidates, open.group.first_row(), Some(&results.finish()));
        Ok(Matches { rows, values: kept.finish(output.places.len())? })
    }

    /// Gives `send` the output's columns of the rows that matched.
    pub(super) fn emit(
        &self,
        open: &OpenGroup<'_>,
        matches: &Matches,
        send: &mut dyn FnMut(RecordBatch) -> Result<(), Failure>,
    ) -> Result<(), Stop> {
        let schema = &self.columns.output.schema;
        if schema.fields().is_empty() {
            return Ok(send(record_batch(schema, Vec::new(), matches.rows.count_set_bits())?)?);
        }
        let mut batches = open.read(&self.untested(Some(matches)), &matches.rows)?;
        let (mut pending, mut pending_rows, mut pending_bytes, mut done) = (Vec::new(), 0, 0, 0);
        while let Some((rows, decoded)) = batches.next(copied_if_light)? {
            (self.check)()?;
            let mut start = 0;
            while start < rows {
                let (length, part, bytes) = light_part(&decoded, start, rows - start);
                pending.push(self.output(matches, done, length, part)?);
                (start, done) = (start + length, done + length);
                (pending_rows, pending_bytes) = (pending_rows + length, pending_bytes + bytes);
                if pending_rows >= FULL_BATCH_ROWS || pending_bytes >= FULL_BATCH_BYTES {
                    send(joined(schema, &mut pending)?)?;
                    (pending_rows, pending_bytes) = (0, 0);
                }
            }
        }
        if !pending.is_empty() {
            send(joined(schema, &mut pending)?)?;
        }
        Ok(())
    }

    /// A batch of `rows` matches, from number `first` on. `decoded` has their [`untested`](Self::untested) columns.
    fn output(
        &self,
        matches: &Matches,
        first: usize,
        rows: usize,
        decoded: Vec<ArrayRef>,
    ) -> Result<RecordBatch, Stop> {
        let (output, mut decoded) = (&self.columns.output, decoded.into_iter());
        let column = |(column, &place): (usize, &usize)| {
            let wanted = output.schema.field(column).data_type();
            match (&matches.values[column], &self.sources[place]) {
                (Some(values), _) => Ok(values.slice(first, rows)),
                (_, Source::Stored(column)) => convert(column, &decoded.next().expect("one for each"), wanted),
                (_, Source::Constant(value)) => Ok(repeat(value, rows, wanted)?),
            }
        };
        let columns = output.places.iter().enumerate().map(column).collect::<Result<_, _>>()?;
        Ok(record_batch(&output.schema, columns, rows)?)
    }
}

/// The matching values of the stored columns that are both tested and in the output, while they are few.
struct Kept {
    /// Each column's place in the output and among those tested, and its values.
    columns: Vec<(usize, usize, Vec<ArrayRef>)>,
    bytes: usize,
}

impl Kept {
    fn new(scan: &Scan<'_>) -> Self {
        let Columns { tested, output, .. } = scan.columns;
        let in_output = |(column, place): (usize, &usize)| {
            let is_stored = matches!(scan.sources[*place], Source::Stored(_));
            Some((output.places.iter().position(|other| other == place).filter(|_| is_stored)?, column, Vec::new()))
        };
        Self { columns: tested.places.iter().enumerate().filter_map(in_output).collect(), bytes: 0 }
    }

    fn add(
        &mut self,
        output: &SchemaRef,
        matching: impl Fn(usize) -> Result<ArrayRef, ArrowError>,
    ) -> Result<(), ArrowError> {
        for (in_output, in_tested, values) in &mut self.columns {
            let more = matching(*in_tested)?;
            self.bytes += weight(&more);
            if self.bytes > KEPT_BYTES {
                self.columns.clear();
                break;
            }
            values.push(conform(&more, output.field(*in_output).data_type())?);
        }
        Ok(())
    }

    fn finish(self, output_columns: usize) -> Result<Vec<Option<ArrayRef>>, ArrowError> {
        let mut all = vec![None; output_columns];
        for (in_output, _, values) in self.columns.into_iter().filter(|(_, _, values)| !values.is_empty()) {
            all[in_output] = Some(concat(&values.iter().map(Arc::as_ref).collect::<Vec<_>>())?);
        }
        Ok(all)
    }
}

/// A bit for each row from `first_row` on: for the `candidates`, their `results` as far as those go, or else true.
fn spread(candidates: &RowSet, first_row: u64, results: Option<&BooleanBuffer>) -> BooleanBuffer {
    let (mut bits, mut used) = (BooleanBufferBuilder::new(0), 0);
    for range in candidates.ranges() {
        let (start, length) = ((range.start - first_row) as usize, (range.end - range.start) as usize);
        bits.append_n(start - bits.len(), false);
        match results {
            None => bits.append_n(length, true),
            Some(results) => bits.append_buffer(&results.slice(used, length.min(results.len() - used))),
        }
        used += bits.len() - start;
    }
    bits.finish()
}

/// Up to `rows` rows from `start`, or fewer if they are heavy: their number, their columns and their weight.
fn light_part(columns: &[ArrayRef], start: usize, rows: usize) -> (usize, Vec<ArrayRef>, usize) {
    let part: Vec<_> = columns.iter().map(|column| column.slice(start, rows)).collect();
    match part.iter().map(|column| weight(column)).sum() {
        bytes if bytes <= HEAVIEST_BATCH || rows == 1 => (rows, part, bytes),
        _ => light_part(columns, start, rows / 2),
    }
}

fn convert(column: &StoredColumn, values: &ArrayRef, wanted: &DataType) -> Result<ArrayRef, Stop> {
    conform(values, wanted).map_err(|error| column.blame(Error::new(ErrorKind::Unsupported, error.to_string())).into())
}

fn repeat(value: &ArrayRef, rows: usize, wanted: &DataType) -> Result<ArrayRef, ArrowError> {
    take(&conform(value, wanted)?, &UInt32Array::from(vec![0; rows]), None)
}

fn record_batch(schema: &SchemaRef, columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch, ArrowError> {
    RecordBatch::try_new_with_options(schema.clone(), columns, &RecordBatchOptions::new().with_row_count(Some(rows)))
}

fn joined(schema: &SchemaRef, batches: &mut Vec<RecordBatch>) -> Result<RecordBatch, ArrowError> {
    let batches = std::mem::take(batches);
    if let [only] = &batches[..] { Ok(only.clone()) } else { concat_batches(schema, &batches) }
}
