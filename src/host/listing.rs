//! Finds the files that the PATHs name, and their sidecars.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Write as _};
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::footer::FileTags;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::host::Failure;
use crate::host::Observer;

/// Descriptors that the search may hold, however deep the tree is.
const MAX_OPEN_FOLDERS: usize = 10;
const FILES_PER_TASK: usize = 256;

/// What to list.
pub struct Paths {
    /// Parquet files, or directories to search
    pub paths: Vec<PathBuf>,
    /// Sidecars are under DIR, not in _pqskip/ beside each file
    pub index_dir: Option<PathBuf>,
}

/// One version of a file: the one that stood at its path when it was listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub size: u64,
    /// Seconds and nanoseconds since 1970.
    mtime: (i64, i64),
    inode: u64,
}

/// A file that should be Parquet.
#[derive(Debug)]
pub struct DataFile {
    pub source: Source,
    /// Its path from the root, which does not depend on the working directory.
    pub absolute: PathBuf,
    /// Where its sidecar is, or would be.
    pub sidecar_path: PathBuf,
    pub sidecar: Option<Source>,
}

/// A path that could not be listed.
#[derive(Debug)]
pub struct Unlisted {
    pub path: PathBuf,
    pub reason: String,
    /// How many files were listed before it.
    pub place: usize,
}

/// The files, each once: in the order of the PATHs, and by name within a directory.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<DataFile>,
    /// The caller reports these, and exits with 1.
    pub unlisted: Vec<Unlisted>,
}

impl Paths {
    /// It is a failure if there is nothing to list, since an empty answer would read as "no row matches".
    ///
    /// Leaves out `own`, a file of ours that may lie among the data.
    pub fn list(&self, own: Option<&Source>, observer: &dyn Observer) -> Result<Listing, Failure> {
        // Asking for each file's size and mtime is most of the work, above all on a network.
        let found = self.search().into_par_iter().with_min_len(FILES_PER_TASK);
        let described = found.map_init(SidecarSearch::default, |sidecars, (path, absolute)| {
            absolute
                .and_then(|absolute| self.data_file(&path, absolute, sidecars, observer))
                .map_err(|error| (path, error))
        });
        let mut listing = Listing::default();
        for file in described.collect::<Vec<_>>() {
            match file {
                Ok(file) if own.is_some_and(|own| own.version() == file.source.version()) => {}
                Ok(file) => listing.files.push(file),
                Err((path, error)) => {
                    listing.unlisted.push(Unlisted { path, reason: error.to_string(), place: listing.files.len() })
                }
            }
        }
        if listing.files.is_empty() && listing.unlisted.is_empty() {
            let paths: Vec<_> = self.paths.iter().map(|path| shown(path)).collect();
            return Err(Failure::failed(format_args!("there are no files in {}", paths.join(", "))));
        }
        Ok(listing)
    }

    /// Each path that is not a directory, with its absolute form or why it could not be searched.
    fn search(&self) -> Vec<(PathBuf, io::Result<PathBuf>)> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for root in &self.paths {
            let absolute_root: PathBuf = std::path::absolute(root).as_ref().unwrap_or(root).components().collect();
            let walk = WalkDir::new(root).follow_links(true).max_open(MAX_OPEN_FOLDERS).sort_by_file_name();
            for entry in walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)) {
                match entry {
                    Ok(entry) if entry.file_type().is_dir() => {}
                    Ok(entry) => {
                        let absolute = match entry.depth() {
                            0 => absolute_root.clone(),
                            // The usual case, in which no path has to be parsed.
                            1 => absolute_root.join(entry.file_name()),
                            _ => absolute_root.join(entry.path().strip_prefix(root).unwrap_or(entry.path())),
                        };
                        // Only another PATH can name a file again.
                        if self.paths.len() == 1 || seen.insert(absolute.as_os_str().to_owned()) {
                            found.push((entry.into_path(), Ok(absolute)));
                        }
                    }
                    // The files of a folder that links back to its ancestor are listed already.
                    Err(error) if error.loop_ancestor().is_some() => {}
                    Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
                    Err(error) => {
                        let path = error.path().unwrap_or(root).to_owned();
                        found.push((path, Err(error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))));
                    }
                }
            }
        }
        found
    }

    fn data_file(
        &self,
        path: &Path,
        absolute: PathBuf,
        sidecars: &mut SidecarSearch,
        observer: &dyn Observer,
    ) -> io::Result<DataFile> {
        let source = Source::at(path)?;
        let sidecar_path = match &self.index_dir {
            None => sidecar_path(path, None),
            Some(index_dir) => sidecar_path(&absolute, Some(index_dir)),
        };
        let sidecar_path = sidecar_path.map_err(io::Error::other)?;
        Ok(DataFile { source, absolute, sidecar: sidecars.find(&sidecar_path, observer), sidecar_path })
    }
}

