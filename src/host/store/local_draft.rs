//! A local file that nobody sees until it is whole.
//!
//! Where the file system allows, it has no name until then, so even a killed run leaves nothing. Elsewhere it has a
//! hidden name and is locked, and the next run removes those whose lock is free.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::access::{Access, folder_of};
use super::location::Location;
use super::object;

const PREFIX: &str = ".pqskip-draft-";
const RANDOM_CHARACTERS: usize = 12;

#[derive(Debug)]
pub(super) struct LocalDraft {
    pub(super) file: BufWriter<File>,
    name: Option<TempPath>,
    target: PathBuf,
}

impl LocalDraft {
    pub(super) fn new(target: &Path, access: Access) -> io::Result<Self> {
        let folder = folder_of(target);
        access.make_folders(folder)?;
        let (file, name, usual_mode) = match unnamed::create(folder) {
            Ok(file) => {
                let usual_mode = file.metadata()?.mode();
                (file, None, usual_mode)
            }
            Err(_) => {
                // Others could open a named file before its rights are set. So an empty one shows the usual mode.
                let probe = names().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
                let (file, name) = names().tempfile_in(folder)?.into_parts();
                (file, Some(name), probe.as_file().metadata()?.mode())
            }
        };
        // Without locks no run removes drafts either.
        _ = file.try_lock();
        access.grant(&file, usual_mode, &Location::from(target.to_owned()))?;
        Ok(Self { file: BufWriter::with_capacity(64 << 10, file), name, target: target.to_owned() })
    }

    /// Puts it in place. `may_replace` is asked at the last moment.
    pub(super) fn commit(self, may_replace: impl FnOnce() -> bool) -> io::Result<()> {
        let file = self.file.into_inner()?;
        file.sync_all()?;
        let taken = match self.name {
            Some(name) => name.persist_noclobber(&self.target).map_err(|refused| (refused.error, Some(refused.path))),
            None => unnamed::link(&file, &self.target).map_err(|error| (error, None)),
        };
        let name = match taken {
            Ok(()) => return Ok(()),
            // Some file systems can only rename without a condition.
            Err((_, Some(name))) if !self.target.exists() => name,
            Err((error, None)) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if !may_replace() => return Err(object::conflict()),
            Err((_, Some(name))) => name,
            Err((_, None)) => {
                names().make_in(folder_of(&self.target), |name| unnamed::link(&file, name))?.into_temp_path()
            }
        };
        Ok(name.persist(&self.target)?)
    }
}

fn names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS);
    names
}

/// Removes the drafts that dead runs left in `folder`.
pub(super) fn sweep(folder: &Path) {
    // Release 1.0's had a shorter name, which only in our own folder is sure to be ours.
    let is_ours = folder.ends_with("_pqskip");
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let has_form = |prefix: &str, random| {
            name.as_bytes().starts_with(prefix.as_bytes()) && name.len() == prefix.len() + random
        };
        if (has_form(PREFIX, RANDOM_CHARACTERS) || is_ours && has_form(".pqskip-", 6))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && File::open(entry.path()).is_ok_and(|draft| draft.try_lock_shared().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    pub(super) fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into();
        // Only this path can give it a name later.
        std::fs::metadata(own_path(&file)).map(|_| file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, own_path(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn own_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(super) fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
