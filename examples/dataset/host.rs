//! A host for a folder of Parquet files on a local disk.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use pqskip::dataset::{FileEntry, FileSet, FileVerdicts};
use pqskip::footer::LocalFile;
use pqskip::predicate::{Constants, Predicate};
use pqskip::prune::Request;
use pqskip::push::{Range, ReadOptions};
use tempfile::NamedTempFile;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(crate) struct Table {
    pub(crate) files: FileSet,
    paths: Vec<PathBuf>,
    cache_path: PathBuf,
}

impl Table {
    /// Lists the files of `folder`, and takes the footers that the cache at `cache_path` has.
    pub(crate) fn open(folder: &Path, cache_path: &Path) -> Result<Self> {
        let (paths, listing) = list(folder)?.into_iter().unzip();
        let cache = cache_path.exists().then(|| fs::read(cache_path)).transpose()?;
        let files = FileSet::new(listing, cache.as_deref())?;
        // It will be replaced, and may be someone's data.
        if let Some(warning) = files.cache_warning() {
            return Err(warning.into());
        }
        Ok(Self { files, paths, cache_path: cache_path.to_owned() })
    }

    /// One answer for each file. It brings the cache up to date.
    pub(crate) fn prune(&self, predicate: &Predicate) -> Result<Vec<FileVerdicts>> {
        let decoder = self.files.prune_decoder(&Request::new(predicate), &ReadOptions::default())?;
        let answers = decoder.run_each(|range| read(&self.paths, range)).collect::<pqskip::Result<_>>()?;
        if !self.files.cache_is_current() {
            replace(&self.cache_path, &self.files.encode_cache()?)?;
        }
        Ok(answers)
    }
}

pub(crate) fn list(folder: &Path) -> Result<Vec<(PathBuf, FileEntry)>> {
    let mut files = Vec::new();
    for found in fs::read_dir(folder)? {
        let path = found?.path();
        if path.extension().is_some_and(|end| end == "parquet") {
            let stat = fs::metadata(&path)?;
            let version = LocalFile {
                inode: stat.ino(),
                modified_us: stat.mtime() * 1_000_000 + stat.mtime_nsec() / 1000,
                changed_us: stat.ctime() * 1_000_000 + stat.ctime_nsec() / 1000,
            };
            std::thread::sleep(version.settles_in(UNIX_EPOCH.elapsed()?.as_micros().try_into()?));
            let mut entry = FileEntry::new(path.as_os_str().as_encoded_bytes(), stat.len(), version.tags());
            entry.constants = Constants::from_path(&entry.name);
            files.push((path, entry));
        }
    }
    files.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(files)
}

/// File `i` is source `2 * i`. No entry names an index, so no other source is asked for.
pub(crate) fn read(paths: &[PathBuf], range: Range) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; range.length as usize];
    File::open(&paths[range.source as usize / 2])?.read_exact_at(&mut bytes, range.offset)?;
    Ok(bytes)
}

/// A reader sees the old file or the new one, whole. Only its owner may read it.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = NamedTempFile::new_in(path.parent().ok_or("the cache's path names no file")?)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
