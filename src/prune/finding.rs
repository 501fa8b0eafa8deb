//! What the evidence says of a part of a predicate, and how parts add up: AND intersects, and OR unites.

use crate::evidence::{Reason, Rows, Why};
use crate::predicate::{Logic, Operator};
use crate::rows::RowSet;

/// Once an OR keeps every row, its other branches can only show that they all match. That is worth this many tries.
const BRANCHES_AFTER_A_KEEP: usize = 16;

/// What the evidence so far says of a predicate, or of a part of one.
pub(super) struct Finding {
    pub(super) may: Rows,
    pub(super) must: Rows,
    pub(super) why: Why,
}

impl Finding {
    pub(super) fn skip(reason: Reason) -> Self {
        Self { may: Rows::None, must: Rows::None, why: reason.into() }
    }

    pub(super) fn keep(why: impl Into<Why>) -> Self {
        Self { may: Rows::All, must: Rows::None, why: why.into() }
    }
}

/// An AND or an OR, while its parts are weighed one by one.
pub(super) struct Join<'a> {
    operator: Operator,
    parts: std::slice::Iter<'a, Logic>,
    part_count: usize,
    so_far: Finding,
    /// How many tests were open before it, and before its latest part.
    open_before: usize,
    open_before_part: usize,
    /// Set once a branch keeps every row for good.
    tries_left: Option<usize>,
}

impl<'a> Join<'a> {
    pub(super) fn new(operator: Operator, parts: &'a [Logic], open: usize) -> Self {
        let so_far = match operator {
            Operator::All | Operator::Screened => Finding { must: Rows::All, ..Finding::keep(Reason::MayMatch) },
            Operator::Any => Finding::skip(Reason::NeverTrue),
            Operator::Readings => Finding { must: Rows::All, ..Finding::skip(Reason::NeverTrue) },
        };
        Self {
            operator,
            parts: parts.iter(),
            part_count: parts.len(),
            so_far,
            open_before: open,
            open_before_part: open,
            tries_left: None,
        }
    }

    /// The next part, unless none of those left could change the finding.
    #[inline]
    pub(super) fn next_part(&mut self) -> Option<&'a Logic> {
        let is_decided = match self.operator {
            Operator::All | Operator::Screened => self.so_far.may.is_none(),
            Operator::Any => {
                let is_costly = matches!(self.parts.as_slice(), [Logic::Join(Operator::Screened, _), ..]);
                self.so_far.must.is_all() || self.tries_left.is_some_and(|tries| tries == 0 || is_costly)
            }
            Operator::Readings => false,
        };
        if is_decided { None } else { self.parts.next() }
    }

    /// The tests of its screen, if they are all `open` and only the part behind them is left.
    #[inline]
    pub(super) fn open_screen<'o, T>(&self, open: &'o [T]) -> Option<&'o [T]> {
        let screen = (self.operator == Operator::Screened && self.parts.len() == 1).then(|| &open[self.open_before..]);
        screen.filter(|screen| screen.len() + 1 == self.part_count)
    }

    /// Takes it that any row may pass the parts of an AND that are left.
    pub(super) fn leave_out_rest(&mut self) {
        (self.parts, self.so_far.must) = ([].iter(), Rows::None);
    }

    /// Takes the finding on a part, after which `open` tests are open. If the parts of an AND each keep rows but none
    /// in common, that is put down to the evidence that `narrowed` them.
    #[inline]
    pub(super) fn add(&mut self, part: Finding, open: usize, rows: &RowSet, narrowed: Reason) {
        let so_far = &mut self.so_far;
        if matches!(self.operator, Operator::All | Operator::Screened) {
            let reason = if part.may.is_none() { part.why.reason } else { narrowed };
            so_far.may.intersect(part.may);
            so_far.must.intersect(part.must);
            if so_far.may.is_none() {
                *so_far = Finding::skip(reason)
            } else {
                so_far.why.update(part.why)
            }
            return;
        }

        let keeps_all_for_good = part.may.is_all() && open == self.open_before_part;
        self.tries_left = self.tries_left.map(|tries| tries.saturating_sub(1));
        self.tries_left = self.tries_left.or(keeps_all_for_good.then_some(BRANCHES_AFTER_A_KEEP));
        self.open_before_part = open;
        match (so_far.may.is_none(), part.may.is_none()) {
            (false, true) => {}
            (true, false) => so_far.why = part.why,
            _ => so_far.why.update(part.why),
        }
        so_far.may.unite(part.may, rows);
        match self.operator {
            Operator::Readings => so_far.must.intersect(part.must),
            _ => so_far.must.unite(part.must, rows),
        }
    }

    /// Its finding. If no read could change that, it takes its tests out of those that are `open`.
    #[inline]
    pub(super) fn finish<T>(self, open: &mut Vec<T>) -> Finding {
        if self.so_far.may.is_none() || self.so_far.must.is_all() || self.tries_left.is_some() {
            open.truncate(self.open_before);
        }
        self.so_far
    }
}
