//! Reads the footers of some files of a set.

use super::FileSet;
use super::queue::{Queue, Tasks};
use crate::Result;
use crate::error::ensure;
use crate::footer::FooterRead;
use crate::push::{Decoder, Inbox, Job, ReadOptions};

impl FileSet {
    /// A decoder that reads the footers of those of `files` that the set does not have yet.
    ///
    /// A file that cannot be read does not fail it: see [`footer`](Self::footer).
    pub fn footers_decoder(
        &self,
        files: impl IntoIterator<Item = usize>,
        options: &ReadOptions,
    ) -> Result<Decoder<()>> {
        Ok(Decoder::new(ReadFooters::new(self, files, |_| Ok(()))?, *options))
    }
}

/// The reading of footers, and what is made of the set after it.
pub(super) struct ReadFooters<T> {
    files: FileSet,
    queue: Queue<FooterRead>,
    finish: fn(FileSet) -> Result<T>,
}

impl<T> ReadFooters<T> {
    pub(super) fn new(
        set: &FileSet,
        files: impl IntoIterator<Item = usize>,
        finish: fn(FileSet) -> Result<T>,
    ) -> Result<Self> {
        let (mut files, count) = (Vec::from_iter(files), set.entries().len());
        files.sort_unstable();
        files.dedup();
        let last = files.last().copied().filter(|&last| last >= count);
        ensure!(last.is_none(), OutOfRange, "there is no file {}: the listing has {count}", last.unwrap_or_default());
        Ok(Self { files: set.clone(), queue: Queue::new(files.into_iter()), finish })
    }
}

impl<T> Job for ReadFooters<T> {
    type Output = T;

    fn source_size(&self, source: u64) -> Option<u64> {
        self.files.source_size(source)
    }

    fn step(&mut self, inbox: &mut Inbox) -> Result<Option<T>> {
        self.queue.step(&mut self.files, inbox)?.then(|| (self.finish)(self.files.clone())).transpose()
    }
}

impl Tasks for FileSet {
    type Task = FooterRead;

    fn start(&mut self, file: usize) -> Option<FooterRead> {
        self.start_footer(file)
    }

    fn advance(&mut self, file: usize, read: &mut FooterRead, inbox: &mut Inbox) -> bool {
        self.read_footer(file, read, inbox)
    }
}
