//! What is known of some rows' values, without reading them.

use crate::predicate::{Bounds, Condition, Possible};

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
    /// What the statistics lack that might have ruled out `condition`.
    pub(crate) fn shortcoming(&self, condition: &Condition) -> Option<&'static str> {
        match (condition, &self.bounds) {
            (Condition::Always, _) => None,
            (_, None) => Some("has no usable min and max"),
            (_, bounds) => (!self.no_nan && condition.admits(bounds.as_ref()) == Possible::No)
                .then_some("may hold NaN, which its min and max leave out"),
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
