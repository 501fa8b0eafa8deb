//! Reads every footer of a table.

use std::path::PathBuf;

use pqskip::dataset::Dataset;
use pqskip::host::{Failure, Settings, Table};

use crate::exit::Outcome;
use crate::paths::Paths;
use crate::terminal;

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
    /// Use an index whose files have the same size and footer but other tags, as after copying both
    #[arg(long)]
    pub(crate) ignore_tags: bool,
}

impl Args {
    pub(crate) fn open(&self) -> Result<Table, Failure> {
        self.paths.open(Settings { cache: self.cache.clone(), ignore_tags: self.ignore_tags, ..Settings::default() })
    }
}

/// The files of the PATHs, with their footers.
pub(crate) struct Opened {
    /// Its files are those of `dataset`, in the same order.
    pub(crate) table: Table,
    pub(crate) dataset: Dataset,
}

/// One line of a report.
pub(crate) struct Entry {
    pub(crate) path: String,
    /// The place of a readable file in the dataset, or why it is unreadable.
    pub(crate) file: Result<usize, String>,
}

impl Opened {
    /// It prints an error for each file that is unreadable.
    pub(crate) fn new(table: Table) -> Result<Self, Failure> {
        let opened = Self { dataset: table.dataset()?, table };
        for Entry { path, file } in opened.entries() {
            if let Err(reason) = file {
                terminal::error(format_args!("{path}: {reason}"));
            }
        }
        Ok(opened)
    }

    /// Every file, in order, and every path that could not be listed.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.table.entries().map(|entry| match entry {
            Ok(index) => {
                let file = self.dataset.files()[index].footer().map(|_| index).map_err(|error| error.to_string());
                Entry { path: self.table.files()[index].to_string(), file }
            }
            Err(unlisted) => Entry { path: unlisted.location.to_string(), file: Err(unlisted.reason.clone()) },
        })
    }

    pub(crate) fn unreadable_count(&self) -> usize {
        self.table.unlisted().len() + self.dataset.files().iter().filter(|file| file.footer().is_err()).count()
    }

    pub(crate) fn outcome(&self) -> Outcome {
        Outcome::failed_if(self.unreadable_count() > 0)
    }
}
