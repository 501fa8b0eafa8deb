//! From evidence to verdicts: statistics first, then the sidecar index, then the file's own filters.
//!
//! Each stage reads only for the row groups that the ones before it left in doubt.

mod audit;
mod doubt;
mod file;
mod filters;
mod plan;
mod sidecar;
mod verdict;

pub use audit::ChunkAudit;
pub(crate) use file::FilePrune;
pub use verdict::{Reason, Verdict, Verdicts};

use crate::Result;
use crate::footer::Footer;
use crate::index::Sidecar;
use crate::predicate::Predicate;
use crate::push::{Decoder, Inbox, Job, ReadOptions};

/// A decoder that tells which row groups of a file cannot match `predicate`.
///
/// The file is source 0, and its sidecar, if it has one, is source 1. Damage and failed reads do not fail the
/// decoder: whatever rested on them is kept, with a warning.
pub fn decoder(
    footer: &Footer,
    predicate: &Predicate,
    sidecar: Option<Sidecar>,
    options: &ReadOptions,
) -> Decoder<Verdicts> {
    let sizes = [Some(footer.file_size()), sidecar.as_ref().map(|sidecar| sidecar.size)];
    Decoder::new(PruneJob { sizes, prune: FilePrune::new(0, footer, predicate, sidecar) }, *options)
}

struct PruneJob {
    sizes: [Option<u64>; 2],
    prune: FilePrune,
}

impl Job for PruneJob {
    type Output = Verdicts;

    fn source_size(&self, source: u64) -> Option<u64> {
        *self.sizes.get(usize::try_from(source).ok()?)?
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Verdicts>> {
        Ok(self.prune.advance(inbox))
    }
}
