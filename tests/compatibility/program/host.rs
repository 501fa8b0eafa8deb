//! A host for a folder of Parquet files on a local disk.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use pqskip::dataset::{Dataset, FileEntry, SidecarCheck};
use pqskip::footer::FileTags;
use pqskip::predicate::Predicate;
use pqskip::prune::Verdicts;
use pqskip::push::{Range, ReadOptions};
use tempfile::NamedTempFile;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(crate) struct Table {
    pub(crate) dataset: Dataset,
    paths: Vec<PathBuf>,
}

impl Table {
    /// Opens the files of `folder` through the cache at `cache_path`, and brings that up to date.
    pub(crate) fn open(folder: &Path, cache_path: &Path) -> Result<Self> {
        let (paths, listing): (Vec<_>, Vec<_>) = list(folder)?.into_iter().unzip();
        let cache = fs::read(cache_path).ok();
        let decoder = Dataset::decoder(listing, cache.as_deref(), &ReadOptions::default())?;
        let dataset = decoder.run(|range| read(&paths, range))?;
        if !dataset.cache_is_current() {
            replace(cache_path, &dataset.encode_cache()?)?;
        }
        Ok(Self { dataset, paths })
    }

    /// One answer for each file.
    pub(crate) fn prune(&self, predicate: &Predicate) -> pqskip::Result<Vec<pqskip::Result<Verdicts>>> {
        let decoder = self.dataset.prune_decoder(predicate, SidecarCheck::WithTags, &ReadOptions::default());
        decoder.run(|range| read(&self.paths, range))
    }
}

fn list(folder: &Path) -> Result<Vec<(PathBuf, FileEntry)>> {
    let mut files = Vec::new();
    for found in fs::read_dir(folder)? {
        let found = found?;
        let name = found.file_name().into_encoded_bytes();
        if name.ends_with(b".parquet") {
            let metadata = found.metadata()?;
            let mtime_ms = metadata.modified()?.duration_since(UNIX_EPOCH)?.as_millis().try_into()?;
            let tags = FileTags { mtime_ms: Some(mtime_ms), etag: None };
            files.push((found.path(), FileEntry::new(name, metadata.len(), tags)));
        }
    }
    // Rows are numbered in the order of the listing.
    files.sort_unstable_by(|(_, a), (_, b)| a.name.cmp(&b.name));
    Ok(files)
}

/// File `i` is source `2 * i`. No entry names a sidecar, so no odd source is asked for.
fn read(paths: &[PathBuf], range: Range) -> io::Result<Vec<u8>> {
    let mut file = File::open(&paths[range.source as usize / 2])?;
    let mut bytes = vec![0; range.length as usize];
    file.seek(SeekFrom::Start(range.offset))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// A reader sees the old file or the new one, whole.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = NamedTempFile::new_in(path.parent().ok_or("the cache's path names no file")?)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
