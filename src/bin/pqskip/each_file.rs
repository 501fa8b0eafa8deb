//! Runs `index` or `verify` over many files, on all cores.

use std::error::Error;
use std::hint::black_box;

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::exit::Outcome;
use crate::terminal::{self, Output};
use pqskip::host::Failure;
use pqskip::host::{DataFile, Table};

/// Bounds what is open and in memory at once, while leaving threads something to take up.
const FILES_PER_THREAD: usize = 4;

/// Why the work on a file stopped.
pub(crate) type FileError = Box<dyn Error + Send + Sync>;

/// What the work on one file has to say. It is printed in the order of the files, with the file's name.
pub(crate) struct Report<'a> {
    pub(crate) warnings: Vec<String>,
    /// Any of these fails the file.
    pub(crate) errors: Vec<String>,
    /// For standard output.
    pub(crate) lines: Vec<String>,
    bar: &'a ProgressBar,
    size: u64,
}

impl Report<'_> {
    /// Does the file's `jobs` on all cores, and moves the progress bar. The first error stops the rest.
    pub(crate) fn in_parallel<J: Sync, T: Send>(
        &mut self,
        jobs: &[J],
        work: impl Fn(&J) -> pqskip::Result<Option<T>> + Sync,
    ) -> pqskip::Result<Vec<T>> {
        let (bar, step) = (self.bar, self.size / jobs.len().max(1) as u64);
        self.size -= step * jobs.len() as u64;
        jobs.par_iter().with_max_len(1).filter_map(|job| work(job).inspect(|_| bar.inc(step)).transpose()).collect()
    }
}

/// Does `work` on each file, and prints the reports. A file that fails does not stop the others.
pub(crate) fn run(
    doing: &'static str,
    table: &Table,
    work: impl Fn(&DataFile, &mut Report<'_>) -> Result<(), FileError> + Sync,
) -> Result<Outcome, Failure> {
    // glibc holds on to as much as the largest block that it has seen freed. Without this it would give each
    // chunk's buffers back to the system, and faulting them in again takes a quarter of the time.
    drop(black_box(Vec::<u8>::with_capacity(16 << 20)));
    table.unlisted().iter().for_each(terminal::error);
    let (mut output, mut failed) = (Output::new(), !table.unlisted().is_empty());
    let bar = terminal::progress(doing, table.files().iter().map(|file| file.object.size).sum());
    let report_on = |file: &DataFile| {
        let mut report =
            Report { warnings: Vec::new(), errors: Vec::new(), lines: Vec::new(), bar: &bar, size: file.object.size };
        if let Err(error) = work(file, &mut report) {
            report.errors.push(error.to_string());
        }
        bar.inc(report.size);
        report
    };
    for files in table.files().chunks(FILES_PER_THREAD * rayon::current_num_threads()) {
        for (file, report) in files.iter().zip(files.par_iter().map(report_on).collect::<Vec<_>>()) {
            report.warnings.iter().for_each(|warning| terminal::warning(format_args!("{file}: {warning}")));
            report.errors.iter().for_each(|error| terminal::error(format_args!("{file}: {error}")));
            report.lines.iter().for_each(|line| output.line_now(format_args!("{file}: {line}")));
            failed |= !report.errors.is_empty();
        }
    }
    output.finish().map(|()| Outcome::failed_if(failed))
}
