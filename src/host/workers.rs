//! What indexing and verifying share: their threads, their progress, and how they tell of one file of many.

use std::fmt::{self, Display};
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::store::Store;
use super::{Failure, Table};
use crate::error::error;

/// Each thread holds some megabytes of pages and keys, so their number bounds the memory.
const MAX_THREADS: usize = 24;
/// Enough that the waits for a network overlap.
const REMOTE_THREADS: usize = 12;
/// The chunks of a smaller file are not worth sharing out.
const SHARED_FILE_BYTES: u64 = 4 << 20;

/// What went wrong with one file, while the others went on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file or folder.
    pub file: String,
    /// What is wrong.
    pub message: String,
}

impl Problem {
    pub(super) fn new(file: impl Display, message: impl Display) -> Self {
        Self { file: file.to_string(), message: message.to_string() }
    }

    /// One for each path that could not be listed.
    pub(super) fn of_listing(table: &Table) -> Vec<Self> {
        table.unlisted().iter().map(|unlisted| Self::new(&unlisted.location, &unlisted.reason)).collect()
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.message)
    }
}

/// glibc holds on to as much as the largest block that it has seen freed. Without this it would give each page's
/// buffers back to the system, and faulting them in again takes a quarter of the time.
pub(super) fn reuse_page_buffers() {
    drop(black_box(Vec::<u8>::with_capacity(16 << 20)));
}

/// Runs `job` on threads of its own, which its parallel iterators use.
pub(super) fn run<T: Send>(table: &Table, job: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
    reuse_page_buffers();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let is_remote = table.roots().iter().any(|root| root.location.is_remote());
    let usual = cores.clamp(if is_remote { REMOTE_THREADS } else { 1 }, MAX_THREADS);
    let threads = std::env::var("RAYON_NUM_THREADS").ok().and_then(|threads| threads.parse().ok()).unwrap_or(usual);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Failure::failed(format_args!("cannot start threads: {error}")))?.install(job)
}

/// Counts the bytes of the files that have been dealt with.
pub(super) struct Progress<'a> {
    store: &'a Store,
    doing: &'static str,
    done: AtomicU64,
    total: u64,
}

impl<'a> Progress<'a> {
    pub(super) fn new(store: &'a Store, doing: &'static str, total: u64) -> Self {
        store.observer().progress(doing, 0, total);
        Self { store, doing, done: AtomicU64::new(0), total }
    }

    /// The share of a file of `size` bytes. What is left of it counts as done when it is dropped.
    pub(super) fn share(&self, size: u64) -> Share<'_> {
        Share { progress: self, size, left: AtomicU64::new(size) }
    }

    fn add(&self, bytes: u64) {
        let done = self.done.fetch_add(bytes, Ordering::Relaxed) + bytes;
        self.store.observer().progress(self.doing, done.min(self.total), self.total);
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.store.observer().progress(self.doing, self.total, self.total);
    }
}

/// One file's part of a job.
pub(super) struct Share<'a> {
    progress: &'a Progress<'a>,
    size: u64,
    left: AtomicU64,
}

impl Share<'_> {
    /// Counts `done` of the file's `steps`, and fails if the job is to stop.
    pub(super) fn advance(&self, done: u64, steps: u64) -> crate::Result<()> {
        let bytes = (u128::from(self.size) * u128::from(done) / u128::from(steps.max(done).max(1))) as u64;
        let left = self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes));
        if left.is_ok() {
            self.progress.add(bytes);
        }
        self.progress.store.check_cancelled().map_err(|why| error!(ReadFailed, "{why}"))
    }

    /// Does `work` for each chunk, and gathers what it has to say. The first error stops the rest.
    pub(super) fn each_chunk<Chunk: Sync, T: Send>(
        &self,
        chunks: &[Chunk],
        work: impl Fn(&Chunk) -> crate::Result<Option<T>> + Sync,
    ) -> crate::Result<Vec<T>> {
        if self.size < SHARED_FILE_BYTES {
            chunks.iter().filter_map(|chunk| work(chunk).transpose()).collect()
        } else {
            chunks.par_iter().with_max_len(1).filter_map(|chunk| work(chunk).transpose()).collect()
        }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.progress.add(*self.left.get_mut());
    }
}

/// A number with its noun, as in `1 file` and `2 files`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
