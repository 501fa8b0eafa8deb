//! The least and the greatest of some values.

use std::ops::Range;

use super::Key;

/// What the statistics prove of a chunk's values, leaving out nulls and NaN.
#[derive(Debug)]
pub(crate) struct Bounds {
    pub(crate) min: Key,
    pub(crate) max: Key,
    /// Whether neither can have been truncated.
    pub(crate) exact: bool,
}

impl Bounds {
    /// Whether `count` distinct values could be all those that lie within.
    pub(super) fn may_be_filled_by(&self, count: usize) -> bool {
        let ends = self.min.as_i128().zip(self.max.as_i128());
        self.exact
            && ends.map_or_else(|| count > 0 && self.min == self.max, |(min, max)| max.abs_diff(min) < count as u128)
    }

    /// The places of those of the sorted `points` that lie within.
    pub(super) fn positions(&self, points: &[Key]) -> Range<usize> {
        points.partition_point(|point| *point < self.min)..points.partition_point(|point| *point <= self.max)
    }
}

/// Whether a chunk may hold a value that passes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Possible {
    No,
    /// Only if it holds one of these points of the [`ValueSet`].
    IfHolds(Range<usize>),
    Yes,
}
