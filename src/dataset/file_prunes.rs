//! The way of each file through a prune of many: its constants, the table's index, its footer, and its own evidence.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::folder_columns::StoredFolderColumns;
use super::listing::source_of;
use super::queue::Tasks;
use super::{FileAnswer, FileEntry, FileSet, FileVerdicts};
use crate::ErrorKind;
use crate::evidence::FileIndex;
use crate::footer::{FileTags, FooterRead, Schema};
use crate::index::{IndexedFile, Lookup, Sidecar};
use crate::predicate::Constants;
use crate::prune::{EvidenceKind, FilePrune, Outline, Placement, Reason, Request, Subject};
use crate::push::Inbox;

/// Answers that may wait for the host to take them.
const MAX_WAITING_ANSWERS: usize = 4096;
/// A placement is as large as the predicate, so only those of this many schemas are kept.
const MAX_PLACEMENTS: usize = 16;

pub(super) struct FilePrunes {
    pub(super) set: FileSet,
    pub(super) request: Request,
    pub(super) answers: VecDeque<FileVerdicts>,
    stored_folders: StoredFolderColumns,
    /// What has been read of the tables' indexes.
    lookup: Arc<Lookup>,
    /// By the address of each schema, which the set keeps alive.
    placements: HashMap<usize, Placement>,
    /// The files of a folder come together, and share their constants.
    latest_ruling: Option<(Constants, bool)>,
}

pub(super) enum Task {
    /// By constants and the table's index alone.
    Screen(Box<FilePrune>),
    Footer(FooterRead),
    Prune(Box<FilePrune>),
}

impl FilePrunes {
    pub(super) fn new(set: &FileSet, request: &Request) -> Self {
        Self {
            set: set.clone(),
            request: request.clone(),
            answers: VecDeque::new(),
            stored_folders: StoredFolderColumns::default(),
            lookup: Arc::default(),
            placements: HashMap::new(),
            latest_ruling: None,
        }
    }

    /// What has to be read of the tables' indexes, for the files that their constants leave.
    pub(super) fn plan_lookup(&mut self) -> Lookup {
        self.stored_folders = StoredFolderColumns::of(&self.set, &self.request.predicate);
        let (set, mut lookup) = (self.set.clone(), Lookup::default());
        let mut files: Vec<&IndexedFile> = Vec::new();
        for (file, entry) in set.entries().iter().enumerate() {
            if let Some(index) = entry.index()
                && self.request.uses(EvidenceKind::Index)
                && !self.is_ruled_out_by_constants(file)
            {
                files.push(index);
            }
        }
        files.sort_by_key(|file| Arc::as_ptr(file.schema()));
        for files in files.chunk_by(|a, b| Arc::ptr_eq(a.schema(), b.schema())) {
            lookup.ask(files.iter().copied(), self.placement(files[0].schema()).tests.iter().flatten());
        }
        lookup
    }

    pub(super) fn use_lookup(&mut self, lookup: Lookup) {
        self.lookup = Arc::new(lookup);
    }

    /// The task that a file's own evidence calls for, if it calls for one.
    fn examine(&mut self, file: usize) -> Option<Task> {
        let set = self.set.clone();
        let answer = match set.footer(file) {
            Some(Ok(footer)) => return Some(Task::Prune(self.prune_of(file, Outline::Footer(footer.clone())))),
            Some(Err(error)) => FileAnswer::Unreadable(error),
            None if self.needs_footer(file) => {
                return set.start_footer(file).map(Task::Footer).or_else(|| self.examine(file));
            }
            None => FileAnswer::Unexamined,
        };
        self.answers.push_back(FileVerdicts { file, answer });
        None
    }

    /// A sidecar, and an index whose tags are ignored, are checked against the footer.
    fn needs_footer(&self, file: usize) -> bool {
        let entry = &self.set.entries()[file];
        let has_unchecked_index =
            entry.sidecar_size.is_some() || entry.index().is_some_and(IndexedFile::needs_footer_check);
        self.request.needs_footer() || has_unchecked_index && self.request.uses(EvidenceKind::Index)
    }

