//! What a decoder does with the bytes.

use std::collections::VecDeque;

use super::Inbox;
use crate::Result;

/// Work that has one result.
pub(crate) trait Job: Send {
    type Output;

    /// The size of a source, or `None` if the job has no such source.
    fn source_size(&self, source: u64) -> Option<u64>;

    /// Goes as far as the bytes at hand allow. `None` means that it has asked `inbox` for more.
    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Self::Output>>;
}

/// Work that has a series of results.
pub(crate) trait Series: Send {
    type Item;

    /// The size of a source, or `None` if there is no such source.
    fn source_size(&self, source: u64) -> Option<u64>;

    /// Adds the results that the bytes at hand allow, and says whether those were the last. If not, it has added a
    /// result or is waiting for `inbox`. After a step that added one, there is another before the host is asked.
    fn step(&mut self, inbox: &mut Inbox, results: &mut VecDeque<Self::Item>) -> Result<bool>;
}

/// A job as a series of one.
pub(super) struct Single<J>(pub(super) J);

impl<J: Job> Series for Single<J> {
    type Item = J::Output;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.0.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox, results: &mut VecDeque<J::Output>) -> Result<bool> {
        results.extend(self.0.step(inbox)?);
        Ok(!results.is_empty())
    }
}
