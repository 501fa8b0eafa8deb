//! Puts a predicate's tests to the evidence of one row group.

use super::finding::{Finding, Join};
use crate::evidence::{Answer, Evidence, EvidenceKind, Group, Reason, Rows, Why};
use crate::predicate::{LeafTest, Logic, Unplaced, ValueSet};

/// One kind of evidence, with whether it has made its reads.
pub(super) struct Witness {
    pub(super) kind: EvidenceKind,
    pub(super) evidence: Box<dyn Evidence>,
    pub(super) has_read: bool,
}

/// A test that could still change the finding, if a witness read for it.
#[derive(Clone, Copy)]
pub(super) struct OpenTest {
    pub(super) witness: u32,
    pub(super) test: u32,
}

struct Weighing<'a> {
    tests: &'a [Result<LeafTest, Unplaced>],
    witnesses: &'a mut [Witness],
    group: &'a mut Group,
    /// What is left of the predicate.
    open: Vec<OpenTest>,
    /// The evidence that last ruled out a part of the rows. An AND whose parts have no row in common is put down to it.
    narrowed_by: Reason,
}

/// The finding on a predicate, and the tests that could still change it.
pub(super) fn weigh(logic: &Logic, witnesses: &mut [Witness], group: &mut Group) -> (Finding, Vec<OpenTest>) {
    let tests = group.tests.clone();
    let mut weighing = Weighing { tests: &tests, witnesses, group, open: Vec::new(), narrowed_by: Reason::NeverTrue };
    (weighing.weigh(logic), weighing.open)
}

impl Weighing<'_> {
    /// Walks the logic in a loop, since a host's thread may have little stack.
    fn weigh(&mut self, mut logic: &Logic) -> Finding {
        let mut joins: Vec<Join<'_>> = Vec::new();
        let is_before_reads = !self.witnesses.iter().any(|witness| witness.has_read);
        loop {
            let mut finding = match logic {
                Logic::Test(number) => Some(self.weigh_numbered(*number)),
                Logic::Unknown(reason) => Some(Finding::keep(Why::shared(Reason::PredicateNotUsable, reason))),
                Logic::Join(operator, parts) => {
                    joins.push(Join::new(*operator, parts, self.open.len()));
                    None
                }
            };
            logic = loop {
                let Some(join) = joins.last_mut() else { return finding.expect("the last join left one") };
                if let Some(part) = finding.take() {
                    join.add(part, self.open.len(), &self.group.rows, self.narrowed_by);
                }
                if is_before_reads && join.open_screen(&self.open).is_some_and(|screen| self.probes_every_key(screen)) {
                    join.leave_out_rest();
                }
                if let Some(part) = join.next_part() {
                    break part;
                }
                finding = joins.pop().map(|join| join.finish(&mut self.open));
            };
        }
    }

    /// Whether the reads for a screen will serve the keys behind it, so that those can wait for the next weighing.
    fn probes_every_key(&self, screen: &[OpenTest]) -> bool {
        let values = |open: &OpenTest| self.tests[open.test as usize].as_ref().ok()?.bound()?.value_set();
        !screen.is_empty() && screen.iter().all(|open| values(open).is_some_and(ValueSet::has_only_points))
    }

    fn weigh_numbered(&mut self, number: usize) -> Finding {
        match &self.tests[number] {
            Ok(test) if test.is_never_true() => self.overruling(number).unwrap_or(Finding::skip(Reason::NeverTrue)),
            Ok(test) => self.weigh_test(test),
            Err(unplaced) => self
                .overruling(number)
                .unwrap_or_else(|| Finding::keep(Why::shared(Reason::PredicateNotUsable, &unplaced.reason))),
        }
    }

    fn weigh_test(&mut self, test: &LeafTest) -> Finding {
        let unusable = test.bound().and_then(|bound| bound.why_unusable());
        let why = unusable.map_or(Reason::MayMatch.into(), |why| Why::explained(Reason::PredicateNotUsable, why));
        let mut finding = Finding::keep(why);
        let (mut is_served, mut may_be_sure, mut first_unread) = (false, true, None);
        for (place, witness) in self.witnesses.iter_mut().enumerate() {
            let (may, must) = match witness.evidence.answer(test, self.group) {
                Answer::Nothing => continue,
                Answer::Unread => {
                    first_unread = first_unread.or((!witness.has_read).then_some(place as u32));
                    continue;
                }
                Answer::NoneIsSure => {
                    may_be_sure = false;
                    continue;
                }
                Answer::Lacks(why) => {
                    if !is_served {
                        finding.why.update(why);
                    }
                    continue;
                }
                Answer::Failed(why) => {
                    (finding.why, is_served) = (why, true);
                    continue;
                }
                Answer::Overrules { may, must } => return overruled(witness.kind, may, must),
                Answer::Bounded { may, must } => (may, must),
                Answer::Probed { may, must } => {
                    (finding.why, is_served) = (Reason::MayMatch.into(), true);
                    (may, must)
                }
            };
            if !may.is_all() {
                self.narrowed_by = witness.kind.reason();
            }
            finding.may.intersect(may);
            if finding.may.is_none() {
                return Finding::skip(witness.kind.reason());
            }
            finding.must.unite(must, &self.group.rows);
            if finding.must.is_all() {
                first_unread = None;
                break;
            }
        }
        self.open.extend(first_unread.map(|witness| OpenTest { witness, test: test.number as u32 }));
        finding.must.intersect(if may_be_sure { finding.may.clone() } else { Rows::None });
        finding
    }

    /// The finding on a test that what the file stores cannot pass, or cannot be put to, if that does not count.
    fn overruling(&mut self, test: usize) -> Option<Finding> {
        self.witnesses.iter_mut().find_map(|witness| match witness.evidence.answer_without_leaf(test) {
            Answer::Overrules { may, must } => Some(overruled(witness.kind, may, must)),
            _ => None,
        })
    }
}

fn overruled(kind: EvidenceKind, may: Rows, must: Rows) -> Finding {
    let reason = if may.is_none() { kind.reason() } else { Reason::MayMatch };
    Finding { may, must, why: reason.into() }
}
