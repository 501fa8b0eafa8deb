//! The handle that a host drives.

use std::fmt;

use bytes::Bytes;

use super::{Inbox, Range, ReadOptions};
use crate::error::{ensure, error};
use crate::{Error, Result};

/// What one kind of decoder does with the bytes.
pub(crate) trait Job: Send {
    type Output;

    /// The size of a source, or `None` if the job has no such source.
    fn source_size(&self, source: u64) -> Option<u64>;

    /// Goes as far as the bytes at hand allow. `None` means that it has asked `inbox` for more.
    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<Self::Output>>;
}

/// What [`Decoder::decode`] answers.
#[derive(Debug, PartialEq, Eq)]
pub enum Step<T> {
    /// Push or fail these ranges, then decode again. They are sorted, disjoint, and may be read side by side.
    Need(Vec<Range>),
    /// The result. It is given once.
    Ready(T),
    /// The result has been given.
    Finished,
}

/// Produces a `T` from bytes that the host reads for it.
///
/// Call [`decode`](Self::decode), answer the ranges that it needs with [`push`](Self::push) or
/// [`fail`](Self::fail), and repeat; or let [`run`](Self::run) do so. After an error from `decode`, every
/// call gives that error.
pub struct Decoder<T> {
    state: State<T>,
}

enum State<T> {
    Running { job: Box<dyn Job<Output = T>>, inbox: Inbox },
    Finished,
    Failed(Error),
}

impl<T> Decoder<T> {
    pub(crate) fn new(job: impl Job<Output = T> + 'static, options: ReadOptions) -> Self {
        Self { state: State::Running { job: Box::new(job), inbox: Inbox::new(options) } }
    }

    /// Goes as far as the pushed bytes allow. Asking again before a push gives the same ranges.
    pub fn decode(&mut self) -> Result<Step<T>> {
        let (job, inbox) = match &mut self.state {
            State::Running { job, inbox } => (job, inbox),
            State::Finished => return Ok(Step::Finished),
            State::Failed(error) => return Err(error.clone()),
        };
        while !inbox.is_waiting() {
            match inbox.step(|inbox| job.step(inbox)) {
                Ok(None) => assert!(inbox.is_waiting(), "a job that is not done asks for something"),
                Ok(Some(output)) => {
                    self.state = State::Finished;
                    return Ok(Step::Ready(output));
                }
                Err(error) => {
                    self.state = State::Failed(error.clone());
                    return Err(error);
                }
            }
        }
        Ok(Step::Need(inbox.unanswered()))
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

    /// Runs the loop to its end, reading one range at a time. An error or a short read fails that range.
    pub fn run<B: Into<Bytes>, E: fmt::Display>(mut self, mut read: impl FnMut(Range) -> Result<B, E>) -> Result<T> {
        loop {
            let ranges = match self.decode()? {
                Step::Need(ranges) => ranges,
                Step::Ready(output) => return Ok(output),
                Step::Finished => return Err(finished()),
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
        let (job, inbox) = match &mut self.state {
            State::Running { job, inbox } => (job, inbox),
            State::Finished => return Err(finished()),
            State::Failed(error) => return Err(error.clone()),
        };
        let Range { source, offset, length } = range;
        let size = job.source_size(source).ok_or_else(|| error!(OutOfRange, "there is no source {source}"))?;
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
