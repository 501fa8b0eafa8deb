//! What is known of some rows' values, without reading them.

use crate::footer::ColumnType;
use crate::predicate::{Asks, Bounds, Condition, Domain, LeafTest, Possible};

/// What the statistics of a chunk, a page or a granule prove. The default proves nothing.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) no_nulls: bool,
    pub(crate) only_nulls: bool,
    pub(crate) no_nan: bool,
    /// Whether every value that is not null is NaN.
    pub(crate) only_nan: bool,
    pub(crate) bounds: Option<Bounds>,
    /// Why the writer's bounds were set aside.
    pub(crate) fault: Option<&'static str>,
}

impl Summary {
    /// What is known of a chunk whose statistics are all set aside for this `fault`.
    pub(crate) fn of_type(column: ColumnType, fault: &'static str) -> Self {
        let no_nan = Domain::of(column).is_some_and(|domain| !domain.is_float());
        Self { no_nan, fault: Some(fault), ..Self::default() }
    }

    /// Whether one of the rows may pass `test`.
    pub(crate) fn may_pass(&self, test: &LeafTest) -> bool {
        match &test.asks {
            Asks::IsNull => !self.no_nulls,
            Asks::IsNotNull => !self.only_nulls,
            Asks::Values(bound) => self.admits(&bound.condition) != Possible::No,
        }
    }

    /// Whether every one of the rows passes `test`, in every engine.
    pub(crate) fn must_pass(&self, test: &LeafTest) -> bool {
        !test.is_repeated
            && match &test.asks {
                Asks::IsNull => self.only_nulls,
                Asks::IsNotNull => self.no_nulls,
                Asks::Values(bound) => self.no_nulls && bound.is_passed_by_all(self.bounds.as_ref(), !self.no_nan),
            }
    }

    /// What the statistics lack that might have ruled out `condition`.
    pub(crate) fn shortcoming(&self, condition: &Condition) -> Option<&'static str> {
        match (condition, &self.bounds) {
            (Condition::Always, _) => None,
            (_, None) => Some("it has no usable min and max"),
            (_, bounds) => (!self.no_nan && condition.admits(bounds.as_ref()) == Possible::No)
                .then_some("it may hold NaN, which its min and max leave out"),
        }
    }

    /// Whether a value of the chunk may pass `condition`.
    pub(crate) fn admits(&self, condition: &Condition) -> Possible {
        if self.only_nulls {
            Possible::No
        } else if !self.no_nan && condition.admits_nan() {
            Possible::Yes
        } else if self.only_nan {
            Possible::No
        } else {
            condition.admits(self.bounds.as_ref())
        }
    }
}
