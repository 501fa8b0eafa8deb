//! Where a job and its host meet: the bytes that were pushed, and the ranges that are still wanted.

use std::ops::RangeInclusive;

use bytes::Bytes;

use super::range_map::RangeMap;
use super::{Range, ReadOptions};
use crate::{Error, Result, memory};

/// Keeping track of a tiny range takes more memory than its bytes do, so their number is bounded too.
const MAX_RANGES_IN_FLIGHT: usize = 1 << 18;

/// The sources that wait for each other, given one of them. What is asked of such a lane in one step is a round.
pub(crate) type LaneOf = fn(u64) -> RangeInclusive<u64>;

/// Bytes that the host pushed.
#[derive(Clone)]
struct Buffer {
    /// Where `bytes` start in their source.
    offset: u64,
    bytes: Bytes,
    /// An answer to a request lasts one step, which bounds memory. One that the host volunteered lasts until
    /// the job is done with its source.
    is_requested: bool,
}

impl Buffer {
    fn slice(&self, offset: u64, end: u64) -> Bytes {
        self.bytes.slice((offset - self.offset) as usize..(end - self.offset) as usize)
    }
}

pub(crate) struct Inbox {
    options: ReadOptions,
    lane_of: LaneOf,
    buffers: RangeMap<Buffer>,
    failures: RangeMap<Error>,
    /// What the rounds under way asked for, and the part of it that has no answer yet.
    asked: RangeMap<()>,
    unanswered: RangeMap<()>,
    /// What the job has asked for during this step.
    wanted: RangeMap<()>,
    has_complete_round: bool,
}

/// The job's side.
impl Inbox {
    /// The bytes of `range`: in place if one buffer holds them, else joined by copying.
    ///
    /// If they are not here it gives `None`, and asks the host if there is room. If the host failed any of
    /// them it gives that error.
    /// Bytes that were asked for are here during the next step only; a job that needs them longer keeps them.
    pub(crate) fn fetch(&mut self, range: Range) -> Result<Option<Bytes>> {
        if let Some(bytes) = self.peek(range)? {
            return Ok(Some(bytes));
        }
        if let Some((_, failure)) = self.failures.last_overlapping(range) {
            return Err(failure.clone());
        }
        if self.has_room() {
            self.wanted.join(range, self.options.request_cost);
        }
        Ok(None)
    }

    /// The bytes of `range` if they are here. It asks the host for nothing.
    pub(crate) fn peek(&self, range: Range) -> Result<Option<Bytes>> {
        let (mut pieces, mut offset) = (Vec::new(), range.offset);
        while offset < range.end() {
            let Some((held, buffer)) = self.buffers.holding(Range { offset, length: 1, ..range }) else {
                return Ok(None);
            };
            let piece = buffer.slice(offset, held.end().min(range.end()));
            if piece.len() as u64 == range.length {
                return Ok(Some(piece));
            }
            offset += piece.len() as u64;
            pieces.push(piece);
        }
        let mut joined = memory::with_capacity(range.length as usize)?;
        pieces.iter().for_each(|piece| joined.extend_from_slice(piece));
        Ok(Some(joined.into()))
    }

    /// Whether there is room for a new read.
    pub(crate) fn has_room(&self) -> bool {
        self.asked.bytes().saturating_add(self.wanted.bytes()) < self.options.max_bytes_in_flight.max(1)
            && self.asked.len() + self.wanted.len() < MAX_RANGES_IN_FLIGHT
    }

    /// Whether the lane of `source` has a round under way. A job leaves such a lane alone until it has not.
    pub(crate) fn is_waiting_for(&self, source: u64) -> bool {
        self.unanswered.has_any_of((self.lane_of)(source))
    }

    pub(crate) fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// Releases what is held for a source that will not be read again.
    pub(crate) fn forget(&mut self, source: u64) {
        self.buffers.remove_source(source);
        self.failures.remove_source(source);
    }
}

/// The decoder's side.
impl Inbox {
    pub(super) fn new(options: ReadOptions, lane_of: LaneOf) -> Self {
        Self {
            options,
            lane_of,
            buffers: RangeMap::default(),
            failures: RangeMap::default(),
            asked: RangeMap::default(),
            unanswered: RangeMap::default(),
            wanted: RangeMap::default(),
            has_complete_round: false,
        }
    }

    /// Takes the host's answer for a range that is not empty.
    pub(super) fn receive(&mut self, range: Range, answer: Result<Bytes>) {
        let was_awaited = self.unanswered.remove(range);
        self.has_complete_round |= was_awaited && !self.is_waiting_for(range.source);
        match answer {
            Ok(_) if self.buffers.holding(range).is_some() => {}
            Ok(bytes) => {
                let is_requested = self.asked.holding(range).is_some();
                self.buffers.insert(range, Buffer { offset: range.offset, bytes, is_requested });
            }
            Err(error) => self.failures.insert(range, error),
        }
    }

    pub(super) fn unanswered(&self) -> Vec<Range> {
        self.unanswered.ranges().collect()
    }

    /// Whether a job can do nothing until the host answers.
    pub(super) fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty() && !self.has_complete_round
    }

    /// Lets a job take one step on the rounds that are complete, and starts new ones with what it asks for.
    pub(super) fn step<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        self.forget_complete_rounds();
        let outcome = job(self);
        self.start_rounds();
        outcome
    }

    // This and the next stay out of line, so that all kinds of decoder share one copy.
    #[inline(never)]
    fn forget_complete_rounds(&mut self) {
        self.has_complete_round = false;
        self.asked.retain(|source, ()| self.unanswered.has_any_of((self.lane_of)(source)));
    }

    #[inline(never)]
    fn start_rounds(&mut self) {
        self.buffers.retain(|source, buffer| !buffer.is_requested || self.asked.has_any_of(source..=source));

        let wanted = std::mem::take(&mut self.wanted);
        if self.asked.is_empty() {
            (self.asked, self.unanswered) = (wanted.clone(), wanted);
        } else {
            for range in wanted.ranges() {
                self.asked.insert(range, ());
                self.unanswered.insert(range, ());
            }
        }
    }
}
