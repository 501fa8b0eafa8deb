//! The threads on which requests run. They start with the first URL, so a local run has none.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use tokio::runtime::{Builder, Runtime};
use tokio::task::AbortHandle;

use super::client::Client;
use super::location::Origin;

/// They sign requests and decrypt answers. The callers' threads do all else.
const MAX_THREADS: usize = 4;

pub(super) struct Network {
    /// It is taken only to be shut down.
    runtime: Option<Runtime>,
    clients: Mutex<HashMap<Arc<Origin>, Arc<Client>>>,
}

/// Work that is under way. Dropping it stops the work.
pub(super) struct Task(AbortHandle);

impl Network {
    pub(super) fn new() -> io::Result<Self> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let runtime = Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
        Ok(Self { runtime: Some(runtime), clients: Mutex::default() })
    }

    pub(super) fn client(&self, origin: &Arc<Origin>, options: &[(String, String)]) -> io::Result<Arc<Client>> {
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if !clients.contains_key(origin) {
            clients.insert(origin.clone(), Client::new(origin, options)?.into());
        }
        Ok(clients[origin].clone())
    }

    /// Starts `work`, whose result goes to `results`.
    pub(super) fn start<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        results: mpsc::Sender<T>,
    ) -> Task {
        let runtime = self.runtime.as_ref().expect("it runs until it is dropped");
        Task(runtime.spawn(async move { _ = results.send(work.await) }).abort_handle())
    }
}

impl Drop for Network {
    /// It does not wait for a name lookup that hangs, and may itself be dropped in async code.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}
