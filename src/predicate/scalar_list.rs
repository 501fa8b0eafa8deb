//! The values of an IN list.

use std::sync::Arc;

use super::Scalar;
use crate::values::ArrowColumn;
use crate::{Result, limits, memory};

/// The values of an IN list, which may be a join's million keys. A clone shares them until either grows.
#[derive(Clone, Debug, Default)]
pub struct ScalarList(Arc<Vec<Scalar>>);

impl ScalarList {
    /// A list of `values`.
    pub fn new(values: impl IntoIterator<Item = impl Into<Scalar>>) -> Result<Self> {
        let mut list = Self::default();
        list.extend(values)?;
        Ok(list)
    }

    /// Appends `values`: all of them or, on an error, none.
    pub fn extend(&mut self, values: impl IntoIterator<Item = impl Into<Scalar>>) -> Result<()> {
        let mut values = values.into_iter();
        self.append(values.size_hint().0, |list| values.try_for_each(|value| push(list, value.into())))
    }

    /// Appends the values of an Arrow array, as literals of the array's type, and a NULL if it has any.
    pub fn extend_from_arrow(&mut self, array: &ArrowColumn<'_>) -> Result<()> {
        self.append(0, |list| {
            if array.null_count() > 0 {
                push(list, Scalar::NULL)?;
            }
            array.try_for_each_value(|native| push(list, Scalar::from_arrow(array.data_type(), native)?))
        })
    }

    pub(super) fn one(value: Scalar) -> Self {
        Self(Arc::new(vec![value]))
    }

    pub(super) fn as_slice(&self) -> &[Scalar] {
        &self.0
    }

    /// Half of an append would be a shorter list than the host meant, and that would lose rows.
    fn append(&mut self, expected: usize, fill: impl FnOnce(&mut Vec<Scalar>) -> Result<()>) -> Result<()> {
        let before = self.0.len();
        check_length(before.saturating_add(expected))?;
        if Arc::strong_count(&self.0) > 1 {
            self.0 = Arc::new(memory::copy(&self.0)?);
        }
        let list = Arc::make_mut(&mut self.0);
        memory::reserve(list, expected)?;
        fill(list).inspect_err(|_| list.truncate(before))
    }
}

fn push(list: &mut Vec<Scalar>, value: Scalar) -> Result<()> {
    check_length(list.len() + 1)?;
    memory::push(list, value)
}

fn check_length(length: usize) -> Result<()> {
    limits::check("the length of an IN list", length as u64, limits::MAX_LIST_VALUES)
}
