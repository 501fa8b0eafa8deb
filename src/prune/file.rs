//! The prune of one file: its row groups side by side, as many as there is room for.

use std::mem;

use super::group::GroupPrune;
use super::weighing::Witness;
use super::{Reason, Request, Verdict, Verdicts};
use crate::evidence::{
    BloomFilters, Evidence, EvidenceKind, FileConstants, Group, PageIndex, PlacedTests, SidecarIndex, Statistics,
};
use crate::footer::Footer;
use crate::index::Sidecar;
use crate::predicate::{Constants, Stored};
use crate::push::Inbox;

/// What a prune knows of its file.
pub(crate) struct Subject {
    /// The file's source. Its sidecar's is the next.
    pub(crate) source: u64,
    pub(crate) footer: Footer,
    pub(crate) tests: PlacedTests,
    pub(crate) constants: Constants,
    pub(crate) sidecar: Option<Sidecar>,
}

pub(crate) struct FilePrune {
    subject: Subject,
    constants: Option<FileConstants>,
    /// One for each row group that has been started.
    verdicts: Vec<Option<Verdict>>,
    running: Vec<GroupPrune>,
    warnings: Vec<String>,
}

impl FilePrune {
    pub(crate) fn new(subject: Subject, request: &Request, warnings: Vec<String>) -> Self {
        let stored = Stored::Schema(subject.footer.schema());
        let constants = FileConstants::new(&subject.constants, &request.predicate, stored);
        Self { subject, constants, verdicts: Vec::new(), running: Vec::new(), warnings }
    }

    /// Goes as far as the bytes at hand allow. It gives the verdicts once.
    pub(crate) fn advance(&mut self, request: &Request, inbox: &mut Inbox) -> Option<Verdicts> {
        for prune in mem::take(&mut self.running) {
            self.advance_group(prune, request, inbox);
        }
        let footer = self.subject.footer.clone();
        while inbox.has_room()
            && let Ok(group) = footer.row_group(self.verdicts.len())
        {
            let rows = group.first_row()..group.first_row() + group.row_count();
            match request.scope(group.index(), rows, Some(&footer)) {
                None => self.verdicts.push(Some(Verdict::skip(Reason::OutOfScope))),
                Some(rows) if rows.is_empty() => self.verdicts.push(Some(Verdict::skip(Reason::NoRows))),
                Some(rows) => {
                    self.verdicts.push(None);
                    let group = Group::new(group.index(), rows, self.subject.tests.clone(), Vec::new());
                    self.advance_group(GroupPrune::new(group, self.witnesses(request)), request, inbox);
                }
            }
        }
        (self.running.is_empty() && self.verdicts.len() == footer.row_group_count()).then(|| self.finish(inbox))
    }

    fn advance_group(&mut self, mut prune: GroupPrune, request: &Request, inbox: &mut Inbox) {
        match prune.advance(&request.predicate.normal_form().logic, self.subject.footer.schema(), inbox) {
            Some(verdict) => {
                self.verdicts[prune.group.index] = Some(verdict);
                self.warnings.append(&mut prune.group.warnings);
            }
            None => self.running.push(prune),
        }
    }

    fn witnesses(&self, request: &Request) -> Vec<Witness> {
        let Subject { source, footer, sidecar, .. } = &self.subject;
        let evidence = |kind| -> Option<Box<dyn Evidence>> {
            Some(match kind {
                EvidenceKind::Constants => Box::new(self.constants.clone()?),
                EvidenceKind::Index => Box::new(SidecarIndex::new(footer.clone(), source + 1, sidecar.clone()?)),
                EvidenceKind::Statistics => Box::new(Statistics(footer.clone())),
                EvidenceKind::BloomFilters => Box::new(BloomFilters::new(footer.clone(), *source, request.is_thrifty)),
                EvidenceKind::PageIndex => Box::new(PageIndex::new(footer.clone(), *source)),
            })
        };
        let kinds = EvidenceKind::ALL.iter().copied().filter(|&kind| request.uses(kind));
        kinds.filter_map(|kind| Some(Witness { kind, evidence: evidence(kind)?, has_read: false })).collect()
    }

    fn finish(&mut self, inbox: &mut Inbox) -> Verdicts {
        inbox.forget(self.subject.source);
        inbox.forget(self.subject.source + 1);
        // The order in which they arose depends on how the bytes arrived.
        self.warnings.sort_unstable();
        self.warnings.dedup();
        Verdicts { row_groups: self.verdicts.drain(..).flatten().collect(), warnings: mem::take(&mut self.warnings) }
    }
}
