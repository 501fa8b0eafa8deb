//! Runs a task: reads its files, and writes its segment.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::file::Feeder;
use super::report::Findings;
use crate::error::error;
use crate::host::store::{Draft, Location, Object, Reader, side_by_side};
use crate::host::workers::Progress;
use crate::host::{DataFile, Table};
use crate::index::{self, SCRATCH_SOURCE, SegmentBuilder, Task, Written};
use crate::push::{Range, Step};
use crate::{Bytes, Error, Result, memory};

/// Why a segment was not written.
pub(super) enum Unwritten {
    /// The library could not make it, as when an input is damaged or cannot be read.
    Refused(Error),
    /// It could not be stored.
    Unstored(io::Error),
}

impl From<Error> for Unwritten {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<io::Error> for Unwritten {
    fn from(error: io::Error) -> Self {
        Self::Unstored(error)
    }
}

/// A segment in the making.
pub(super) struct Segment<'a> {
    table: &'a Table,
    builder: SegmentBuilder,
    scratch: Scratch,
}

/// What became of a task's files.
#[derive(Clone, Copy, Default)]
pub(super) struct Added {
    pub(super) read: usize,
    pub(super) bound_again: usize,
}

impl Added {
    pub(super) fn is_empty(self) -> bool {
        self.read + self.bound_again == 0
    }
}

impl<'a> Segment<'a> {
    /// It will be stored in `folder`.
    pub(super) fn new(table: &'a Table, task: &Task, folder: &Location) -> Result<Self> {
        // The system's folder for temporary files may be in memory.
        let folder = folder.as_local().map_or_else(std::env::temp_dir, PathBuf::from);
        let scratch = Scratch { folder, file: OnceLock::new(), failure: OnceLock::new() };
        Ok(Self { table, builder: SegmentBuilder::new(task)?, scratch })
    }

    pub(super) fn name(&self) -> String {
        self.builder.name()
    }

    /// Reads the task's `files`, holding about `key_bytes` of their keys in memory.
    pub(super) fn add_files(
        &mut self,
        files: &[&DataFile],
        key_bytes: u64,
        findings: &Findings,
        progress: &Progress<'_>,
    ) -> Result<Added, Unwritten> {
        let store = self.table.store();
        // The other threads wait for a spill, or they would fill the memory faster than it empties it.
        let spilling = Mutex::new(());
        let make_room = || {
            let _turn = spilling.lock().unwrap_or_else(PoisonError::into_inner);
            self.builder.spill(key_bytes)?.map_or(Ok(()), |spill| self.scratch.write(&spill.bytes, spill.offset))
        };
        let feeder = Feeder { store, segment: &self.builder, findings, make_room: &make_room };
        let is_stopped = || self.scratch.failure.get().is_some() || store.check_cancelled().is_err();
        let add = |(place, file): (usize, &&DataFile)| {
            let added = (!is_stopped()).then(|| feeder.add(place, file, &progress.share(file.object.size)))?;
            added.map_err(|error| (!is_stopped()).then(|| findings.problem(file, error))).ok()
        };
        let added: Vec<_> = files.par_iter().enumerate().with_max_len(1).filter_map(add).collect();
        store.check_cancelled().map_err(io::Error::other)?;
        let bound_again = added.iter().filter(|&&is_rebound| is_rebound).count();
        self.scratch
            .failure
            .take()
            .map_or(Ok(Added { read: added.len() - bound_again, bound_again }), |error| Err(error.into()))
    }

    /// Writes it to `draft`, which is left to be committed, and gives its size too. `inputs` are the task's.
    pub(super) fn write(&self, inputs: &[(u64, Object)], draft: &mut Draft) -> Result<(index::Report, u64), Unwritten> {
        let store = self.table.store();
        let readers: HashMap<_, _> = inputs.iter().map(|(source, object)| (*source, store.open(object))).collect();
        let is_remote = inputs.iter().any(|(_, object)| object.location.is_remote());
        let read = |range: &Range| self.read(*range, &readers);
        let (mut writer, mut size) = (self.builder.writer(&self.table.read_options())?, 0);
        loop {
            store.check_cancelled().map_err(io::Error::other)?;
            match writer.decode()? {
                Step::Need(ranges) => {
                    let answers =
                        if is_remote { side_by_side(&ranges, read) } else { ranges.iter().map(read).collect() };
                    for (range, answer) in ranges.into_iter().zip(answers) {
                        match answer {
                            Ok(bytes) => writer.push(range, bytes)?,
                            Err(cause) => writer.fail(range, cause)?,
                        }
                    }
                }
                Step::Ready(Written::Bytes(bytes)) => {
                    draft.write_all(&bytes)?;
                    size += bytes.len() as u64;
                }
                Step::Ready(Written::Done(report)) => return Ok((report, size)),
                Step::Finished => return Err(error!(InvalidState, "the segment ended without a report").into()),
            }
        }
    }

    fn read(&self, range: Range, readers: &HashMap<u64, io::Result<Reader>>) -> io::Result<Bytes> {
        match (readers.get(&range.source), self.scratch.file.get()) {
            (Some(Ok(reader)), _) => reader.read(range.offset..range.offset + range.length),
            (Some(Err(error)), _) => Err(io::Error::new(error.kind(), error.to_string())),
            (None, Some(scratch)) if range.source == SCRATCH_SOURCE => {
                let mut bytes = memory::filled(0, range.length as usize).map_err(io::Error::other)?;
                scratch.read_exact_at(&mut bytes, range.offset).map(|()| bytes.into())
            }
            (None, _) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

/// Holds the keys that memory has no room for. It has no name, so only its owner can read it and nothing is left of it.
struct Scratch {
    folder: PathBuf,
    file: OnceLock<File>,
    failure: OnceLock<io::Error>,
}

impl Scratch {
    fn write(&self, bytes: &[u8], offset: u64) -> Result<()> {
        let file = match self.file.get() {
            Some(file) => Ok(file),
            None => tempfile::tempfile_in(&self.folder).map(|new| self.file.get_or_init(|| new)),
        };
        file.and_then(|file| file.write_all_at(bytes, offset)).map_err(|cause| {
            error!(ReadFailed, "cannot write a temporary file: {}", self.failure.get_or_init(|| cause))
        })
    }
}

/// Why an index cannot be written at `location`, and what to do about it.
pub(super) fn cannot_write(location: &Location, error: &io::Error) -> String {
    use io::ErrorKind::{NotADirectory, PermissionDenied, ReadOnlyFilesystem};
    let is_forbidden = matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | NotADirectory);
    let remedy = if is_forbidden { "; name a folder that you can write with --index-dir" } else { "" };
    format!("cannot write {location}: {error}{remedy}")
}
