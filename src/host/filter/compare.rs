//! Tests of plain values against literals.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, BooleanArray, Datum, Scalar};
use arrow_buffer::{BooleanBuffer, NullBuffer, ScalarBuffer, i256};
use arrow_ord::cmp;
use arrow_schema::{ArrowError, DataType};
use hashbrown::HashSet;

use super::casts::{self, Common, Place};
use super::keys::{Cast, Kind, Stored, ranks, with_integers};
use super::pattern::Pattern;
use crate::host::sql::Literal;
use crate::predicate::Comparison;

pub(super) type Kernel = fn(&dyn Datum, &dyn Datum) -> Result<BooleanArray, ArrowError>;

/// It is NULL where the value is.
#[derive(Debug)]
pub(super) enum Test {
    /// Always NULL.
    Null,
    Within(Cast, RangeInclusive<i256>),
    Among(Cast, HashSet<i256>),
    Bytes(Kernel, Box<[u8]>),
    AmongBytes(HashSet<Box<[u8]>>),
    Pattern(Pattern),
    Not(Box<Self>),
}

pub(super) fn kernel(op: Comparison) -> Kernel {
    match op {
        Comparison::Equal => cmp::eq,
        Comparison::NotEqual => cmp::neq,
        Comparison::Less => cmp::lt,
        Comparison::LessOrEqual => cmp::lt_eq,
        Comparison::Greater => cmp::gt,
        Comparison::GreaterOrEqual => cmp::gt_eq,
    }
}

impl Test {
    /// `value op literal`. The error is a literal that cannot be compared with the column.
    pub(super) fn compare<'l>(
        kind: Kind,
        common: &Common<'_>,
        op: Comparison,
        literal: &'l Literal,
    ) -> Result<Self, &'l Literal> {
        if kind == Kind::Null || matches!(literal, Literal::Null) {
            return Ok(Self::Null);
        }
        if kind.is_bytes() {
            return casts::bytes(literal, kind).map(|bytes| Self::Bytes(kernel(op), bytes)).ok_or(literal);
        }
        let Place { floor, ceiling } = common.place(literal).ok_or(literal)?;
        let within = |range| Self::Within(common.cast.clone(), range);
        Ok(match op {
            Comparison::Equal => within(ceiling..=floor),
            Comparison::NotEqual => Self::Not(Box::new(within(ceiling..=floor))),
            Comparison::Less => within(i256::MIN..=ceiling - i256::ONE),
            Comparison::LessOrEqual => within(i256::MIN..=floor),
            Comparison::Greater => within(floor + i256::ONE..=i256::MAX),
            Comparison::GreaterOrEqual => within(ceiling..=i256::MAX),
        })
    }

    /// The value equals one of `literals`, leaving out their nulls.
    pub(super) fn among<'l>(kind: Kind, common: &Common<'_>, literals: &'l [Literal]) -> Result<Self, &'l Literal> {
        let values = literals.iter().filter(|literal| !matches!(literal, Literal::Null));
        Ok(match kind {
            Kind::Null => Self::Null,
            _ if kind.is_bytes() => {
                Self::AmongBytes(values.map(|value| casts::bytes(value, kind).ok_or(value)).collect::<Result<_, _>>()?)
            }
            _ => {
                let keys = values.filter_map(|value| common.place(value).ok_or(value).map(Place::key).transpose());
                Self::Among(common.cast.clone(), keys.collect::<Result<_, _>>()?)
            }
        })
    }

    pub(super) fn evaluate(&self, array: &dyn Array) -> Result<BooleanArray, ArrowError> {
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            // Each batch of a chunk has the whole of its dictionary, which may be the larger of the two.
            return if dictionary.values().len() <= array.len() {
                let answers = self.evaluate(dictionary.values())?;
                Ok(arrow_select::take::take(&answers, dictionary.keys(), None)?.as_boolean().clone())
            } else {
                self.evaluate(&arrow_select::take::take(dictionary.values(), dictionary.keys(), None)?)
            };
        }
        let with_nulls = |passes| BooleanArray::new(passes, array.logical_nulls());
        match self {
            Self::Null => Ok(BooleanArray::new_null(array.len())),
            _ if array.data_type().is_null() => Ok(BooleanArray::new_null(array.len())),
            Self::Not(test) => arrow_arith::boolean::not(&test.evaluate(array)?),
            Self::Within(Cast::None, range) if array.data_type().is_primitive() => {
                with_integers!(array, values => within(values, range)).map(with_nulls)
            }
            Self::Among(Cast::None, keys) if array.data_type().is_primitive() => {
                with_integers!(array, values => among(values, keys)).map(with_nulls)
            }
            Self::Within(Cast::Float, range) => Ok(with_nulls(within(&ranks(array)?, range))),
            Self::Within(cast, range) => Ok(with_nulls(within(&cast.keys(array)?, range))),
            Self::Among(cast, keys) => Ok(with_nulls(among(&cast.keys(array)?, keys))),
            Self::Bytes(kernel, bytes) => against_bytes(*kernel, array, bytes),
            Self::AmongBytes(values) => each_bytes(array, |value| values.contains(value)),
            Self::Pattern(pattern) => pattern.evaluate(array),
        }
    }
}

