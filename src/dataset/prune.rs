//! One prune over all the files of a set: first what is read for the whole table, and then each file.

use std::collections::VecDeque;
use std::mem;

use super::file_prunes::{FilePrunes, Task};
use super::folder_columns::StoredFolderColumns;
use super::listing::lane_of;
use super::queue::Queue;
use super::{FileSet, FileVerdicts};
use crate::Result;
use crate::error::ensure;
use crate::footer::FooterRead;
use crate::index::Lookup;
use crate::prune::{EvidenceKind, Request};
use crate::push::{Decoder, Inbox, ReadOptions, Series};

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
    /// The request's constants apply to every file, beside its own. A request with a scope, a sidecar or an index
    /// is refused, since those are of one file.
    pub fn prune_decoder(&self, request: &Request, options: &ReadOptions) -> Result<Decoder<FileVerdicts>> {
        ensure!(!request.is_of_one_file(), InvalidArgument, "a request for many files has the scope or index of one");
        Ok(Decoder::of_series(Prune::new(self, request), lane_of, *options))
    }
}

pub(super) struct Prune {
    files: FilePrunes,
    stage: Stage,
}

enum Stage {
    /// A footer is read if that is the only way to learn what the files store.
    Sample {
        read: Option<(usize, FooterRead)>,
        tries_left: usize,
    },
    Lookup(Box<Lookup>),
    Files(Queue<Task>),
}

impl Prune {
    pub(super) fn new(set: &FileSet, request: &Request) -> Self {
        let tries_left = if request.uses(EvidenceKind::Constants) { MAX_SAMPLES } else { 0 };
        Self { files: FilePrunes::new(set, request), stage: Stage::Sample { read: None, tries_left } }
    }
}

impl Series for Prune {
    type Item = FileVerdicts;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.files.set.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox, results: &mut VecDeque<FileVerdicts>) -> Result<bool> {
        let (set, predicate) = (self.files.set.clone(), self.files.request.predicate.clone());
        loop {
            match &mut self.stage {
                Stage::Sample { read: read @ Some(_), .. } => {
                    if read.take_if(|(file, read)| set.read_footer(*file, read, inbox)).is_none() {
                        return Ok(false);
                    }
                }
                Stage::Sample { read, tries_left } => {
                    match StoredFolderColumns::file_to_sample(&set, &predicate).filter(|_| *tries_left > 0) {
                        Some(file) => {
                            (*read, *tries_left) = (set.start_footer(file).map(|read| (file, read)), *tries_left - 1)
                        }
                        None => self.stage = Stage::Lookup(self.files.plan_lookup().into()),
                    }
                }
                Stage::Lookup(lookup) => {
                    if !lookup.advance(inbox) {
                        return Ok(false);
                    }
                    self.files.use_lookup(mem::take(&mut **lookup));
                    self.stage = Stage::Files(Queue::new(0..set.entries().len()));
                }
                Stage::Files(queue) => {
                    let is_done = queue.step(&mut self.files, inbox)?;
                    results.append(&mut self.files.answers);
                    return Ok(is_done);
                }
            }
        }
    }
}
