//! Runs a task for each file, as many side by side as there is room for.

use std::iter::Peekable;

use super::listing::source_of;
use crate::push::Inbox;
use crate::{Result, memory};

/// What is done for each file.
pub(super) trait Tasks {
    type Task;

    /// The task of a file, if it needs one.
    fn start(&mut self, file: usize) -> Option<Self::Task>;

    /// Goes as far as the bytes at hand allow, and says whether the task is done.
    fn advance(&mut self, file: usize, task: &mut Self::Task, inbox: &mut Inbox) -> bool;

    /// Whether it holds so many results that the host should take them before more files are started.
    fn is_full(&self) -> bool {
        false
    }
}

/// A step's work and memory follow the tasks in flight, not the size of the dataset.
pub(super) struct Queue<T> {
    waiting: Peekable<Box<dyn Iterator<Item = usize> + Send>>,
    running: Vec<(usize, T)>,
}

impl<T> Queue<T> {
    pub(super) fn new(files: impl Iterator<Item = usize> + Send + 'static) -> Self {
        let files: Box<dyn Iterator<Item = usize> + Send> = Box::new(files);
        Self { waiting: files.peekable(), running: Vec::new() }
    }

    /// Takes one step, and says whether every file is done. Running tasks have first call on the room.
    pub(super) fn step(&mut self, tasks: &mut impl Tasks<Task = T>, inbox: &mut Inbox) -> Result<bool> {
        self.running
            .retain_mut(|(file, task)| inbox.is_waiting_for(source_of(*file)) || !tasks.advance(*file, task, inbox));
        while inbox.has_room()
            && !tasks.is_full()
            && let Some(file) = self.waiting.next()
        {
            if let Some(mut task) = tasks.start(file)
                && !tasks.advance(file, &mut task, inbox)
            {
                memory::push(&mut self.running, (file, task))?;
            }
        }
        Ok(self.running.is_empty() && self.waiting.peek().is_none())
    }
}
