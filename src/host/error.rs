//! Why a host's work stopped.

use std::fmt::{self, Display};

/// Why a whole job stopped. What goes wrong with one file of many is reported with that file instead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// A wrong call or predicate.
    Usage(String),
    /// Something could not be read or written.
    Failed(String),
    /// The [`Observer`](super::Observer) asked to stop.
    Cancelled,
}

impl Failure {
    /// A wrong call or predicate.
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    /// Something could not be read or written.
    pub fn failed(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Usage(message) | Self::Failed(message) => message,
            Self::Cancelled => "interrupted",
        })
    }
}

impl std::error::Error for Failure {}
