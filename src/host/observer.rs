//! How a running job talks to whoever started it.

use super::Failure;

/// Hears of a job's warnings and progress, on any of its threads, and may stop it.
pub trait Observer: Send + Sync {
    /// Something that a user should hear of. It may quote names from a file, so escape it before printing.
    fn warning(&self, message: &str);

    /// The job is `doing` something, such as "indexing", and has taken `done` of its `total` steps.
    fn progress(&self, _doing: &'static str, _done: u64, _total: u64) {}

    /// Jobs call this between steps, and stop with its error.
    fn check_cancelled(&self) -> Result<(), Failure> {
        Ok(())
    }
}

/// An observer that ignores everything.
#[derive(Clone, Copy, Debug)]
pub struct Quiet;

impl Observer for Quiet {
    fn warning(&self, _: &str) {}
}
