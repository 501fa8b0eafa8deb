//! The way from a batch to the values that a test is about: through structs, lists of structs, and maps.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, LargeListArray, RecordBatch, UInt64Array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Fields};

use super::case;
use super::compare::Test;
use super::keys::plain;
use crate::host::Failure;
use crate::host::sql::condition::Case;
use crate::host::sql::spelling;

#[derive(Debug)]
pub(super) struct Path {
    pub(super) column: String,
    pub(super) steps: Vec<Access>,
    pub(super) case: Option<Case>,
}

#[derive(Debug)]
pub(super) enum Access {
    /// A field of a struct, or of each struct in a list.
    Field(String),
    /// The value of a map's first key that passes.
    Key(Test),
    /// A list's element, counted from 1 or, from the end, from -1.
    Place(i64),
}

impl Path {
    pub(super) fn values(&self, batch: &RecordBatch) -> Result<ArrayRef, ArrowError> {
        let column = batch.column_by_name(&self.column).ok_or_else(|| missing(&self.column))?;
        let values = self.steps.iter().try_fold(column.clone(), |array, step| step.apply(array))?;
        Ok(match self.case {
            Some(case) => Arc::new(case::of_array(&values, case)?),
            None => values,
        })
    }

    /// As [`values`](Self::values), but never a dictionary.
    pub(super) fn plain_values(&self, batch: &RecordBatch) -> Result<ArrayRef, ArrowError> {
        let values = self.values(batch)?;
        arrow_cast::cast(&values, plain(values.data_type()))
    }
}

impl Access {
    fn apply(&self, array: ArrayRef) -> Result<ArrayRef, ArrowError> {
        match self {
            _ if array.data_type().is_null() => Ok(array),
            Self::Field(name) if element(array.data_type()).is_some() => {
                let (field, offsets, structs, nulls) = as_list(&array)?.into_parts();
                let values = self.apply(structs)?;
                let field = Arc::new(Field::new(field.name(), values.data_type().clone(), true));
                Ok(Arc::new(LargeListArray::try_new(field, offsets, values, nulls)?))
            }
            Self::Field(name) => {
                let values = array.as_struct_opt().and_then(|fields| fields.column_by_name(name));
                let values = values.ok_or_else(|| missing(name))?;
                if array.null_count() == 0 || values.data_type().is_null() {
                    return Ok(values.clone());
                }
                arrow_select::nullif::nullif(values, &arrow_arith::boolean::is_null(&array)?)
            }
            Self::Key(test) => {
                let map = array.as_map_opt().ok_or_else(|| missing("key"))?;
                arrow_select::take::take(map.values(), &first_passing(&array, test)?, None)
            }
            Self::Place(place) => {
                let list = as_list(&array)?;
                let places = list.offsets().windows(2).enumerate().map(|(row, ends)| {
                    let at = if *place < 0 { ends[1] + place } else { (ends[0] - 1).saturating_add(*place) };
                    (list.is_valid(row) && (ends[0]..ends[1]).contains(&at)).then_some(at as u64)
                });
                arrow_select::take::take(list.values(), &places.collect::<UInt64Array>(), None)
            }
        }
    }
}

/// For each list or map, where among the elements or keys of them all its first that passes is. Null if none does.
pub(super) fn first_passing(array: &ArrayRef, test: &Test) -> Result<UInt64Array, ArrowError> {
    let (offsets, members): (Vec<_>, _) = match array.as_map_opt() {
        Some(map) => (map.offsets().iter().map(|&offset| offset as usize).collect(), map.keys().clone()),
        None => as_list(array)
            .map(|list| (list.offsets().iter().map(|&at| at as usize).collect(), list.values().clone()))?,
    };
    let passes = test.evaluate(&members)?;
    let first = |(row, ends): (usize, &[usize])| {
        let found = (ends[0]..ends[1]).find(|&member| passes.value(member) && passes.is_valid(member));
        found.filter(|_| array.is_valid(row)).map(|member| member as u64)
    };
    Ok(offsets.windows(2).enumerate().map(first).collect())
}

/// The field of a list's elements.
pub(super) fn element(data_type: &DataType) -> Option<&FieldRef> {
    match data_type {
        DataType::List(element)
        | DataType::LargeList(element)
        | DataType::FixedSizeList(element, _)
        | DataType::ListView(element)
        | DataType::LargeListView(element) => Some(element),
        _ => None,
    }
}

/// The fields of a map's keys and values.
pub(super) fn entry(data_type: &DataType) -> Option<[&FieldRef; 2]> {
    let DataType::Map(entries, _) = data_type else { return None };
    let DataType::Struct(parts) = entries.data_type() else { return None };
    Some([parts.first()?, parts.get(1)?])
}

/// The place of the field that `name` means.
pub(super) fn place_of(fields: &Fields, name: &str, is_quoted: bool) -> Result<Option<usize>, Failure> {
    if let Some((place, _)) = fields.find(name) {
        return Ok(Some(place));
    }
    let spelled = spelling::choose(fields.iter().map(|field| field.name().as_str()), name, is_quoted)?;
    Ok(spelled.and_then(|name| fields.find(name)).map(|(place, _)| place))
}

fn as_list(array: &ArrayRef) -> Result<LargeListArray, ArrowError> {
    let element = element(array.data_type()).ok_or_else(|| missing("element"))?;
    Ok(arrow_cast::cast(array, &DataType::LargeList(element.clone()))?.as_list().clone())
}

fn missing(name: &str) -> ArrowError {
    ArrowError::SchemaError(format!("the rows lack the field {name}"))
}
