//! One blocking interface to local files and object storage.
//!
//! Errors do not name the file: [`Store::failure`] does that.

mod access;
mod client;
mod draft;
mod driver;
mod local_draft;
mod location;
mod lock;
mod network;
mod object;
mod pages;
mod reader;
mod secrets;
mod upload;
mod walk;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use std::{fmt, fs, io, thread};

use bytes::Bytes;

pub use access::Access;
pub use draft::{Draft, Expect};
pub use location::{Location, text_of};
pub use lock::Lock;
pub use object::Object;
pub use reader::Reader;
pub(crate) use walk::Found;

use self::client::Client;
use self::network::Network;
use super::{Failure, Observer};

/// How often a wait asks the observer whether to stop.
const CANCEL_POLL: Duration = Duration::from_millis(50);
const MAX_WAITING_THREADS: usize = 32;

/// What has been read so far, apart from listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Reads {
    /// How many bytes.
    pub bytes: u64,
    /// In how many ranges.
    pub reads: u64,
    /// How many times the work had to wait. The reads of one round are made side by side.
    pub rounds: u64,
}

/// Reads and writes files wherever they are. It is cheap to clone, and may be shared by threads.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    options: Vec<(String, String)>,
    observer: Arc<dyn Observer>,
    stopped: OnceLock<Failure>,
    network: OnceLock<io::Result<Network>>,
    /// The folders that have been cleared of dead runs' drafts.
    swept: Mutex<HashSet<PathBuf>>,
    bytes: AtomicU64,
    reads: AtomicU64,
    rounds: AtomicU64,
}

impl Store {
    /// `options` are settings of the `object_store` crate, such as `aws_endpoint`. They override the environment's.
    pub fn new(options: Vec<(String, String)>, observer: Arc<dyn Observer>) -> Self {
        let (stopped, network, swept, bytes, reads, rounds) = Default::default();
        Self(Arc::new(Shared { options, observer, stopped, network, swept, bytes, reads, rounds }))
    }

    /// Who hears of the work.
    pub fn observer(&self) -> &dyn Observer {
        &*self.0.observer
    }

    /// Asks the observer whether to stop. Once it has said so, every later call fails too.
    pub fn check_cancelled(&self) -> Result<(), Failure> {
        match self.0.stopped.get() {
            Some(failure) => Err(failure.clone()),
            None => self.observer().check_cancelled().map_err(|failure| self.0.stopped.get_or_init(|| failure).clone()),
        }
    }

    /// An error that names its file, or else the cancellation that caused it.
    pub fn failure(&self, location: &Location, error: impl fmt::Display) -> Failure {
        self.0.stopped.get().cloned().unwrap_or_else(|| Failure::failed(format_args!("{location}: {error}")))
    }

    /// What all threads have read so far.
    pub fn reads(&self) -> Reads {
        let [bytes, reads, rounds] = [&self.0.bytes, &self.0.reads, &self.0.rounds].map(|count| count.load(Relaxed));
        Reads { bytes, reads, rounds }
    }

    /// The file that stands at `location` now, if one does.
    pub fn stat(&self, location: &Location) -> io::Result<Option<Object>> {
        if_found(self.stat_existing(location))
    }

    /// Fails if the file has changed since it was listed.
    pub fn check_unchanged(&self, object: &Object) -> io::Result<()> {
        object.check_matches(&self.stat_existing(&object.location)?)
    }

    /// All of the file that stands at `location` now, if one does. It is an error if it has more than `max_bytes`.
    pub fn get(&self, location: &Location, max_bytes: u64) -> io::Result<Option<(Object, Bytes)>> {
        Ok(self.get_uncounted(location, max_bytes)?.inspect(|(object, _)| {
            self.count_round();
            self.count_read(object.size);
        }))
    }

    /// The files directly in `folder`. A folder that does not exist has none.
    pub fn list(&self, folder: &Location) -> io::Result<Vec<Object>> {
        if folder.is_remote() {
            return self.list_shallow(folder);
        }
        let files = if_found(self.walk(folder, &|_| false, &Vec::new))?.into_iter().flatten();
        Ok(files.filter_map(|found| if let Found::File(file) = found { Some(file) } else { None }).collect())
    }

    /// Removes a file, if it is there.
    pub fn delete(&self, location: &Location) -> io::Result<()> {
        let deleted = match location.as_local() {
            Some(path) => fs::remove_file(path),
            None => self.ask(location, |client, location| async move { client.delete(&location).await }),
        };
        if_found(deleted).map(drop)
    }

    pub(crate) fn stat_existing(&self, location: &Location) -> io::Result<Object> {
        match location.as_local() {
            Some(path) => Object::local(location.clone(), &fs::metadata(path)?),
            None => self.ask(location, |client, location| async move { client.stat(&location).await }),
        }
    }

    pub(crate) fn get_uncounted(&self, location: &Location, max_bytes: u64) -> io::Result<Option<(Object, Bytes)>> {
        if_found(match location.as_local() {
            Some(_) => reader::read_whole(location, max_bytes),
            None => self.ask(location, move |client, location| async move { client.get(&location, max_bytes).await }),
        })
    }

    fn count_read(&self, bytes: u64) {
        self.0.reads.fetch_add(1, Relaxed);
        self.0.bytes.fetch_add(bytes, Relaxed);
    }

    fn count_round(&self) {
        self.0.rounds.fetch_add(1, Relaxed);
    }

    fn network(&self) -> io::Result<&Network> {
        let network = self.0.network.get_or_init(Network::new).as_ref();
        network.map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }

    fn client(&self, location: &Location) -> io::Result<Arc<Client>> {
        self.network()?.client(location.origin().ok_or(io::ErrorKind::InvalidInput)?, &self.0.options)
    }

    /// Makes a request about a remote location, and waits for the answer.
    fn ask<T: Send + 'static, Answer: Future<Output = io::Result<T>> + Send + 'static>(
        &self,
        location: &Location,
        request: impl FnOnce(Arc<Client>, Location) -> Answer,
    ) -> io::Result<T> {
        self.check_cancelled().map_err(io::Error::other)?;
        let (sender, answer) = mpsc::channel();
        let _task = self.network()?.start(request(self.client(location)?, location.clone()), sender);
        self.wait(&answer)?
    }

    /// Waits for the next of `results`, unless the observer stops the work first.
    fn wait<T>(&self, results: &mpsc::Receiver<T>) -> io::Result<T> {
        loop {
            match results.recv_timeout(CANCEL_POLL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.check_cancelled().map_err(io::Error::other)?,
                Err(RecvTimeoutError::Disconnected) => return Err(io::Error::other("the request was abandoned")),
            }
        }
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("reads", &self.reads()).finish_non_exhaustive()
    }
}

/// Does `work` for each item, on enough threads that their waits for a network overlap. Results are in their order.
pub fn side_by_side<Item: Sync, T: Send>(items: &[Item], work: impl Fn(&Item) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        places.map_while(|place| Some((place, work(items.get(place)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // Where no more threads can be started, fewer do the work.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let helpers: Vec<_> = (1..items.len().min(MAX_WAITING_THREADS)).map_while(spawn).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(place, _)| place);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Does both jobs: side by side if they `wait` for a network, and else in turn.
pub(crate) fn both<A: Send, B>(wait: bool, first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| match wait.then(|| thread::Builder::new().spawn_scoped(scope, &first)) {
        Some(Ok(helper)) => {
            let second = second();
            (helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
        }
        _ => (first(), second()),
    })
}

fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}
