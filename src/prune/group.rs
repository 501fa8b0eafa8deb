//! The prune of one row group: weigh, read what could still change the finding, and weigh again.

use super::Verdict;
use super::finding::Finding;
use super::weighing::{Witness, weigh};
use crate::evidence::{Group, Rows};
use crate::footer::Schema;
use crate::predicate::Logic;
use crate::push::Inbox;
use crate::rows::RowSet;

pub(super) struct GroupPrune {
    pub(super) group: Group,
    witnesses: Vec<Witness>,
    /// The place of the witness that is reading.
    reading: Option<usize>,
}

impl GroupPrune {
    pub(super) fn new(group: Group, witnesses: Vec<Witness>) -> Self {
        Self { group, witnesses, reading: None }
    }

    /// Goes as far as the bytes at hand allow. Nothing is held for each test in between.
    pub(super) fn advance(&mut self, logic: &Logic, schema: &Schema, inbox: &mut Inbox) -> Option<Verdict> {
        loop {
            if let Some(witness) = self.reading.map(|place| &mut self.witnesses[place]) {
                if !witness.evidence.read(&mut self.group, inbox) {
                    return None;
                }
                witness.has_read = true;
            }
            let (finding, open) = weigh(logic, &mut self.witnesses, &mut self.group);
            let Some(first) = open.iter().map(|open| open.witness).min() else {
                return Some(self.verdict(finding, schema));
            };
            let tests = self.group.tests.clone();
            for test in open.iter().filter(|open| open.witness == first).flat_map(|open| &tests[open.test as usize]) {
                self.witnesses[first as usize].evidence.want(test, &mut self.group);
            }
            self.reading = Some(first as usize);
        }
    }

    fn verdict(&mut self, Finding { may, must, why }: Finding, schema: &Schema) -> Verdict {
        let every_row_matches = match (&may, &must) {
            (Rows::None, _) => false,
            (Rows::Some(may), Rows::Some(must)) => must.covers(may),
            (_, must) => must.is_all(),
        };
        let rows = match may {
            Rows::None => RowSet::EMPTY,
            Rows::Some(rows) => rows,
            Rows::All => std::mem::take(&mut self.group.rows),
        };
        Verdict { reason: why.reason, detail: why.into_detail(schema), rows, every_row_matches }
    }
}