/// Looks for sidecars, at one system call for all the files of a folder that has none.
#[derive(Default)]
struct SidecarSearch {
    missing_folder: OsString,
    present_folder: OsString,
}

impl SidecarSearch {
    fn find(&mut self, path: &Path, observer: &dyn Observer) -> Option<Source> {
        let folder = path.parent()?;
        if folder.as_os_str() != self.missing_folder && folder.as_os_str() != self.present_folder {
            let is_missing = matches!(folder.try_exists(), Ok(false));
            *(if is_missing { &mut self.missing_folder } else { &mut self.present_folder }) = folder.into();
        }
        if folder.as_os_str() == self.missing_folder {
            return None;
        }
        let sidecar = Source::at(path).inspect_err(|error| {
            if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename) {
                observer.warning(&format!("{}: the sidecar index is ignored: {error}", shown(path)));
            }
        });
        sidecar.ok()
    }
}

/// What Spark, Hive and Arrow leave out of a directory, and sidecars.
fn is_left_out(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_bytes();
    let kind = entry.file_type();
    if kind.is_dir() {
        // A partition column's name may start with an underscore.
        return is_hidden(entry.path()) && !(name.starts_with(b"_") && name.contains(&b'='));
    }
    let is_litter = [".crc", "._COPYING_", "_$folder$", ".pqskip"].iter().any(|end| name.ends_with(end.as_bytes()));
    is_hidden(entry.path()) || is_litter || !kind.is_file()
}

fn is_hidden(path: &Path) -> bool {
    matches!(path.file_name().map(OsStr::as_bytes), Some([b'.' | b'_', ..]))
}

/// The library's function takes text and changes only ASCII, so each byte of a path can stand as one character.
fn sidecar_path(file: &Path, index_dir: Option<&Path>) -> crate::Result<PathBuf> {
    let widen = |path: &Path| path.as_os_str().as_bytes().iter().copied().map(char::from).collect::<String>();
    let sidecar = crate::index::sidecar_path(&widen(file), index_dir.map(widen).as_deref())?;
    Ok(OsString::from_vec(sidecar.chars().map(|c| c as u8).collect()).into())
}

/// `bytes` as text, with whatever is not UTF-8 written as `\xff`.
pub fn text_of(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        _ = write!(text, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    }
    text
}

/// A path as text, for output.
pub fn shown(path: &Path) -> String {
    text_of(path.as_os_str().as_bytes())
}

impl Source {
    /// The file that stands at `path` now.
    pub fn at(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        // Opening a pipe would wait for its writer.
        if metadata.is_file() { Ok(Self::of(path, &metadata)) } else { Err(io::Error::other("not a regular file")) }
    }

    /// Opens the file, unless it has changed since it was listed.
    pub fn open(&self) -> io::Result<File> {
        let file = File::open(&self.path)?;
        self.check_is(&file.metadata()?)?;
        Ok(file)
    }

    /// Fails if the file has changed since it was listed.
    pub fn check_unchanged(&self) -> io::Result<()> {
        self.check_is(&fs::metadata(&self.path)?)
    }

    pub fn tags(&self) -> FileTags {
        let (seconds, nanos) = self.mtime;
        FileTags { mtime_ms: Some(seconds.saturating_mul(1000).saturating_add(nanos / 1_000_000)), etag: None }
    }

    fn of(path: &Path, metadata: &Metadata) -> Self {
        let mtime = (metadata.mtime(), metadata.mtime_nsec());
        Self { path: path.to_owned(), size: metadata.len(), mtime, inode: metadata.ino() }
    }

    fn version(&self) -> (u64, (i64, i64), u64) {
        (self.size, self.mtime, self.inode)
    }

    fn check_is(&self, metadata: &Metadata) -> io::Result<()> {
        let is_same = self.version() == Self::of(&self.path, metadata).version();
        if is_same { Ok(()) } else { Err(io::Error::other("the file changed while it was being read")) }
    }
}

/// Its path, as it was given.
impl fmt::Display for DataFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shown(&self.source.path))
    }
}

impl fmt::Display for Unlisted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", shown(&self.path), self.reason)
    }
}
