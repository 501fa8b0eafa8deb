//! A prune of a dataset that gives all its answers at once.

use std::collections::VecDeque;

use super::prune::Prune;
use super::{Dataset, FileAnswer, FileVerdicts};
use crate::predicate::Predicate;
use crate::prune::{Request, Verdicts};
use crate::push::{Decoder, Inbox, Job, ReadOptions, Series};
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
    /// side, so they share their rounds. For rows, prune the [`file_set`](Self::file_set).
    ///
    /// It gives one answer for each file, which is that of [`prune::decoder`](crate::prune::decoder). An
    /// unreadable file has its error instead, and has to be kept whole.
    pub fn prune_decoder(
        &self,
        predicate: &Predicate,
        sidecars: SidecarCheck,
        options: &ReadOptions,
    ) -> Decoder<Vec<Result<Verdicts>>> {
        let mut request = Request::for_row_groups(predicate);
        request.ignores_tags = sidecars == SidecarCheck::IgnoringTags;
        let prune = Prune::new(self.file_set(), &request);
        Decoder::new(WholePrune { dataset: self.clone(), prune, answers: Vec::new() }, *options)
    }
}

struct WholePrune {
    dataset: Dataset,
    prune: Prune,
    /// By file. Each readable one gets verdicts.
    answers: Vec<Option<Verdicts>>,
}

impl Job for WholePrune {
    type Output = Vec<Result<Verdicts>>;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.prune.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Self::Output>> {
        let (files, mut results) = (self.dataset.files(), VecDeque::new());
        if self.answers.is_empty() {
            self.answers = memory::filled(None, files.len())?;
        }
        loop {
            let (is_done, may_go_on) = (self.prune.step(inbox, &mut results)?, !results.is_empty());
            for FileVerdicts { file, answer } in results.drain(..) {
                if let FileAnswer::Verdicts(verdicts) = answer {
                    self.answers[file] = Some(verdicts);
                }
            }
            if is_done {
                let answers = self.answers.drain(..).zip(files);
                return Ok(Some(
                    answers
                        .map(|(answer, file)| file.footer().map(|_| answer.expect("the prune is done with it")))
                        .collect(),
                ));
            } else if !may_go_on {
                return Ok(None);
            }
        }
    }
}
