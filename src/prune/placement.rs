//! A predicate's tests in one schema, which all the files of that schema share.

use std::collections::BTreeSet;

use crate::evidence::PlacedTests;
use crate::footer::Schema;
use crate::predicate::Predicate;

/// A predicate may have a million tests, and each file's verdicts hold their own warnings.
const MAX_WARNINGS: usize = 16;

#[derive(Clone)]
pub(crate) struct Placement {
    pub(crate) tests: PlacedTests,
    /// Of the tests that cannot be put to these files.
    pub(crate) warnings: Vec<String>,
}

impl Placement {
    pub(crate) fn new(predicate: &Predicate, schema: &Schema) -> Self {
        let tests: PlacedTests = predicate.normal_form().place(schema).into();
        let surprises = tests.iter().filter_map(|test| test.as_ref().err()).filter(|unplaced| unplaced.is_surprising);
        let distinct: BTreeSet<_> = surprises.map(|unplaced| &*unplaced.reason).collect();
        let warnings = distinct.into_iter().take(MAX_WARNINGS).map(String::from).collect();
        Self { tests, warnings }
    }
}
