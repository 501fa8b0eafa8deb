//! Opens the PATHs as a dataset, through the footer cache if there is one.

use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use pqskip::dataset::{Dataset, FileEntry};
use pqskip::limits::MAX_CACHE_BYTES;
use pqskip::push::{Decoder, ReadOptions};

use crate::exit::Outcome;
use crate::paths::Paths;
use crate::terminal;
use pqskip::host::Failure;
use pqskip::host::listing::{self as files, DataFile, Listing, Source};
use pqskip::host::reads::Reads;
use pqskip::host::replace;

/// The arguments that `prune` and `inspect` share.
#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
    /// Keep the footers in FILE, so that the next run reads only those of new and changed files
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
    /// Use a sidecar whose file has a new mtime, as after copying both
    #[arg(long)]
    pub(crate) ignore_tags: bool,
}

/// The files of the PATHs, with their footers.
pub(crate) struct Opened {
    /// Its files are those of `dataset`, in the same order.
    pub(crate) listing: Listing,
    pub(crate) dataset: Dataset,
    pub(crate) reads: Reads,
}

/// One line of a report.
pub(crate) struct Entry {
    pub(crate) path: String,
    /// The place of a readable file in the dataset, or why it is unreadable.
    pub(crate) file: Result<usize, String>,
}

impl Opened {
    /// It prints an error for each file that is unreadable.
    pub(crate) fn new(args: &Args, options: &ReadOptions) -> Result<Self, Failure> {
        let old_cache = args.cache.as_deref().map(read_cache).transpose()?.flatten();
        let listing = args.paths.list_without(old_cache.as_ref().map(|(source, _)| source))?;
        let entries = listing.files.iter().map(entry).collect();
        let decoder = Dataset::decoder(entries, old_cache.map(|(_, bytes)| bytes).as_deref(), options);
        let mut reads = Reads::default();
        let dataset = drive(decoder.map_err(Failure::failed)?, &listing, "reading footers", &mut reads)?;
        if let Some(path) = &args.cache {
            update_cache(path, &dataset);
        }

        let opened = Self { listing, dataset, reads };
        for Entry { path, file } in opened.entries() {
            if let Err(reason) = file {
                terminal::error(format_args!("{path}: {reason}"));
            }
        }
        Ok(opened)
    }

    /// Drives a decoder over the dataset's files and sidecars.
    pub(crate) fn run<T>(&mut self, decoder: Decoder<T>, doing: &'static str) -> Result<T, Failure> {
        drive(decoder, &self.listing, doing, &mut self.reads)
    }

    /// Every file, in order, and every path that could not be listed.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let (mut unlisted, mut index) = (self.listing.unlisted.iter().peekable(), 0);
        std::iter::from_fn(move || {
            if let Some(unlisted) = unlisted.next_if(|unlisted| unlisted.place == index) {
                return Some(Entry { path: files::shown(&unlisted.path), file: Err(unlisted.reason.clone()) });
            }
            let path = files::shown(&self.listing.files.get(index)?.source.path);
            let file = self.dataset.files()[index].footer().map(|_| index).map_err(|error| error.to_string());
            index += 1;
            Some(Entry { path, file })
        })
    }

    pub(crate) fn unreadable_count(&self) -> usize {
        self.listing.unlisted.len() + self.dataset.files().iter().filter(|file| file.footer().is_err()).count()
    }

    pub(crate) fn outcome(&self) -> Outcome {
        Outcome::failed_if(self.unreadable_count() > 0)
    }
}

/// The cache's key is the absolute path, since a relative one names another file from another directory.
fn entry(file: &DataFile) -> FileEntry {
    let mut entry = FileEntry::new(file.absolute.as_os_str().as_bytes(), file.source.size, file.source.tags());
    entry.sidecar_size = file.sidecar.as_ref().map(|sidecar| sidecar.size);
    entry
}

fn drive<T>(decoder: Decoder<T>, listing: &Listing, doing: &'static str, reads: &mut Reads) -> Result<T, Failure> {
    let progress = terminal::progress(doing, listing.files.len() as u64);
    let source = |source: u64| {
        progress.set_position(progress.position().max(source / 2));
        let file = listing.files.get(usize::try_from(source / 2).ok()?)?;
        if source.is_multiple_of(2) { Some(&file.source) } else { file.sidecar.as_ref() }
    };
    reads.run_over(decoder, source).map_err(Failure::failed)
}

/// The cache, if there is one yet. It will be replaced, so it must not be a device, a directory or someone's data.
fn read_cache(path: &Path) -> Result<Option<(Source, Vec<u8>)>, Failure> {
    let refuse = |what: &str| Failure::usage(format_args!("--cache names {}, which is {what}", files::shown(path)));
    let Ok(metadata) = path.metadata() else { return Ok(None) };
    if !metadata.is_file() {
        return Err(refuse("not a regular file"));
    }
    let mut bytes = Vec::new();
    let read = Source::at(path).and_then(|source| {
        // Another run may replace it at any time. Either version is whole.
        let mut file = std::fs::File::open(path)?;
        (&mut file).take(4).read_to_end(&mut bytes)?;
        if !is_parquet(&bytes) && source.size <= MAX_CACHE_BYTES {
            file.read_to_end(&mut bytes)?;
        }
        Ok(source)
    });
    match read {
        Ok(_) if is_parquet(&bytes) => Err(refuse("a Parquet file")),
        Ok(source) => Ok(Some((source, bytes))),
        Err(error) => {
            terminal::warning(format_args!("{}: the cache is ignored: {error}", files::shown(path)));
            Ok(None)
        }
    }
}

fn is_parquet(head: &[u8]) -> bool {
    head.starts_with(b"PAR1") || head.starts_with(b"PARE")
}

/// A cache that cannot be written costs the next run speed, and nothing else.
fn update_cache(path: &Path, dataset: &Dataset) {
    let warn = |message: &dyn std::fmt::Display| terminal::warning(format_args!("{}: {message}", files::shown(path)));
    if let Some(warning) = dataset.cache_warning() {
        warn(&warning);
    }
    if dataset.cache_is_current() {
        return;
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let bytes = dataset.encode_cache().map_err(io::Error::other);
    if let Err(error) = bytes.and_then(|bytes| replace::replace(&target, |file| file.write_all(&bytes))) {
        warn(&format_args!("cannot write the cache: {error}"));
    }
}
