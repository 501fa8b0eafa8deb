//! The arguments that every subcommand takes.

use std::ffi::OsString;
use std::sync::Arc;

use pqskip::host::{Failure, Settings, Table};

use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// Parquet files, folders to search, globs, or URLs (s3://, gs://, az://, and https:// for one file)
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<OsString>,
    /// Indexes are under DIR, not beside the data
    #[arg(long, value_name = "DIR")]
    index_dir: Option<OsString>,
}

impl Paths {
    pub(crate) fn open(&self, settings: Settings) -> Result<Table, Failure> {
        Table::open(&self.paths, &Settings { index_dir: self.index_dir.clone(), ..settings }, Arc::new(Terminal))
    }
}
