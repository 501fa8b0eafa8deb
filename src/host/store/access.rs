//! Keeps a derived file from being more readable than what it covers.

use std::collections::HashSet;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use super::location::Location;
use super::object::Object;
use super::{Store, if_found};
use crate::dataset::Readers;

const ACL: &str = "system.posix_acl_access";

/// Who may read a file that is about to be written. The default leaves it to the umask.
///
/// It binds local files only: who may read an object is up to its bucket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    file: Readers,
    /// For the folders that are made for it, whose names may be those of the data's partitions.
    folders: Readers,
}

impl Store {
    /// The access for a file at `derived` that reveals values of the `covered` files.
    pub fn access<'a>(&self, covered: impl IntoIterator<Item = &'a Object>, derived: &Location) -> Access {
        let absolute = derived.absolute();
        let Some(derived) = absolute.as_local() else { return Access::default() };
        // Whoever reaches the derived file has passed the folders above it.
        let above = derived.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let mut survey = Survey { seen: above.ancestors().map(Path::to_owned).collect(), ..Survey::default() };
        for object in covered {
            if object.location.as_local().is_none_or(|path| survey.add(path).is_err()) {
                survey.files = Readers::Owner;
            }
        }
        Access { file: survey.files.and(survey.folders), folders: survey.folders }
    }

    /// Takes from a file that stays whatever rights `access` does not give.
    pub fn restrict(&self, location: &Location, access: &Access) -> io::Result<()> {
        let Some(path) = location.as_local().filter(|_| access.file != Readers::Everyone) else { return Ok(()) };
        let Some(file) = if_found(File::open(path))? else { return Ok(()) };
        let mode = file.metadata()?.mode();
        set_rights(&file, access.file, mode, Readers::file_mode)
    }
}

#[derive(Default)]
struct Survey {
    files: Readers,
    folders: Readers,
    /// The folders that have been counted: by their real paths, and as the files name them.
    seen: HashSet<PathBuf>,
    named: HashSet<PathBuf>,
}

impl Survey {
    fn add(&mut self, file: &Path) -> io::Result<()> {
        let metadata = fs::symlink_metadata(file)?;
        if metadata.is_symlink() {
            return self.add(&file.canonicalize()?);
        }
        self.files = self.files.and(file_readers(file, &metadata));
        let parent = folder_of(file);
        if self.named.insert(parent.to_owned()) {
            let real = parent.canonicalize()?;
            for folder in real.ancestors().take_while(|&folder| self.seen.insert(folder.to_owned())) {
                let metadata = folder.metadata()?;
                self.folders =
                    self.folders.and(Readers::of_folder(metadata.mode(), metadata.gid().into(), has_acl(folder)));
            }
        }
        Ok(())
    }
}

impl Access {
    /// The same, but for nobody who may not read the file at `location`, if there is one.
    #[must_use]
    pub fn no_wider_than(self, location: &Location) -> Self {
        let readers = location.as_local().and_then(|path| Some(file_readers(path, &path.metadata().ok()?)));
        Self { file: self.file.and(readers.unwrap_or_default()), ..self }
    }

    /// Gives a new file its rights. `usual_mode` is what the umask allows.
    pub(super) fn grant(self, file: &File, usual_mode: u32, replaced: &Location) -> io::Result<()> {
        let old = replaced.as_local().and_then(|path| path.metadata().ok());
        let mode = usual_mode & old.map_or(u32::MAX, |old| old.mode());
        set_rights(file, self.no_wider_than(replaced).file, mode, Readers::file_mode)
    }

    /// Makes a folder and those above it, where they are missing.
    pub(super) fn make_folders(self, folder: &Path) -> io::Result<()> {
        let missing = folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.is_dir());
        for folder in missing.collect::<Vec<_>>().into_iter().rev() {
            // It is still empty when its rights are set.
            match fs::create_dir(folder) {
                Ok(()) => {
                    set_rights(&File::open(folder)?, self.folders, folder.metadata()?.mode(), Readers::folder_mode)?
                }
                Err(_) if folder.is_dir() => {}
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    return Err(io::ErrorKind::NotADirectory.into());
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// Sets `mode`, less what is not for `readers`. Nothing is touched that is right already.
fn set_rights(file: &File, readers: Readers, mode: u32, widest: fn(Readers, u64) -> u32) -> io::Result<()> {
    if let Readers::Group(group) = readers
        && u64::from(file.metadata()?.gid()) != group
    {
        // A user who is not in the group cannot, and then keeps the file to themselves.
        _ = fchown(file, None, group.try_into().ok());
    }
    // A list that came from the folder may name anybody.
    if readers != Readers::Everyone && rustix::fs::fgetxattr(file, ACL, &mut [0u8; 0]).is_ok() {
        rustix::fs::fremovexattr(file, ACL)?;
    }
    let metadata = file.metadata()?;
    let mode = mode & widest(readers, metadata.gid().into());
    let (special_bits, present) = (metadata.mode() & 0o7000, metadata.mode() & 0o777);
    if present == mode {
        return Ok(());
    }
    // Some file systems have one mode for all files. That will do if it lets nobody else read.
    let is_narrow_enough = present & !mode & 0o044 == 0;
    file.set_permissions(Permissions::from_mode(special_bits | mode))
        .or_else(|error| if is_narrow_enough { Ok(()) } else { Err(error) })
}

fn file_readers(path: &Path, metadata: &Metadata) -> Readers {
    Readers::of_file(metadata.mode(), metadata.gid().into(), has_acl(path))
}

fn has_acl(path: &Path) -> bool {
    rustix::fs::getxattr(path, ACL, &mut [0u8; 0]).is_ok()
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
