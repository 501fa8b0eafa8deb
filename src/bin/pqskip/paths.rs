//! The arguments that every subcommand takes.

use std::path::PathBuf;

use pqskip::host::Failure;
use pqskip::host::listing::{self, Listing, Source};

use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// Parquet files, or directories to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Sidecars are under DIR, not in _pqskip/ beside each file
    #[arg(long, value_name = "DIR")]
    index_dir: Option<PathBuf>,
}

impl Paths {
    pub(crate) fn list(&self) -> Result<Listing, Failure> {
        self.list_without(None)
    }

    pub(crate) fn list_without(&self, own: Option<&Source>) -> Result<Listing, Failure> {
        listing::Paths { paths: self.paths.clone(), index_dir: self.index_dir.clone() }.list(own, &Terminal)
    }
}
