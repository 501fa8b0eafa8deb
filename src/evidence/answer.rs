//! What is asked of a kind of evidence, and what it may answer.

use super::{Group, Why};
use crate::predicate::LeafTest;
use crate::push::Inbox;
use crate::rows::RowSet;

/// One kind of evidence, for one row group.
pub(crate) trait Evidence: Send {
    /// Which of the group's rows may pass `test`, by what has been read so far.
    fn answer(&mut self, test: &LeafTest, group: &mut Group) -> Answer;

    /// The same for the test with this number, which no leaf of the file serves.
    fn answer_without_leaf(&mut self, _test: usize) -> Answer {
        Answer::Nothing
    }

    /// Notes that the verdict hangs on a test that it answered with [`Answer::Unread`].
    fn want(&mut self, _test: &LeafTest, _group: &mut Group) {}

    /// Reads what it can for the tests that are wanted, and says whether that was all. It is then asked again.
    fn read(&mut self, _group: &mut Group, _inbox: &mut Inbox) -> bool {
        true
    }
}

pub(crate) enum Answer {
    /// It has nothing to say.
    Nothing,
    /// It can tell more after a read.
    Unread,
    /// By bounds and counts, these rows may pass, and those must.
    Bounded { may: Rows, must: Rows },
    /// It was made for such a test, so what other evidence lacks is not worth telling.
    Probed { may: Rows, must: Rows },
    /// It might have ruled rows out, but for this.
    Lacks(Why),
    /// It is damaged, or could not be read.
    Failed(Why),
    /// What the file stores does not count.
    Overrules { may: Rows, must: Rows },
    /// Some engines do not read what the file stores, so no row is sure to pass.
    NoneIsSure,
}

/// Some of the rows in question. Most answers are of all or none, and cost no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Rows {
    None,
    /// Not all, and not none.
    Some(RowSet),
    All,
}

impl Rows {
    pub(crate) fn all_if(all: bool) -> Self {
        if all { Self::All } else { Self::None }
    }

    /// Those of `rows` that are `in_question`.
    pub(crate) fn among(rows: &RowSet, in_question: &RowSet) -> Self {
        match rows.intersection(in_question) {
            none if none.is_empty() => Self::None,
            all if all == *in_question => Self::All,
            some => Self::Some(some),
        }
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub(crate) fn is_all(&self) -> bool {
        matches!(self, Self::All)
    }

    #[inline]
    pub(crate) fn intersect(&mut self, other: Self) {
        match (&*self, other) {
            (Self::None, _) | (_, Self::All) => {}
            (Self::Some(ours), Self::Some(theirs)) => {
                let both = ours.intersection(&theirs);
                *self = if both.is_empty() { Self::None } else { Self::Some(both) };
            }
            (_, other) => *self = other,
        }
    }

    #[inline]
    pub(crate) fn unite(&mut self, other: Self, in_question: &RowSet) {
        match (&*self, other) {
            (Self::All, _) | (_, Self::None) => {}
            (Self::Some(ours), Self::Some(theirs)) if ours.covers(&theirs) => {}
            (Self::Some(ours), Self::Some(theirs)) => *self = Self::among(&ours.union(&theirs), in_question),
            (_, other) => *self = other,
        }
    }
}
