//! Runs tasks side by side, and gives what they make in the order of the tasks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError::{Disconnected, Timeout};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;
use std::thread;
use std::time::Instant;

use crate::host::Failure;

/// How many items a task may make before its turn has come. With the next, this bounds the memory.
const ITEMS_AHEAD: usize = 4;
/// How many tasks for each thread may be done before their turn has come.
const TASKS_AHEAD: usize = 4;
/// Enough for the readers of the most deeply nested schema.
const STACK_BYTES: usize = 16 << 20;

/// Numbered tasks.
pub(super) trait Tasks: Send + Sync + 'static {
    type Item: Send + 'static;

    /// Whether task `number` is to be run. No later one is after a no.
    fn has(&self, number: usize) -> bool;

    fn run(&self, number: usize, outlet: &Outlet<'_, Self::Item>);
}

/// Where a task puts its items.
pub(super) struct Outlet<'a, Item> {
    /// `None` ends the task's items. A task that panics sends none.
    items: SyncSender<Option<Item>>,
    is_closed: &'a AtomicBool,
}

impl<Item> Outlet<'_, Item> {
    /// Waits while the task is too far ahead.
    pub(super) fn send(&self, item: Item) -> Result<(), Failure> {
        self.items.send(Some(item)).map_err(|_| Failure::Cancelled)
    }

    /// An error once no one wants the items.
    pub(super) fn check_open(&self) -> Result<(), Failure> {
        if self.is_closed.load(Ordering::Relaxed) { Err(Failure::Cancelled) } else { Ok(()) }
    }
}

type Items<T> = Receiver<Option<<T as Tasks>::Item>>;

/// Threads at work on some tasks. They stop soon after it is dropped.
pub(super) struct Workers<T: Tasks> {
    shared: Arc<Shared<T>>,
    /// The items of each task that has begun, in order.
    begun: Receiver<Items<T>>,
    current: Option<Items<T>>,
    tasks_done: usize,
    threads_to_start: usize,
}

struct Shared<T: Tasks> {
    tasks: Arc<T>,
    /// The next task's number. `None` after the last.
    next: Mutex<Option<(usize, SyncSender<Items<T>>)>>,
    is_closed: AtomicBool,
}

impl<T: Tasks> Workers<T> {
    /// Starts `first` threads, and one more after each task until there are `most`.
    pub(super) fn start(tasks: Arc<T>, first: usize, most: usize) -> Result<Self, Failure> {
        let (begin, begun) = sync_channel(most * TASKS_AHEAD);
        let next = Mutex::new(tasks.has(0).then_some((0, begin)));
        let shared = Arc::new(Shared { tasks, next, is_closed: AtomicBool::new(false) });
        let mut workers = Self { shared, begun, current: None, tasks_done: 0, threads_to_start: most };
        (0..first).try_for_each(|_| workers.start_thread())?;
        Ok(workers)
    }

    /// The next item, if it comes by `deadline`.
    pub(super) fn poll(&mut self, deadline: Instant) -> Result<Poll<Option<T::Item>>, Failure> {
        let time_left = || deadline.saturating_duration_since(Instant::now());
        loop {
            let items = match &self.current {
                Some(items) => items,
                None => match self.begun.recv_timeout(time_left()) {
                    Ok(items) => self.current.insert(items),
                    Err(Timeout) => return Ok(Poll::Pending),
                    Err(Disconnected) => return Ok(Poll::Ready(None)),
                },
            };
            match items.recv_timeout(time_left()) {
                Ok(Some(item)) => return Ok(Poll::Ready(Some(item))),
                Ok(None) => self.current = None,
                Err(Timeout) => return Ok(Poll::Pending),
                Err(Disconnected) => return Err(Failure::failed("a thread that was reading rows has panicked")),
            }
            self.tasks_done += 1;
            self.start_thread()?;
        }
    }

    pub(super) fn tasks_done(&self) -> usize {
        self.tasks_done
    }

    fn start_thread(&mut self) -> Result<(), Failure> {
        if self.threads_to_start > 0 {
            self.threads_to_start -= 1;
            let shared = self.shared.clone();
            let thread = thread::Builder::new().name("pqskip-find".into()).stack_size(STACK_BYTES);
            thread
                .spawn(move || shared.work())
                .map_err(|error| Failure::failed(format_args!("cannot start a thread: {error}")))?;
        }
        Ok(())
    }
}

impl<T: Tasks> Drop for Workers<T> {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::Relaxed);
    }
}

impl<T: Tasks> Shared<T> {
    fn work(&self) {
        while let Some((number, items)) = self.begin_next() {
            let outlet = Outlet { items, is_closed: &self.is_closed };
            self.tasks.run(number, &outlet);
            _ = outlet.items.send(None);
        }
    }

    fn begin_next(&self) -> Option<(usize, SyncSender<Option<T::Item>>)> {
        let mut next = self.next.lock().unwrap_or_else(PoisonError::into_inner);
        let (number, begin) = next.take().filter(|&(number, _)| self.tasks.has(number))?;
        let (sender, items) = sync_channel(ITEMS_AHEAD);
        begin.send(items).ok()?;
        *next = Some((number + 1, begin)).filter(|&(number, _)| self.tasks.has(number));
        Some((number, sender))
    }
}
