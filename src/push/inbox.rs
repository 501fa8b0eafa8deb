//! Where a job and its host meet: the bytes that were pushed, and the ranges that are still wanted.

use std::collections::BTreeMap;

use bytes::Bytes;

use super::range_set::{RangeSet, last_at_or_before};
use super::{Range, ReadOptions};
use crate::{Error, Result, memory};

/// What the host said about a range.
struct Answer {
    range: Range,
    content: Result<Bytes>,
    /// An answer to a request lasts one step, which bounds memory. One that the host volunteered lasts until
    /// the job is done with its source.
    requested: bool,
}

/// Answers by source and offset. None lies inside another, so their ends are in order too.
struct Answers(BTreeMap<(u64, u64), Answer>);

impl Answers {
    fn insert(&mut self, answer: Answer) {
        let range = answer.range;
        if self.at(range.source, range.offset).is_some_and(|held| held.range.end() >= range.end()) {
            return;
        }
        while self.0.last_key_value().is_some_and(|(&last, _)| last >= (range.source, range.offset))
            && let Some((&key, inside)) = self.0.range((range.source, range.offset)..(range.source, range.end())).next()
            && inside.range.end() <= range.end()
        {
            self.0.remove(&key);
        }
        self.0.insert((range.source, range.offset), answer);
    }

    /// Of the answers that start at or before `offset`, the one that reaches furthest.
    fn at(&self, source: u64, offset: u64) -> Option<&Answer> {
        last_at_or_before(&self.0, source, offset).map(|(_, answer)| answer)
    }

    fn forget(&mut self, source: u64) {
        let ends = [self.0.first_key_value(), self.0.last_key_value()];
        if ends.iter().flatten().all(|(key, _)| key.0 == source) {
            self.0.clear();
        }
        while let Some((&key, _)) = self.0.range((source, 0)..=(source, u64::MAX)).next() {
            self.0.remove(&key);
        }
    }
}

pub(crate) struct Inbox {
    options: ReadOptions,
    buffers: Answers,
    failures: Answers,
    /// What this round asked for, and the part of it that has no answer yet.
    asked: RangeSet,
    unanswered: RangeSet,
}

/// The job's side.
impl Inbox {
    /// The bytes of `range`: in place if one buffer holds them, else joined by copying.
    ///
    /// If they are not here it gives `None`, and asks the host if the round has room. If the host failed any of
    /// them it gives that error.
    /// Bytes that were asked for are here during the next step only; a job that needs them longer keeps them.
    pub(crate) fn fetch(&mut self, range: Range) -> Result<Option<Bytes>> {
        if let Some(bytes) = self.assemble(range)? {
            return Ok(Some(bytes));
        }
        if let Some(failure) = self.failures.at(range.source, range.end() - 1)
            && failure.range.end() > range.offset
        {
            return failure.content.clone().map(Some);
        }
        if self.has_room() {
            self.asked.insert(range, self.options.request_cost);
        }
        Ok(None)
    }

    /// Whether this round has room for a new read.
    pub(crate) fn has_room(&self) -> bool {
        self.asked.bytes() < self.options.max_bytes_in_flight.max(1)
    }

    pub(crate) fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// Releases what is held for a source that will not be read again.
    pub(crate) fn forget(&mut self, source: u64) {
        self.buffers.forget(source);
        self.failures.forget(source);
    }

    fn assemble(&self, range: Range) -> Result<Option<Bytes>> {
        let mut pieces = Vec::new();
        let mut offset = range.offset;
        while offset < range.end() {
            let Some(held) = self.buffers.at(range.source, offset).filter(|held| held.range.end() > offset) else {
                return Ok(None);
            };
            let end = held.range.end().min(range.end());
            let piece = held
                .content
                .as_ref()
                .map_err(Error::clone)?
                .slice((offset - held.range.offset) as usize..(end - held.range.offset) as usize);
            if piece.len() as u64 == range.length {
                return Ok(Some(piece));
            }
            pieces.push(piece);
            offset = end;
        }
        let mut joined = memory::with_capacity(range.length as usize)?;
        pieces.iter().for_each(|piece| joined.extend_from_slice(piece));
        Ok(Some(joined.into()))
    }
}

/// The decoder's side.
impl Inbox {
    pub(super) fn new(options: ReadOptions) -> Self {
        Self {
            options,
            buffers: Answers(BTreeMap::new()),
            failures: Answers(BTreeMap::new()),
            asked: RangeSet::default(),
            unanswered: RangeSet::default(),
        }
    }

    /// Takes the host's answer for a range that is not empty.
    pub(super) fn receive(&mut self, range: Range, answer: Result<Bytes>) {
        let requested = self.unanswered.remove_if_first(range) || {
            self.unanswered.remove(range);
            self.asked.holds(range)
        };
        let answers = if answer.is_ok() { &mut self.buffers } else { &mut self.failures };
        answers.insert(Answer { range, content: answer, requested });
    }

    pub(super) fn unanswered(&self) -> Vec<Range> {
        self.unanswered.iter().collect()
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty()
    }

    /// Lets a job take one step on the last round's answers, and starts a round with what it asks for.
    pub(super) fn step<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        self.asked = RangeSet::default();
        let outcome = job(self);
        self.buffers.0.retain(|_, buffer| !buffer.requested);
        self.unanswered = self.asked.clone();
        outcome
    }
}
