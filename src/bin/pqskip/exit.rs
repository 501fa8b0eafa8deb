//! How a subcommand ends, and the exit status for each way.

use std::fmt::Display;
use std::process::ExitCode;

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

/// A subcommand stopped early.
#[derive(Debug)]
pub(crate) enum Failure {
    /// A wrong call or predicate.
    Usage(String),
    Failed(String),
}

impl Failure {
    pub(crate) fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }
}

/// Prints a failure, and gives the status to exit with.
pub(crate) fn status(end: Result<Outcome, Failure>) -> ExitCode {
    if let Err(Failure::Usage(message) | Failure::Failed(message)) = &end {
        terminal::error(message);
    }
    ExitCode::from(match end {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::SomeFilesFailed) | Err(Failure::Failed(_)) => 1,
        Err(Failure::Usage(_)) => 2,
    })
}
