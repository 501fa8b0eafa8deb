//! The file that holds the footer cache.

use std::path::Path;
use std::{fmt, io};

use bytes::Bytes;

use crate::dataset::{recognize_cache, starts_as_parquet};
use crate::host::Failure;
use crate::host::store::{Location, Object, Store};
use crate::limits::MAX_CACHE_BYTES;
use crate::stored::{HEAD_BYTES, Recognized};

#[derive(Debug)]
pub(super) struct CacheFile {
    /// As the user gave it.
    name: Location,
    /// With links followed.
    location: Location,
    /// What stood there, and may be replaced.
    pub(super) old: Option<Object>,
    bytes: Option<Bytes>,
}

impl CacheFile {
    /// It will be replaced, so it is refused unless it is missing, empty, or a cache that this release can read.
    pub(super) fn read(path: &Path, store: &Store) -> Result<Self, Failure> {
        let name = Location::parse(path)?;
        let location =
            name.as_local().and_then(|path| path.canonicalize().ok()).map_or_else(|| name.clone(), Location::from);
        let refuse = |why: &dyn fmt::Display| {
            Failure::usage(format_args!("--cache names {name}, which is {why}. It is left as it is"))
        };
        let refuse_error = |error: io::Error| match error.kind() {
            io::ErrorKind::IsADirectory | io::ErrorKind::InvalidInput => refuse(&error),
            _ => refuse(&format_args!("unreadable: {error}")),
        };
        let check = |head: &[u8]| match recognize_cache(head) {
            Recognized::Foreign if starts_as_parquet(head) => Err(refuse(&"a Parquet file")),
            Recognized::Foreign if !head.is_empty() => Err(refuse(&"not a pqskip footer cache")),
            Recognized::Newer => Err(refuse(&"the cache of a newer pqskip")),
            _ => Ok(()),
        };
        // A device is never opened, and someone's large file is not read whole.
        if let Some(object) = store.stat(&location).map_err(refuse_error)?
            && let Ok(head) = store.peek(&object, HEAD_BYTES as u64)
        {
            check(&head)?;
        }
        // Another run may replace it at any time. Either version is whole.
        let (old, bytes) =
            store.get_uncounted(&location, MAX_CACHE_BYTES + HEAD_BYTES as u64).map_err(refuse_error)?.unzip();
        check(bytes.as_deref().unwrap_or_default())?;
        Ok(Self { name, location, old, bytes: bytes.filter(|bytes| !bytes.is_empty()) })
    }

    pub(super) fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    pub(super) fn warn(&self, store: &Store, message: impl fmt::Display) {
        store.observer().warning(&format!("{}: {message}", self.name));
    }

    /// A cache that cannot be written costs the next run speed, and nothing else.
    pub(super) fn replace<'a>(
        &self,
        store: &Store,
        bytes: crate::Result<Vec<u8>>,
        covered: impl Iterator<Item = &'a Object>,
    ) {
        let access = store.access(covered, &self.location);
        let put = |bytes: Vec<u8>| store.put(&self.location, &bytes, &access, self.old.clone().into());
        match bytes.map_err(io::Error::other).and_then(put) {
            // Another run has written it meanwhile.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => self.warn(store, format_args!("cannot write the cache: {error}")),
            Ok(()) => {}
        }
    }
}
