//! The handle that a host drives.

use std::collections::VecDeque;
use std::fmt;

use bytes::Bytes;

use super::inbox::LaneOf;
use super::job::Single;
use super::{Inbox, Job, Range, ReadOptions, Series};
use crate::error::{ensure, error};
use crate::{Error, Result};

/// What [`Decoder::decode`] answers.
#[derive(Debug, PartialEq, Eq)]
pub enum Step<T> {
    /// Push or fail these ranges, then decode again. They are sorted, disjoint, and may be read side by side.
    Need(Vec<Range>),
    /// The result, which is given once, or the next of a series.
    Ready(T),
    /// Every result has been given.
    Finished,
}

/// Produces a `T` from bytes that the host reads for it.
///
/// Call [`decode`](Self::decode), answer the ranges that it needs with [`push`](Self::push) or
/// [`fail`](Self::fail), and repeat; or let [`run`](Self::run) do so. After an error from `decode`, every
/// call gives that error.
///
/// Some decoders give a series of results, such as one for each file. Decode those until they are
/// [finished](Step::Finished), or use [`run_each`](Self::run_each).
pub struct Decoder<T> {
    state: State<T>,
    /// Results that the host has yet to take.
    results: VecDeque<T>,
}

enum State<T> {
    Running {
        work: Box<dyn Series<Item = T>>,
        inbox: Box<Inbox>,
        /// Whether the last step gave results, and so may have stopped early.
        may_go_on: bool,
    },
    Finished,
    Failed(Error),
}

impl<T> Decoder<T> {
    pub(crate) fn new(job: impl Job<Output = T> + 'static, options: ReadOptions) -> Self {
        Self::of_series(Single(job), |_| 0..=u64::MAX, options)
    }

    pub(crate) fn of_series(work: impl Series<Item = T> + 'static, lane_of: LaneOf, options: ReadOptions) -> Self {
        let inbox = Box::new(Inbox::new(options, lane_of));
        Self { state: State::Running { work: Box::new(work), inbox, may_go_on: false }, results: VecDeque::new() }
    }

    /// Goes as far as the pushed bytes allow. Asking again before a push gives the same ranges.
    pub fn decode(&mut self) -> Result<Step<T>> {
        loop {
            let (work, inbox, may_go_on) = match (&mut self.state, self.results.pop_front()) {
                (State::Failed(error), _) => return Err(error.clone()),
                (_, Some(result)) => return Ok(Step::Ready(result)),
                (State::Finished, None) => return Ok(Step::Finished),
                (State::Running { work, inbox, may_go_on }, None) => (work, inbox, may_go_on),
            };
            if inbox.is_waiting() && !*may_go_on {
                return Ok(Step::Need(inbox.unanswered()));
            }
            match inbox.step(|inbox| work.step(inbox, &mut self.results)) {
                Ok(true) => self.state = State::Finished,
                Ok(false) => {
                    *may_go_on = !self.results.is_empty();
                    assert!(*may_go_on || inbox.is_waiting(), "work that is not done asks for something");
                }
                Err(error) => self.state = State::Failed(error),
            }
        }
    }

    /// Hands over the bytes of `range`. They may come in advance, larger than asked, or in adjacent pieces.
    ///
    /// They are never written. A refused push changes nothing.
    pub fn push(&mut self, range: Range, bytes: Bytes) -> Result<()> {
        ensure!(
            bytes.len() as u64 == range.length,
            InvalidArgument,
            "{} bytes were pushed for a range of {}",
            bytes.len(),
            range.length
        );
        self.answer(range, Ok(bytes))
    }

    /// Reports that `range` cannot be read. A prune keeps whatever rested on it.
    pub fn fail(&mut self, range: Range, reason: impl fmt::Display) -> Result<()> {
        let failure = error!(ReadFailed, "cannot read {} bytes at offset {}: {reason}", range.length, range.offset);
        self.answer(range, Err(failure))
    }

    /// Runs the loop up to the result, reading one range at a time. An error or a short read fails that range.
    pub fn run<B: Into<Bytes>, E: fmt::Display>(mut self, mut read: impl FnMut(Range) -> Result<B, E>) -> Result<T> {
        self.next_result(&mut read)?.ok_or_else(finished)
    }

    /// As [`run`](Self::run), for a series: it reads only when the next result is asked for. An error ends it.
    pub fn run_each<B: Into<Bytes>, E: fmt::Display>(
        mut self,
        mut read: impl FnMut(Range) -> Result<B, E>,
    ) -> impl Iterator<Item = Result<T>> {
        std::iter::from_fn(move || self.next_result(&mut read).inspect_err(|_| self.stop()).transpose())
    }

    fn stop(&mut self) {
        *self = Self { state: State::Finished, results: VecDeque::new() };
    }

    fn next_result<B: Into<Bytes>, E: fmt::Display>(
        &mut self,
        read: &mut impl FnMut(Range) -> Result<B, E>,
    ) -> Result<Option<T>> {
        loop {
            let ranges = match self.decode()? {
                Step::Need(ranges) => ranges,
                Step::Ready(result) => return Ok(Some(result)),
                Step::Finished => return Ok(None),
            };
            for range in ranges {
                match read(range) {
                    Ok(bytes) => self.push(range, bytes.into()).or_else(|short| self.fail(range, short))?,
                    Err(reason) => self.fail(range, reason)?,
                }
            }
        }
    }

    /// Runs a decoder of one source over the whole of that source.
    pub(crate) fn run_in_memory(mut self, file: Bytes) -> Result<T> {
        self.push(Range { source: 0, offset: 0, length: file.len() as u64 }, file)?;
        self.run(|_| Err::<Bytes, _>("the file is shorter than its footer says"))
    }

    fn answer(&mut self, range: Range, answer: Result<Bytes>) -> Result<()> {
        let (work, inbox) = match &mut self.state {
            State::Running { work, inbox, .. } => (work, inbox),
            State::Finished => return Err(finished()),
            State::Failed(error) => return Err(error.clone()),
        };
        let Range { source, offset, length } = range;
        let size = work.source_size(source).ok_or_else(|| error!(OutOfRange, "there is no source {source}"))?;
        ensure!(
            offset.checked_add(length).is_some_and(|end| end <= size),
            OutOfRange,
            "{length} bytes at offset {offset} lie outside source {source}, which has {size}"
        );
        if length > 0 {
            inbox.receive(range, answer);
        }
        Ok(())
    }
}

fn finished() -> Error {
    error!(InvalidState, "the decoder has finished")
}

impl<T> fmt::Debug for Decoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.state {
            State::Running { inbox, .. } => f.debug_struct("Decoder").field("needs", &inbox.unanswered()).finish(),
            State::Finished => f.write_str("Decoder(finished)"),
            State::Failed(error) => write!(f, "Decoder({error:?})"),
        }
    }
}