fn within<T: Stored>(values: &[T], range: &RangeInclusive<i256>) -> BooleanBuffer {
    let (first, last) = (T::nearest(*range.start()), T::nearest(*range.end()));
    if !range.contains(&first.key()) {
        return BooleanBuffer::new_unset(values.len());
    }
    BooleanBuffer::collect_bool(values.len(), |row| (first <= values[row]) & (values[row] <= last))
}

fn among<T: Stored>(values: &[T], keys: &HashSet<i256>) -> BooleanBuffer {
    BooleanBuffer::collect_bool(values.len(), |row| keys.contains(&values[row].key()))
}

/// `array` as binary values, in the same layout where Arrow's kernels take that.
fn as_binary(array: &dyn Array) -> Result<ArrayRef, ArrowError> {
    let layout = match array.data_type() {
        DataType::Utf8 | DataType::Binary => DataType::Binary,
        DataType::LargeUtf8 | DataType::LargeBinary | DataType::FixedSizeBinary(_) => DataType::LargeBinary,
        _ => DataType::BinaryView,
    };
    arrow_cast::cast(array, &layout)
}

/// Runs a kernel over an array of text or blobs, with `bytes` on its right.
pub(super) fn against_bytes(kernel: Kernel, array: &dyn Array, bytes: &[u8]) -> Result<BooleanArray, ArrowError> {
    let (values, one): (_, ArrayRef) = (as_binary(array)?, Arc::new(BinaryArray::from(vec![bytes])));
    kernel(&values, &Scalar::new(arrow_cast::cast(&one, values.data_type())?))
}

/// Whether each text or blob `passes`.
pub(super) fn each_bytes(array: &dyn Array, passes: impl FnMut(&[u8]) -> bool) -> Result<BooleanArray, ArrowError> {
    let values = as_binary(array)?;
    Ok(match values.data_type() {
        DataType::Binary => BooleanArray::from_unary(values.as_binary::<i32>(), passes),
        DataType::LargeBinary => BooleanArray::from_unary(values.as_binary::<i64>(), passes),
        _ => BooleanArray::from_unary(values.as_binary_view(), passes),
    })
}

/// `left op right`, for two columns that `casts` bring to one type, or that hold bytes if there are none.
pub(super) fn pair(
    [left, right]: [&dyn Array; 2],
    op: Comparison,
    casts: Option<&[Cast; 2]>,
) -> Result<BooleanArray, ArrowError> {
    let nulls = NullBuffer::union(left.logical_nulls().as_ref(), right.logical_nulls().as_ref());
    if nulls.as_ref().is_some_and(|nulls| nulls.null_count() == left.len()) {
        return Ok(BooleanArray::new_null(left.len()));
    }
    let comparable = |array: &dyn Array, side: usize| -> Result<ArrayRef, ArrowError> {
        match casts {
            Some(casts) => {
                Ok(Arc::new(arrow_array::Decimal256Array::new(casts[side].keys(array)?.into(), nulls.clone())))
            }
            None => arrow_cast::cast(array, &DataType::BinaryView),
        }
    };
    kernel(op)(&comparable(left, 0)?, &comparable(right, 1)?)
}
