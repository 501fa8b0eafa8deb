//! The decoder that prunes one file.

use super::{FilePrune, Outline, Placement, Request, Subject, Verdicts};
use crate::Result;
use crate::footer::Footer;
use crate::index::Sidecar;
use crate::predicate::Predicate;
use crate::push::{Decoder, Inbox, Job, ReadOptions};

/// A decoder that tells which row groups of a file cannot match `predicate`. For rows, use a [`Request`].
///
/// The file is source 0, and its sidecar, if it has one, is source 1. Damage and failed reads do not fail the
/// decoder: whatever rested on them is kept, with a warning.
pub fn decoder(
    footer: &Footer,
    predicate: &Predicate,
    sidecar: Option<Sidecar>,
    options: &ReadOptions,
) -> Decoder<Verdicts> {
    let mut request = Request::for_row_groups(predicate);
    request.sidecar = sidecar;
    request.decoder(footer, options)
}

impl Request {
    /// A decoder that tells which rows of a file, which is source 0, may match.
    ///
    /// Damage and failed reads do not fail it: whatever rested on them is kept, with a warning.
    pub fn decoder(&self, footer: &Footer, options: &ReadOptions) -> Decoder<Verdicts> {
        let Placement { tests, warnings } = Placement::new(&self.predicate, footer.schema());
        let (outline, constants) = (Outline::Footer(footer.clone()), self.constants.clone());
        let subject = Subject { source: 0, outline, tests, constants, indexes: Vec::new(), warnings };
        let prune = FilePrune::new(subject, self.sidecar.clone(), self.index.as_ref());
        Decoder::new(PruneJob { request: self.clone(), footer: footer.clone(), prune }, *options)
    }
}

struct PruneJob {
    request: Request,
    footer: Footer,
    prune: FilePrune,
}

impl Job for PruneJob {
    type Output = Verdicts;

    fn source_size(&self, source: u64) -> Option<u64> {
        let in_index = || self.request.index.as_ref()?.source_size(source);
        match source {
            0 => Some(self.footer.file_size()),
            1 => self.request.sidecar.as_ref().map(|sidecar| sidecar.size).or_else(in_index),
            _ => in_index(),
        }
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Verdicts>> {
        self.request.check_scope(&self.footer)?;
        Ok(self.prune.advance(&self.request, inbox))
    }
}
