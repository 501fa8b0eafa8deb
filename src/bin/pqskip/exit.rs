//! How a subcommand ends, and the exit status for each way.

use pqskip::host::Failure;

use crate::terminal;

pub(crate) const HELP: &str =
    "Exit status: 0 done; 1 a file could not be read or written, or failed `verify`; 2 a wrong call or predicate.";

/// A subcommand ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    /// It has said which files, and why.
    SomeFilesFailed,
}

impl Outcome {
    pub(crate) fn failed_if(failed: bool) -> Self {
        if failed { Self::SomeFilesFailed } else { Self::Done }
    }
}

/// Prints a failure, and gives the status to exit with.
pub(crate) fn status(end: Result<Outcome, Failure>) -> u8 {
    if let Err(failure) = &end {
        terminal::error(failure);
    }
    match end {
        Ok(Outcome::Done) => 0,
        Err(Failure::Usage(_)) => 2,
        Ok(Outcome::SomeFilesFailed) | Err(_) => 1,
    }
}
