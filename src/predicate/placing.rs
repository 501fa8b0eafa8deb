//! One test of a normal form, and how it is placed in a file's schema.

use std::sync::{Arc, Mutex, PoisonError};

use super::bound::incomparable_type;
use super::check::{Check, Subject};
use super::{BoundTest, Column, Condition, Domain};
use crate::error::error;
use crate::footer::Schema;
use crate::{Error, Result};

/// A check of one column.
pub(super) struct Test {
    pub(super) column: Column,
    pub(super) subject: Subject,
    pub(super) check: Check,
    pub(super) is_negated: bool,
    bound: Mutex<Vec<(Domain, Result<Arc<BoundTest>>)>>,
}

/// A test, for the files of one schema.
#[derive(Clone, Debug)]
pub(crate) struct LeafTest {
    /// Its place among the predicate's tests.
    pub(crate) number: usize,
    pub(crate) leaf: usize,
    /// Whether a row has many values in the leaf, of which one has to pass.
    pub(crate) is_repeated: bool,
    pub(crate) asks: Asks,
}

#[derive(Clone, Debug)]
pub(crate) enum Asks {
    IsNull,
    IsNotNull,
    Values(Arc<BoundTest>),
}

/// Why a test cannot be put to a file.
#[derive(Clone, Debug)]
pub(crate) struct Unplaced {
    pub(crate) reason: Arc<str>,
    /// Whether a user should hear of it. A missing column is ordinary: it may be newer than the file.
    pub(crate) is_surprising: bool,
}

impl From<Error> for Unplaced {
    fn from(error: Error) -> Self {
        Self { reason: error.message().into(), is_surprising: error.kind() != crate::ErrorKind::OutOfRange }
    }
}

impl LeafTest {
    /// Whether no value of the leaf's type passes, as in `x = NULL`.
    pub(crate) fn is_never_true(&self) -> bool {
        self.bound().is_some_and(|bound| matches!(bound.condition, Condition::Never))
    }

    /// The test of values, unless it asks for nulls.
    pub(crate) fn bound(&self) -> Option<&BoundTest> {
        match &self.asks {
            Asks::Values(bound) => Some(bound),
            Asks::IsNull | Asks::IsNotNull => None,
        }
    }
}

impl Test {
    pub(super) fn new(column: Column, subject: Subject, check: Check, is_negated: bool) -> Self {
        Self { column, subject, check, is_negated, bound: Mutex::default() }
    }

    pub(super) fn place(&self, number: usize, schema: &Schema) -> Result<LeafTest, Unplaced> {
        let (column, is_of_nulls) = (&self.column, matches!(self.check, Check::IsNull));
        let field = column.find(schema)?;
        let (leaf, is_not) = match self.subject {
            Subject::Value => (field.single_value(), "is a list, a map or a struct, not one value"),
            Subject::Element => (field.list_element(), "is not a list of plain values"),
            Subject::Key => (field.map_key(), "is not a map with plain keys"),
        };
        let leaf = leaf.ok_or_else(|| match is_of_nulls {
            true => Unplaced {
                reason: format!("statistics do not tell whether the list or struct {column} is null").into(),
                is_surprising: false,
            },
            false => error!(InvalidArgument, "column {column} {is_not}").into(),
        })?;
        let asks = match (is_of_nulls, self.is_negated) {
            (true, false) => Asks::IsNull,
            (true, true) => Asks::IsNotNull,
            (false, _) => {
                let bound = Domain::of(leaf.column_type()).ok_or_else(incomparable_type).and_then(|to| self.bind(to));
                let describe = |error: Error| error.context(format_args!("column {column} is {}", leaf.column_type()));
                Asks::Values(bound.map_err(describe)?)
            }
        };
        Ok(LeafTest { number, leaf: leaf.index(), is_repeated: leaf.is_repeated(), asks })
    }

    /// The work is done once for each type.
    pub(super) fn bind(&self, domain: Domain) -> Result<Arc<BoundTest>> {
        let mut known = self.bound.lock().unwrap_or_else(PoisonError::into_inner);
        let place = known.iter().position(|(known, _)| *known == domain).unwrap_or_else(|| {
            known.reserve_exact(1);
            known.push((domain, BoundTest::new(&self.check, self.is_negated, domain).map(Arc::new)));
            known.len() - 1
        });
        known[place].1.clone()
    }
}
