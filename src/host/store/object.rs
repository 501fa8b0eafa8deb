//! One version of a file.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use object_store::ObjectMeta;

use super::location::Location;
use crate::footer::{FileTags, LocalFile};

/// One version of a file: the one that stood at its location when it was listed. Reads give its bytes or an error.
#[derive(Clone, Debug)]
pub struct Object {
    /// Where it is.
    pub location: Location,
    /// How many bytes it has.
    pub size: u64,
    version: Version,
}

#[derive(Clone, Debug)]
enum Version {
    Local {
        file: LocalFile,
        device: u64,
        settles_at: Option<Instant>,
    },
    Remote {
        tags: FileTags,
        generation: Option<String>,
    },
    /// Its name is never used for other bytes.
    Only,
}

impl Object {
    /// A file that is written once under a name of its own, such as a segment of an index.
    pub fn immutable(location: Location, size: u64) -> Self {
        Self { location, size, version: Version::Only }
    }

    /// The tags to store with what is read from it.
    pub fn tags(&self) -> FileTags {
        match &self.version {
            Version::Local { file, .. } => file.tags(),
            Version::Remote { tags, .. } => tags.clone(),
            Version::Only => FileTags::default(),
        }
    }

    /// When it was written, or the start of 1970 if that is not known.
    pub fn modified(&self) -> SystemTime {
        let millis = self.tags().mtime_ms.and_then(|millis| u64::try_from(millis).ok());
        UNIX_EPOCH + Duration::from_millis(millis.unwrap_or(0))
    }

    /// Whether both are one file, under whatever names.
    pub fn is_same_file(&self, other: &Self) -> bool {
        match (&self.version, &other.version) {
            (Version::Local { file, device, .. }, Version::Local { file: other, device: other_device, .. }) => {
                (file.inode, device) == (other.inode, other_device)
            }
            _ => {
                let bucket =
                    |object: &Self| object.location.origin().map(|at| (at.service, at.url.authority().to_owned()));
                let has_same_key = self.location.key() == other.location.key() && !self.location.key().is_empty();
                self.location == other.location
                    || self.location.is_remote() && has_same_key && bucket(self) == bucket(other)
            }
        }
    }

    pub(super) fn local(location: Location, metadata: &Metadata) -> io::Result<Self> {
        // Opening a pipe would wait for its writer.
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { io::ErrorKind::IsADirectory } else { io::ErrorKind::InvalidInput };
            return Err(io::Error::new(kind, "not a regular file"));
        }
        let file = local_file(metadata);
        let wait = file.settles_in(UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as i64);
        let settles_at = (!wait.is_zero()).then(|| Instant::now() + wait);
        Ok(Self {
            location,
            size: metadata.len(),
            version: Version::Local { file, device: metadata.dev(), settles_at },
        })
    }

    pub(super) fn remote(location: Location, meta: ObjectMeta) -> Self {
        // The client gives the start of 1970 where a server gives no time.
        let mtime_ms = Some(meta.last_modified.timestamp_millis()).filter(|&millis| millis != 0);
        let tags = FileTags { mtime_ms, etag: meta.e_tag };
        Self { location, size: meta.size, version: Version::Remote { tags, generation: meta.version } }
    }

    /// Google's conditional writes name a version by this, and not by the ETag.
    pub(super) fn generation(&self) -> Option<String> {
        if let Version::Remote { generation, .. } = &self.version { generation.clone() } else { None }
    }

    /// Waits until any further change would show in its tags.
    pub(super) fn settle(&self) {
        if let Version::Local { settles_at: Some(time), .. } = self.version {
            thread::sleep(time.saturating_duration_since(Instant::now()));
        }
    }

    pub(super) fn check_size(&self, max_bytes: u64) -> io::Result<()> {
        let too_large = || format!("it has {} bytes, past the limit of {max_bytes}", self.size);
        if self.size <= max_bytes { Ok(()) } else { Err(io::Error::new(io::ErrorKind::FileTooLarge, too_large())) }
    }

    /// Fails unless `metadata` is of this version.
    pub(super) fn check_is(&self, metadata: &Metadata) -> io::Result<()> {
        let is_same_file = !matches!(self.version, Version::Local { file, .. } if file != local_file(metadata));
        if is_same_file && self.size == metadata.len() { Ok(()) } else { Err(changed()) }
    }

    /// Fails unless `other` is of this version, as far as their tags can tell.
    pub(super) fn check_matches(&self, other: &Self) -> io::Result<()> {
        let is_same = self.size == other.size && self.tags().same_version(&other.tags()) != Some(false);
        if is_same { Ok(()) } else { Err(changed()) }
    }
}

pub(super) fn changed() -> io::Error {
    io::Error::new(io::ErrorKind::StaleNetworkFileHandle, "the file changed while it was being read")
}

pub(super) fn conflict() -> io::Error {
    io::Error::new(io::ErrorKind::AlreadyExists, "another writer changed it meanwhile")
}

/// Room for `length` bytes of a file, or an error if there is no memory for them.
pub(super) fn buffer(length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(length).map_err(io::Error::other)?)?;
    Ok(bytes)
}

fn local_file(metadata: &Metadata) -> LocalFile {
    let micros = |seconds: i64, nanos: i64| seconds.saturating_mul(1_000_000).saturating_add(nanos / 1000);
    LocalFile {
        inode: metadata.ino(),
        modified_us: micros(metadata.mtime(), metadata.mtime_nsec()),
        changed_us: micros(metadata.ctime(), metadata.ctime_nsec()),
    }
}
