//! The keys that a test asks an index for.

use std::slice;

use crate::predicate::BoundTest;
use crate::text::TextNeeds;

pub(super) const NOT_INDEXED: &str = "this chunk is not indexed";

/// The keys of values, sorted, of which a row must have one to pass.
pub(super) fn values_of(test: &BoundTest) -> Option<&[u64]> {
    // An index cannot be asked for NaN, or for a literal that stands for a long run of values.
    test.value_set().filter(|set| set.has_only_points())?.sorted_index_hashes().ok()
}

/// A row must have all the keys of one of these to pass, unless there are none.
pub(super) fn alternatives_of(test: &BoundTest) -> &[TextNeeds] {
    match &test.pattern {
        Some(Ok(needs)) => slice::from_ref(needs),
        _ => test.needs_of_points().unwrap_or_default(),
    }
}
