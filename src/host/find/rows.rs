//! One reading of a search's rows.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use arrow_array::RecordBatch;

use super::piece::{Piece, Unreadable};
use super::reader::OpenGroup;
use super::scan::{Scan, Stop};
use super::search::Search;
use super::stored::StoredColumn;
use super::workers::{Outlet, Tasks, Workers};
use crate::error::error;
use crate::host::Failure;
use crate::host::workers::reuse_page_buffers;
use crate::limits;

/// A row group's matches are held as a bit for each of its rows.
const MAX_ROW_GROUP_ROWS: u64 = 1 << 31;
/// Threads that wait for an object store need no core.
const REMOTE_THREADS: usize = 32;
/// How long the iterator waits before it asks the observer again whether to stop.
const PATIENCE: Duration = Duration::from_millis(50);

/// What a search has come upon.
#[derive(Debug)]
pub enum Found {
    /// Matching rows: at least one.
    Rows(RecordBatch),
    /// Some or all of this file's rows are missing from the answer.
    Unreadable(Unreadable),
}

/// The rows of a [`Search`]. Reading starts when the first are asked for, and stops when this is dropped.
///
/// As an iterator it gives an error for each unreadable file, and goes on. Any other error is its last item.
pub struct Rows {
    search: Search,
    state: State,
    /// How many of the search's own [`unreadable`](Search::unreadable) files it has given.
    reported: usize,
    last_failed: Option<usize>,
    rows_left: u64,
}

enum State {
    NotStarted,
    Reading(Workers<Reading>),
    Over,
}

impl Search {
    /// Reads the rows, anew each time.
    pub fn rows(&self) -> Rows {
        Rows { search: self.clone(), state: State::NotStarted, reported: 0, last_failed: None, rows_left: self.limit() }
    }
}

impl Rows {
    /// What comes next, or `None` at the end. It waits for at most `patience`.
    pub fn poll(&mut self, patience: Duration) -> Result<Poll<Option<Found>>, Failure> {
        if let Some(file) = self.search.unreadable().get(self.reported) {
            self.reported += 1;
            return Ok(Poll::Ready(Some(Found::Unreadable(file.clone()))));
        }
        let next = self.read(Instant::now() + patience);
        if self.rows_left == 0 || matches!(next, Err(_) | Ok(Poll::Ready(None))) {
            self.state = State::Over;
        }
        let total = self.search.pieces().len();
        let done = if let State::Reading(workers) = &self.state { workers.tasks_done() } else { total };
        if done == total || matches!(next, Ok(Poll::Pending)) {
            self.search.table().store().observer().progress("searching", done as u64, total as u64);
        }
        next
    }

    fn read(&mut self, deadline: Instant) -> Result<Poll<Option<Found>>, Failure> {
        if matches!(self.state, State::NotStarted) {
            self.state = State::Reading(start(&self.search)?);
        }
        let State::Reading(workers) = &mut self.state else { return Ok(Poll::Ready(None)) };
        loop {
            let next = workers.poll(deadline)?;
            // It comes first, since a read that it stopped looks like any failed one.
            self.search.table().store().check_cancelled()?;
            let Poll::Ready(Some((file, item))) = next else { return Ok(next.map(|_| None)) };
            let found = match item {
                Ok(batch) => {
                    let rows = self.rows_left.min(batch.num_rows() as u64);
                    self.rows_left -= rows;
                    Found::Rows(batch.slice(0, rows as usize))
                }
                Err(Stop::Search(failure)) => return Err(failure),
                Err(Stop::File(_)) if self.last_failed.replace(file) == Some(file) => continue,
                Err(Stop::File(error)) => Found::Unreadable(Unreadable::new(&self.search.table().files()[file], error)),
            };
            return Ok(Poll::Ready(Some(found)));
        }
    }
}

impl Iterator for Rows {
    type Item = Result<RecordBatch, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            return match self.poll(PATIENCE) {
                Ok(Poll::Pending) => continue,
                Ok(Poll::Ready(None)) => None,
                Ok(Poll::Ready(Some(Found::Rows(batch)))) => Some(Ok(batch)),
                Ok(Poll::Ready(Some(Found::Unreadable(file)))) => Some(Err(Failure::failed(file))),
                Err(failure) => Some(Err(failure)),
            };
        }
    }
}

fn start(search: &Search) -> Result<Workers<Reading>, Failure> {
    reuse_page_buffers();
    let pieces = search.pieces();
    let threads = if pieces.iter().any(|piece| search.table().files()[piece.file.place].object.location.is_remote()) {
        REMOTE_THREADS
    } else if pieces.len() > 1 {
        thread::available_parallelism().map_or(1, NonZero::get)
    } else {
        1
    };
    let threads = threads.min(pieces.len());
    // The first row groups may be all that a limit needs.
    let at_first = if search.limit() == u64::MAX { threads } else { threads.min(1) };
    Workers::start(Arc::new(Reading { search: search.clone(), sent: AtomicU64::new(0) }), at_first, threads)
}

struct Reading {
    search: Search,
    /// How many rows all threads have found. Those of a row group that has not begun would come after them all.
    sent: AtomicU64,
}

impl Tasks for Reading {
    /// With the place of its file.
    type Item = (usize, Result<RecordBatch, Stop>);

    fn has(&self, number: usize) -> bool {
        number < self.search.pieces().len() && self.sent.load(Ordering::Relaxed) < self.search.limit()
    }

    fn run(&self, number: usize, outlet: &Outlet<'_, Self::Item>) {
        let piece = &self.search.pieces()[number];
        if let Err(stop) = self.read(piece, outlet) {
            _ = outlet.send((piece.file.place, Err(stop)));
        }
    }
}

impl Reading {
    fn read(&self, piece: &Piece, outlet: &Outlet<'_, <Self as Tasks>::Item>) -> Result<(), Stop> {
        let (table, columns) = (self.search.table(), self.search.columns());
        let (file, group) = (&table.files()[piece.file.place], piece.file.footer.row_group(piece.row_group)?);
        limits::check("the number of rows in a row group", group.row_count(), MAX_ROW_GROUP_ROWS)?;
        let check = || outlet.check_open().and_then(|()| table.store().check_cancelled());
        let scan = Scan { columns, sources: columns.sources(piece.file.place, &file.constants), check: &check };
        let reader = table.store().open(&file.object).map_err(|cause| error!(ReadFailed, "{cause}"))?;
        let mut open = OpenGroup { file: reader, group, located: Vec::new() };
        let locate = |columns: &[&StoredColumn]| piece.locate(table, columns);

        let is_whole = piece.rows.row_count() == group.row_count();
        if !is_whole {
            open.located = locate(&[scan.tested(), scan.untested(None)].concat())?;
        }
        let matches = scan.test(&open, &piece.rows, self.search.limit().try_into().unwrap_or(usize::MAX))?;
        let count = matches.rows.count_set_bits() as u64;
        if count == 0 {
            return Ok(());
        } else if is_whole && count < group.row_count() {
            open.located = locate(&scan.untested(Some(&matches)))?;
        }
        scan.emit(&open, &matches, &mut |batch| {
            self.sent.fetch_add(batch.num_rows() as u64, Ordering::Relaxed);
            outlet.send((piece.file.place, Ok(batch)))
        })
    }
}
