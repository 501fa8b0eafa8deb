//! A compiled clause, and its evaluation in three-valued logic.

use arrow_arith::boolean::{and_kleene, is_null, not, or_kleene};
use arrow_array::cast::AsArray;
use arrow_array::{Array, BooleanArray, RecordBatch};
use arrow_buffer::BooleanBuffer;
use arrow_schema::{ArrowError, DataType};
use hashbrown::HashSet;

use super::compare::{self, Test};
use super::keys::Cast;
use super::path::{Path, first_passing};
use crate::predicate::Comparison;

#[derive(Debug)]
pub(super) enum Node {
    Constant(Option<bool>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    IsTrue(Box<Self>),
    IsNull(Path),
    Value(Path, Box<Test>),
    /// An element of a list, or a key of a map, passes.
    Member(Path, Box<Test>),
    /// There are no casts for text and blobs.
    Pair(Box<([Path; 2], Option<[Cast; 2]>)>, Comparison),
    /// The columns, each with its cast unless it holds bytes, make one of these [`Row`]s.
    RowIn(Vec<(Path, Option<Cast>)>, HashSet<Row>),
}

/// The values of several columns, as bytes that are equal only where all the values are. A null equals a null.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Row(Vec<u8>);

impl Row {
    pub(super) fn push(&mut self, value: Option<&[u8]>) {
        self.0.extend(value.map_or(usize::MAX, <[u8]>::len).to_le_bytes());
        self.0.extend(value.unwrap_or_default());
    }
}

impl Node {
    pub(super) fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanArray, ArrowError> {
        let rows = batch.num_rows();
        match self {
            Self::Constant(None) => Ok(BooleanArray::new_null(rows)),
            Self::Constant(Some(value)) => Ok(constant(*value, rows)),
            Self::All(parts) => join(parts, batch, false),
            Self::Any(parts) => join(parts, batch, true),
            Self::Not(inner) => not(&inner.evaluate(batch)?),
            Self::IsTrue(inner) => Ok(is_true(&inner.evaluate(batch)?)),
            Self::IsNull(path) => is_null(&path.values(batch)?),
            Self::Value(path, test) => test.evaluate(&path.values(batch)?),
            Self::Member(path, test) => {
                let holders = path.values(batch)?;
                if holders.data_type().is_null() {
                    return Ok(BooleanArray::new_null(rows));
                }
                let has_one = arrow_arith::boolean::is_not_null(&first_passing(&holders, test)?)?;
                Ok(BooleanArray::new(has_one.into_parts().0, holders.logical_nulls()))
            }
            Self::Pair(pair, op) => {
                let ([left, right], casts) = &**pair;
                compare::pair([&left.plain_values(batch)?, &right.plain_values(batch)?], *op, casts.as_ref())
            }
            Self::RowIn(columns, wanted) => row_in(columns, wanted, batch),
        }
    }
}

/// False where `answers` is NULL.
pub(super) fn is_true(answers: &BooleanArray) -> BooleanArray {
    answers.nulls().map_or_else(|| answers.values().clone(), |nulls| answers.values() & nulls.inner()).into()
}

fn constant(value: bool, rows: usize) -> BooleanArray {
    if value { BooleanBuffer::new_set(rows) } else { BooleanBuffer::new_unset(rows) }.into()
}

/// An AND, or an OR, which stops once every row has the `decisive` answer.
fn join(parts: &[Node], batch: &RecordBatch, decisive: bool) -> Result<BooleanArray, ArrowError> {
    let mut answers = constant(!decisive, batch.num_rows());
    for part in parts {
        answers = if decisive { or_kleene } else { and_kleene }(&answers, &part.evaluate(batch)?)?;
        if batch.num_rows() == if decisive { answers.true_count() } else { answers.false_count() } {
            break;
        }
    }
    Ok(answers)
}

fn row_in(
    columns: &[(Path, Option<Cast>)],
    wanted: &HashSet<Row>,
    batch: &RecordBatch,
) -> Result<BooleanArray, ArrowError> {
    let mut cells = Vec::new();
    for (path, cast) in columns {
        let values = path.plain_values(batch)?;
        cells.push(match cast.as_ref().filter(|_| !values.data_type().is_null()) {
            Some(cast) => (cast.keys(&values)?, values),
            None => (Vec::new(), arrow_cast::cast(&values, &DataType::BinaryView)?),
        });
    }
    let mut made = Row::default();
    let is_wanted = |row| {
        made.0.clear();
        for (keys, values) in &cells {
            match keys.get(row) {
                _ if values.is_null(row) => made.push(None),
                Some(key) => made.push(Some(&key.to_le_bytes())),
                None => made.push(Some(values.as_binary_view().value(row))),
            }
        }
        wanted.contains(&made)
    };
    Ok(BooleanBuffer::collect_bool(batch.num_rows(), is_wanted).into())
}
