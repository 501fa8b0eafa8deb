//! Answers a decoder's ranges: exactly those that it asks for, side by side.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, mpsc};

use bytes::Bytes;
use futures::FutureExt;
use rayon::prelude::*;

use super::Store;
use super::network::Task;
use super::object::Object;
use super::reader::{open_local, read_local};
use crate::push::{Decoder, Range, Step};
use crate::{Error, ErrorKind, Result};

/// Fewer local files than this are read faster than threads wake up.
const FILES_PER_TASK: usize = 16;

impl Store {
    /// Drives a decoder of one source.
    pub fn run<T>(&self, decoder: Decoder<T>, object: &Object) -> Result<T> {
        self.run_over(decoder, |_| Some(object))
    }

    /// Drives a decoder to its result. `sources` gives the file for a source's number.
    pub fn run_over<T, O: Borrow<Object>>(
        &self,
        decoder: Decoder<T>,
        sources: impl FnMut(u64) -> Option<O>,
    ) -> Result<T> {
        let result = self.stream(decoder, sources).next();
        result.unwrap_or_else(|| Err(Error::new(ErrorKind::InvalidState, "the decoder has finished")))
    }

    /// Drives a decoder that has many results, and gives each when it is ready.
    ///
    /// Each answer is handed over as it arrives, so a slow file holds up no other. Dropping the iterator stops the
    /// reads. After an error, as when the observer stops the work, it ends.
    pub fn stream<T, O: Borrow<Object>, Sources: FnMut(u64) -> Option<O>>(
        &self,
        decoder: Decoder<T>,
        mut sources: Sources,
    ) -> impl Iterator<Item = Result<T>> + use<T, O, Sources> {
        let (sender, answers) = mpsc::channel();
        let in_flight = BTreeMap::new();
        let mut driver =
            Some(Driver { store: self.clone(), decoder, in_flight, sender, answers, answered: 0, rounds: 0 });
        std::iter::from_fn(move || {
            let next = driver.as_mut()?.next(&mut sources).transpose();
            if !matches!(next, Some(Ok(_))) {
                driver = None;
            }
            next
        })
    }
}

type Answer = (Range, io::Result<Bytes>);

struct Driver<T> {
    store: Store,
    decoder: Decoder<T>,
    /// Remote reads, each with the round that it belongs to.
    in_flight: BTreeMap<Range, (u64, Task)>,
    sender: mpsc::Sender<Answer>,
    answers: mpsc::Receiver<Answer>,
    /// The latest round of which a read has been answered. A new read belongs to the next.
    answered: u64,
    rounds: u64,
}

impl<T> Driver<T> {
    fn next<O: Borrow<Object>>(&mut self, sources: &mut impl FnMut(u64) -> Option<O>) -> Result<Option<T>> {
        let interrupted = |why: &dyn std::fmt::Display| Error::new(ErrorKind::ReadFailed, why.to_string());
        loop {
            self.store.check_cancelled().map_err(|why| interrupted(&why))?;
            let mut ranges = match self.decoder.decode()? {
                Step::Need(ranges) => ranges,
                Step::Ready(output) => return Ok(Some(output)),
                Step::Finished => return Ok(None),
            };
            ranges.retain(|range| !self.in_flight.contains_key(range));
            if !self.start(&ranges, sources)? {
                let first = self.store.wait(&self.answers).map_err(|why| interrupted(&why))?;
                self.take(first)?;
            }
            while let Ok(answer) = self.answers.try_recv() {
                self.take(answer)?;
            }
        }
    }

    /// Starts the remote reads and makes the local ones. Says whether that answered any range.
    fn start<O: Borrow<Object>>(
        &mut self,
        ranges: &[Range],
        sources: &mut impl FnMut(u64) -> Option<O>,
    ) -> Result<bool> {
        let round = self.answered + 1;
        if !ranges.is_empty() && round > self.rounds {
            self.rounds = round;
            self.store.count_round();
        }
        let (mut local, mut refused) = (Vec::new(), Vec::new());
        for ranges in ranges.chunk_by(|a, b| a.source == b.source) {
            match sources(ranges[0].source) {
                Some(object) if !object.borrow().location.is_remote() => local.push((ranges, object)),
                Some(object) => {
                    refused.extend(self.request(ranges, object.borrow(), round).err().map(|error| (ranges, Err(error))))
                }
                None => refused.push((ranges, Err(io::ErrorKind::NotFound.into()))),
            }
        }
        if local.is_empty() && refused.is_empty() {
            return Ok(false);
        }
        self.answered = round;
        let local: Vec<(_, &Object)> = local.iter().map(|(ranges, object)| (*ranges, object.borrow())).collect();
        let read: Vec<_> = match local.len() < 2 * FILES_PER_TASK {
            true => local.into_iter().map(read_file).collect(),
            false => local.into_par_iter().with_min_len(FILES_PER_TASK).map(read_file).collect(),
        };
        for (ranges, buffers) in read.into_iter().chain(refused) {
            match buffers {
                Ok(buffers) => ranges.iter().zip(buffers).try_for_each(|(&range, bytes)| self.push(range, bytes))?,
                Err(error) => ranges.iter().try_for_each(|&range| self.decoder.fail(range, &error))?,
            }
        }
        Ok(true)
    }

    fn request(&mut self, ranges: &[Range], object: &Object, round: u64) -> io::Result<()> {
        let (client, object) = (self.store.client(&object.location)?, Arc::new(object.clone()));
        for &range in ranges {
            let (client, object) = (client.clone(), object.clone());
            let read = async move {
                // A read that never answered would hold the decoder up for ever.
                let bytes = AssertUnwindSafe(client.read(&object, range.offset..range.end())).catch_unwind().await;
                (range, bytes.unwrap_or_else(|_| Err(io::Error::other("the request was abandoned"))))
            };
            self.in_flight.insert(range, (round, self.store.network()?.start(read, self.sender.clone())));
        }
        Ok(())
    }

    fn take(&mut self, (range, bytes): Answer) -> Result<()> {
        self.answered = self.answered.max(self.in_flight.remove(&range).map_or(0, |(round, _)| round));
        match bytes {
            Ok(bytes) => self.push(range, bytes),
            Err(error) => self.decoder.fail(range, error),
        }
    }

    fn push(&mut self, range: Range, bytes: Bytes) -> Result<()> {
        self.store.count_read(range.length);
        self.decoder.push(range, bytes)
    }
}

/// A file is open only while its ranges are read, so no limit on open files is reached.
fn read_file<'a>((ranges, object): (&'a [Range], &Object)) -> (&'a [Range], io::Result<Vec<Bytes>>) {
    let spans = ranges.iter().map(|range| range.offset..range.end());
    (ranges, open_local(object).and_then(|file| read_local(&file, object, spans)))
}
