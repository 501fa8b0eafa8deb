//! Values that the whole file has.

use std::sync::Arc;

use super::{Answer, Evidence, Group, Rows};
use crate::predicate::{Constants, LeafTest, Predicate, Ruling, Stored};

/// What a file's constants make of each test, by its number. It is the same for each row group.
#[derive(Clone)]
pub(crate) struct FileConstants(Arc<[Option<Ruling>]>);

impl FileConstants {
    /// `None` if `predicate` tests none of them.
    pub(crate) fn new(constants: &Constants, predicate: &Predicate, stored: Stored<'_>) -> Option<Self> {
        let rulings = constants.rule_on(predicate, stored);
        (!rulings.is_empty()).then(|| Self(rulings.into()))
    }
}

impl Evidence for FileConstants {
    fn answer(&mut self, test: &LeafTest, _: &mut Group) -> Answer {
        self.answer_without_leaf(test.number)
    }

    fn answer_without_leaf(&mut self, test: usize) -> Answer {
        match self.0[test] {
            None => Answer::Nothing,
            Some(Ruling::NoRow) => Answer::Overrules { may: Rows::None, must: Rows::None },
            Some(Ruling::SomeRows) => Answer::Overrules { may: Rows::All, must: Rows::None },
            Some(Ruling::EveryRow) => Answer::Overrules { may: Rows::All, must: Rows::All },
            Some(Ruling::AskTheFile) => Answer::NoneIsSure,
        }
    }
}
