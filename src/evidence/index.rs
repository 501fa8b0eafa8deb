//! pqskip's own index: a table's, or a file's sidecar. It is read for a whole file or table, before any row group.

use std::sync::Arc;

use super::{Answer, Evidence, Group, Reason, Rows, Why};
use crate::Error;
use crate::index::{self, IndexedFile, Lookup};
use crate::predicate::LeafTest;

/// What an index has to say of one file.
#[derive(Clone)]
pub(crate) enum FileIndex {
    /// With what has been read for the predicate.
    Usable(IndexedFile, Arc<Lookup>),
    Ignored(Why),
}

impl FileIndex {
    /// An index that is stale or damaged, or could not be read.
    pub(crate) fn ignored(error: &Error) -> Self {
        Self::Ignored(why_ignored(error))
    }

    pub(crate) fn file(&self) -> Option<&IndexedFile> {
        match self {
            Self::Usable(file, _) => Some(file),
            Self::Ignored(_) => None,
        }
    }
}

impl Evidence for FileIndex {
    fn answer(&mut self, test: &LeafTest, group: &mut Group) -> Answer {
        let (file, lookup) = match self {
            Self::Usable(file, lookup) => (file, lookup),
            Self::Ignored(why) => return Answer::Failed(why.clone()),
        };
        let could_be_indexed = test.bound().is_some_and(|bound| bound.value_set().is_some() || bound.has_text_keys());
        match lookup.answer(file, group.span(), test) {
            index::Answer::Rows(rows) => Answer::Probed { may: Rows::among(&rows, &group.rows), must: Rows::None },
            index::Answer::Unhelpful(what_would_help) if could_be_indexed => {
                Answer::Lacks(Why::of_leaf(Reason::NoFilter, test.leaf, what_would_help))
            }
            index::Answer::Unhelpful(_) => Answer::Nothing,
            index::Answer::Failed(error) => {
                group.warn(format!("the index is ignored: {error}"));
                Answer::Failed(why_ignored(&error))
            }
        }
    }
}

fn why_ignored(error: &Error) -> Why {
    Why::explained(Reason::IndexIgnored.unless_read_failed(error), error)
}
