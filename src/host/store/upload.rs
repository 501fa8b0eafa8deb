//! An object that is sent in parts while it is written.

use std::io;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use bytes::Bytes;
use object_store::MultipartUpload;

use super::Store;
use super::client::Client;
use super::location::Location;
use super::network::Task;

const MAX_PARTS_IN_FLIGHT: usize = 3;
/// How long a failed or stopped run waits for the store to discard the parts.
const ABORT_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Upload {
    store: Store,
    client: Arc<Client>,
    location: Location,
    /// `None` once it is complete.
    parts: Option<Box<dyn MultipartUpload>>,
    in_flight: std::collections::VecDeque<(Task, mpsc::Receiver<object_store::Result<()>>)>,
}

impl Upload {
    pub(super) fn start(store: &Store, location: &Location) -> io::Result<Self> {
        let parts = store.ask(location, |client, location| async move { client.start_upload(&location).await })?;
        let (client, location) = (store.client(location)?, location.clone());
        Ok(Self { store: store.clone(), client, location, parts: Some(parts), in_flight: Default::default() })
    }

    pub(super) fn send(&mut self, part: Bytes) -> io::Result<()> {
        self.wait_until_in_flight(MAX_PARTS_IN_FLIGHT - 1)?;
        let request = self.parts.as_mut().expect("it is not complete").put_part(part.into());
        let (sender, answer) = mpsc::channel();
        self.in_flight.push_back((self.store.network()?.start(request, sender), answer));
        Ok(())
    }

    pub(super) fn complete(mut self) -> io::Result<()> {
        self.wait_until_in_flight(0)?;
        let mut parts = self.parts.take().expect("it is not complete");
        self.store.ask(&self.location, |client, _| async move {
            let Err(error) = parts.complete().await else { return Ok(()) };
            _ = parts.abort().await;
            Err(client.error(error))
        })
    }

    fn wait_until_in_flight(&mut self, parts: usize) -> io::Result<()> {
        while self.in_flight.len() > parts
            && let Some((_task, answer)) = self.in_flight.pop_front()
        {
            self.store.wait(&answer)?.map_err(|error| self.client.error(error))?;
        }
        Ok(())
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        self.in_flight.clear();
        if let (Some(mut parts), Ok(network)) = (self.parts.take(), self.store.network()) {
            let (sender, answer) = mpsc::channel();
            let _task = network.start(async move { parts.abort().await }, sender);
            _ = answer.recv_timeout(ABORT_TIMEOUT);
        }
    }
}
