//! One prune over all the files of a set.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::folder_columns::StoredFolderColumns;
use super::queue::{Queue, Tasks};
use super::{FileAnswer, FileSet, FileVerdicts, Source};
use crate::Result;
use crate::error::ensure;
use crate::footer::{Footer, FooterRead, Schema};
use crate::index::Sidecar;
use crate::predicate::Constants;
use crate::prune::{EvidenceKind, FilePrune, Placement, Reason, Request, Subject};
use crate::push::{Decoder, Inbox, ReadOptions, Series};

/// Answers that may wait for the host to take them.
const MAX_WAITING_ANSWERS: usize = 4096;
/// A placement is as large as the predicate, so only those of this many schemas are kept.
const MAX_PLACEMENTS: usize = 16;
/// Footers to try, in order to learn whether the files store their folders' columns.
const MAX_SAMPLES: usize = 3;

impl FileSet {
    /// A decoder that prunes every file, and gives each one's answer as soon as it has it.
    ///
    /// Each file goes at its own pace: once its ranges have come, [`decode`](Decoder::decode) adds its next ones to
    /// those that are still unanswered. No footer is read of a file that its constants or the index rule out.
    ///
    /// A folder's value rules a file out unread only if no schema at hand has that column too. With none at hand, one
    /// footer is read to tell.
    ///
    /// The request's constants apply to every file, beside its own. A request with a scope or a sidecar is refused,
    /// since those are of one file.
    pub fn prune_decoder(&self, request: &Request, options: &ReadOptions) -> Result<Decoder<FileVerdicts>> {
        ensure!(!request.is_of_one_file(), InvalidArgument, "a request for many files has the scope or index of one");
        Ok(Decoder::of_series(Prune::new(self, request), Source::lane_of, *options))
    }
}

pub(super) struct Prune {
    queue: Queue<Task>,
    files: FilePrunes,
    sample: Option<(usize, FooterRead)>,
    samples_left: usize,
}

struct FilePrunes {
    set: FileSet,
    request: Request,
    /// `None` until the files can be started.
    stored_folders: Option<StoredFolderColumns>,
    /// By the address of each schema, which the set keeps alive.
    placements: HashMap<usize, Placement>,
    /// The files of a folder come together, and share their constants.
    latest_ruling: Option<(Constants, bool)>,
    answers: VecDeque<FileVerdicts>,
}

enum Task {
    Footer(FooterRead),
    Prune(Box<FilePrune>),
}

impl Prune {
    pub(super) fn new(set: &FileSet, request: &Request) -> Self {
        let files = FilePrunes {
            set: set.clone(),
            request: request.clone(),
            stored_folders: None,
            placements: HashMap::new(),
            latest_ruling: None,
            answers: VecDeque::new(),
        };
        let samples_left = if request.uses(EvidenceKind::Constants) { MAX_SAMPLES } else { 0 };
        Self { queue: Queue::new(0..set.entries().len()), files, sample: None, samples_left }
    }

    /// Reads a footer if that is the only way to learn what the files store, and says whether that is over.
    fn sample(&mut self, inbox: &mut Inbox) -> bool {
        let FilePrunes { set, request, .. } = &self.files;
        loop {
            if let Some((file, read)) = &mut self.sample
                && !set.read_footer(*file, read, inbox)
            {
                return false;
            }
            let file = (self.samples_left > 0).then(|| StoredFolderColumns::file_to_sample(set, &request.predicate));
            self.sample = file.flatten().and_then(|file| Some((file, set.start_footer(file)?)));
            if self.sample.is_none() {
                return true;
            }
            self.samples_left -= 1;
        }
    }
}

impl Series for Prune {
    type Item = FileVerdicts;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.files.set.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox, results: &mut VecDeque<FileVerdicts>) -> Result<bool> {
        if self.files.stored_folders.is_none() {
            if !self.sample(inbox) {
                return Ok(false);
            }
            self.files.stored_folders = Some(StoredFolderColumns::of(&self.files.set, &self.files.request.predicate));
        }
        let is_done = self.queue.step(&mut self.files, inbox)?;
        results.append(&mut self.files.answers);
        Ok(is_done)
    }
}

impl Tasks for FilePrunes {
    type Task = Task;

    fn start(&mut self, file: usize) -> Option<Task> {
        let set = self.set.clone();
        let answer = match set.footer(file) {
            Some(Ok(footer)) => return Some(Task::Prune(self.prune_of(file, footer).into())),
            _ if self.is_ruled_out_by_constants(file) => FileAnswer::RuledOut(Reason::Constants),
            Some(Err(error)) => FileAnswer::Unreadable(error),
            None if self.request.needs_footer() || set.entries()[file].sidecar_size.is_some() => {
                return set.start_footer(file).map(Task::Footer).or_else(|| self.start(file));
            }
            None => FileAnswer::Unexamined,
        };
        self.answers.push_back(FileVerdicts { file, answer });
        None
    }

    fn advance(&mut self, file: usize, task: &mut Task, inbox: &mut Inbox) -> bool {
        match task {
            Task::Footer(read) => {
                self.set.read_footer(file, read, inbox)
                    && self.start(file).is_none_or(|next| {
                        *task = next;
                        self.advance(file, task, inbox)
                    })
            }
            Task::Prune(prune) => {
                let Some(verdicts) = prune.advance(&self.request, inbox) else { return false };
                self.answers.push_back(FileVerdicts { file, answer: FileAnswer::Verdicts(verdicts) });
                true
            }
        }
    }

    fn is_full(&self) -> bool {
        self.answers.len() >= MAX_WAITING_ANSWERS
    }
}

impl FilePrunes {
    fn is_ruled_out_by_constants(&mut self, file: usize) -> bool {
        let own = &self.set.entries()[file].constants;
        if let Some((_, is_ruled_out)) = self.latest_ruling.as_ref().filter(|(latest, _)| latest == own) {
            return *is_ruled_out;
        }
        let is_ruled_out = self.request.uses(EvidenceKind::Constants)
            && self
                .stored_folders
                .as_ref()
                .is_some_and(|stored| stored.rule_out(&own.and(&self.request.constants), &self.request.predicate));
        self.latest_ruling = Some((own.clone(), is_ruled_out));
        is_ruled_out
    }

    fn prune_of(&mut self, file: usize, footer: &Footer) -> FilePrune {
        let Placement { tests, warnings } = self.placement(footer.shared_schema());
        let entry = &self.set.entries()[file];
        let file_tags = || (!self.request.ignores_tags).then(|| entry.tags.clone());
        let subject = Subject {
            source: Source::File(file).number(),
            footer: footer.clone(),
            tests,
            constants: entry.constants.and(&self.request.constants),
            sidecar: entry.sidecar_size.map(|size| Sidecar { size, file_tags: file_tags() }),
        };
        FilePrune::new(subject, &self.request, warnings)
    }

    fn placement(&mut self, schema: &Arc<Schema>) -> Placement {
        let address = Arc::as_ptr(schema).addr();
        if self.placements.len() == MAX_PLACEMENTS && !self.placements.contains_key(&address) {
            self.placements.clear();
        }
        self.placements.entry(address).or_insert_with(|| Placement::new(&self.request.predicate, schema)).clone()
    }
}
