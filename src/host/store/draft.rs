//! Writes a file so that the old one or the new one stands, whole, whatever happens meanwhile.

use std::io::{self, Write};
use std::mem;
use std::path::Path;
use std::sync::PoisonError;

use object_store::{PutMode, UpdateVersion};

use super::Store;
use super::access::{Access, folder_of};
use super::local_draft::{self, LocalDraft};
use super::location::Location;
use super::object::{self, Object};
use super::upload::Upload;

/// A larger object is sent in parts of this size. S3 takes 10,000 parts.
const PART_BYTES: usize = 16 << 20;

/// What a write may replace. If something else stands there, it fails with [`io::ErrorKind::AlreadyExists`].
#[derive(Clone, Debug)]
pub enum Expect {
    /// Whatever is there.
    Anything,
    /// Nothing.
    Absent,
    /// Only this version.
    Version(Object),
}

impl From<Option<Object>> for Expect {
    /// Just what was seen there.
    fn from(seen: Option<Object>) -> Self {
        seen.map_or(Self::Absent, Self::Version)
    }
}

/// A file that is being written. Nobody sees it before [`commit`](Self::commit), and dropping it discards it.
pub struct Draft {
    store: Store,
    location: Location,
    expect: Expect,
    body: Body,
    /// After a failed write it has a gap, so it can never be committed.
    has_failed: bool,
}

enum Body {
    Local(LocalDraft),
    Remote { unsent: Vec<u8>, upload: Option<Upload> },
}

impl Store {
    /// Starts a file, making its folder if need be. It will be no more open than `access` and the file it replaces.
    ///
    /// A link at `location` is replaced, not followed. An object with a condition is held in memory until it is whole.
    pub fn create(&self, location: &Location, access: &Access, expect: Expect) -> io::Result<Draft> {
        let body = match location.as_local() {
            Some(path) => {
                self.sweep(folder_of(path));
                Body::Local(LocalDraft::new(path, *access)?)
            }
            None if location.is_on_the_web() => {
                return Err(io::Error::new(io::ErrorKind::Unsupported, "the web is only read"));
            }
            None => Body::Remote { unsent: Vec::new(), upload: None },
        };
        Ok(Draft { store: self.clone(), location: location.clone(), expect, body, has_failed: false })
    }

    /// Writes a whole file, as [`create`](Self::create) does.
    pub fn put(&self, location: &Location, bytes: &[u8], access: &Access, expect: Expect) -> io::Result<()> {
        let mut draft = self.create(location, access, expect)?;
        draft.write_all(bytes)?;
        draft.commit()
    }

    /// Clears a folder of dead runs' drafts, once.
    pub(super) fn sweep(&self, folder: &Path) {
        // Other threads wait, so that none has just named a draft there and not yet locked it.
        let mut swept = self.0.swept.lock().unwrap_or_else(PoisonError::into_inner);
        if swept.insert(folder.to_owned()) {
            local_draft::sweep(folder);
        }
    }
}

impl Draft {
    /// Puts the file in place. On an error, what stood there still does.
    pub fn commit(self) -> io::Result<()> {
        let Self { store, location, expect, body, has_failed } = self;
        store.check_cancelled().map_err(io::Error::other)?;
        match body {
            _ if has_failed => Err(io::Error::other("an earlier write to it failed")),
            Body::Local(draft) => {
                if matches!(expect, Expect::Version(_)) && store.stat(&location)?.is_none() {
                    return Err(object::conflict());
                }
                draft.commit(|| match &expect {
                    Expect::Anything => true,
                    Expect::Absent => false,
                    Expect::Version(old) => store.check_unchanged(old).is_ok(),
                })
            }
            Body::Remote { unsent, upload: Some(mut upload) } => {
                upload.send(unsent.into())?;
                upload.complete()
            }
            Body::Remote { unsent, upload: None } => {
                let mode = match expect {
                    Expect::Anything => PutMode::Overwrite,
                    Expect::Absent => PutMode::Create,
                    Expect::Version(old) => {
                        PutMode::Update(UpdateVersion { e_tag: old.tags().etag, version: old.generation() })
                    }
                };
                store.ask(&location, |client, location| async move { client.put(&location, unsent.into(), mode).await })
            }
        }
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (unsent, upload) = match &mut self.body {
            Body::Local(draft) => return draft.file.write_all(bytes).map(|()| bytes.len()),
            Body::Remote { unsent, upload } => (unsent, upload),
        };
        let part_bytes = if matches!(self.expect, Expect::Anything) { PART_BYTES } else { usize::MAX };
        if unsent.len() == part_bytes && !bytes.is_empty() {
            let upload = match upload {
                Some(upload) => upload,
                None => upload.insert(Upload::start(&self.store, &self.location)?),
            };
            upload.send(mem::take(unsent).into())?;
        }
        let taken = bytes.len().min(part_bytes - unsent.len());
        unsent.try_reserve(taken)?;
        unsent.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes).inspect_err(|_| self.has_failed = true)
    }

    /// Nobody can read it yet, so there is nothing to do.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl std::fmt::Debug for Draft {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Draft").field("location", &self.location).finish_non_exhaustive()
    }
}
