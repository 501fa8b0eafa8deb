//! Replaces a file so that the old one or the new one stands, whole, whatever happens meanwhile.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Puts what `write` writes at `path`, making its folder if need be. On an error, `path` is as it was.
///
/// The bytes go to a hidden file of their own first, so readers of the folder never see them half written, and
/// of two runs at once the later one wins.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The umask narrows these, as it does for any new file.
    let permissions = Permissions::from_mode(0o666);
    let draft = tempfile::Builder::new().prefix(".pqskip-").permissions(permissions).tempfile_in(folder)?;
    let mut buffered = BufWriter::new(draft.as_file());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    draft.persist(path)?;
    Ok(())
}
