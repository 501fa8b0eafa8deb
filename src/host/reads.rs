//! Answers a decoder's ranges with positioned reads: exactly those that it asks for.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use crate::push::{Decoder, Range, Step};

use crate::host::listing::Source;

/// What has been read so far.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Reads {
    pub bytes: u64,
    pub reads: u64,
    /// How many times a decoder had to wait. The reads of one round could all be made side by side.
    pub rounds: u64,
}

impl Reads {
    /// Drives a decoder of one source.
    pub fn run<T>(&mut self, decoder: Decoder<T>, source: &Source) -> crate::Result<T> {
        self.run_over(decoder, |_| Some(source))
    }

    /// Drives a decoder to its end. `source` gives the file for a source's number, once for each round that reads it.
    ///
    /// A round's ranges come sorted by source, so only one file is ever open.
    pub fn run_over<'a, T>(
        &mut self,
        mut decoder: Decoder<T>,
        mut source: impl FnMut(u64) -> Option<&'a Source>,
    ) -> crate::Result<T> {
        loop {
            let ranges = match decoder.decode()? {
                Step::Need(ranges) => ranges,
                Step::Ready(output) => return Ok(output),
                Step::Finished => unreachable!("the loop ends with the result"),
            };
            self.rounds += 1;
            for ranges in ranges.chunk_by(|a, b| a.source == b.source) {
                let file = source(ranges[0].source).ok_or(io::ErrorKind::NotFound.into()).and_then(Source::open);
                for &range in ranges {
                    match file.as_ref().map(|file| self.read(file, range)) {
                        Ok(Ok(bytes)) => decoder.push(range, bytes.into())?,
                        Ok(Err(error)) => decoder.fail(range, error)?,
                        Err(error) => decoder.fail(range, error)?,
                    }
                }
            }
        }
    }

    fn read(&mut self, file: &File, range: Range) -> io::Result<Vec<u8>> {
        let length = usize::try_from(range.length).map_err(io::Error::other)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length)?;
        bytes.resize(length, 0);
        file.read_exact_at(&mut bytes, range.offset)?;
        self.reads += 1;
        self.bytes += range.length;
        Ok(bytes)
    }
}
