//! The prune of one file: first what its indexes have to read for all of it, and then its row groups.

use std::mem;
use std::sync::Arc;

use super::groups::GroupPrunes;
use super::{Request, Subject, Verdicts};
use crate::Result;
use crate::evidence::{EvidenceKind, FileIndex};
use crate::footer::FileTags;
use crate::index::{IndexedFile, Lookup, Sidecar, SidecarRead};
use crate::push::Inbox;

pub(crate) struct FilePrune {
    subject: Subject,
    /// The indexes that have yet to be read for the predicate.
    unread: Vec<IndexedFile>,
    stage: Stage,
}

enum Stage {
    Start(Option<Sidecar>),
    /// With the tags that it has to match.
    SidecarHead(SidecarRead, Option<FileTags>),
    Lookup(Box<Lookup>),
    Groups(Box<GroupPrunes>),
}

impl FilePrune {
    /// A `sidecar` and an `index` are used only along with a footer, which they are checked against.
    pub(crate) fn new(mut subject: Subject, sidecar: Option<Sidecar>, index: Option<&IndexedFile>) -> Self {
        let mut unread = Vec::new();
        match index.zip(subject.outline.footer()).map(|(index, footer)| index.check_footer(footer).map(|()| index)) {
            Some(Ok(index)) => unread.push(index.clone()),
            Some(Err(error)) => subject.ignore_index(&error),
            None => {}
        }
        Self { subject, unread, stage: Stage::Start(sidecar) }
    }

    /// Goes as far as the bytes at hand allow. It gives the verdicts once.
    pub(crate) fn advance(&mut self, request: &Request, inbox: &mut Inbox) -> Option<Verdicts> {
        loop {
            self.stage = match &mut self.stage {
                Stage::Start(sidecar) => match sidecar.take().filter(|_| self.may_use_an_index(request, inbox)) {
                    Some(Sidecar { size, file_tags }) => {
                        let tags = file_tags.filter(|_| !request.ignores_tags);
                        Stage::SidecarHead(SidecarRead::new(self.subject.source + 1, size), tags)
                    }
                    None => self.start_lookup(request, inbox),
                },
                Stage::SidecarHead(read, tags) => {
                    match open_sidecar(read, tags.as_ref(), &self.subject, inbox) {
                        Ok(file) => self.unread.push(file?),
                        Err(error) => self.subject.ignore_index(&error),
                    }
                    self.start_lookup(request, inbox)
                }
                Stage::Lookup(lookup) => {
                    let lookup = Arc::new(lookup.advance(inbox).then(|| mem::take(&mut **lookup))?);
                    self.subject
                        .indexes
                        .extend(self.unread.drain(..).map(|file| FileIndex::Usable(file, lookup.clone())));
                    self.start_groups(request)
                }
                Stage::Groups(groups) => {
                    let verdicts = groups.advance(request, inbox)?;
                    inbox.forget(self.subject.source);
                    inbox.forget(self.subject.source + 1);
                    return Some(verdicts);
                }
            };
        }
    }

    /// Statistics do not spare a sidecar's head its read, since it tells whether they are right.
    fn may_use_an_index(&self, request: &Request, inbox: &mut Inbox) -> bool {
        request.uses(EvidenceKind::Index) && self.is_in_doubt(&[EvidenceKind::Constants], request, inbox)
    }

    fn start_lookup(&mut self, request: &Request, inbox: &mut Inbox) -> Stage {
        let mut lookup = Box::<Lookup>::default();
        let free = [EvidenceKind::Constants, EvidenceKind::Statistics];
        if self.unread.is_empty() {
            return self.start_groups(request);
        } else if request.uses(EvidenceKind::Index) && self.is_in_doubt(&free, request, inbox) {
            lookup.ask(&self.unread, self.subject.tests.iter().flatten());
        }
        Stage::Lookup(lookup)
    }

    fn start_groups(&self, request: &Request) -> Stage {
        Stage::Groups(GroupPrunes::new(self.subject.clone(), request).into())
    }

    /// Whether these `kinds` of evidence, which read nothing, leave any row in doubt.
    fn is_in_doubt(&self, kinds: &[EvidenceKind], request: &Request, inbox: &mut Inbox) -> bool {
        let request = request.clone().evidence(kinds.iter().copied().filter(|&kind| request.uses(kind)));
        let mut subject = self.subject.clone();
        subject.indexes.extend(self.unread.iter().map(|file| FileIndex::Usable(file.clone(), Arc::default())));
        let verdicts = GroupPrunes::new(subject, &request).advance(&request, inbox);
        verdicts.is_none_or(|verdicts| verdicts.kept().next().is_some())
    }
}

fn open_sidecar(
    read: &mut SidecarRead,
    tags: Option<&FileTags>,
    subject: &Subject,
    inbox: &mut Inbox,
) -> Result<Option<IndexedFile>> {
    let footer = subject.outline.footer().expect("a sidecar comes with a footer");
    read.advance(inbox)?.map(|index| index.file(footer.file_size(), Some(footer), tags)).transpose()
}
