//! Makes runs that write one folder take turns.

use std::fs::{File, TryLockError};
use std::time::Duration;
use std::{io, thread};

use super::access::Access;
use super::location::Location;
use super::{CANCEL_POLL, Store};

/// A longer wait is explained to the user.
const PATIENCE: Duration = Duration::from_secs(2);

/// A run's turn at a folder. It ends when this is dropped or the process dies, and leaves no file behind.
#[derive(Debug)]
pub struct Lock {
    folder: Option<File>,
}

impl Lock {
    /// Whether it keeps other runs out. It does not in a bucket, nor on a file system without locks.
    pub fn is_held(&self) -> bool {
        self.folder.is_some()
    }
}

impl Store {
    /// Waits for this run's turn at a local folder, which it makes with `access` if need be.
    ///
    /// A bucket has no locks, and machines that share a disk may not see each other's. So writes still say what they
    /// [expect](super::Expect).
    pub fn lock(&self, folder: &Location, access: &Access) -> io::Result<Lock> {
        let Some(path) = folder.as_local() else { return Ok(Lock { folder: None }) };
        access.make_folders(path)?;
        let file = File::open(path)?;
        for polls in 0.. {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => self.check_cancelled().map_err(io::Error::other)?,
                Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => {
                    return Ok(Lock { folder: None });
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
            if CANCEL_POLL * polls == PATIENCE {
                self.observer().warning(&format!("waiting for another run that is writing {folder}"));
            }
            thread::sleep(CANCEL_POLL);
        }
        self.sweep(path);
        Ok(Lock { folder: Some(file) })
    }
}