    fn is_ruled_out_by_constants(&mut self, file: usize) -> bool {
        let own = &self.set.entries()[file].constants;
        if let Some((_, is_ruled_out)) = self.latest_ruling.as_ref().filter(|(latest, _)| latest == own) {
            return *is_ruled_out;
        }
        let is_ruled_out = self.request.uses(EvidenceKind::Constants)
            && self.stored_folders.rule_out(&own.and(&self.request.constants), &self.request.predicate);
        self.latest_ruling = Some((own.clone(), is_ruled_out));
        is_ruled_out
    }

    fn prune_of(&mut self, file: usize, outline: Outline) -> Box<FilePrune> {
        let Placement { tests, warnings } = self.placement(outline.schema());
        let entry = &self.set.entries()[file];
        let (index, sidecar) = match &outline {
            Outline::Footer(footer) => (
                entry.indexed.clone().map(|index| index.and_then(|index| index.check_footer(footer).map(|()| index))),
                entry.sidecar_size.map(|size| Sidecar { size, file_tags: Some(tags_for_sidecar(entry)) }),
            ),
            Outline::Index(index) => (Some(Ok(index.clone())), None),
        };
        let constants = entry.constants.and(&self.request.constants);
        let mut subject = Subject { source: source_of(file), outline, tests, constants, indexes: Vec::new(), warnings };
        match index {
            Some(Ok(index)) => subject.indexes.push(FileIndex::Usable(index, self.lookup.clone())),
            // A file that is newer than the index is ordinary.
            Some(Err(error)) if error.kind() != ErrorKind::OutOfRange => subject.ignore_index(&error),
            _ => {}
        }
        FilePrune::new(subject, sidecar, None).into()
    }

    fn placement(&mut self, schema: &Arc<Schema>) -> Placement {
        let address = Arc::as_ptr(schema).addr();
        if self.placements.len() == MAX_PLACEMENTS && !self.placements.contains_key(&address) {
            self.placements.clear();
        }
        self.placements.entry(address).or_insert_with(|| Placement::new(&self.request.predicate, schema)).clone()
    }
}

/// Once the table's index has seen a file change, its modification time no longer vouches for an older sidecar.
fn tags_for_sidecar(entry: &FileEntry) -> FileTags {
    let has_changed = matches!(&entry.indexed, Some(Err(error)) if error.kind() == ErrorKind::InvalidState);
    let needs_etag = has_changed && entry.tags.etag.is_some();
    FileTags { mtime_ms: entry.tags.mtime_ms.filter(|_| !needs_etag), etag: entry.tags.etag.clone() }
}

impl Tasks for FilePrunes {
    type Task = Task;

    fn start(&mut self, file: usize) -> Option<Task> {
        if matches!(self.set.footer(file), Some(Ok(_))) {
            self.examine(file)
        } else if let Some(index) = self.set.trusted_index(file).cloned() {
            Some(Task::Screen(self.prune_of(file, Outline::Index(index))))
        } else if self.is_ruled_out_by_constants(file) {
            self.answers.push_back(FileVerdicts { file, answer: FileAnswer::RuledOut(Reason::Constants) });
            None
        } else {
            self.examine(file)
        }
    }

    fn advance(&mut self, file: usize, task: &mut Task, inbox: &mut Inbox) -> bool {
        let is_screening = matches!(task, Task::Screen(_));
        match task {
            Task::Footer(read) => {
                if !self.set.read_footer(file, read, inbox) {
                    return false;
                }
            }
            Task::Screen(prune) | Task::Prune(prune) => {
                let Some(verdicts) = prune.advance(&self.request, inbox) else { return false };
                if !(is_screening && verdicts.kept().next().is_some() && self.needs_footer(file)) {
                    self.answers.push_back(FileVerdicts { file, answer: FileAnswer::Verdicts(verdicts) });
                    return true;
                }
            }
        }
        self.examine(file).is_none_or(|next| {
            *task = next;
            self.advance(file, task, inbox)
        })
    }

    fn is_full(&self) -> bool {
        self.answers.len() >= MAX_WAITING_ANSWERS
    }
}
