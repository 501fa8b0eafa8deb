//! What a prune of many files says of each.

use crate::Error;
use crate::prune::{Reason, Verdicts};

/// The answer for one file of a [`FileSet`](super::FileSet).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileVerdicts {
    /// The file's place in the listing.
    pub file: usize,
    /// What has to be read of it.
    pub answer: FileAnswer,
}

/// What has to be read of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileAnswer {
    /// What these verdicts keep.
    Verdicts(Verdicts),
    /// Nothing, for this reason. Its footer was not read, so its row groups are not known.
    RuledOut(Reason),
    /// All of it: nothing ruled it out, and the request uses no evidence that calls for its footer.
    Unexamined,
    /// All of it, since its footer is unreadable.
    Unreadable(Error),
}

impl FileAnswer {
    /// Whether any of the file has to be read.
    pub fn keeps(&self) -> bool {
        match self {
            Self::Verdicts(verdicts) => verdicts.kept().next().is_some(),
            Self::RuledOut(_) => false,
            Self::Unexamined | Self::Unreadable(_) => true,
        }
    }
}
