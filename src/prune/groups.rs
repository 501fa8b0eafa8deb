//! Prunes the row groups of one file side by side, as many as there is room for.

use std::mem;

use super::group::GroupPrune;
use super::weighing::Witness;
use super::{Reason, Request, Subject, Verdict, Verdicts};
use crate::evidence::{BloomFilters, Evidence, EvidenceKind, FileConstants, Group, PageIndex, Statistics};
use crate::predicate::Stored;
use crate::push::Inbox;

pub(super) struct GroupPrunes {
    subject: Subject,
    constants: Option<FileConstants>,
    /// One for each row group that has been started, and the row after the last of those.
    verdicts: Vec<Option<Verdict>>,
    next_row: u64,
    running: Vec<GroupPrune>,
}

impl GroupPrunes {
    pub(super) fn new(subject: Subject, request: &Request) -> Self {
        let stored = Stored::Schema(subject.outline.schema());
        let constants = FileConstants::new(&subject.constants, &request.predicate, stored);
        Self { subject, constants, verdicts: Vec::new(), next_row: 0, running: Vec::new() }
    }

    /// Goes as far as the bytes at hand allow. It gives the verdicts once.
    pub(super) fn advance(&mut self, request: &Request, inbox: &mut Inbox) -> Option<Verdicts> {
        let mut running = mem::take(&mut self.running);
        running.retain_mut(|prune| !self.advance_group(prune, request, inbox));
        self.running = running;
        while let Some(rows) = self.subject.outline.rows_of(self.verdicts.len(), self.next_row) {
            if !self.running.is_empty() && !inbox.has_room() {
                return None;
            }
            let index = self.verdicts.len();
            self.next_row = rows.end;
            match request.scope(index, rows, self.subject.outline.footer()) {
                None => self.verdicts.push(Some(Verdict::skip(Reason::OutOfScope))),
                Some(rows) if rows.is_empty() => self.verdicts.push(Some(Verdict::skip(Reason::NoRows))),
                Some(rows) => {
                    self.verdicts.push(None);
                    let indexes = self.subject.indexes.iter().filter_map(|index| index.file()).cloned().collect();
                    let group = Group::new(self.subject.source, index, rows, self.subject.tests.clone(), indexes);
                    let mut prune = GroupPrune::new(group, self.witnesses(request));
                    if !self.advance_group(&mut prune, request, inbox) {
                        self.running.push(prune);
                    }
                }
            }
        }
        self.running.is_empty().then(|| self.finish())
    }

    /// Says whether it has its verdict.
    fn advance_group(&mut self, prune: &mut GroupPrune, request: &Request, inbox: &mut Inbox) -> bool {
        let logic = &request.predicate.normal_form().logic;
        let Some(verdict) = prune.advance(logic, self.subject.outline.schema(), inbox) else { return false };
        self.verdicts[prune.group.index] = Some(verdict);
        self.subject.warnings.extend(prune.group.take_warnings());
        true
    }

    fn witnesses(&self, request: &Request) -> Vec<Witness> {
        let (source, footer) = (self.subject.source, || self.subject.outline.footer().cloned());
        let mut witnesses = Vec::new();
        for &kind in EvidenceKind::ALL.iter().filter(|&&kind| request.uses(kind)) {
            let mut add = |evidence: Box<dyn Evidence>| witnesses.push(Witness { kind, evidence, has_read: false });
            match (kind, footer()) {
                (EvidenceKind::Constants, _) => self.constants.iter().for_each(|them| add(Box::new(them.clone()))),
                (EvidenceKind::Index, _) => self.subject.indexes.iter().for_each(|index| add(Box::new(index.clone()))),
                (_, None) => {}
                (EvidenceKind::Statistics, Some(footer)) => add(Box::new(Statistics(footer))),
                (EvidenceKind::BloomFilters, Some(footer)) => {
                    add(Box::new(BloomFilters::new(footer, request.is_thrifty)));
                }
                (EvidenceKind::PageIndex, Some(footer)) => add(Box::new(PageIndex::new(footer, source))),
            }
        }
        witnesses
    }

    fn finish(&mut self) -> Verdicts {
        let mut warnings = mem::take(&mut self.subject.warnings);
        // The order in which they arose depends on how the bytes arrived.
        warnings.sort_unstable();
        warnings.dedup();
        Verdicts { row_groups: self.verdicts.drain(..).flatten().collect(), warnings }
    }
}
