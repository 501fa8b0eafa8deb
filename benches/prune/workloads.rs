//! The files that `benches/workloads.py` writes.

use std::env;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use pqskip::footer::Footer;
use pqskip::predicate::Predicate;
use pqskip::prune;
use pqskip::push::{Range, ReadOptions};

/// One of the ids in `many`: it lies in the second row group of file 5,432.
pub(crate) const STORED_ID: i64 = 543_271;

pub(crate) fn workload(name: &str) -> PathBuf {
    let folder = env::var_os("PQSKIP_WORKLOADS");
    Path::new(&folder.expect("PQSKIP_WORKLOADS must name a folder that benches/workloads.py has filled")).join(name)
}

pub(crate) fn read_range(file: &File, range: Range) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; range.length as usize];
    file.read_exact_at(&mut bytes, range.offset)?;
    Ok(bytes)
}

/// From a closed file to its kept row groups, with a positioned read for each range.
pub(crate) fn prune_file(path: &Path, predicate: &Predicate) -> Vec<usize> {
    let file = File::open(path).unwrap();
    prune_through(file.metadata().unwrap().len(), predicate, |range| read_range(&file, range))
}

pub(crate) fn prune_through(
    size: u64,
    predicate: &Predicate,
    mut read: impl FnMut(Range) -> io::Result<Vec<u8>>,
) -> Vec<usize> {
    let options = ReadOptions::default();
    let footer = Footer::decoder(size, &options).run(&mut read).unwrap();
    let verdicts = prune::decoder(&footer, predicate, None, &options).run(read).unwrap();
    assert!(verdicts.warnings().is_empty());
    verdicts.kept().collect()
}
