//! One prune over all the files of a dataset.

use std::mem;

use super::Dataset;
use super::listing::{source_of, source_size};
use super::queue::{Queue, Tasks};
use crate::index::Sidecar;
use crate::predicate::Predicate;
use crate::prune::{FilePrune, Verdicts};
use crate::push::{Decoder, Inbox, Job, ReadOptions};
use crate::{Result, memory};

/// What has to match before a sidecar index is believed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SidecarCheck {
    /// The file's size, footer and tags.
    #[default]
    WithTags,
    /// Only its size and footer, for data that was copied along with its indexes.
    IgnoringTags,
}

impl Dataset {
    /// A decoder that tells which row groups of each file cannot match `predicate`. The files are pruned side by
    /// side, so they share their rounds.
    ///
    /// It gives one answer for each file, which is that of [`prune::decoder`](crate::prune::decoder). An
    /// unreadable file has its error instead, and has to be kept whole.
    pub fn prune_decoder(
        &self,
        predicate: &Predicate,
        sidecars: SidecarCheck,
        options: &ReadOptions,
    ) -> Decoder<Vec<Result<Verdicts>>> {
        let files = FilePrunes { dataset: self.clone(), predicate: predicate.clone(), sidecars, answers: Vec::new() };
        Decoder::new(Prune { queue: Queue::new(self.files().len()), files }, *options)
    }
}

struct Prune {
    queue: Queue<FilePrune>,
    files: FilePrunes,
}

struct FilePrunes {
    dataset: Dataset,
    predicate: Predicate,
    sidecars: SidecarCheck,
    /// One for each file that has been started.
    answers: Vec<Option<Result<Verdicts>>>,
}

impl Job for Prune {
    type Output = Vec<Result<Verdicts>>;

    fn source_size(&self, source: u64) -> Option<u64> {
        source_size(source, |file| Some(self.files.dataset.files().get(file)?.entry()))
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Self::Output>> {
        let unstarted = self.files.dataset.files().len() - self.files.answers.len();
        memory::reserve(&mut self.files.answers, unstarted)?;
        Ok(self.queue.step(&mut self.files, inbox)?.then(|| {
            let answers = mem::take(&mut self.files.answers).into_iter();
            answers.map(|answer| answer.expect("the queue is done with every file")).collect()
        }))
    }
}

impl Tasks for FilePrunes {
    type Task = FilePrune;

    fn start(&mut self, index: usize) -> Option<FilePrune> {
        let file = &self.dataset.files()[index];
        self.answers.push(file.footer().err().map(Err));
        let sidecar = file.entry.sidecar_size.map(|size| Sidecar {
            size,
            file_tags: (self.sidecars == SidecarCheck::WithTags).then(|| file.entry.tags.clone()),
        });
        Some(FilePrune::new(source_of(index), file.footer.as_ref().ok()?, &self.predicate, sidecar))
    }

    fn advance(&mut self, file: usize, prune: &mut FilePrune, inbox: &mut Inbox) -> bool {
        self.answers[file] = prune.advance(inbox).map(Ok);
        self.answers[file].is_some()
    }
}
