//! What is left of a predicate for one row group, once some of its tests have been answered.

use std::ops::Range;
use std::sync::Arc;

use super::{Reason, Verdict};
use crate::footer::FilterStatus;
use crate::predicate::{BoundTest, Logic};
use crate::sbbf::FilterRead;

/// A test that the statistics left open for one chunk, and that a filter may yet rule out.
pub(super) struct Question {
    pub(super) row_group: usize,
    pub(super) leaf: usize,
    pub(super) test: Arc<BoundTest>,
    /// For equality and IN, the values that lie within the chunk's bounds.
    pub(super) points: Range<usize>,
    /// The reading of the chunk's own filter, or why there is none.
    pub(super) filter: Result<FilterRead, FilterStatus>,
    /// What the evidence so far says, if there has been any. A skip is final.
    pub(super) finding: Option<Verdict>,
}

pub(super) enum State {
    Settled(Verdict),
    /// The index of a [`Question`].
    Open(usize),
}

/// In a reduced doubt, every open question can still help to skip the row group.
pub(super) type Doubt = Logic<State>;

/// Replaces each leaf of `logic` with its `state`, and drops whatever no longer matters.
pub(super) fn reduce<T>(logic: &Logic<T>, state: &mut dyn FnMut(&T) -> State) -> Doubt {
    let (parts, is_any) = match logic {
        Logic::Leaf(leaf) => return Logic::Leaf(state(leaf)),
        Logic::All(parts) => (parts, false),
        Logic::Any(parts) => (parts, true),
    };
    let (mut open, mut settled) = (Vec::new(), None);
    for part in parts {
        match reduce(part, state) {
            // One skip decides an AND, and one keep an OR.
            Logic::Leaf(State::Settled(verdict)) if verdict.keeps() == is_any => {
                return Logic::Leaf(State::Settled(verdict));
            }
            Logic::Leaf(State::Settled(verdict)) => settled = Some(verdict.or_more_telling(settled)),
            doubt => open.push(doubt),
        }
    }
    join(open, settled, is_any)
}

fn join(mut open: Vec<Doubt>, settled: Option<Verdict>, is_any: bool) -> Doubt {
    if open.is_empty() {
        let of_no_parts = if is_any { Reason::NeverTrue } else { Reason::MayMatch };
        return Logic::Leaf(State::Settled(settled.unwrap_or(of_no_parts.into())));
    }
    open.extend(settled.map(|verdict| Logic::Leaf(State::Settled(verdict))));
    if is_any { Logic::Any(open) } else { Logic::All(open) }
}

/// Appends the open questions of `doubt`.
pub(super) fn list_open(doubt: &Doubt, questions: &mut Vec<usize>) {
    match doubt {
        Logic::Leaf(State::Open(question)) => questions.push(*question),
        Logic::Leaf(State::Settled(_)) => {}
        Logic::All(parts) | Logic::Any(parts) => {
            for part in parts {
                list_open(part, questions);
            }
        }
    }
}
